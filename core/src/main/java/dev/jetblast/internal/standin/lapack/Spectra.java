package dev.jetblast.internal.standin.lapack;

import dev.jetblast.internal.operation.Structure;
import dev.jetblast.internal.operation.View;
import dev.jetblast.internal.routine.solver.Decompositions;
import org.jspecify.annotations.Nullable;

/** Eigenvalues and singular values. */
final class Spectra {
  /** LAPACK counts the elements that have not converged. Callers only test for more than 0. */
  static final int NOT_CONVERGED = 1;

  /** The status of a matrix that holds a NaN or an infinity. */
  static final int NOT_FINITE = -1;

  private Spectra() {}

  /** Replaces a by its eigenvectors if they are wanted. */
  static int eigenvalues(
      Staging staging, boolean withVectors, boolean lower, HostMatrix a, HostMatrix values) {
    long[] status = new long[1];
    View whole = withVectors ? staging.updating(a) : staging.reading(a);
    Decompositions.syev(
        staging.executor,
        whole.with(whole.structure().triangle(lower).as(Structure.Kind.HERMITIAN)),
        staging.writing(values),
        withVectors ? whole : null,
        staging.writing(HostMatrix.of(status)));
    staging.finish();
    // A single element has nothing to converge, so LAPACK passes even a NaN on.
    return status[0] == 0 || a.rows() == 1 ? 0 : NOT_CONVERGED;
  }

  /**
   * Computes the SVD, and returns the status of {@code Blas.gesvd}. The thin factors are always
   * found together, so that a vector does not depend on which others are asked for.
   *
   * @param u receives as many left vectors as it has columns; it may be a part of a
   * @param vt receives as many right vectors as it has rows; it may be a part of a
   */
  static int svd(
      Staging staging,
      HostMatrix a,
      HostMatrix values,
      @Nullable HostMatrix u,
      @Nullable HostMatrix vt) {
    if (u == null && vt == null) {
      long[] status = new long[1];
      Decompositions.gesvd(
          staging.executor,
          staging.reading(a),
          staging.writing(values),
          staging.writing(HostMatrix.of(status)));
      staging.finish();
      return (int) status[0];
    }
    int side = a.shortSide();
    boolean direct = u != null && u.segment().asOverlappingSlice(a.segment()).isEmpty();
    HostMatrix left =
        u != null && direct
            ? u
            : staging.scratch(a.precision(), a.rows(), u == null ? side : u.columns());
    HostMatrix right = staging.scratch(a.precision(), a.columns(), vt == null ? side : vt.rows());
    int status = thinSvd(staging, a, values, left.firstColumns(side), right.firstColumns(side));
    if (u != null) {
      complete(staging, left, side);
      if (!direct) {
        u.copyFrom(left);
      }
    }
    if (vt != null) {
      complete(staging, right, side);
      staging.copyAdjoint(right, vt);
    }
    return status;
  }

  static int thinSvd(Staging staging, HostMatrix a, HostMatrix values, HostMatrix u, HostMatrix v) {
    long[] status = new long[1];
    Decompositions.gesvd(
        staging.executor,
        staging.reading(a),
        staging.writing(values),
        staging.writing(u),
        staging.writing(v),
        staging.writing(HostMatrix.of(status)));
    staging.finish();
    return (int) status[0];
  }

  /** Extends the first columns to an orthonormal basis, with the last columns of their Q. */
  private static void complete(Staging staging, HostMatrix basis, int known) {
    if (basis.columns() > known) {
      HostMatrix rest = basis.block(0, known, basis.rows(), basis.columns() - known);
      rest.firstRows(known).fillWithZeros();
      rest.rowsFrom(known).setIdentity();
      Reflectors.of(staging, staging.copyOf(basis.firstColumns(known)))
          .apply(staging, true, false, rest);
    }
  }
}
