package dev.jetblast.internal.standin.lapack;

import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.Structure;
import dev.jetblast.internal.operation.View;
import dev.jetblast.internal.routine.MirroredProducts;
import dev.jetblast.internal.routine.Triangles;
import dev.jetblast.internal.routine.check.Extents;
import dev.jetblast.internal.routine.solver.Factorizations;
import java.lang.foreign.MemorySegment;

/** The routines of Cholesky, in full and in packed storage. */
final class Cholesky {
  /** A triangle whose columns follow each other without gaps. */
  record Packed(MemorySegment segment, Precision precision, int size, boolean lower) {
    Packed {
      segment = segment.asSlice(0, size * (size + 1L) / 2 * precision.bytes());
    }

    /** Returns a square with this triangle in it, and the other one undefined. */
    HostMatrix unpack(Staging staging) {
      HostMatrix full = staging.scratch(precision, size, size);
      copyColumns(full, true);
      return full;
    }

    void pack(HostMatrix full) {
      copyColumns(full, false);
    }

    private void copyColumns(HostMatrix full, boolean unpack) {
      long packed = 0;
      for (int column = 0; column < size; column++) {
        long start = full.byteOffset(lower ? column : 0, column);
        long bytes = (long) (lower ? size - column : column + 1) * precision.bytes();
        if (unpack) {
          MemorySegment.copy(segment, packed, full.segment(), start, bytes);
        } else {
          MemorySegment.copy(full.segment(), start, segment, packed, bytes);
        }
        packed += bytes;
      }
    }
  }

  private Cholesky() {}

  static int factor(Staging staging, boolean lower, HostMatrix a) {
    long[] status = new long[1];
    Factorizations.potrf(
        staging.executor,
        Extents.triangle(staging.updating(a), lower),
        staging.writing(HostMatrix.of(status)));
    staging.finish();
    return (int) status[0];
  }

  static int solve(Staging staging, boolean lower, HostMatrix factor, HostMatrix b) {
    if (!b.isEmpty()) {
      View triangle = Extents.triangle(staging.reading(factor), lower);
      Factorizations.potrs(staging.executor, true, triangle, staging.updating(b));
      staging.finish();
    }
    return 0;
  }

  /** Leaves b alone if a is not positive definite. */
  static int factorAndSolve(Staging staging, boolean lower, HostMatrix a, HostMatrix b) {
    int info = factor(staging, lower, a);
    return info != 0 ? info : solve(staging, lower, a, b);
  }

  static int factor(Staging staging, Packed a) {
    HostMatrix full = a.unpack(staging);
    int info = factor(staging, a.lower, full);
    a.pack(full);
    return info;
  }

  static int solve(Staging staging, Packed factor, HostMatrix b) {
    return solve(staging, factor.lower, factor.unpack(staging), b);
  }

  static int factorAndSolve(Staging staging, Packed a, HostMatrix b) {
    HostMatrix full = a.unpack(staging);
    int info = factorAndSolve(staging, a.lower, full, b);
    a.pack(full);
    return info;
  }

  /** The inverse of {@code adjoint(U) U} is {@code W adjoint(W)}, with W the inverse of U. */
  static int invert(Staging staging, Packed factor) {
    HostMatrix full = factor.unpack(staging);
    int info = full.firstZeroOnDiagonal();
    if (info != 0) {
      return info;
    }
    HostMatrix identity = staging.scratch(factor.precision, factor.size, factor.size);
    identity.setIdentity();
    View stored = Extents.triangle(staging.updating(full), factor.lower);
    View w = staging.updating(identity);
    Triangles.apply(
        staging.executor, true, true, Scalar.ONE, factor.lower ? stored.adjoint() : stored, w);
    View inverse = stored.with(stored.structure().as(Structure.Kind.HERMITIAN));
    MirroredProducts.rankK(staging.executor, Scalar.ONE, w, Scalar.ZERO, inverse);
    staging.finish();
    factor.pack(full);
    return 0;
  }
}
