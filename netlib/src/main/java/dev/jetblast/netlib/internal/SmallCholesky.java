package dev.jetblast.netlib.internal;

import static dev.jetblast.netlib.internal.Elements.get;
import static dev.jetblast.netlib.internal.Elements.set;

import org.netlib.util.intW;

/** {@code ppsv} on a small upper triangle in plain loops. Spark's ALS calls it for each user. */
final class SmallCholesky {
  private static final int LARGEST = 16;

  private SmallCholesky() {}

  /** Takes the call if it is small and all its arguments are valid, and says whether it did. */
  public static boolean ppsv(
      String uplo, int n, int nrhs, Object a, int oa, Object b, int ob, int ldb, intW info) {
    boolean taken =
        n > 0
            && n <= LARGEST
            && nrhs == 1
            && ldb >= n
            && Arguments.letter(uplo) == 'U'
            && Elements.holds(a, oa, n * (n + 1) / 2, 1, 0)
            && Elements.holds(b, ob, n, 1, 0);
    if (taken) {
      info.val = factorAndSolve(n, a, oa, b, ob);
    }
    return taken;
  }

  private static int factorAndSolve(int n, Object a, int oa, Object b, int ob) {
    for (int step = 0, column = oa; step < n; step++, column += step) {
      solveTransposed(step, a, oa, a, column);
      double square = get(a, column + step) - dot(step, a, column, a, column);
      set(a, column + step, square > 0 ? Math.sqrt(square) : square);
      if (!(square > 0)) {
        return step + 1;
      }
    }
    solveTransposed(n, a, oa, b, ob);
    for (int step = n - 1; step >= 0; step--) {
      int column = oa + step * (step + 1) / 2;
      double value = get(b, ob + step) / get(a, column + step);
      set(b, ob + step, value);
      for (int row = 0; row < step; row++) {
        set(b, ob + row, get(b, ob + row) - value * get(a, column + row));
      }
    }
    return 0;
  }

  /** Solves with the transpose of the first n columns of the factor. */
  private static void solveTransposed(int n, Object a, int oa, Object x, int ox) {
    for (int row = 0, column = oa; row < n; row++, column += row) {
      set(x, ox + row, (get(x, ox + row) - dot(row, a, column, x, ox)) / get(a, column + row));
    }
  }

  private static double dot(int n, Object x, int ox, Object y, int oy) {
    double sum = 0;
    for (int index = 0; index < n; index++) {
      sum += get(x, ox + index) * get(y, oy + index);
    }
    return sum;
  }
}
