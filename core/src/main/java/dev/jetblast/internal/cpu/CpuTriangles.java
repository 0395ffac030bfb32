package dev.jetblast.internal.cpu;

import dev.jetblast.internal.cpu.kernel.Block;
import dev.jetblast.internal.cpu.kernel.CopyLoop;
import dev.jetblast.internal.cpu.kernel.TriangleLoop;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.TriangleBlock;
import dev.jetblast.internal.operation.View;

/** Substitution and multiplication with small triangles on the host, a strip of b at a time. */
final class CpuTriangles {
  private CpuTriangles() {}

  static void run(TriangleBlock block, Call call) {
    View view = block.b();
    Precision precision = view.precision();
    long size = view.rows();
    var _ =
        call.expect(
            Pieces.nanos(precision)
                * size
                * (size + 16)
                / 8
                * (view.columns() + 16)
                * view.count());
    Operand a = call.operand(block.a());
    Operand b = call.operand(block.b());
    long width = Math.min(view.columns(), TriangleLoop.width(precision));
    // Here the rows of the pieces are the columns of b.
    new Pieces(view.columns(), 1, view.count(), width, a.isEvenlySpaced() && b.isEvenlySpaced())
        .withWeight(size * (size + 16) / 8)
        .forEach(
            call.workers(),
            Pieces.nanos(precision),
            (column, _, item, columns, _, items) -> {
              Block strip = b.block(item).at(0, column);
              if (columns == 1 || strip.columnStride() == 1) {
                TriangleLoop.run(block, a.block(item), strip, columns, items);
                return;
              }
              try (Scratch scratch = Scratch.take(call, precision, items * size * columns)) {
                Block turned = scratch.block(precision, columns, size * columns);
                CopyLoop.copy(Scalar.ONE, strip.transposed(), turned, columns, size, items);
                TriangleLoop.run(block, a.block(item), turned.transposed(), columns, items);
                CopyLoop.copy(Scalar.ONE, turned.transposed(), strip, size, columns, items);
              }
            });
  }
}
