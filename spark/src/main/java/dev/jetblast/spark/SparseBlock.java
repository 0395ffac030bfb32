package dev.jetblast.spark;

import dev.jetblast.Layout;
import java.util.Arrays;

/** A block in compressed sparse column (CSC) format. */
final class SparseBlock extends Block {
  /** For each column its first entry, and then the number of entries. */
  final int[] columnStarts;

  final int[] entryRows;

  SparseBlock(int rows, int[] columnStarts, int[] entryRows, double[] values) {
    super(rows, columnStarts.length - 1, values);
    this.columnStarts = columnStarts;
    this.entryRows = entryRows;
  }

  int[] entryColumns() {
    int[] entryColumns = new int[values.length];
    for (int column = 0; column < columns; column++) {
      Arrays.fill(entryColumns, columnStarts[column], columnStarts[column + 1], column);
    }
    return entryColumns;
  }

  @Override
  DenseBlock dense() {
    double[] all = new double[Block.elements(rows, columns)];
    for (int column = 0; column < columns; column++) {
      for (int entry = columnStarts[column]; entry < columnStarts[column + 1]; entry++) {
        all[column * rows + entryRows[entry]] += values[entry];
      }
    }
    return new DenseBlock(rows, columns, Layout.COLUMN_MAJOR, all);
  }

  /** The transpose, by a counting sort of the entries. */
  SparseBlock transposed() {
    int[] rowStarts = new int[rows + 1];
    for (int row : entryRows) {
      rowStarts[row + 1]++;
    }
    for (int row = 0; row < rows; row++) {
      rowStarts[row + 1] += rowStarts[row];
    }
    int[] next = rowStarts.clone();
    int[] sortedColumns = new int[values.length];
    double[] sortedValues = new double[values.length];
    for (int column = 0; column < columns; column++) {
      for (int entry = columnStarts[column]; entry < columnStarts[column + 1]; entry++) {
        int place = next[entryRows[entry]]++;
        sortedColumns[place] = column;
        sortedValues[place] = values[entry];
      }
    }
    return new SparseBlock(columns, rowStarts, sortedColumns, sortedValues);
  }
}
