package dev.jetblast.internal.spectrum;

import dev.jetblast.internal.operation.HostLoop;
import java.util.Arrays;

/**
 * The equation {@code 1 + sum(z[j]^2 / (pole[j] - x)) = 0}, whose roots are the eigenvalues of a
 * diagonal matrix plus {@code z transpose(z)}. One lies after each pole. It is kept as an offset
 * from the nearer pole, so that its distance from every pole has full relative accuracy.
 */
final class SecularEquation {
  /** Interpolation takes about four steps. After so many, bisection takes over. */
  private static final int MOST_INTERPOLATIONS = 24;

  /** Enough for bisecting the exponent, and then every bit. */
  private static final int MOST_STEPS = MOST_INTERPOLATIONS + 72;

  /** About the time for one term of one root, over all of its steps. */
  private static final double TERM_NANOS = 4;

  private static final double ROOT_NANOS = 150;

  private final int size;
  private final double[] d;

  /** A difference of poles is that of the d times the sum of these. */
  private final double[] halves;

  private final boolean squared;
  private final double[] z;
  private final double tolerance;
  private final int[] origins;
  private final double[] offsets;

  /** The z for which the computed roots are exact. */
  private final double[] weights;

  /**
   * Finds all roots.
   *
   * @param d strictly ascending
   * @param z without zeros
   * @param squared whether the poles are the squares of d, and not d itself
   * @param tolerance the relative error that the sum may have at a root
   */
  SecularEquation(double[] d, double[] z, boolean squared, double tolerance, HostLoop loop) {
    this.d = d;
    this.z = z;
    this.squared = squared;
    this.tolerance = tolerance;
    size = d.length;
    halves = squared ? d : new double[size];
    if (!squared) {
      Arrays.fill(halves, 0.5);
    }
    origins = new int[size];
    offsets = new double[size];
    weights = new double[size];
    loop.split(
        size,
        ROOT_NANOS + size * TERM_NANOS,
        (from, to) -> {
          Search search = new Search();
          for (int root = (int) from; root < to; root++) {
            search.find(root);
          }
        });
    loop.split(size, size, (from, to) -> findWeights((int) from, (int) to));
  }

  /** A root, or its square root if the poles are squares. */
  double value(int root) {
    double origin = d[origins[root]];
    double offset = offsets[root];
    return origin + (squared ? offset / (origin + Math.sqrt(origin * origin + offset)) : offset);
  }

  /** The eigenvector of a root, at any length. */
  void vector(int root, double[] target) {
    double origin = d[origins[root]];
    double half = halves[origins[root]];
    double offset = offsets[root];
    for (int j = 0; j < size; j++) {
      target[j] = weights[j] / ((d[j] - origin) * (halves[j] + half) - offset);
    }
  }

  /** The left singular vector that belongs to a {@link #vector}, where the first pole is 0. */
  void toLeftVector(double[] vector) {
    for (int j = 0; j < size; j++) {
      vector[j] *= d[j];
    }
    vector[0] = -1;
  }

  private double gap(int pole, int origin) {
    return (d[pole] - d[origin]) * (halves[pole] + halves[origin]);
  }

  /**
   * Löwner's formula. Vectors that are made from these weights are orthogonal however closely the
   * roots cluster, as Gu and Eisenstat have shown.
   */
  private void findWeights(int from, int to) {
    for (int j = from; j < to; j++) {
      weights[j] = offsets[j] - gap(j, origins[j]);
    }
    for (int root = 0; root < size; root++) {
      multiplyWeights(root, from, Math.min(to, root));
      multiplyWeights(root, Math.max(from, root + 1), to);
    }
    for (int j = from; j < to; j++) {
      weights[j] = Math.copySign(Math.sqrt(weights[j]), z[j]);
    }
  }

  private void multiplyWeights(int root, int from, int to) {
    double origin = d[origins[root]];
    double originHalf = halves[origins[root]];
    double offset = offsets[root];
    double pole = d[root];
    double poleHalf = halves[root];
    for (int j = from; j < to; j++) {
      weights[j] *=
          ((d[j] - origin) * (halves[j] + originHalf) - offset)
              / ((d[j] - pole) * (halves[j] + poleHalf));
    }
  }

  /** One thread's search for one root at a time. */
  private final class Search {
    private final double[] quotients = new double[size];

    // The sums of the terms up to the root's pole and after it, and their derivatives.
    private double before;
    private double after;
    private double slopeBefore;
    private double slopeAfter;

    void find(int root) {
      boolean last = root == size - 1;
      double width = last ? squares() : gap(root + 1, root);
      double offset = last ? width : width / 2;
      int origin = root;
      double sum = evaluate(root, origin, offset);
      if (!last && sum < 0) {
        origin = root + 1;
        offset = -offset;
      }
      int other = last ? Math.max(0, root - 1) : 2 * root + 1 - origin;
      // The size of the offset lies between these two.
      double near = Double.MIN_NORMAL;
      double far = Math.abs(offset);
      boolean wholeSide = false;
      for (int step = 0; step < MOST_STEPS; step++) {
        if (Math.abs(sum) <= tolerance * (1 - before + after)) {
          break;
        }
        double next = interpolate(root, origin, other, offset, sum, wholeSide && !last);
        if (Math.abs(next - offset) <= 2 * Math.ulp(offset) || far - near <= 2 * Math.ulp(far)) {
          break;
        }
        double length = offset > 0 ? next : -next;
        boolean inside = length > near && length < far && step < MOST_INTERPOLATIONS;
        offset = inside ? next : Math.copySign(middle(near, far), offset);
        double previous = sum;
        sum = evaluate(root, origin, offset);
        wholeSide ^= sum * previous > 0 && Math.abs(sum) > Math.abs(previous) / 10;
        if (sum * Math.signum(offset) > 0) {
          far = Math.abs(offset);
        } else {
          near = Math.abs(offset);
        }
      }
      origins[root] = origin;
      offsets[root] = offset;
    }

    private static double middle(double near, double far) {
      return far > 4 * near ? Math.sqrt(near) * Math.sqrt(far) : (near + far) / 2;
    }

    private double squares() {
      double sum = 0;
      for (double each : z) {
        sum += each * each;
      }
      return sum;
    }

    /**
     * The root of a function with two poles that has the same value and slope.
     *
     * @param wholeSide whether the origin stands for all poles on its side, or only for itself
     */
    private double interpolate(
        int root, int origin, int other, double offset, double sum, boolean wholeSide) {
      double gap = gap(other, origin);
      double alone = quotients[origin] * quotients[origin];
      double ownSide = origin == root ? slopeBefore : slopeAfter;
      double otherSide = origin == root ? slopeAfter : slopeBefore;
      double ownSlope = wholeSide ? ownSide : alone;
      double otherSlope = wholeSide ? otherSide : otherSide + Math.max(0, ownSide - alone);
      double own = offset * offset * ownSlope;
      double others = (gap - offset) * (gap - offset) * otherSlope;
      double constant = sum + offset * ownSlope - (gap - offset) * otherSlope;
      double linear = constant * gap + own + others;
      double excess = linear - 2 * own;
      double radical = Math.sqrt(excess * excess + 4 * own * others);
      double signed = root == size - 1 ? -radical : radical;
      return linear * signed > 0
          ? 2 * own * gap / (linear + signed)
          : (linear - signed) / (2 * constant);
    }

    private double evaluate(int root, int origin, double offset) {
      double pole = d[origin];
      double half = halves[origin];
      // The JIT vectorises the divisions only in a loop without sums.
      for (int j = 0; j < size; j++) {
        quotients[j] = z[j] / ((d[j] - pole) * (halves[j] + half) - offset);
      }
      // Both sums end with their largest terms, which keeps their errors small.
      double sum = 0;
      double slope = 0;
      for (int j = 0; j <= root; j++) {
        sum += z[j] * quotients[j];
        slope += quotients[j] * quotients[j];
      }
      before = sum;
      slopeBefore = slope;
      sum = 0;
      slope = 0;
      for (int j = size - 1; j > root; j--) {
        sum += z[j] * quotients[j];
        slope += quotients[j] * quotients[j];
      }
      after = sum;
      slopeAfter = slope;
      return 1 + before + after;
    }
  }
}
