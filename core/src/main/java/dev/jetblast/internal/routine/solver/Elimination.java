package dev.jetblast.internal.routine.solver;

import static dev.jetblast.internal.routine.solver.Steps.columns;
import static dev.jetblast.internal.routine.solver.Steps.rows;
import static dev.jetblast.internal.routine.solver.Steps.trailing;
import static dev.jetblast.internal.routine.solver.Steps.unitLower;
import static dev.jetblast.internal.routine.solver.Steps.upper;

import dev.jetblast.internal.operation.Argument;
import dev.jetblast.internal.operation.Panel;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Reduce;
import dev.jetblast.internal.operation.RowSwaps;
import dev.jetblast.internal.operation.Structure;
import dev.jetblast.internal.operation.View;

/**
 * LU and Cholesky at any size, and the inverse and the determinant from LU. The columns are halved
 * until they are one {@link Panel}, so that nearly all of the work is GEMM.
 */
final class Elimination {
  private Elimination() {}

  static void lu(Steps steps, View a, View pivots, View status) {
    long diagonal = Math.min(a.rows(), a.columns());
    lu(steps, a, pivots, status, 0, diagonal);
    if (a.columns() > diagonal) {
      eliminate(steps, a, pivots, 0, diagonal, a.columns());
    }
  }

  private static void lu(Steps steps, View a, View pivots, View status, long first, long end) {
    View panel = trailing(columns(a, 0, end), first, first);
    if (end - first <= steps.executor.panelWidth(Panel.Factoring.LU, panel)) {
      steps.executor.run(
          new Panel(Panel.Factoring.LU, panel, rows(pivots, first, end), status, first));
      return;
    }
    long middle = first + leftPart(end - first);
    lu(steps, a, pivots, status, first, middle);
    eliminate(steps, a, pivots, first, middle, end);
    lu(steps, a, pivots, status, middle, end);
    steps.executor.run(
        new RowSwaps(rows(pivots, middle, end), middle, false, columns(a, first, middle)));
  }

  /** Applies the steps from the first to the middle to the columns from there to the end. */
  private static void eliminate(
      Steps steps, View a, View pivots, long first, long middle, long end) {
    View left = columns(a, first, middle);
    View right = columns(a, middle, end);
    steps.executor.run(new RowSwaps(rows(pivots, first, middle), first, false, right));
    View top = rows(right, first, middle);
    steps.solve(unitLower(rows(left, first, middle)), top);
    steps.subtractProduct(trailing(left, middle, 0), top, trailing(right, middle, 0));
  }

  /** A power of two, so that panels are whole and blocks are aligned. */
  static long leftPart(long columns) {
    return Long.highestOneBit(columns - 1);
  }

  /** Factors the lower part of a tall or square matrix, which follows so many steps. */
  static void cholesky(Steps steps, View a, View status, long first) {
    if (a.columns() <= steps.executor.panelWidth(Panel.Factoring.CHOLESKY, a)) {
      steps.executor.run(new Panel(Panel.Factoring.CHOLESKY, a, null, status, first));
      return;
    }
    long middle = leftPart(a.columns());
    View left = columns(a, 0, middle);
    View rest = trailing(a, middle, middle);
    cholesky(steps, left, status, first);
    steps.subtractProduct(
        trailing(left, middle, 0),
        rows(left, middle, a.columns()).adjoint(),
        rest.with(Structure.DENSE.triangle(true)));
    cholesky(steps, rest, status, first + middle);
  }

  /** The factors of a copy whose columns have been scaled. */
  private record Scaled(View scales, View factors, View pivots) {
    static Scaled of(Steps steps, View a) {
      View scales = Scales.ofColumns(steps, a);
      View factors = Scales.copy(steps, a, scales);
      View indices = steps.takeCompact(Precision.INDEX, a.rows() + 1, 1);
      View pivots = rows(indices, 0, a.rows());
      lu(steps, factors, pivots, trailing(indices, a.rows(), 0));
      return new Scaled(scales, factors, pivots);
    }
  }

  /** Solves {@code x a = 1}, as LAPACK does, which makes that the small residual. */
  static void inverse(Steps steps, View a, View inverse, View status) {
    Scaled lu = Scaled.of(steps, a);
    invertUpper(steps, lu.factors, inverse);
    steps.solve(unitLower(lu.factors).transposed(), inverse.transposed());
    steps.executor.run(new RowSwaps(lu.pivots, 0, true, inverse.transposed()));
    View failure = firstFailure(steps, lu.factors, lu.scales, 0);
    steps.map(SolverFormulas.STATUS, status, failure, failure);
    steps.map(SolverFormulas.POISON, lu.scales, lu.scales, failure);
    steps.map(SolverFormulas.TIMES, inverse, inverse, lu.scales.transposed());
  }

  /** A row of the inverse is zero up to the diagonal, which a few blocks of rows make use of. */
  private static void invertUpper(Steps steps, View factors, View inverse) {
    long n = factors.rows();
    long height = Math.max(256, Long.highestOneBit(n / 4));
    steps.setIdentity(inverse);
    for (long first = 0; first < n; first += height) {
      View some = trailing(rows(inverse, 0, Math.min(n, first + height)), first, first);
      steps.solve(upper(trailing(factors, first, first)).transposed(), some.transposed());
    }
  }

  /** The first {@link SolverFormulas#FAILURE} on a diagonal, beside a row of sizes. */
  static View firstFailure(Steps steps, View triangle, View sizes, double tolerance) {
    View failure = steps.takeRow(triangle, 1);
    steps.reduce(
        Reduce.Kind.MINIMUM,
        SolverFormulas.FAILURE,
        failure,
        triangle.diagonal(),
        sizes.transposed(),
        new Argument.Value(tolerance, 0, false));
    return failure;
  }

  static void determinant(Steps steps, View a, View sign, View logarithm) {
    Scaled lu = Scaled.of(steps, a);
    View diagonal = lu.factors.diagonal();
    steps.reduce(
        Reduce.Kind.SUM, SolverFormulas.LOGARITHM, logarithm, diagonal, lu.scales.transposed());
    View phases = steps.takeCompact(a.precision(), a.rows(), 1);
    steps.map(SolverFormulas.PHASE, phases, diagonal, lu.pivots);
    for (long left = a.rows(); left > 1; left -= left / 2) {
      View lower = rows(phases, 0, left / 2);
      steps.map(SolverFormulas.TIMES, lower, lower, rows(phases, left - left / 2, left));
    }
    steps.copy(rows(phases, 0, 1), sign);
  }
}
