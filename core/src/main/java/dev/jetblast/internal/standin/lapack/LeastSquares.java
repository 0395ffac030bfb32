package dev.jetblast.internal.standin.lapack;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.View;
import dev.jetblast.internal.routine.Products;
import dev.jetblast.internal.routine.Triangles;
import dev.jetblast.internal.routine.check.Extents;
import dev.jetblast.internal.routine.solver.Decompositions;
import java.lang.foreign.MemorySegment;

/**
 * gels and gelsd, whose callers are also given the factors, the singular values and the residual.
 * Here b has the rows of a's longer side.
 */
final class LeastSquares {
  /** Up to here, forming U and V costs less than the many steps of the method that avoids them. */
  private static final int LONGEST_SIDE_WITH_VECTORS = 24;

  private LeastSquares() {}

  /** Solves with a or its adjoint. Only an exact zero on the diagonal of R is a deficient rank. */
  static int byQr(Staging staging, boolean adjoint, HostMatrix a, HostMatrix b) {
    double largest = a.largest();
    if (largest == 0 || b.isEmpty()) {
      b.fillWithZeros();
      return 0;
    }
    int aExponent = bringIntoRange(a, largest);
    // The LQ factors that LAPACK leaves in a wide matrix are the adjoint of these.
    boolean wide = a.rows() < a.columns();
    int side = a.shortSide();
    HostMatrix tall = wide ? staging.scratch(a.precision(), b.rows(), side) : a;
    if (wide) {
      staging.copyAdjoint(a, tall);
    }
    Reflectors q = Reflectors.of(staging, tall);
    if (wide) {
      staging.copyAdjoint(tall, a);
    }
    int info = tall.firstZeroOnDiagonal();
    if (info != 0) {
      return info;
    }
    HostMatrix r = tall.firstRows(side);
    HostMatrix given = b.firstRows(adjoint ? a.columns() : a.rows());
    int bExponent = bringIntoRange(given, given.largest());
    if (wide == adjoint) {
      q.apply(staging, true, true, b);
      substitute(staging, r, false, b.firstRows(side));
    } else {
      substitute(staging, r, true, b.firstRows(side));
      b.rowsFrom(side).fillWithZeros();
      q.apply(staging, true, false, b);
    }
    scaleBack(b, adjoint ? a.rows() : a.columns(), aExponent, bExponent);
    return 0;
  }

  private static void substitute(Staging staging, HostMatrix r, boolean adjoint, HostMatrix b) {
    View upper = Extents.triangle(staging.reading(r), false);
    View triangle = adjoint ? upper.adjoint() : upper;
    Triangles.apply(staging.executor, true, true, Scalar.ONE, triangle, staging.updating(b));
    staging.finish();
  }

  /** Finds the shortest solution at any rank, and destroys a. */
  static int bySvd(
      Staging staging,
      HostMatrix a,
      HostMatrix b,
      HostMatrix values,
      double cutoff,
      MemorySegment rank) {
    rank.set(JAVA_INT_UNALIGNED, 0, 0);
    if (a.isEmpty()) {
      return 0;
    }
    // As in the reference, a cutoff that is not between 0 and 1 stands for the unit roundoff.
    double roundoff = a.precision().isDouble() ? 0x1p-53 : 0x1p-24;
    double part = cutoff > 0 && cutoff < 1 ? cutoff : roundoff;
    int found =
        a.shortSide() <= LONGEST_SIDE_WITH_VECTORS
            ? withVectors(staging, a, b, values, part)
            : withoutVectors(staging, a, b, values, part);
    rank.set(JAVA_INT_UNALIGNED, 0, Math.max(0, found));
    return found < 0 ? Spectra.NOT_CONVERGED : 0;
  }

  /** Returns the rank, or -1 for a failure. */
  private static int withoutVectors(
      Staging staging, HostMatrix a, HostMatrix b, HostMatrix values, double cutoff) {
    long[] rank = new long[1];
    long[] status = new long[1];
    Decompositions.gelsd(
        staging.executor,
        staging.reading(a),
        staging.updating(b),
        cutoff,
        staging.writing(values),
        staging.writing(HostMatrix.of(rank)),
        staging.writing(HostMatrix.of(status)));
    staging.finish();
    return status[0] == 0 ? (int) rank[0] : -1;
  }

  /** Returns the rank, or -1 for a failure. */
  private static int withVectors(
      Staging staging, HostMatrix a, HostMatrix b, HostMatrix values, double cutoff) {
    int side = a.shortSide();
    HostMatrix given = b.firstRows(a.rows());
    int aExponent = bringIntoRange(a, a.largest());
    int bExponent = bringIntoRange(given, given.largest());
    if (a.rows() > side) {
      // This leaves a square system, with the residual in the rows below it.
      Reflectors.of(staging, a).apply(staging, true, true, given);
      for (int column = 0; column < side; column++) {
        a.block(column + 1, column, side - column - 1, 1).fillWithZeros();
      }
    }
    HostMatrix u = staging.scratch(a.precision(), side, side);
    HostMatrix v = staging.scratch(a.precision(), a.columns(), side);
    if (Spectra.thinSvd(staging, a.firstRows(side), values, u, v) != 0) {
      return -1;
    }
    int kept = 0;
    while (kept < side && values.real(kept, 0) > cutoff * values.real(0, 0)) {
      kept++;
    }
    if (kept == 0) {
      b.fillWithZeros();
    } else if (!b.isEmpty()) {
      HostMatrix between = staging.scratch(a.precision(), kept, b.columns());
      multiply(
          staging, staging.reading(u.firstColumns(kept)).adjoint(), b.firstRows(side), between);
      between.divideRows(values);
      multiply(staging, staging.reading(v.firstColumns(kept)), between, b.firstRows(a.columns()));
    }
    values.scale(aExponent);
    scaleBack(b, a.columns(), aExponent, bExponent);
    return kept;
  }

  private static void multiply(Staging staging, View a, HostMatrix b, HostMatrix product) {
    Products.gemm(
        staging.executor, Scalar.ONE, a, staging.reading(b), Scalar.ZERO, staging.writing(product));
    staging.finish();
  }

  /**
   * Divides a matrix by a power of two if it is so large or small that its factors could overflow
   * or lose digits, and returns that power.
   */
  private static int bringIntoRange(HostMatrix matrix, double largest) {
    double limit = matrix.precision().isDouble() ? 0x1p970 : 0x1p103;
    if (largest == 0 || !Double.isFinite(largest) || (largest >= 1 / limit && largest <= limit)) {
      return 0;
    }
    int exponent = Math.getExponent(largest);
    matrix.scale(-exponent);
    return exponent;
  }

  /** Undoes the scaling in the solution, and in the residual below it. */
  private static void scaleBack(HostMatrix b, int solutionRows, int aExponent, int bExponent) {
    b.firstRows(solutionRows).scale(bExponent - aExponent);
    b.rowsFrom(solutionRows).scale(bExponent);
  }
}
