package dev.jetblast.netlib;

import dev.ludovic.netlib.blas.BLAS;
import dev.ludovic.netlib.lapack.LAPACK;
import java.lang.reflect.Method;

/** netlib's own implementations, which it does not make public. */
final class Peers {
  private Peers() {}

  static BLAS blas(String name) {
    return (BLAS) instance("dev.ludovic.netlib.blas." + name);
  }

  static LAPACK lapack(String name) {
    return (LAPACK) instance("dev.ludovic.netlib.lapack." + name);
  }

  private static Object instance(String name) {
    try {
      Method getInstance = Class.forName(name).getMethod("getInstance");
      getInstance.setAccessible(true);
      return getInstance.invoke(null);
    } catch (ReflectiveOperationException absent) {
      throw new LinkageError(name, absent);
    }
  }
}
