package dev.jetblast.netlib.internal;

import static dev.jetblast.netlib.internal.Elements.get;
import static dev.jetblast.netlib.internal.Elements.set;

import org.netlib.util.intW;

/** {@code getrf} in plain loops, for a matrix that is factored sooner than a kernel is reached. */
final class SmallLu {
  private static final int LARGEST = 21;

  private SmallLu() {}

  /** Takes the call if it is small and all its arguments are valid, and says whether it did. */
  public static boolean getrf(
      int m, int n, Object a, int oa, int lda, int[] pivots, int op, intW info) {
    boolean taken =
        Math.min(m, n) > 0
            && Math.max(m, n) <= LARGEST
            && lda >= m
            && Elements.holds(a, oa, m, n, lda)
            && op >= 0
            && Math.min(m, n) <= pivots.length - op;
    if (taken) {
      info.val = factor(m, n, a, oa, lda, pivots, op);
    }
    return taken;
  }

  private static int factor(int m, int n, Object a, int oa, int lda, int[] pivots, int op) {
    int info = 0;
    for (int step = 0; step < Math.min(m, n); step++) {
      int column = oa + step * lda;
      int best = step;
      double largest = Math.abs(get(a, column + step));
      for (int row = step + 1; row < m; row++) {
        if (Math.abs(get(a, column + row)) > largest) {
          largest = Math.abs(get(a, column + row));
          best = row;
        }
      }
      pivots[op + step] = best + 1;
      double pivot = get(a, column + best);
      if (pivot == 0) {
        info = info == 0 ? step + 1 : info;
        continue;
      }
      for (int index = 0; index <= step; index++) {
        var _ = swap(a, oa + index * lda + step, oa + index * lda + best);
      }
      for (int row = step + 1; row < m; row++) {
        set(a, column + row, get(a, column + row) / pivot);
      }
      int index = step + 1;
      for (; index + 4 <= n; index += 4) {
        eliminateInFour(a, column + step, (index - step) * lda, lda, best - step, m - step);
      }
      for (; index < n; index++) {
        int top = oa + index * lda + step;
        double factor = swap(a, top, top + best - step);
        for (int row = 1; row < m - step; row++) {
          set(a, top + row, get(a, top + row) - factor * get(a, column + step + row));
        }
      }
    }
    return info;
  }

  /** Four columns share one loop, since starting it costs more than its few turns. */
  private static void eliminateInFour(
      Object a, int corner, int distance, int lda, int best, int rows) {
    int first = corner + distance;
    int second = first + lda;
    int third = second + lda;
    int fourth = third + lda;
    double ofFirst = swap(a, first, first + best);
    double ofSecond = swap(a, second, second + best);
    double ofThird = swap(a, third, third + best);
    double ofFourth = swap(a, fourth, fourth + best);
    for (int row = 1; row < rows; row++) {
      double multiplier = get(a, corner + row);
      set(a, first + row, get(a, first + row) - ofFirst * multiplier);
      set(a, second + row, get(a, second + row) - ofSecond * multiplier);
      set(a, third + row, get(a, third + row) - ofThird * multiplier);
      set(a, fourth + row, get(a, fourth + row) - ofFourth * multiplier);
    }
  }

  /** Returns what is then in the first place. */
  private static double swap(Object a, int one, int other) {
    double value = get(a, other);
    set(a, other, get(a, one));
    set(a, one, value);
    return value;
  }
}
