package dev.jetblast.conformance;

import java.util.Random;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** A column-major complex matrix in double precision, for making and judging decompositions. */
@SuppressWarnings("ArrayRecordComponent") // Matrices are compared element by element.
record Dense(int rows, int columns, double[] real, double[] imaginary) {
  Dense(int rows, int columns) {
    this(rows, columns, new double[rows * columns], new double[rows * columns]);
  }

  /** A real matrix, given row after row. */
  static Dense of(int columns, double... values) {
    Dense a = new Dense(values.length / columns, columns);
    for (int index = 0; index < values.length; index++) {
      a.real[a.at(index / columns, index % columns)] = values[index];
    }
    return a;
  }

  static Dense diagonal(int rows, int columns, IntToDoubleFunction values) {
    Dense a = new Dense(rows, columns);
    for (int index = 0; index < Math.min(rows, columns); index++) {
      a.real[a.at(index, index)] = values.applyAsDouble(index);
    }
    return a;
  }

  static Dense identity(int side) {
    return diagonal(side, side, _ -> 1);
  }

  static Dense random(int rows, int columns, boolean complex, Random random) {
    Dense a = new Dense(rows, columns);
    for (int index = 0; index < rows * columns; index++) {
      a.real[index] = random.nextDouble(-1, 1);
      a.imaginary[index] = complex ? random.nextDouble(-1, 1) : 0;
    }
    return a;
  }

  /** The product of three random reflectors. */
  static Dense unitary(int side, boolean complex, Random random) {
    Dense q = identity(side);
    for (int turn = 0; turn < 3; turn++) {
      Dense v = random(side, 1, complex, random);
      double factor = 2 / (v.norm() * v.norm());
      q = q.minus(v.times(v.adjoint().times(q)).map(x -> x * factor));
    }
    return q;
  }

  int at(int row, int column) {
    return row + column * rows;
  }

  Dense map(DoubleUnaryOperator change) {
    Dense b = new Dense(rows, columns);
    for (int index = 0; index < real.length; index++) {
      b.real[index] = change.applyAsDouble(real[index]);
      b.imaginary[index] = imaginary[index] == 0 ? 0 : change.applyAsDouble(imaginary[index]);
    }
    return b;
  }

  Dense scaled(int exponent) {
    return map(x -> Math.scalb(x, exponent));
  }

  /**
   * The first rows and columns, and of those only the elements at most so far below the diagonal.
   */
  Dense part(int height, int width, int below) {
    Dense b = new Dense(height, width);
    for (int column = 0; column < width; column++) {
      for (int row = 0; row < height && row <= column + below; row++) {
        b.real[b.at(row, column)] = real[at(row, column)];
        b.imaginary[b.at(row, column)] = imaginary[at(row, column)];
      }
    }
    return b;
  }

  Dense top(int height) {
    return part(height, columns, rows);
  }

  Dense adjoint() {
    Dense b = new Dense(/* rows= */ columns, /* columns= */ rows);
    for (int index = 0; index < real.length; index++) {
      b.real[b.at(index / rows, index % rows)] = real[index];
      b.imaginary[b.at(index / rows, index % rows)] = -imaginary[index];
    }
    return b;
  }

  Dense minus(Dense other) {
    Dense b = new Dense(rows, columns);
    for (int index = 0; index < real.length; index++) {
      b.real[index] = real[index] - other.real[index];
      b.imaginary[index] = imaginary[index] - other.imaginary[index];
    }
    return b;
  }

  Dense times(Dense other) {
    Dense c = new Dense(rows, other.columns);
    for (int column = 0; column < other.columns; column++) {
      for (int step = 0; step < columns; step++) {
        double x = other.real[other.at(step, column)];
        double y = other.imaginary[other.at(step, column)];
        for (int row = 0; row < rows; row++) {
          int own = at(row, step);
          c.real[c.at(row, column)] += real[own] * x - imaginary[own] * y;
          c.imaginary[c.at(row, column)] += real[own] * y + imaginary[own] * x;
        }
      }
    }
    return c;
  }

  /**
   * The Frobenius norm. A stream's sum is compensated, so its error does not grow with the size.
   */
  double norm() {
    return Math.sqrt(
        IntStream.range(0, real.length)
            .mapToDouble(index -> real[index] * real[index] + imaginary[index] * imaginary[index])
            .sum());
  }

  /** The largest part of any element, or NaN if one is. */
  double largest() {
    double largest = 0;
    for (int index = 0; index < real.length; index++) {
      largest = Math.max(largest, Math.max(Math.abs(real[index]), Math.abs(imaginary[index])));
    }
    return largest;
  }
}
