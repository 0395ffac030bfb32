package dev.jetblast.spark;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A matrix in host memory, never changed. The arithmetic works on these and not on MLlib's types,
 * so that it can be timed on a machine without Spark.
 */
abstract sealed class Block permits DenseBlock, SparseBlock {
  /** The most elements of a dense block, whose bytes must fit into one array to be shuffled. */
  static final int MOST_ELEMENTS = Integer.MAX_VALUE / Double.BYTES - 8;

  final int rows;
  final int columns;

  /** The stored values, in the block's own order. */
  final double[] values;

  // A block is multiplied with many others, so this is cached.
  private @Nullable Boolean finite;

  Block(int rows, int columns, double[] values) {
    this.rows = rows;
    this.columns = columns;
    this.values = values;
  }

  int rows() {
    return rows;
  }

  int columns() {
    return columns;
  }

  double[] values() {
    return values;
  }

  abstract DenseBlock dense();

  /** Whether no value is infinite or NaN. */
  boolean isFinite() {
    if (finite == null) {
      finite = Arrays.stream(values).allMatch(Double::isFinite);
    }
    return finite;
  }

  /** The fraction of the elements that is stored. */
  double density() {
    return values.length / Math.max(1, (double) rows * columns);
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
