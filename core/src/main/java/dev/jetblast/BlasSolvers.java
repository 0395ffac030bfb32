package dev.jetblast;

import static dev.jetblast.Blas.queue;
import static dev.jetblast.Blas.scalar;

import dev.jetblast.internal.routine.Factorizations;
import dev.jetblast.internal.routine.Triangles;

/** The routines of {@link Blas} that factor matrices and solve systems, one or a batch. */
public sealed interface BlasSolvers permits Blas {
  /**
   * Replaces b by the solution of {@code a x = alpha b}, for one system or a batch. A zero on the
   * diagonal is not reported; it gives infinities or NaN in its own item.
   *
   * @param <T> the element type
   * @param alpha the factor of the right-hand sides
   * @param a n by n, in full storage
   * @param b n rows, and a column for each right-hand side
   */
  default <T extends ElementType> void trsm(
      double alpha, TriangularOperand<T> a, MatrixOperand<T> b) {
    Triangles.apply(queue(this), true, true, scalar(alpha), a.view, b.view);
  }

  /**
   * Replaces b by the solution of {@code a x = alpha b}, with a complex factor. Here b is m by n,
   * and a is m by m.
   */
  default <T extends ElementType> void trsm(
      Complex alpha, TriangularOperand<T> a, MatrixOperand<T> b) {
    Triangles.apply(queue(this), true, true, scalar(alpha), a.view, b.view);
  }

  /**
   * Replaces b by the solution of {@code x a = alpha b}, for one system or a batch. Here b is m by
   * n, and a is n by n.
   */
  default <T extends ElementType> void trsm(
      double alpha, MatrixOperand<T> b, TriangularOperand<T> a) {
    Triangles.apply(queue(this), true, false, scalar(alpha), a.view, b.view);
  }

  /**
   * Replaces b by the solution of {@code x a = alpha b}, with a complex factor. Here b is m by n,
   * and a is n by n.
   */
  default <T extends ElementType> void trsm(
      Complex alpha, MatrixOperand<T> b, TriangularOperand<T> a) {
    Triangles.apply(queue(this), true, false, scalar(alpha), a.view, b.view);
  }

  /**
   * Factors one matrix or a batch as {@code P a = L U} with partial pivoting, without waiting. U
   * replaces the upper triangle, and L, whose diagonal is ones, what lies below it. The pivot is
   * the first element with the largest {@code abs(re) + abs(im)}.
   *
   * <p>A singular item is factored to the end, as in LAPACK, and affects no other item.
   *
   * @param <T> F32, F64, C32 or C64
   * @param a n by n, with n at most 512
   * @param pivots n indices for each item, item after item: step k swapped row k with row {@code
   *     pivots[k]}, both counted from 0
   * @param status an index for each item: 0, or the place of the first zero on the diagonal of U,
   *     counted from 1
   * @throws IllegalArgumentException if a is of another type or size, or an index buffer of another
   *     length
   */
  default <T extends ElementType> void getrf(
      MatrixOperand<T> a, IndexBuffer pivots, IndexBuffer status) {
    Factorizations.getrf(queue(this), a.view, pivots.all(), status.all());
  }

  /**
   * Replaces b by the solution of {@code a x = b}, without waiting. An item whose status was not 0
   * gets infinities or NaN.
   *
   * @param <T> F32, F64, C32 or C64
   * @param factors the view that {@link #getrf} factored, or its conjugate; a single one serves
   *     every item
   * @param pivots as {@link #getrf} left them
   * @param b n rows, and a column for each right-hand side
   */
  default <T extends ElementType> void getrs(
      MatrixOperand<T> factors, IndexBuffer pivots, MatrixOperand<T> b) {
    Factorizations.getrs(queue(this), true, factors.view, pivots.all(), b.view);
  }

  /**
   * Replaces b by the solution of {@code x a = b}. To solve {@code transpose(a) x = b}, pass {@code
   * b.transposed()}; for the adjoint, pass {@code factors.conjugated()} as well. Here b is m by n,
   * and the factors are n by n.
   */
  default <T extends ElementType> void getrs(
      MatrixOperand<T> b, MatrixOperand<T> factors, IndexBuffer pivots) {
    Factorizations.getrs(queue(this), false, factors.view, pivots.all(), b.view);
  }

  /**
   * Replaces one triangle of a Hermitian positive definite matrix, or of each of a batch, by its
   * Cholesky factor, without waiting: a lower one by L with {@code a = L adjoint(L)}, an upper one
   * by U with {@code a = adjoint(U) U}. The other triangle is left alone, and the imaginary parts
   * of the diagonal count as zero.
   *
   * <p>An item that is not positive definite affects no other. With status k, the first k - 1
   * columns of its L, or rows of its U, are right, and the rest holds NaN.
   *
   * @param <T> F32, F64, C32 or C64
   * @param a n by n in full storage, with n at most 512
   * @param status an index for each item: 0, or as in LAPACK the order of the first leading minor
   *     that is not positive
   * @throws IllegalArgumentException if a is of another type or size, or the status of another
   *     length
   */
  default <T extends ElementType> void potrf(TriangularOperand<T> a, IndexBuffer status) {
    Factorizations.potrf(queue(this), a.view, status.all());
  }

  /**
   * Replaces b by the solution of {@code a x = b}, without waiting. An item whose status was not 0
   * gets NaN.
   *
   * @param <T> F32, F64, C32 or C64
   * @param factor the triangle that {@link #potrf} factored; a single one serves every item
   * @param b n rows, and a column for each right-hand side
   */
  default <T extends ElementType> void potrs(TriangularOperand<T> factor, MatrixOperand<T> b) {
    Factorizations.potrs(queue(this), true, factor.view, b.view);
  }

  /**
   * Replaces b by the solution of {@code x a = b}, from the factor that {@link #potrf} left. Here b
   * is m by n, and the factor is n by n.
   */
  default <T extends ElementType> void potrs(MatrixOperand<T> b, TriangularOperand<T> factor) {
    Factorizations.potrs(queue(this), false, factor.view, b.view);
  }
}
