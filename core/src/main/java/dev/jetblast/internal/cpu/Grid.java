package dev.jetblast.internal.cpu;

import dev.jetblast.internal.cpu.kernel.Packing;

/**
 * A cut of a block of c into tasks, each of whole strips and whole groups of columns.
 *
 * @param down how many tasks lie above each other
 */
record Grid(Area area, Packing packing, long down, long across) {
  /** A block of c. */
  record Area(long top, long left, long rows, long columns) {}

  /**
   * The cut that gives the busiest thread the least work.
   *
   * @param overhead a task's fixed costs, as this many more rows and three times as many more
   *     columns
   */
  static Grid best(
      Area area, Packing packing, long mostRows, long mostColumns, int threads, int overhead) {
    long fewestDown = Math.ceilDiv(area.rows, mostRows);
    long fewestAcross = Math.ceilDiv(area.columns, mostColumns);
    long mostDown = Math.min(Math.ceilDiv(area.rows, packing.rows()), fewestDown + threads - 1);
    long mostAcross =
        Math.min(Math.ceilDiv(area.columns, packing.columns()), fewestAcross + threads - 1);
    Grid best = new Grid(area, packing, fewestDown, fewestAcross);
    double least = Double.POSITIVE_INFINITY;
    for (long down = fewestDown; down <= mostDown; down++) {
      for (long across = fewestAcross; across <= mostAcross; across++) {
        double rows = (double) area.rows / down + packing.rows() / 2.0 + overhead;
        double columns = (double) area.columns / across + 3 * overhead;
        double time = Math.ceilDiv(down * across, threads) * rows * columns;
        if (time < least) {
          least = time;
          best = new Grid(area, packing, down, across);
        }
      }
    }
    return best;
  }

  Area task(long index) {
    long top = border(area.rows, packing.rows(), index % down, down);
    long bottom = border(area.rows, packing.rows(), index % down + 1, down);
    long left = border(area.columns, packing.columns(), index / down, across);
    long right = border(area.columns, packing.columns(), index / down + 1, across);
    return new Area(area.top + top, area.left + left, bottom - top, right - left);
  }

  private static long border(long size, long grain, long part, long parts) {
    return Math.min(size, Math.ceilDiv(size, grain) * part / parts * grain);
  }
}
