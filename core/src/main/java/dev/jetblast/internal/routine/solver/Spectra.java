package dev.jetblast.internal.routine.solver;

import static dev.jetblast.internal.routine.solver.Steps.columns;
import static dev.jetblast.internal.routine.solver.Steps.rows;
import static dev.jetblast.internal.routine.solver.Steps.upper;

import dev.jetblast.internal.operation.View;

/** Eigenproblems and the SVD at any size. All of them wait for the device once. */
final class Spectra {
  private Spectra() {}

  /** About the workspace for an item of side n. */
  static long workspace(long n, boolean vectors) {
    return (vectors ? 5 : 1) * (n + 32) * (n + 8);
  }

  /** The vectors may be left out, as an empty view. */
  static void eigenproblem(Steps steps, View a, View values, View vectors, View status) {
    View work = steps.take(a.precision(), a.rows(), a.rows());
    steps.copy(a, work);
    View scale = Scales.ofItems(steps, work);
    steps.map(SolverFormulas.TIMES, work, work, scale);
    Condensed condensed = Condensed.tridiagonal(steps, work, scale, !vectors.isEmpty());
    condensed.writeValues(values);
    condensed.writeStatus(status);
    if (!vectors.isEmpty()) {
      condensed.writeVectors(false, vectors);
    }
  }

  /** Of a tall or square matrix. */
  static void singularValues(Steps steps, View a, View values, View status) {
    View scale = Scales.ofItems(steps, a);
    View square = squareOf(steps, a, scale, columns(a, 0, 0));
    Condensed svd = Condensed.bidiagonal(steps, square, scale, false);
    svd.writeValues(values);
    svd.writeStatus(status);
  }

  /** A scaled square matrix with the same singular values, and b as the right sides of that. */
  static View squareOf(Steps steps, View a, View scale, View b) {
    return a.rows() == a.columns()
        ? Scales.copy(steps, a, scale)
        : TallQr.reduce(steps, a, scale, b);
  }

  /** Of a tall or square matrix, which u or v may replace. */
  static void singularVectors(Steps steps, View a, View values, View u, View v, View status) {
    long n = a.columns();
    View scale = Scales.ofItems(steps, a);
    boolean tall = a.rows() > n;
    View square = tall ? orthogonalise(steps, a, scale, u) : Scales.copy(steps, a, scale);
    Condensed svd = Condensed.bidiagonal(steps, square, scale, true);
    svd.writeValues(values);
    svd.writeStatus(status);
    if (tall) {
      // The left vectors of R pass through v, before the right ones are written there.
      svd.writeVectors(true, v);
      multiplyInPlace(steps, u, v);
    } else {
      svd.writeVectors(true, u);
    }
    svd.writeVectors(false, v);
  }

  /** Gives R, and leaves Q in u, so that no workspace is as large as a. */
  private static View orthogonalise(Steps steps, View a, View scale, View u) {
    long n = a.columns();
    View r = steps.take(a.precision(), n, n);
    View tau = steps.takeCompact(a.precision(), n, 1);
    steps.map(SolverFormulas.TIMES, u, a, scale);
    Reflectors.factor(steps, u, tau);
    steps.copy(upper(rows(u, 0, n)), r);
    Reflectors.form(steps, u, tau, u);
    return r;
  }

  private static void multiplyInPlace(Steps outer, View u, View square) {
    try (Steps steps = outer.nested()) {
      long height = Math.clamp(steps.room(u.precision()) / u.columns(), 1, u.rows());
      View copy = steps.take(u.precision(), height, u.columns());
      for (long first = 0; first < u.rows(); first += height) {
        View some = rows(u, first, Math.min(u.rows(), first + height));
        steps.copy(some, rows(copy, 0, some.rows()));
        steps.multiply(rows(copy, 0, some.rows()), square, some);
      }
    }
  }
}
