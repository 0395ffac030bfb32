package dev.jetblast.internal.cpu.solver;

import dev.jetblast.internal.cpu.kernel.Block;
import dev.jetblast.internal.cpu.kernel.CopyLoop;
import dev.jetblast.internal.cpu.kernel.Kernels;
import dev.jetblast.internal.cpu.runtime.Call;
import dev.jetblast.internal.cpu.runtime.Operand;
import dev.jetblast.internal.cpu.runtime.Pieces;
import dev.jetblast.internal.cpu.runtime.Scratch;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.TriangleBlock;
import dev.jetblast.internal.operation.VectorSolve;
import dev.jetblast.internal.operation.View;

/** Substitution and multiplication with triangles on the host, a strip of b at a time. */
public final class CpuTriangles {
  /** A real triangle of this side and a strip of b stay in the second-level cache. */
  private static final int LARGEST_SIDE = 256;

  /** Up to this many steps, taking the columns one by one is quicker than transposing them. */
  private static final int MOST_BY_COLUMNS = 400;

  private CpuTriangles() {}

  /** With few columns the lanes are empty, and products of matrix and vector are faster. */
  public static int largestSide(View b) {
    return Kernels.TARGET.isMachineCode() && b.columns() >= Kernels.elements(b.precision())
        ? LARGEST_SIDE / b.precision().components()
        : TriangleBlock.LARGEST_SIDE;
  }

  public static void run(TriangleBlock block, Call call) {
    View view = block.b();
    if (view.columns() == 1 && view.count() == 1 && block.solve() && block.alpha().isOne()) {
      CpuVectorSolve.run(new VectorSolve(block.a(), view), call);
      return;
    }
    Precision precision = view.precision();
    long size = view.rows();
    long weight = size * (size * precision.components() + 128) / 32;
    double nanos = Pieces.nanos(precision) * weight * (view.columns() + 16) * view.count();
    boolean brief = call.expect(nanos);
    Operand a = call.operand(block.a());
    Operand b = call.operand(block.b());
    long width = TriangleLoop.width(precision);
    if (brief && view.count() == 1 && view.columns() <= width) {
      runStrip(block, a.block(0), b.block(0), view.columns(), 1, call);
      return;
    }
    long strip = stripWidth(view, call.workers().fitting(nanos).threads());
    // Here the rows of the pieces are the columns of b.
    new Pieces(view.columns(), 1, view.count(), strip, a.isEvenlySpaced() && b.isEvenlySpaced())
        .withWeight(weight)
        .forEach(
            call.workers(),
            Pieces.nanos(precision),
            (column, _, item, columns, _, items) ->
                runStrip(block, a.block(item), b.block(item).at(0, column), columns, items, call));
  }

  /** Narrower strips are slower, but not as slow as threads that are idle in the last wave. */
  private static long stripWidth(View b, int threads) {
    int vector = Kernels.elements(b.precision());
    long best = TriangleLoop.width(b.precision());
    long least = Long.MAX_VALUE;
    for (long width = best; width >= vector && Kernels.TARGET.isMachineCode(); width -= vector) {
      long waves = Math.ceilDiv(Math.ceilDiv(b.columns(), width) * b.count(), threads);
      if (waves * (width + vector) < least) {
        least = waves * (width + vector);
        best = width;
      }
    }
    return best;
  }

  private static void runStrip(
      TriangleBlock block, Block a, Block strip, long columns, long items, Call call) {
    long size = block.b().rows();
    if (columns == 1 || (strip.columnStride() == 1 && size < TriangleLoop.SMALLEST_COPIED)) {
      TriangleLoop.run(block, a, strip, columns, items);
      return;
    }
    Precision precision = strip.precision();
    boolean divides = block.solve() && precision.isComplex();
    if (items == 1 && size * (size + 8) * columns <= MOST_BY_COLUMNS && !divides) {
      Block same = a.withStrides(a.rowStride(), a.columnStride(), 0);
      TriangleLoop.run(
          block, same, strip.withStrides(strip.rowStride(), 1, strip.columnStride()), 1, columns);
      return;
    }
    long vector = Math.min(Kernels.elements(precision), Long.highestOneBit(2 * columns - 1));
    long row = (columns + vector - 1) & -vector;
    try (Scratch scratch = Scratch.take(call, precision, items * size * row)) {
      Block transpose = scratch.block(precision, row, size * row);
      CopyLoop.copy(Scalar.ONE, strip.transposed(), transpose, columns, size, items);
      TriangleLoop.run(block, a, transpose.transposed(), columns, items);
      if (strip.columnStride() == 1) {
        CopyLoop.copy(Scalar.ONE, transpose, strip.transposed(), columns, size, items);
      } else {
        CopyLoop.copy(Scalar.ONE, transpose.transposed(), strip, size, columns, items);
      }
    }
  }
}
