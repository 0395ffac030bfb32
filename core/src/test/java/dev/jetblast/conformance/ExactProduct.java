package dev.jetblast.conformance;

import dev.jetblast.Complex;
import dev.jetblast.internal.trial.Exact;
import dev.jetblast.internal.trial.Exact.Part;

/**
 * The product of two dense samples, asked for item after item. Large products would spend most of
 * the suite's time in {@link Reference#sum}, so this sums plain arrays in the same precision.
 */
final class ExactProduct {
  private final Sample a;
  private final Sample b;
  private final int components;
  private final double[][] rows;

  /** The columns of b, each arranged to give one component of the result against a row of a. */
  private final double[][][] columns;

  private int loaded = -1;
  private Exact[][] sums;

  ExactProduct(Sample a, Sample b) {
    this.a = a;
    this.b = b;
    components = a.buffer.type().isComplex() ? 2 : 1;
    rows = new double[a.rows][a.columns * components];
    columns = new double[b.columns][components][a.columns * components];
  }

  Exact get(int item, int row, int column) {
    int own = a.count > 1 || b.count > 1 ? item : 0;
    if (own != loaded) {
      load(own);
    }
    if (sums[row][column] == null) {
      Exact real = dot(rows[row], columns[column][0]);
      Exact imaginary = components == 1 ? Exact.ZERO : dot(rows[row], columns[column][1]);
      sums[row][column] =
          new Exact(real.real(), imaginary.real(), real.magnitude() + imaginary.magnitude());
    }
    return sums[row][column];
  }

  private void load(int item) {
    loaded = item;
    sums = new Exact[a.rows][b.columns];
    for (int step = 0; step < a.columns; step++) {
      for (int row = 0; row < a.rows; row++) {
        Complex left = a.get(item, row, step).toComplex();
        put(rows[row], step, left.real(), left.imaginary());
      }
      for (int column = 0; column < b.columns; column++) {
        Complex right = b.get(item, step, column).toComplex();
        put(columns[column][0], step, right.real(), -right.imaginary());
        if (components == 2) {
          put(columns[column][1], step, right.imaginary(), right.real());
        }
      }
    }
  }

  private void put(double[] line, int step, double first, double second) {
    line[step * components] = first;
    if (components == 2) {
      line[step * 2 + 1] = second;
    }
  }

  private static Exact dot(double[] x, double[] y) {
    // The JIT would allocate a Part that lived from one turn to the next.
    double high = 0;
    double low = 0;
    double magnitude = 0;
    for (int index = 0; index < x.length; index++) {
      Part sum = new Part(high, low).plus(new Part(x[index], 0).times(new Part(y[index], 0)));
      high = sum.high();
      low = sum.low();
      magnitude += Math.abs(x[index] * y[index]);
    }
    return new Exact(new Part(high, low), Exact.ZERO.real(), magnitude);
  }
}
