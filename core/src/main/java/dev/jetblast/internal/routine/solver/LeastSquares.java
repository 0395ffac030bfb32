package dev.jetblast.internal.routine.solver;

import static dev.jetblast.internal.routine.solver.Steps.rows;
import static dev.jetblast.internal.routine.solver.Steps.trailing;
import static dev.jetblast.internal.routine.solver.Steps.upper;

import dev.jetblast.internal.operation.Builtins;
import dev.jetblast.internal.operation.Decomposition;
import dev.jetblast.internal.operation.Reduce;
import dev.jetblast.internal.operation.View;
import dev.jetblast.internal.spectrum.MergeTrees;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** Least squares at any size, from the R of a tall matrix, or of the adjoint of a wide one. */
final class LeastSquares {
  /** Singular values below so many epsilons of the largest count as zero, whatever the cut-off. */
  private static final double NEGLIGIBLE = 0x1p-9;

  private LeastSquares() {}

  static void byQr(Steps steps, View a, View b, View status) {
    if (a.rows() < a.columns()) {
      shortest(steps, a.adjoint(), b, status);
      return;
    }
    long n = a.columns();
    View scales = Scales.ofColumns(steps, a);
    View sideScales = Scales.scaleColumns(steps, b);
    View r = TallQr.reduce(steps, a, scales, b);
    judge(steps, r, a.rows(), sideScales, status);
    View x = rows(b, 0, n);
    steps.solve(upper(r), x);
    steps.map(SolverFormulas.TIMES_RATIO, x, x, scales.transposed(), sideScales);
    steps.map(SolverFormulas.OVER, trailing(b, n, 0), trailing(b, n, 0), sideScales);
  }

  /** Solves the system of the adjoint, whose equations are the columns of a tall matrix. */
  private static void shortest(Steps steps, View tall, View b, View status) {
    long n = tall.columns();
    View scales = Scales.ofColumns(steps, tall);
    View factors = Scales.copy(steps, tall, scales);
    View tau = steps.takeCompact(tall.precision(), n, 1);
    Reflectors.factor(steps, factors, tau);
    View r = triangleOf(steps, factors);
    View y = rows(b, 0, n);
    steps.map(SolverFormulas.TIMES, y, y, scales.transposed());
    View sideScales = Scales.scaleColumns(steps, y);
    judge(steps, r, tall.rows(), sideScales, status);
    steps.solve(upper(r).adjoint(), y);
    steps.clear(trailing(b, n, 0));
    Reflectors.multiply(steps, factors, tau, false, b);
    steps.map(SolverFormulas.OVER, b, b, sideScales);
  }

  private static View triangleOf(Steps steps, View factors) {
    View r = steps.take(factors.precision(), factors.columns(), factors.columns());
    steps.copy(upper(rows(factors, 0, factors.columns())), r);
    return r;
  }

  /** Writes the status, and makes the scales of a failed item's right-hand sides NaN. */
  private static void judge(Steps steps, View r, long rows, View sideScales, View status) {
    View norms = steps.takeRow(r, r.columns());
    steps.reduce(Reduce.Kind.NORM, Builtins.COPY, norms, r);
    double units = (double) Math.max(rows, Decomposition.LEAST_RANK_UNITS);
    View failure = Elimination.firstFailure(steps, r, norms, units * r.precision().epsilon() / 2);
    steps.map(SolverFormulas.STATUS, status, failure, Scales.greatest(steps, sideScales));
    steps.map(SolverFormulas.POISON, sideScales, sideScales, failure);
  }

  /** The outputs beside x. The singular values may be left out, as an empty view. */
  record Report(View rank, View status, View values) {}

  static void bySvd(Steps steps, View a, View b, double cutoff, Report report) {
    boolean wide = a.rows() < a.columns();
    long n = Math.min(a.rows(), a.columns());
    View scale = Scales.ofItems(steps, a);
    View sideScales = Scales.scaleColumns(steps, rows(b, 0, a.rows()));
    View y = rows(b, 0, n);
    if (wide) {
      View factors = Scales.copy(steps, a.adjoint(), scale);
      View tau = steps.takeCompact(a.precision(), n, 1);
      Reflectors.factor(steps, factors, tau);
      View lower = steps.take(a.precision(), n, n);
      steps.copy(upper(rows(factors, 0, n)).adjoint(), lower);
      Condensed svd = Condensed.bidiagonal(steps, lower, scale, true);
      solveSquare(steps, svd, y, sideScales, cutoff, report);
      steps.clear(trailing(b, n, 0));
      Reflectors.multiply(steps, factors, tau, false, b);
    } else {
      View square = Spectra.squareOf(steps, a, scale, b);
      Condensed svd = Condensed.bidiagonal(steps, square, scale, true);
      solveSquare(steps, svd, y, sideScales, cutoff, report);
      steps.map(SolverFormulas.OVER, trailing(b, n, 0), trailing(b, n, 0), sideScales);
    }
    View x = rows(b, 0, a.columns());
    steps.map(SolverFormulas.TIMES_RATIO, x, x, scale, sideScales);
  }

  /** Multiplies y by the pseudoinverse, factor by factor, so that U and V are never formed. */
  private static void solveSquare(
      Steps steps, Condensed svd, View y, View sideScales, double cutoff, Report report) {
    int n = Math.toIntExact(y.rows());
    MergeTrees trees = svd.trees;
    double part = Math.max(cutoff, NEGLIGIBLE * y.precision().epsilon());
    IntToDoubleFunction reciprocals =
        index -> {
          double value = trees.value(index / n, index % n);
          return value <= part * trees.value(index / n, 0) ? 0 : 1 / value;
        };
    double[] sides = steps.read(Scales.greatest(steps, sideScales));
    steps.writeIndices(
        item -> Double.isNaN(sides[item]) ? Decomposition.NOT_FINITE : trees.status(item),
        report.status);
    steps.writeIndices(
        item ->
            IntStream.range(item * n, item * n + n)
                .mapToDouble(reciprocals)
                .filter(each -> each > 0)
                .count(),
        report.rank);
    if (!report.values.isEmpty()) {
      svd.writeValues(report.values);
    }
    View factors = steps.takeRow(y, n).transposed();
    steps.write(reciprocals, factors);
    View vectors = steps.take(y.precision(), n, n);
    View coefficients = steps.take(y.precision(), n, y.columns());
    svd.reflect(true, true, y);
    svd.writeVectorsOfBand(true, vectors);
    steps.multiply(vectors.transposed(), y, coefficients);
    steps.map(SolverFormulas.TIMES, coefficients, coefficients, factors);
    svd.writeVectorsOfBand(false, vectors);
    steps.multiply(vectors, coefficients, y);
    svd.reflect(false, false, y);
  }
}
