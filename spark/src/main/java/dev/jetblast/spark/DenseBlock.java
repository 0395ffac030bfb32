package dev.jetblast.spark;

import dev.jetblast.Blas;
import dev.jetblast.DeviceMatrix;
import dev.jetblast.F64;
import dev.jetblast.Layout;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A block with all of its elements, without gaps. */
final class DenseBlock implements Block {
  private final int rows;
  private final int columns;
  private final Layout layout;
  private final double[] values;

  // A block is multiplied with many others, so these are cached.
  private @Nullable Boolean finite;
  private double @Nullable [] columnMajor;

  DenseBlock(int rows, int columns, Layout layout, double[] values) {
    this.rows = rows;
    this.columns = columns;
    this.layout = layout;
    this.values = values;
  }

  @Override
  public int rows() {
    return rows;
  }

  @Override
  public int columns() {
    return columns;
  }

  Layout layout() {
    return layout;
  }

  @Override
  public double[] values() {
    return values;
  }

  @Override
  public DenseBlock dense() {
    return this;
  }

  @Override
  public boolean isFinite() {
    if (finite == null) {
      finite = Arrays.stream(values).allMatch(Double::isFinite);
    }
    return finite;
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
