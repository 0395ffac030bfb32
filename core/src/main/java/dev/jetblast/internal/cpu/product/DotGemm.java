package dev.jetblast.internal.cpu.product;

import dev.jetblast.internal.cpu.kernel.Block;
import dev.jetblast.internal.cpu.kernel.CopyLoop;
import dev.jetblast.internal.cpu.runtime.Call;
import dev.jetblast.internal.cpu.runtime.Pieces;
import dev.jetblast.internal.cpu.runtime.Scratch;
import dev.jetblast.internal.cpu.runtime.Workers;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Scalar;

/**
 * A thin product whose long operand runs along the depth, as dot products. The other kernels would
 * have to transpose that operand, or would leave most lanes empty.
 */
final class DotGemm {
  /** A slice of a tile's columns of b stays in the nearest cache. */
  private static final int SLICE_BYTES = 3 << 10;

  /** A single tile reads b only once, but errors pile up in a long sum. */
  private static final int LONG_SLICE = 4096;

  private static final int MOST_ROWS = 64;

  /** The most multiplications for one thread between two looks at the shared work. */
  private static final int PIECE = 1 << 17;

  private DotGemm() {}

  /** Computes a single item, in whose a the rows are runs. */
  static void run(Product product, Call call, Workers workers) {
    Block b = product.b();
    if (b.hasPlainColumns()) {
      multiply(product, b, call, workers);
      return;
    }
    long stride = (product.depth() + 15) & -16;
    try (Scratch scratch = Scratch.take(call, b.precision(), stride * product.columns())) {
      Block copy = scratch.block(b.precision(), stride, 0);
      for (long done = 0; done < product.depth(); done += Pieces.SIZE) {
        long depth = Math.min(Pieces.SIZE, product.depth() - done);
        CopyLoop.copy(Scalar.ONE, b.at(done, 0), copy.at(done, 0), depth, product.columns(), 1);
      }
      multiply(product, copy, call, workers);
    }
  }

  private static void multiply(Product product, Block b, Call call, Workers workers) {
    Precision precision = product.precision();
    long columns = product.columns();

    double nanosPerRow = Pieces.nanos(precision) * product.depth() * (columns + 4) / 10;
    int height = product.depth() * columns * MOST_ROWS > PIECE ? MOST_ROWS / 4 : MOST_ROWS;
    if (product.rows() <= height) {
      multiplyRows(product, b, 0, product.rows(), call);
      return;
    }
    workers.split(
        (product.rows() + height - 1) >> Integer.numberOfTrailingZeros(height),
        height * nanosPerRow,
        (from, to) -> {
          for (long top = from * height; top < to * height; top += height) {
            multiplyRows(product, b, top, Math.min(height, product.rows() - top), call);
          }
        });
  }

  private static void multiplyRows(Product product, Block b, long top, long rows, Call call) {
    if (product.isPlain() && product.structure().isDense()) {
      sum(
          product,
          product.alpha(),
          product.a().at(top, 0),
          b,
          product.beta(),
          product.c().at(top, 0),
          rows);
      return;
    }
    try (Scratch scratch = Scratch.take(call, product.precision(), rows * product.columns())) {
      Block sums = scratch.block(product.precision(), rows, 0);
      sum(product, Scalar.ONE, product.a().at(top, 0), b, Scalar.ZERO, sums, rows);
      product.finish(sums, top, 0, rows, product.columns());
    }
  }

  private static void sum(
      Product product, Scalar alpha, Block a, Block b, Scalar beta, Block sums, long rows) {
    int slice =
        rows <= DotProductLoop.MOST_ROWS ? LONG_SLICE : SLICE_BYTES / product.precision().bytes();
    for (long done = 0; done < product.depth(); done += slice) {
      ThinKernels.DOTS.run(
          new Multiplication(
              alpha,
              a.at(0, done),
              b.at(done, 0),
              done == 0 ? beta : Scalar.ONE,
              sums,
              rows,
              product.columns(),
              Math.min(slice, product.depth() - done),
              1));
    }
  }
}
