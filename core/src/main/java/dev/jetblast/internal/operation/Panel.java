package dev.jetblast.internal.operation;

import org.jspecify.annotations.Nullable;

/**
 * Factors each item of a tall or square {@code a} in place, as one step of a blocked factorization.
 * It has at most the columns that {@link Executor#panelWidth} allows.
 *
 * @param steps a vector for each item, with an element for each column: LU's pivots, which are
 *     contiguous, or the tau of QR's reflectors. Cholesky has none.
 * @param status one index for each item. QR has none.
 * @param first the steps before this panel, from which pivots and statuses count on. Unless that is
 *     0, an earlier failure keeps its status.
 */
public record Panel(Factoring kind, View a, @Nullable View steps, @Nullable View status, long first)
    implements Operation {

  /** The factorization. */
  public enum Factoring {
    LU,
    /** Nothing above the diagonal is touched. */
    CHOLESKY,
    /** The columns must be {@linkplain Reflection scaled}. */
    QR
  }
}
