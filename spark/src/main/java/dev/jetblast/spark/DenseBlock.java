package dev.jetblast.spark;

import dev.jetblast.Blas;
import dev.jetblast.DeviceMatrix;
import dev.jetblast.F64;
import dev.jetblast.Layout;
import org.jspecify.annotations.Nullable;

/** A block with all of its elements, without gaps. */
final class DenseBlock extends Block {
  private final Layout layout;

  // A block is multiplied with many others, so this is cached.
  private double @Nullable [] columnMajor;

  DenseBlock(int rows, int columns, Layout layout, double[] values) {
    super(rows, columns, values);
    this.layout = layout;
  }

  Layout layout() {
    return layout;
  }

  @Override
  DenseBlock dense() {
    return this;
  }

  /** The block as an operand of {@code cpu}, without a copy. */
  DeviceMatrix<F64> inPlace(Blas cpu) {
    return cpu.wrap(values)
        .asMatrix(layout, 0, rows, columns, layout == Layout.ROW_MAJOR ? columns : rows);
  }

  double[] columnMajorValues() {
    if (layout == Layout.COLUMN_MAJOR) {
      return values;
    }
    if (columnMajor == null) {
      columnMajor = new double[values.length];
      for (int row = 0; row < rows; row++) {
        for (int column = 0; column < columns; column++) {
          columnMajor[column * rows + row] = values[row * columns + column];
        }
      }
    }
    return columnMajor;
  }
}
