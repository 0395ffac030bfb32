package dev.jetblast.netlib.internal;

import dev.jetblast.internal.standin.SmallKernels;
import org.netlib.util.intW;

/**
 * {@code ppsv} on a small upper triangle, where it lies. Spark's ALS calls it for each user, while
 * the JIT is too busy to compile the general way.
 */
final class SmallCholesky {
  /** A kernel should end within a millisecond. */
  private static final int LARGEST = 256;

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
            && Elements.holds(b, ob, n, 1, 0)
            && SmallKernels.AVAILABLE;
    if (taken) {
      info.val = factorAndSolve(n, a, oa, b, ob);
    }
    return taken;
  }

  private static int factorAndSolve(int n, Object a, int oa, Object b, int ob) {
    Elements.kernels(a).factorPacked(n, a, oa);
    for (int size = 1; size <= n; size++) {
      if (!(Elements.get(a, oa + size * (size + 1) / 2 - 1) > 0)) {
        return size;
      }
    }
    Elements.kernels(a).solvePacked(n, a, oa, b, ob);
    return 0;
  }
}
