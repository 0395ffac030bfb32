package dev.jetblast.internal.cpu;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.jetblast.internal.operation.RowSwaps;
import dev.jetblast.internal.operation.View;

/** Applies pivots on the host, an item at a time. */
final class CpuRowSwaps {
  private CpuRowSwaps() {}

  static void run(RowSwaps swaps) {
    Operand pivots = new Operand(swaps.pivots());
    Operand b = new Operand(swaps.b());
    View view = swaps.b();
    Workers.split(
        view.count(),
        8.0 * view.rows() * view.columns(),
        (from, to) -> {
          Value one = new Value();
          Value other = new Value();
          for (long item = from; item < to; item++) {
            for (long step = 0; step < view.rows(); step++) {
              long row = swaps.backwards() ? view.rows() - 1 - step : step;
              long pivot = pivots.data().getAtIndex(JAVA_LONG, pivots.start(item) + row);
              if (pivot == row || pivot < 0 || pivot >= view.rows()) {
                continue;
              }
              for (long column = 0; column < view.columns(); column++) {
                long start = b.start(item) + column * view.columnStride();
                b.load(start + row * view.rowStride(), one);
                b.store(
                    start + row * view.rowStride(),
                    b.load(start + pivot * view.rowStride(), other));
                b.store(start + pivot * view.rowStride(), one);
              }
            }
          }
        });
  }
}
