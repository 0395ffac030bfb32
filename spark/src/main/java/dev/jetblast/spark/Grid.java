package dev.jetblast.spark;

import java.io.Serializable;

/** How a matrix is cut into blocks. Those of the last row and column may be smaller. */
record Grid(long rows, long columns, int rowsPerBlock, int columnsPerBlock)
    implements Serializable {
  int rowBlocks() {
    return Math.toIntExact(Math.ceilDiv(rows, rowsPerBlock));
  }

  int columnBlocks() {
    return Math.toIntExact(Math.ceilDiv(columns, columnsPerBlock));
  }

  int height(int row) {
    return (int) Math.min(rowsPerBlock, rows - (long) row * rowsPerBlock);
  }

  int width(int column) {
    return (int) Math.min(columnsPerBlock, columns - (long) column * columnsPerBlock);
  }

  /** The grid of the product. */
  Grid times(Grid right) {
    if (columns != right.rows) {
      throw new IllegalArgumentException(
          "a is %dx%d and b is %dx%d: the columns of a must equal the rows of b"
              .formatted(rows, columns, right.rows, right.columns));
    }
    if (columnsPerBlock != right.rowsPerBlock) {
      throw new IllegalArgumentException(
          "a has %d columns per block, but b has %d rows per block"
              .formatted(columnsPerBlock, right.rowsPerBlock));
    }
    return new Grid(rows, right.columns, rowsPerBlock, right.columnsPerBlock);
  }

  /** Checks a block. As in MLlib, one in the last row or column may stop short of the edge. */
  void requireFits(String name, int row, int column, int height, int width) {
    if (row < 0 || row >= rowBlocks() || column < 0 || column >= columnBlocks()) {
      throw new IllegalArgumentException(
          "block (%d, %d) of %s lies outside its %dx%d blocks"
              .formatted(row, column, name, rowBlocks(), columnBlocks()));
    }
    if (!fits(height, height(row), row == rowBlocks() - 1)
        || !fits(width, width(column), column == columnBlocks() - 1)) {
      throw new IllegalArgumentException(
          "block (%d, %d) of %s is %dx%d, but its place is %dx%d"
              .formatted(row, column, name, height, width, height(row), width(column)));
    }
  }

  private static boolean fits(int length, int room, boolean last) {
    return length == room || (last && length < room);
  }
}
