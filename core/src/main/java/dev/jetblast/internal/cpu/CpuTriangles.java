package dev.jetblast.internal.cpu;

import dev.jetblast.internal.cpu.kernel.Block;
import dev.jetblast.internal.cpu.kernel.CopyLoop;
import dev.jetblast.internal.cpu.kernel.Kernels;
import dev.jetblast.internal.cpu.kernel.TriangleLoop;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.TriangleBlock;
import dev.jetblast.internal.operation.VectorSolve;
import dev.jetblast.internal.operation.View;

/** Substitution and multiplication with triangles on the host, a strip of b at a time. */
final class CpuTriangles {
  /** A real triangle of this side and a strip of b stay in the second-level cache. */
  private static final int LARGEST_SIDE = 256;

  private CpuTriangles() {}

  /** With few columns the lanes are empty, and products of matrix and vector are faster. */
  static int largestSide(View b) {
    return Kernels.TARGET.isMachineCode() && b.columns() >= Kernels.elements(b.precision())
        ? LARGEST_SIDE / b.precision().components()
        : TriangleBlock.LARGEST_SIDE;
  }

  static void run(TriangleBlock block, Call call) {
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
    // Strips of half the width are slower, but not as slow as idle threads.
    boolean halves =
        Kernels.TARGET.isMachineCode()
            && 2 * Math.ceilDiv(view.columns(), width) * view.count()
                <= call.workers().fitting(nanos).threads();
    // Here the rows of the pieces are the columns of b.
    new Pieces(
            view.columns(),
            1,
            view.count(),
            halves ? width / 2 : width,
            a.isEvenlySpaced() && b.isEvenlySpaced())
        .withWeight(weight)
        .forEach(
            call.workers(),
            Pieces.nanos(precision),
            (column, _, item, columns, _, items) ->
                runStrip(block, a.block(item), b.block(item).at(0, column), columns, items, call));
  }

  private static void runStrip(
      TriangleBlock block, Block a, Block strip, long columns, long items, Call call) {
    long size = block.b().rows();
    if (columns == 1 || (strip.columnStride() == 1 && size < TriangleLoop.SMALLEST_COPIED)) {
      TriangleLoop.run(block, a, strip, columns, items);
      return;
    }
    Precision precision = strip.precision();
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
