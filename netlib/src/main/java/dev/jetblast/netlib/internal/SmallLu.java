package dev.jetblast.netlib.internal;

import static dev.jetblast.netlib.internal.Elements.get;
import static dev.jetblast.netlib.internal.Elements.set;

import org.netlib.util.intW;

/** {@code getrf} in plain loops, for a matrix that is factored sooner than a kernel is reached. */
final class SmallLu {
  private static final int LARGEST = 12;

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
      for (int row = step + 1; row < m; row++) {
        best = Math.abs(get(a, column + row)) > Math.abs(get(a, column + best)) ? row : best;
      }
      pivots[op + step] = best + 1;
      double pivot = get(a, column + best);
      if (pivot == 0) {
        info = info == 0 ? step + 1 : info;
        continue;
      }
      for (int index = 0, line = oa; index < n; index++, line += lda) {
        double swapped = get(a, line + best);
        set(a, line + best, get(a, line + step));
        set(a, line + step, swapped);
      }
      for (int row = step + 1; row < m; row++) {
        set(a, column + row, get(a, column + row) / pivot);
        double factor = get(a, column + row);
        for (int index = step + 1, line = column + lda; index < n; index++, line += lda) {
          set(a, line + row, get(a, line + row) - factor * get(a, line + step));
        }
      }
    }
    return info;
  }
}
