package dev.jetblast.internal.cpu;

import dev.jetblast.internal.cpu.kernel.Block;
import dev.jetblast.internal.cpu.kernel.SwapLoop;
import dev.jetblast.internal.operation.RowSwaps;

/** Applies pivots on the host, to a strip of columns at a time. */
final class CpuRowSwaps {
  private static final int STRIP = 32;

  private CpuRowSwaps() {}

  static void run(RowSwaps swaps, Call call) {
    Operand pivots = call.operand(swaps.pivots());
    Operand b = call.operand(swaps.b());
    long rows = b.view().rows();
    // Here the rows of the pieces are the columns of b.
    new Pieces(b.view().columns(), 1, b.view().count(), STRIP, b.isEvenlySpaced())
        .withWeight(rows)
        .forEach(
            call.workers(),
            1,
            (column, _, item, columns, _, items) -> {
              Block strip = b.block(item).at(0, column);
              SwapLoop.run(pivots.block(item), swaps.backwards(), strip, rows, columns, items);
            });
  }
}
