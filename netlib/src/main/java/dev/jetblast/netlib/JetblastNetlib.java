package dev.jetblast.netlib;

import dev.jetblast.netlib.internal.StandIns;
import dev.ludovic.netlib.blas.BLAS;
import dev.ludovic.netlib.lapack.LAPACK;

/**
 * Jetblast as netlib's {@code BLAS} and {@code LAPACK}. Where this jar comes before netlib's on the
 * class path, their own {@code getInstance} gives Jetblast too, so Spark ML and Breeze use it.
 *
 * {@snippet :
 * double[] y = {10, 20};
 * JetblastNetlib.blas().daxpy(2, 3, new double[] {1, 2}, 1, y, 1); // y is now 13, 26
 * }
 */
public final class JetblastNetlib {
  private JetblastNetlib() {}

  /** {@return Jetblast's BLAS, whatever the order of the class path; any thread may use it} */
  public static BLAS blas() {
    return StandIns.blas(BLAS::getInstance);
  }

  /**
   * Returns Jetblast's LAPACK, whatever the order of the class path. Any thread may use it.
   *
   * @return the routines that Jetblast has, and for all others those that netlib chooses
   */
  public static LAPACK lapack() {
    // Without the cast, the verifier would need netlib's LAPACK in a program that has only its
    // BLAS.
    return LAPACK.class.cast(StandIns.lapack(LAPACK::getInstance));
  }

  /**
   * {@return whether {@code BLAS.getInstance()} gives Jetblast, and {@code LAPACK.getInstance()} if
   * it is there}
   */
  public static boolean isServing() {
    boolean hasLapack = BLAS.class.getResource("/dev/ludovic/netlib/lapack/LAPACK.class") != null;
    return isOurs(BLAS.getInstance()) && (!hasLapack || isOurs(LAPACK.getInstance()));
  }

  /** It goes by the name, since another class loader may have its own copy of this jar. */
  private static boolean isOurs(Object instance) {
    return instance.getClass().getPackageName().equals(StandIns.class.getPackageName());
  }
}
