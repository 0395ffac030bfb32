package dev.jetblast.internal.cpu.solver;

import dev.jetblast.internal.cpu.runtime.Call;
import dev.jetblast.internal.cpu.runtime.Operand;
import dev.jetblast.internal.cpu.runtime.Pieces;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.RowSwaps;
import dev.jetblast.internal.operation.View;

/** Applies pivots on the host, to a strip of columns at a time. */
public final class CpuRowSwaps {
  private static final int STRIP = 64;

  /** A swap takes about as long as passing over so many bytes. */
  private static final int SWAP_BYTES = 24;

  private CpuRowSwaps() {}

  public static void run(RowSwaps swaps, Call call) {
    View view = swaps.b();
    long steps = swaps.pivots().rows();
    double nanos = Pieces.nanos(Precision.F32) / Float.BYTES * SWAP_BYTES;
    var _ = call.expect(nanos * steps * view.columns() * view.count());
    Operand pivots = call.operand(swaps.pivots());
    Operand b = call.operand(view);
    // Here the rows of the pieces are the columns of b.
    new Pieces(view.columns(), 1, view.count(), STRIP, b.isEvenlySpaced())
        .withWeight(steps)
        .forEach(
            call.workers(),
            nanos,
            (column, _, item, columns, _, items) ->
                SwapLoop.run(
                    swaps, pivots.block(item), b.block(item).at(0, column), columns, items));
  }
}
