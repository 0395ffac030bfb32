package dev.jetblast.internal.routine.solver;

import static dev.jetblast.internal.routine.solver.Steps.columns;
import static dev.jetblast.internal.routine.solver.Steps.rows;
import static dev.jetblast.internal.routine.solver.Steps.trailing;
import static dev.jetblast.internal.routine.solver.Steps.unitLower;

import dev.jetblast.internal.operation.Panel;
import dev.jetblast.internal.operation.View;

/**
 * QR at any size, and products with its Q. A block of reflectors acts at once, as {@code 1 - V T
 * adjoint(V)}. T is never formed: with the taus on the diagonal of D, and U the part of {@code
 * adjoint(V) V} above the diagonal, it is {@code inverse(1 + D U) D}.
 */
final class Reflectors {
  /** Wider blocks make faster products, but U costs arithmetic in proportion. */
  private static final long WIDEST_BLOCK = 256;

  private static final long NARROWEST_BLOCK = 32;

  private Reflectors() {}

  /** About the workspace for one item. */
  static long workspace(long rows, long reflectors, long columns) {
    long width = Math.min(reflectors, blockWidth(columns));
    return width * (rows + width + columns + 32);
  }

  private static long blockWidth(long columns) {
    return Math.clamp(Long.highestOneBit(columns / 8), NARROWEST_BLOCK, WIDEST_BLOCK);
  }

  /** Scaling a column of a scales that of R, and leaves the reflectors as they are. */
  static void factorUnscaled(Steps steps, View a, View tau) {
    View scales = Scales.scaleColumns(steps, a);
    factor(steps, a, tau);
    View top = rows(a, 0, tau.rows());
    steps.map(SolverFormulas.TRIANGLE_OVER, top, top, scales);
  }

  /**
   * Makes a reflector for each element of tau from a {@linkplain Scales scaled} matrix, and applies
   * the adjoint of Q to all its further columns.
   */
  static void factor(Steps steps, View a, View tau) {
    long count = tau.rows();
    for (long first = 0, end; first < count; first = end) {
      View rest = trailing(a, first, first);
      long widest = steps.executor.panelWidth(Panel.Factoring.QR, rest);
      long width = Math.min(count - first, Math.max(widest, blockWidth(rest.columns())));
      boolean whole = width <= widest;
      if (!whole && width == rest.columns()) {
        width = Elimination.leftPart(width);
      }
      View panel = columns(rest, 0, width);
      end = first + width;
      View own = rows(tau, first, end);
      if (whole) {
        steps.executor.run(new Panel(Panel.Factoring.QR, panel, own, null, first));
      } else {
        factor(steps, panel, own);
      }
      reflectRest(steps, rest, own);
    }
  }

  /**
   * Applies the adjoint of a factored panel's Q to the columns that follow it. Meanwhile the
   * vectors' ones and zeros stand in for R, so that they need no copy and are read by one product.
   */
  private static void reflectRest(Steps outer, View both, View tau) {
    long count = tau.rows();
    View v = columns(both, 0, count);
    View b = trailing(both, 0, count);
    if (b.isEmpty() || count * both.columns() > outer.room(b.precision())) {
      multiply(outer, v, tau, true, b, count);
      return;
    }
    try (Steps steps = outer.nested()) {
      View top = rows(v, 0, count);
      View saved = steps.take(b.precision(), count, count);
      View products = steps.take(b.precision(), both.columns(), count).transposed();
      View multiples = trailing(products, 0, count);
      steps.copy(top, saved);
      steps.copy(unitLower(saved), top);
      steps.multiply(v.adjoint(), both, products);
      steps.map(SolverFormulas.TIMES, products, products, tau.conjugated());
      steps.solve(unitLower(columns(products, 0, count)), multiples);
      steps.subtractProduct(v, multiples, b);
      steps.copy(saved, top);
    }
  }

  /** Replaces b by its product with Q, or with the adjoint of that. */
  static void multiply(Steps steps, View factors, View tau, boolean adjoint, View b) {
    multiply(steps, factors, tau, adjoint, b, blockWidth(b.columns()));
  }

  private static void multiply(
      Steps steps, View factors, View tau, boolean adjoint, View b, long widest) {
    if (b.isEmpty()) {
      return;
    }
    long width = widthThatFits(steps, factors, widest);
    long blocks = Math.ceilDiv(tau.rows(), width);
    for (long turn = 0; turn < blocks; turn++) {
      long first = (adjoint ? turn : blocks - 1 - turn) * width;
      View own = rows(tau, first, Math.min(tau.rows(), first + width));
      try (Steps block = steps.nested()) {
        View v = writeOut(block, factors, first, own.rows());
        reflect(block, v, own, adjoint, trailing(b, first, 0));
      }
    }
  }

  /** As {@link #multiply}, for a b of any size. */
  static void multiplyUnscaled(Steps steps, View factors, View tau, boolean adjoint, View b) {
    View scales = Scales.scaleColumns(steps, b);
    multiply(steps, factors, tau, adjoint, b);
    steps.map(SolverFormulas.OVER, b, b, scales);
  }

  /** Sets q, which may lie where the factors do, to the first columns of Q. */
  static void form(Steps steps, View factors, View tau, View q) {
    long count = Math.min(tau.rows(), q.columns());
    long width = widthThatFits(steps, factors, blockWidth(q.columns()));
    setColumns(steps, q, count, q.columns());
    for (long first = Math.floorDiv(count - 1, width) * width; first >= 0; first -= width) {
      long end = Math.min(count, first + width);
      try (Steps block = steps.nested()) {
        View v = writeOut(block, factors, first, end - first);
        setColumns(steps, q, first, end);
        reflect(block, v, rows(tau, first, end), false, trailing(q, first, first));
      }
    }
  }

  /** Sets some columns to those of the identity. */
  private static void setColumns(Steps steps, View q, long first, long end) {
    steps.clear(rows(columns(q, first, end), 0, first));
    steps.setIdentity(trailing(columns(q, first, end), first, 0));
  }

  private static long widthThatFits(Steps steps, View factors, long widest) {
    return Math.clamp(steps.room(factors.precision()) / Math.max(1, factors.rows()), 1, widest);
  }

  /** The vectors of some reflectors with their ones and zeros, from the first one's head down. */
  private static View writeOut(Steps steps, View factors, long first, long count) {
    View v = steps.take(factors.precision(), factors.rows() - first, count);
    steps.copy(unitLower(factors.block(first, first, v.rows(), count)), v);
    return v;
  }

  private static void reflect(Steps steps, View v, View tau, boolean adjoint, View b) {
    long count = v.columns();
    long most = Math.clamp(steps.room(b.precision()) / count, 1, b.columns());
    // Substitution is fastest along rows. Both products lie side by side, for one pass to scale.
    View products = steps.take(b.precision(), count + most, count).transposed();
    View gram = columns(products, 0, count);
    steps.multiply(v.adjoint(), v, gram);
    View triangle = adjoint ? unitLower(gram) : unitLower(gram.transposed()).transposed();
    for (long first = 0; first < b.columns(); first += most) {
      View some = columns(b, first, Math.min(b.columns(), first + most));
      View multiples = columns(products, count, count + some.columns());
      steps.multiply(v.adjoint(), some, multiples);
      View unscaled = first == 0 ? products : multiples;
      steps.map(SolverFormulas.TIMES, unscaled, unscaled, adjoint ? tau.conjugated() : tau);
      steps.solve(triangle, multiples);
      steps.subtractProduct(v, multiples, some);
    }
  }
}
