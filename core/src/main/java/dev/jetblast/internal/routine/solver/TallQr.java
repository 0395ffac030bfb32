package dev.jetblast.internal.routine.solver;

import static dev.jetblast.internal.routine.solver.Steps.columns;
import static dev.jetblast.internal.routine.solver.Steps.rows;
import static dev.jetblast.internal.routine.solver.Steps.trailing;
import static dev.jetblast.internal.routine.solver.Steps.upper;

import dev.jetblast.internal.operation.Batch;
import dev.jetblast.internal.operation.View;
import java.util.List;

/**
 * R of a tall matrix, without keeping Q. The rows are cut into leaves, which are factored as a
 * batch, and their triangles are stacked and taken the same way. So the matrix is read once, and
 * only some leaves are in workspace at a time.
 */
final class TallQr {
  /** A leaf has at least so many rows for each column, so that the stack is much shorter. */
  private static final long ROWS_PER_COLUMN = 8;

  /** About what the registers of a compute unit hold of a panel, or the cache of a core. */
  private static final long LEAF_COLUMN_BYTES = 4096;

  private static final long FEWEST_LEAVES = 4;

  private TallQr() {}

  /**
   * Gives R, with zeros below its diagonal, and multiplies b by the adjoint of Q.
   *
   * @param scales what to multiply a by first: one number, or a row of them
   * @param b scaled; it may have no columns
   */
  static View reduce(Steps steps, View a, View scales, View b) {
    View r = steps.take(a.precision(), a.columns(), a.columns());
    reduce(steps, a, scales, b, r);
    return r;
  }

  private static void reduce(Steps steps, View a, View scales, View b, View r) {
    long n = a.columns();
    long height = leafRows(steps, a, b);
    long leaves = a.rows() / height;
    if (leaves < FEWEST_LEAVES || steps.count > leaves) {
      factor(steps, a, scales, b, r);
    } else if (steps.count > 1) {
      // The leaves of several items are not evenly spaced.
      for (long item = 0; item < steps.count; item++) {
        Steps.onItems(
            steps.executor,
            List.of(r.item(item), a.item(item), scales.item(item), b.item(item)),
            0,
            0,
            (own, one) -> reduce(own, one.get(1), one.get(2), one.get(3), one.get(0)));
      }
    } else {
      try (Steps own = steps.nested()) {
        long whole = leaves * height;
        long stacked = leaves * n;
        View stack = own.take(a.precision(), stacked + a.rows() - whole, n + b.columns());
        View triangles = columns(stack, 0, n);
        View sides = trailing(stack, 0, n);
        Steps.onItems(
            steps.executor,
            List.of(
                cut(triangles, leaves, n), cut(a, leaves, height), scales, cut(b, leaves, height)),
            workspace(height, n, b.columns()) * a.precision().bytes(),
            (double) height * n * (n + 2 * b.columns()),
            (each, some) -> factor(each, some.get(1), some.get(2), some.get(3), some.get(0)));
        own.map(
            SolverFormulas.TIMES, trailing(triangles, stacked, 0), trailing(a, whole, 0), scales);
        View tops = rows(cut(b, leaves, height), 0, n);
        own.copy(tops, cut(sides, leaves, n));
        own.copy(trailing(b, whole, 0), trailing(sides, stacked, 0));
        View one = own.takeRow(a, 1);
        own.setIdentity(one);
        reduce(own, triangles, one, sides, r);
        own.copy(cut(sides, leaves, n), tops);
        own.copy(trailing(sides, stacked, 0), trailing(b, whole, 0));
      }
    }
  }

  /** About the workspace for an item that is not cut into leaves. */
  static long workspace(long m, long n, long k) {
    return (m + n + 32) * (n + k) + Reflectors.workspace(m, n, n + k);
  }

  /** Leaves grow where the stack would not fit. */
  private static long leafRows(Steps steps, View a, View b) {
    long n = a.columns();
    double stack = (double) a.rows() * n * (n + b.columns());
    long least =
        (long)
            Math.min(
                stack / Math.max(1, steps.room(a.precision())), Math.sqrt((double) a.rows() * n));
    return Math.max(
        Math.max(LEAF_COLUMN_BYTES / a.precision().bytes(), ROWS_PER_COLUMN * n), least);
  }

  /** The first rows of one matrix, as a batch. */
  private static View cut(View a, long items, long height) {
    return rows(a, 0, height).with(new Batch.Strided(items, height * a.rowStride()));
  }

  private static void factor(Steps outer, View a, View scales, View b, View r) {
    long n = a.columns();
    try (Steps steps = outer.nested()) {
      // A few columns of b cost least as further columns of a.
      long joined = b.columns() <= n ? b.columns() : 0;
      View work = steps.take(a.precision(), a.rows(), n + joined);
      View tau = steps.takeCompact(a.precision(), n, 1);
      steps.map(SolverFormulas.TIMES, columns(work, 0, n), a, scales);
      steps.copy(columns(b, 0, joined), trailing(work, 0, n));
      Reflectors.factor(steps, work, tau);
      steps.copy(trailing(work, 0, n), columns(b, 0, joined));
      Reflectors.multiply(steps, work, tau, true, trailing(b, 0, joined));
      steps.copy(upper(work.block(0, 0, n, n)), r);
    }
  }
}
