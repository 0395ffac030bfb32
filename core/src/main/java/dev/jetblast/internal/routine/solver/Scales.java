package dev.jetblast.internal.routine.solver;

import dev.jetblast.internal.operation.Builtins;
import dev.jetblast.internal.operation.Reduce;
import dev.jetblast.internal.operation.View;

/**
 * The powers of two that take matrices to the range of {@link Reflection}. Multiplying by them
 * rounds nothing. That of data which are not finite is NaN, so that they become all NaN.
 */
final class Scales {
  private Scales() {}

  /** A row with a factor for each column. */
  static View ofColumns(Steps steps, View a) {
    View factors = sizes(steps, a);
    steps.map(SolverFormulas.factor(a.precision()), factors, factors);
    return factors;
  }

  /** One factor for all of an item. */
  static View ofItems(Steps steps, View a) {
    View factor = greatest(steps, sizes(steps, a));
    steps.map(SolverFormulas.factor(a.precision()), factor, factor);
    return factor;
  }

  /** The greatest element of a real row, or NaN if it has one. */
  static View greatest(Steps steps, View row) {
    View greatest = steps.takeRow(row, 1);
    if (row.isEmpty()) {
      steps.clear(greatest);
    } else {
      steps.reduce(Reduce.Kind.MAXIMUM, Builtins.COPY, greatest, row.transposed());
    }
    return greatest;
  }

  private static View sizes(Steps steps, View a) {
    View sizes = steps.takeRow(a, a.columns());
    steps.reduce(Reduce.Kind.MAXIMUM, SolverFormulas.size(a.precision()), sizes, a);
    return sizes;
  }

  /** Scales the columns in place, and returns their factors. */
  static View scaleColumns(Steps steps, View a) {
    View factors = ofColumns(steps, a);
    steps.map(SolverFormulas.TIMES, a, a, factors);
    return factors;
  }

  /** A scaled copy in workspace. */
  static View copy(Steps steps, View a, View factors) {
    View copy = steps.take(a.precision(), a.rows(), a.columns());
    steps.map(SolverFormulas.TIMES, copy, a, factors);
    return copy;
  }
}
