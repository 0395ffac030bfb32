package dev.jetblast.internal.spectrum;

import dev.jetblast.internal.operation.HostLoop;
import org.jspecify.annotations.Nullable;

/**
 * The spectrum of a block on the diagonal. Its vectors are those of its two halves, side by side on
 * the diagonal, times those of its {@link Merge}. Only their first and last rows are kept.
 *
 * <p>A bidiagonal block has one more column than rows, and so a null vector. Its left vectors get
 * one more row too, that of the identity: the row that couples it to the next block.
 */
@SuppressWarnings("ArrayRecordComponent") // Parts are never compared.
record Part(double[] first, double[] last, double[] values, @Nullable Halves halves) {
  record Halves(Part top, Part bottom, Merge merge) {}

  private static final double[] ONE = {1};

  static Part single(double value) {
    return new Part(ONE, ONE, new double[] {value}, null);
  }

  /** Joins two blocks that have each been reduced by the size of the element between them. */
  static Part tridiagonal(Part top, Part bottom, double between, double epsilon, HostLoop loop) {
    double[] w = joined(top.last, 1, bottom.first, between < 0 ? -1 : 1);
    double[] d = joined(top.values, 1, bottom.values, 1);
    return of(top, bottom, Merge.tridiagonal(d, w, Math.abs(between), epsilon, loop), loop);
  }

  /** Joins two blocks and the row between them. */
  static Part bidiagonal(
      Part top, Part bottom, double diagonal, double beside, double epsilon, HostLoop loop) {
    double[] z = joined(top.last, diagonal, bottom.first, beside);
    double[] d = joined(top.values, 1, bottom.values, 1);
    return of(top, bottom, Merge.bidiagonal(d, z, top.size() - 1, epsilon, loop), loop);
  }

  private static double[] joined(double[] top, double forTop, double[] bottom, double forBottom) {
    double[] both = new double[top.length + bottom.length];
    for (int index = 0; index < top.length; index++) {
      both[index] = forTop * top[index];
    }
    for (int index = 0; index < bottom.length; index++) {
      both[top.length + index] = forBottom * bottom[index];
    }
    return both;
  }

  private static Part of(Part top, Part bottom, Merge merge, HostLoop loop) {
    int size = merge.values.length;
    double[] first = new double[size];
    double[] last = new double[size];
    loop.split(
        size,
        2.0 * size,
        (from, to) -> {
          double[] vector = new double[size];
          double[] room = new double[size];
          for (int value = (int) from; value < to; value++) {
            merge.vector(value, false, vector, room);
            first[value] = dot(top.first, vector, 0);
            last[value] = dot(bottom.last, vector, top.size());
          }
        });
    return new Part(first, last, merge.values, new Halves(top, bottom, merge));
  }

  private static double dot(double[] x, double[] y, int start) {
    double sum = 0;
    for (int index = 0; index < x.length; index++) {
      sum += x[index] * y[start + index];
    }
    return sum;
  }

  int size() {
    return values.length;
  }

  /** All vectors of a small block. */
  double[][] vectors(boolean left) {
    if (halves == null) {
      return new double[][] {ONE};
    }
    double[][] top = halves.top.vectors(left);
    double[][] bottom = halves.bottom.vectors(left);
    double[][] vectors = new double[size()][size()];
    double[] factors = new double[size()];
    double[] room = new double[size()];
    for (int value = 0; value < vectors.length; value++) {
      halves.merge.vector(value, left, factors, room);
      combine(top, factors, 0, vectors[value]);
      combine(bottom, factors, top.length, vectors[value]);
    }
    return vectors;
  }

  private static void combine(double[][] vectors, double[] factors, int start, double[] target) {
    for (int row = 0; row < vectors.length; row++) {
      double sum = 0;
      for (int index = 0; index < vectors.length; index++) {
        sum += vectors[index][row] * factors[start + index];
      }
      target[start + row] = sum;
    }
  }
}
