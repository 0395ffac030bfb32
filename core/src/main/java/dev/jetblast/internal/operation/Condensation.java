package dev.jetblast.internal.operation;

/**
 * Reduces each n by n item by reflectors from both sides, to a real tridiagonal matrix if it is
 * Hermitian, and else to a real upper bidiagonal one. The reflectors replace it as in LAPACK's
 * {@code hetrd} of a lower triangle, or {@code gebrd}; its other elements become undefined.
 *
 * @param a column-major and {@linkplain Reflection scaled}; if Hermitian, both triangles are given
 * @param tau a contiguous vector with an element for each of the {@link #steps}
 * @param band a contiguous real vector that receives 2 n - 1 elements: in turn one of the diagonal
 *     and one beside it
 */
public record Condensation(boolean hermitian, View a, View tau, View band) implements Operation {
  /** One for each column; and between them, unless the matrix is Hermitian, one for each row. */
  public long steps() {
    return hermitian ? a.rows() : 2 * a.rows() - 1;
  }
}
