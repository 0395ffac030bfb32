package dev.jetblast.internal.operation;

import org.jspecify.annotations.Nullable;

/**
 * Factors each item of {@code a} in place: into L and U if there are pivots to write, else the
 * lower triangle of a square into the Cholesky factor. The type is not a 16-bit one.
 *
 * @param pivots {@link #steps} elements of {@link Precision#INDEX} for each item, without gaps
 * @param status one such element for each item
 */
public record Factorization(View a, @Nullable View pivots, View status) implements Operation {
  public boolean isCholesky() {
    return pivots == null;
  }

  /** The shorter side. */
  public int steps() {
    return (int) Math.min(a.rows(), a.columns());
  }
}
