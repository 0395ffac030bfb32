package dev.jetblast.netlib.internal;

import static dev.jetblast.ElementType.F32;
import static dev.jetblast.ElementType.F64;

import dev.jetblast.ElementType;
import dev.ludovic.netlib.blas.BLAS;
import dev.ludovic.netlib.blas.NativeBLAS;
import dev.ludovic.netlib.lapack.LAPACK;
import dev.ludovic.netlib.lapack.NativeLAPACK;
import java.util.List;
import java.util.function.Supplier;

/** Makes our implementations of netlib's two interfaces. */
public final class StandIns {
  private static final class OfBlas {
    static final Adapter<NativeBLAS> ADAPTER =
        new Adapter<>("JetblastBLAS", NativeBLAS.class, BLAS.class, routines(F32), routines(F64));

    private static List<Object> routines(ElementType type) {
      ArrayCalls calls = new ArrayCalls(type);
      SmallCalls small = new SmallCalls(type);
      return List.of(new Level1(calls, small), new Level2(calls, small), new Level3(calls, small));
    }
  }

  private static final class OfLapack {
    static final Adapter<NativeLAPACK> ADAPTER =
        new Adapter<>(
            "JetblastLAPACK",
            NativeLAPACK.class,
            LAPACK.class,
            List.of(new ArrayLapack(F32)),
            List.of(new ArrayLapack(F64)));
  }

  private StandIns() {}

  /** The supplier serves any method that a later version of netlib adds. */
  public static NativeBLAS blas(Supplier<BLAS> rest) {
    return OfBlas.ADAPTER.create(rest);
  }

  /** The supplier is asked at each call of a routine that we lack. */
  public static NativeLAPACK lapack(Supplier<LAPACK> rest) {
    return OfLapack.ADAPTER.create(rest);
  }
}
