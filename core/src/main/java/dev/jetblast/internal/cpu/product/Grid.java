package dev.jetblast.internal.cpu.product;

import dev.jetblast.internal.cpu.kernel.Area;

/**
 * A cut of a block of c into tasks, each of whole strips and whole groups of columns.
 *
 * @param down how many tasks lie above each other
 */
record Grid(Area area, Packing packing, long down, long across) {
  /**
   * The cut that gives the busiest thread the least work.
   *
   * @param overhead a task's fixed costs, as this many more rows and three times as many more
   *     columns
   * @param border what a cut through the columns of c costs, as so many more rows
   */
  static Grid best(
      Area area,
      Packing packing,
      long mostRows,
      long mostColumns,
      int threads,
      int overhead,
      long border) {
    long fewestDown = Math.ceilDiv(area.rows(), mostRows);
    long fewestAcross = Math.ceilDiv(area.columns(), mostColumns);
    long mostDown = Math.min(Math.ceilDiv(area.rows(), packing.rows()), fewestDown + threads - 1);
    long mostAcross = Math.ceilDiv(area.columns(), packing.columns());
    Grid best = new Grid(area, packing, fewestDown, fewestAcross);
    double least = Double.POSITIVE_INFINITY;
    for (long down = fewestDown; down <= mostDown; down++) {
      // More tasks across cost nothing as long as they fill the last wave.
      long waves = Math.ceilDiv(down * fewestAcross, threads);
      long across = Math.min(mostAcross, waves * threads / down);
      double rows =
          (double) area.rows() / down + packing.rows() / 2.0 + overhead + (down > 1 ? border : 0);
      double time = waves * rows * ((double) area.columns() / across + 3 * overhead);
      if (time < least) {
        least = time;
        best = new Grid(area, packing, down, across);
      }
    }
    return best;
  }

  Area task(long index) {
    long top = border(area.rows(), packing.rows(), index % down, down);
    long bottom = border(area.rows(), packing.rows(), index % down + 1, down);
    long left = border(area.columns(), packing.columns(), index / down, across);
    long right = border(area.columns(), packing.columns(), index / down + 1, across);
    return new Area(area.top() + top, area.left() + left, bottom - top, right - left);
  }

  private static long border(long size, long grain, long part, long parts) {
    return Math.min(size, Math.ceilDiv(size, grain) * part / parts * grain);
  }
}
