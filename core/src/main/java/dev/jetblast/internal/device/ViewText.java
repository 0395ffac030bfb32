package dev.jetblast.internal.device;

import dev.jetblast.DriverException;
import dev.jetblast.internal.operation.Executor;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.View;
import java.util.Arrays;
import java.util.function.Supplier;

/** The values of a small view, to follow its description. They are empty if it cannot be read. */
public final class ViewText {
  private static final int MOST_ROWS = 20;
  private static final int MOST_COLUMNS = 10;

  private ViewText() {}

  public static String ofVector(Executor executor, View vector) {
    String[] cells = cells(executor, vector);
    return cells.length == 0 ? "" : ": " + Arrays.toString(cells);
  }

  public static String ofIndices(long length, Supplier<long[]> download) {
    long[] indices = length > MOST_ROWS ? new long[0] : ifReadable(download, new long[0]);
    return indices.length == 0 ? "" : ": " + Arrays.toString(indices);
  }

  /** A line for each row, with the columns aligned. */
  public static String ofMatrix(Executor executor, View matrix) {
    String[] cells = cells(executor, matrix);
    int width = Arrays.stream(cells).mapToInt(String::length).max().orElse(0);
    StringBuilder text = new StringBuilder();
    for (int index = 0; index < cells.length; index++) {
      text.append(index % matrix.columns() == 0 ? "\n" : "");
      text.repeat(' ', 2 + width - cells[index].length()).append(cells[index]);
    }
    return text.toString();
  }

  /** Row after row. */
  private static String[] cells(Executor executor, View view) {
    if (view.rows() > MOST_ROWS || view.columns() > MOST_COLUMNS) {
      return new String[0];
    }
    double[] values =
        ifReadable(() -> HostArrays.toDoubles(executor, view.transposed()), new double[0]);
    Precision precision = view.precision();
    String[] cells = new String[values.length / precision.components()];
    Arrays.setAll(
        cells,
        index ->
            precision.isComplex()
                ? complex(values[2 * index], values[2 * index + 1], precision)
                : real(values[index], precision));
    return cells;
  }

  /** Debuggers and loggers call toString on anything, so it must not throw. */
  private static <T> T ifReadable(Supplier<T> download, T otherwise) {
    try {
      return download.get();
    } catch (IllegalStateException | WrongThreadException | DriverException unreadable) {
      return otherwise;
    }
  }

  private static String complex(double real, double imaginary, Precision precision) {
    String second = real(imaginary, precision);
    return real(real, precision) + (second.startsWith("-") ? "" : "+") + second + "i";
  }

  private static String real(double value, Precision precision) {
    return precision.isDouble() ? Double.toString(value) : Float.toString((float) value);
  }
}
