package dev.jetblast.netlib.internal;

import dev.ludovic.netlib.blas.BLAS;
import dev.ludovic.netlib.blas.NativeBLAS;
import dev.ludovic.netlib.lapack.LAPACK;
import dev.ludovic.netlib.lapack.NativeLAPACK;
import java.util.function.Supplier;

/** Makes our implementations of netlib's two interfaces. */
public final class StandIns {
  private static final class OfBlas {
    static final Adapter<NativeBLAS> ADAPTER =
        new Adapter<>(
            "JetblastBLAS", NativeBLAS.class, BLAS.class, Level1.class, SmallMatrices.class);
  }

  private static final class OfLapack {
    static final Adapter<NativeLAPACK> ADAPTER =
        new Adapter<>(
            "JetblastLAPACK", NativeLAPACK.class, LAPACK.class, SmallLu.class, SmallCholesky.class);
  }

  private StandIns() {}

  /** The supplier serves any method that a later version of netlib adds. */
  public static NativeBLAS blas(Supplier<BLAS> rest) {
    ArrayCalls.requireNamedDevice();
    return OfBlas.ADAPTER.create(rest);
  }

  /** The supplier is asked at each call of a routine that we lack. */
  public static NativeLAPACK lapack(Supplier<LAPACK> rest) {
    return OfLapack.ADAPTER.create(rest);
  }
}
