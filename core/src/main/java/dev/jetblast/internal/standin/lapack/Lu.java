package dev.jetblast.internal.standin.lapack;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import dev.jetblast.internal.operation.View;
import dev.jetblast.internal.routine.solver.Factorizations;
import java.lang.foreign.MemorySegment;

/** The routines of LU. Here pivots are LAPACK's: 32-bit, and counted from 1. */
final class Lu {
  private Lu() {}

  static int factor(Staging staging, HostMatrix a, MemorySegment pivots) {
    long[] swaps = new long[a.shortSide()];
    MemorySegment target = pivots.asSlice(0, (long) swaps.length * Integer.BYTES);
    long[] status = new long[1];
    Factorizations.getrf(
        staging.executor,
        staging.updating(a),
        staging.writing(HostMatrix.of(swaps)),
        staging.writing(HostMatrix.of(status)));
    staging.finish();
    for (int step = 0; step < swaps.length; step++) {
      target.setAtIndex(JAVA_INT_UNALIGNED, step, (int) swaps[step] + 1);
    }
    return (int) status[0];
  }

  static int solve(
      Staging staging, char trans, HostMatrix factors, MemorySegment pivots, HostMatrix b) {
    if (b.isEmpty()) {
      return 0;
    }
    View swaps = staging.reading(swaps(pivots, factors.rows()));
    View lu = staging.reading(factors);
    View x = staging.updating(b);
    if (Arguments.is(trans, "N")) {
      Factorizations.getrs(staging.executor, true, lu, swaps, x);
    } else {
      View right = Arguments.is(trans, "C") ? lu.conjugated() : lu;
      Factorizations.getrs(staging.executor, false, right, swaps, x.transposed());
    }
    staging.finish();
    return 0;
  }

  /** Leaves b alone if a is singular. */
  static int factorAndSolve(Staging staging, HostMatrix a, MemorySegment pivots, HostMatrix b) {
    int info = factor(staging, a, pivots);
    return info != 0 ? info : solve(staging, 'N', a, pivots, b);
  }

  /** Solves {@code x a = I}, as LAPACK does, so that it is the left residual that is small. */
  static int invert(Staging staging, HostMatrix a, MemorySegment pivots) {
    int info = a.firstZeroOnDiagonal();
    if (info == 0) {
      View swaps = staging.reading(swaps(pivots, a.rows()));
      View factors = staging.reading(staging.copyOf(a));
      a.setIdentity();
      Factorizations.getrs(staging.executor, false, factors, swaps, staging.updating(a));
      staging.finish();
    }
    return info;
  }

  private static HostMatrix swaps(MemorySegment pivots, int count) {
    long[] swaps = new long[count];
    for (int step = 0; step < count; step++) {
      swaps[step] = pivots.getAtIndex(JAVA_INT_UNALIGNED, step) - 1L;
    }
    return HostMatrix.of(swaps);
  }
}
