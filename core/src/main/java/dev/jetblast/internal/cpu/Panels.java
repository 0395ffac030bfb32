package dev.jetblast.internal.cpu;

/**
 * One thread's scratch for a packed product, in real arithmetic: a block of each input, and a tile
 * of sums. Positions in operands count components.
 *
 * <p>The block of {@code a} is cut into strips of {@link #stripRows} rows, each with room for
 * {@link #MOST_DEPTH} steps. A strip holds its rows side by side for each depth in turn, so the
 * innermost loop reads it in order. The block of {@code b} is column-major with {@link #LINE}.
 */
interface Panels {
  int MOST_ROWS = 512;

  /** The next multiple of every strip's columns from 512. */
  int MOST_COLUMNS = 516;

  int MOST_DEPTH = 256;

  /** Not a power of two, which would put the columns of a strip into one set of the cache. */
  int LINE = MOST_DEPTH + 16;

  int stripRows();

  int stripColumns();

  double get(boolean left, int index);

  void set(boolean left, int index, double value);

  double sum(int row, int column);

  /**
   * Adds the product of the strips that start at a row and a column to the sums, or stores it if it
   * is the first.
   */
  void multiply(int row, int column, int depth, boolean first);

  /** Copies evenly spaced components into a block. */
  default void packLine(
      boolean left, int target, int targetStep, Operand source, long start, long step, int count) {
    for (int index = 0; index < count; index++) {
      set(
          left,
          target + index * targetStep,
          source.precision().load(source.data(), start + index * step));
    }
  }

  /** Copies runs of {@link #stripRows} adjacent components into the block of {@code a}. */
  default void packRuns(
      int target, int targetStep, Operand source, long start, long step, int count) {
    for (int index = 0; index < count; index++) {
      packLine(true, target + index * targetStep, 1, source, start + index * step, 1, stripRows());
    }
  }

  /**
   * Finishes rows of a column from the start of a strip, as far as whole vectors cover them and if
   * the target is stored in the type of the sums. Returns their number.
   */
  default int finishRows(
      int row, int column, int rows, double alpha, double beta, Operand target, long start) {
    return 0;
  }
}
