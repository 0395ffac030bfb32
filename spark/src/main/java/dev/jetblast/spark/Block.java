package dev.jetblast.spark;

/**
 * A matrix in host memory, never changed. The arithmetic works on these and not on MLlib's types,
 * so that it can be timed on a machine without Spark.
 */
sealed interface Block permits DenseBlock, SparseBlock {
  /** The most elements of a dense block, whose bytes must fit into one array to be shuffled. */
  int MOST_ELEMENTS = Integer.MAX_VALUE / Double.BYTES - 8;

  int rows();

  int columns();

  /** The stored values, in the block's own order. */
  double[] values();

  DenseBlock dense();

  /** Whether no value is infinite or NaN. */
  boolean isFinite();

  /** The fraction of the elements that is stored. */
  default double density() {
    return values().length / Math.max(1, (double) rows() * columns());
  }

  /** The length of a dense block's array. */
  static int elements(long rows, long columns) {
    if (rows * columns > MOST_ELEMENTS) {
      throw new IllegalArgumentException(
          "a dense block of " + rows + "x" + columns + " would take 2 GiB or more");
    }
    return (int) (rows * columns);
  }
}
