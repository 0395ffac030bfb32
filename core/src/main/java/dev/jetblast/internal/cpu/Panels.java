package dev.jetblast.internal.cpu;

/**
 * One thread's scratch for a packed product, in real arithmetic: a block of each input, and a tile
 * of sums.
 *
 * <p>A block is cut into strips of {@link #stripRows} rows of {@code a}, or {@link #STRIP_COLUMNS}
 * columns of {@code b}. A strip holds, for each depth in turn, its rows or columns side by side, so
 * the innermost loop reads memory in order. The sums are column-major with {@link #PITCH}.
 */
interface Panels {
  int STRIP_COLUMNS = 4;
  int MOST_ROWS = 512;
  int MOST_COLUMNS = 512;
  int MOST_DEPTH = 256;

  /** Not a power of two, which would put the columns of a strip into one set of the cache. */
  int PITCH = MOST_ROWS + 16;

  int stripRows();

  void set(boolean left, int index, double value);

  double sum(int index);

  /** Adds the product of two strips to the sums, or stores it if it is the first. */
  void multiply(int aStart, int bStart, int depth, int sumStart, boolean first);

  /**
   * Packs one strip of a real operand. Rows past {@code side} keep stale values, whose sums are
   * never used.
   */
  default void packStrip(
      boolean left,
      int target,
      Operand source,
      long start,
      long sideStride,
      long depthStride,
      int side,
      int depth) {
    int width = left ? stripRows() : STRIP_COLUMNS;
    for (int step = 0; step < depth; step++) {
      for (int index = 0; index < side; index++) {
        double value =
            source.precision().load(source.data(), start + index * sideStride + step * depthStride);
        set(left, target + step * width + index, value);
      }
    }
  }

  /**
   * Finishes as many rows of a column as whole vectors cover, if the target is stored in the type
   * of the sums, and returns their number.
   */
  default int finishRows(
      int sumStart, int rows, double alpha, double beta, Operand target, long start) {
    return 0;
  }
}
