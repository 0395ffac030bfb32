package dev.jetblast.internal.cpu.product;

import dev.jetblast.internal.cpu.copy.CpuCopy;
import dev.jetblast.internal.cpu.kernel.Area;
import dev.jetblast.internal.cpu.kernel.Block;
import dev.jetblast.internal.cpu.kernel.Kernels;
import dev.jetblast.internal.cpu.runtime.Call;
import dev.jetblast.internal.cpu.runtime.Pieces;
import dev.jetblast.internal.cpu.runtime.Scratch;
import dev.jetblast.internal.cpu.runtime.Workers;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.Structure;
import dev.jetblast.internal.operation.View;

/**
 * {@code symm} and {@code hemm} in the caches. A thread writes out some rows of the matrix and
 * multiplies them itself, since fetching them from another core would take as long as the product.
 *
 * @param whole the product, with the stored triangle in place of a
 * @param byRows whether the rows of c are its runs
 */
public record MirroredGemm(
    Product whole, Structure structure, boolean byRows, boolean brief, Call call) {
  /** A larger product repays writing out the matrix first, and is cut in both directions. */
  private static final int LARGEST_SIDE = 320;

  /** Rows of the matrix that become columns of the product are taken in so many whole tiles. */
  private static final int TILES_ACROSS = 4;

  public static boolean takes(View c) {
    return Math.max(c.rows(), c.columns()) <= LARGEST_SIDE
        && c.count() == 1
        && !c.precision().isNarrow()
        && Kernels.TARGET.isMachineCode();
  }

  public static void run(Scalar alpha, View a, View b, Scalar beta, View c, Call call) {
    long side = c.rows();
    Precision precision = c.precision();
    double nanos =
        Product.nanos(precision, side, c.columns(), side)
            + 3 * Pieces.nanos(precision) * side * side;
    boolean brief = call.expect(nanos);
    Product whole =
        new Product(
            call.scalar(alpha),
            call.block(a),
            call.block(b),
            call.scalar(beta),
            call.block(c),
            side,
            c.columns(),
            side);
    MirroredGemm product = new MirroredGemm(whole, a.structure(), c.rowStride() != 1, brief, call);
    VectorPacking tile = VectorPacking.of(precision);
    long height = product.byRows ? (long) TILES_ACROSS * tile.columns() : tile.rows();
    if (nanos < SmallGemm.LEAST_SHARED_NANOS || side <= height) {
      product.multiply(0, side, call.workers());
      return;
    }
    long bands = Math.ceilDiv(side, height);
    call.workers()
        .split(
            bands,
            nanos / bands,
            (from, to) -> {
              for (long top = from * height; top < to * height; top += height) {
                product.multiply(top, Math.min(height, side - top), Workers.ALONE);
              }
            });
  }

  private void multiply(long top, long rows, Workers workers) {
    long side = whole.depth();
    Precision precision = whole.precision();
    try (Scratch scratch = Scratch.take(call, precision, rows * side)) {
      Block band = scratch.block(precision, byRows ? side : rows, 0);
      if (byRows) {
        CpuCopy.expand(
            whole.a().transposed(), structure.transposed(), new Area(0, top, side, rows), band);
      } else {
        CpuCopy.expand(whole.a(), structure, new Area(top, 0, rows, side), band);
      }
      Product part =
          new Product(
              whole.alpha(),
              byRows ? band.transposed() : band,
              whole.b(),
              whole.beta(),
              whole.c().at(top, 0),
              rows,
              whole.columns(),
              side);
      part = byRows ? part.transposed() : part;
      if (brief && part.a().rowStride() == 1 && part.isPlain()) {
        part.multiplication(part.a(), part.b(), part.c()).run();
      } else {
        CpuGemm.multiply(part, call, workers);
      }
    }
  }
}
