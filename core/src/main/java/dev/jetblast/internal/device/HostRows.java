package dev.jetblast.internal.device;

import dev.jetblast.internal.operation.Executor;
import dev.jetblast.internal.operation.HostData;
import dev.jetblast.internal.operation.Memory;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.View;
import java.util.function.Function;

/** Moves a matrix from and to arrays of rows, many short rows in each transfer. */
public final class HostRows {
  private static final int VALUES_AT_A_TIME = 1 << 20;

  private HostRows() {}

  /** The number of columns of a {@code float[][]} or {@code double[][]} that is not ragged. */
  public static int columns(Object[] rows, Precision precision) {
    for (int row = 0; row < rows.length; row++) {
      if (rows[row] == null) {
        throw new IllegalArgumentException("row " + row + " is null");
      }
      if (length(rows[row]) != width(rows)) {
        throw new IllegalArgumentException(
            "row %s has %s values, but row 0 has %s"
                .formatted(row, length(rows[row]), width(rows)));
      }
    }
    if (width(rows) % precision.components() != 0) {
      throw new IllegalArgumentException(
          precision + " takes pairs of values, but each row has " + width(rows));
    }
    return width(rows) / precision.components();
  }

  /** Array.getLength would make a native call for each row until the JIT has compiled this. */
  private static int length(Object row) {
    return row instanceof float[] floats ? floats.length : ((double[]) row).length;
  }

  private static int width(Object[] rows) {
    return rows.length == 0 ? 0 : length(rows[0]);
  }

  /** Fills memory with rows that {@link #columns} has checked. */
  public static void write(Executor executor, Object[] rows, Precision precision, Memory target) {
    int width = width(rows);
    long written = 0;
    for (int first = 0, count; first < rows.length && width > 0; first += count) {
      count = Math.min(rows.length - first, rowsAtATime(width));
      Object joined =
          rows instanceof float[][] ? new float[count * width] : new double[count * width];
      for (int row = 0; row < count; row++) {
        System.arraycopy(rows[first + row], 0, joined, row * width, width);
      }
      HostData data =
          joined instanceof float[] floats
              ? HostArrays.of(floats, precision)
              : HostArrays.of((double[]) joined, precision);
      executor.write(data, target, written);
      written += data.bytes();
    }
  }

  public static float[][] toFloats(Executor executor, View matrix) {
    HostArrays.requireFitsFloats(matrix.precision(), "toRows");
    float[][] rows = new float[height(matrix)][width(matrix)];
    read(matrix, rows, block -> HostArrays.toFloats(executor, block));
    return rows;
  }

  public static double[][] toDoubles(Executor executor, View matrix) {
    double[][] rows = new double[height(matrix)][width(matrix)];
    read(matrix, rows, block -> HostArrays.toDoubles(executor, block));
    return rows;
  }

  private static int height(View matrix) {
    return HostArrays.components(matrix.block(0, 0, matrix.rows(), 1))
        / matrix.precision().components();
  }

  private static int width(View matrix) {
    return HostArrays.components(matrix.block(0, 0, 1, matrix.columns()));
  }

  private static void read(View matrix, Object[] rows, Function<View, Object> download) {
    int width = width(matrix);
    for (int first = 0, count; first < rows.length; first += count) {
      count = Math.min(rows.length - first, rowsAtATime(width));
      Object joined = download.apply(matrix.block(first, 0, count, matrix.columns()).transposed());
      for (int row = 0; row < count; row++) {
        System.arraycopy(joined, row * width, rows[first + row], 0, width);
      }
    }
  }

  private static int rowsAtATime(int width) {
    return Math.max(1, VALUES_AT_A_TIME / Math.max(1, width));
  }
}
