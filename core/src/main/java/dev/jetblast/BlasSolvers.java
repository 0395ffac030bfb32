package dev.jetblast;

import static dev.jetblast.Blas.queue;
import static dev.jetblast.Blas.scalar;

import dev.jetblast.internal.routine.Triangles;
import dev.jetblast.internal.routine.solver.Factorizations;
import dev.jetblast.internal.routine.solver.StatusSources.Source;

/**
 * Triangular solves, and the LU and Cholesky factorizations with their solves. None waits for the
 * device, so a singular matrix is reported by a status and not by an exception. The order of the
 * operands gives the side. All keep the contract of {@link Blas}.
 *
 * {@snippet :
 * DeviceMatrix<F32> a = blas.upload(new float[] {0, 2, 4, 0}).asRowMajor(2, 2);
 * DeviceMatrix<F32> b = blas.upload(new float[] {6, 8}).asRowMajor(2, 1);
 * IndexBuffer pivots = blas.allocateIndices(2);
 * IndexBuffer status = blas.allocateIndices(1);
 * blas.getrf(a, pivots, status);
 * blas.getrs(a, pivots, b);
 * status.requireSuccess();
 * assert Arrays.equals(b.toFloatArray(), new float[] {2, 3});
 * }
 */
public sealed interface BlasSolvers permits Blas {
  /**
   * Solves {@code a x = alpha b} for a triangular matrix, and stores x in b, for one system or a
   * batch. A zero on the diagonal is not reported; it gives infinities or NaN in its own item.
   *
   * @param <T> the element type
   * @param alpha the factor of the right-hand sides
   * @param a n by n
   * @param b n rows, and a column for each right-hand side
   * @throws IllegalArgumentException if the shapes do not match, a is not in full storage, or b
   *     overlaps a
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void trsm(
      double alpha, TriangularOperand<T> a, MatrixOperand<T> b) {
    Triangles.apply(queue(this), true, true, scalar(alpha), a.view, b.view);
  }

  /**
   * Solves {@code a x = alpha b} for a triangular matrix, and stores x in b, with a complex factor.
   * A zero on the diagonal is not reported; it gives infinities or NaN in its own item.
   *
   * @param <T> the element type
   * @param alpha the factor of the right-hand sides, which must be real for a real type
   * @param a n by n
   * @param b n rows, and a column for each right-hand side
   * @throws IllegalArgumentException if the shapes do not match, a is not in full storage, or b
   *     overlaps a
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void trsm(
      Complex alpha, TriangularOperand<T> a, MatrixOperand<T> b) {
    Triangles.apply(queue(this), true, true, scalar(alpha), a.view, b.view);
  }

  /**
   * Solves {@code x a = alpha b} for a triangular matrix, and stores x in b, for one system or a
   * batch. A zero on the diagonal is not reported; it gives infinities or NaN in its own item.
   *
   * @param <T> the element type
   * @param alpha the factor of the right-hand sides
   * @param b n columns, and a row for each right-hand side
   * @param a n by n
   * @throws IllegalArgumentException if the shapes do not match, a is not in full storage, or b
   *     overlaps a
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void trsm(
      double alpha, MatrixOperand<T> b, TriangularOperand<T> a) {
    Triangles.apply(queue(this), true, false, scalar(alpha), a.view, b.view);
  }

  /**
   * Solves {@code x a = alpha b} for a triangular matrix, and stores x in b, with a complex factor.
   * A zero on the diagonal is not reported; it gives infinities or NaN in its own item.
   *
   * @param <T> the element type
   * @param alpha the factor of the right-hand sides, which must be real for a real type
   * @param b n columns, and a row for each right-hand side
   * @param a n by n
   * @throws IllegalArgumentException if the shapes do not match, a is not in full storage, or b
   *     overlaps a
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void trsm(
      Complex alpha, MatrixOperand<T> b, TriangularOperand<T> a) {
    Triangles.apply(queue(this), true, false, scalar(alpha), a.view, b.view);
  }

  /**
   * Factors one matrix or a batch as {@code P a = L U}, with partial pivoting. U replaces the upper
   * triangle. L replaces what lies below it; its diagonal is ones, and is not stored. The pivot is
   * the first element with the largest {@code abs(re) + abs(im)}.
   *
   * <p>A singular item is factored to the end, as in LAPACK, and affects no other item.
   *
   * @param <T> F32, F64, C32 or C64
   * @param a m by n
   * @param pivots receives min(m, n) indices for each item, item after item: step k swapped row k
   *     with row {@code pivots[k]}, both counted from 0
   * @param status receives an index for each item: 0, or the place of the first zero on the
   *     diagonal of U, counted from 1
   * @throws IllegalArgumentException if a has another type or shape, or an index buffer another
   *     length
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void getrf(
      MatrixOperand<T> a, IndexBuffer pivots, IndexBuffer status) {
    Factorizations.getrf(queue(this), a.view, pivots.all(), status.all());
    status.filledBy(Source.ELIMINATION);
  }

  /**
   * Solves {@code a x = b} from the LU factors of a, and stores x in b, for one system or a batch.
   * An item whose status was not 0 gets infinities or NaN.
   *
   * @param <T> F32, F64, C32 or C64
   * @param factors the n by n view that {@link #getrf} factored, or its conjugate; a single one
   *     serves every item
   * @param pivots as {@link #getrf} left them
   * @param b n rows, and a column for each right-hand side
   * @throws IllegalArgumentException if the type has 16 bits, the shapes or the number of pivots do
   *     not match, or b overlaps the factors
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void getrs(
      MatrixOperand<T> factors, IndexBuffer pivots, MatrixOperand<T> b) {
    Factorizations.getrs(queue(this), true, factors.view, pivots.all(), b.view);
  }

  /**
   * Solves {@code x a = b} from the LU factors of a, and stores x in b, for one system or a batch.
   * To solve {@code transpose(a) x = b}, pass {@code b.transposed()}; for the adjoint, pass {@code
   * factors.conjugated()} as well.
   *
   * @param <T> F32, F64, C32 or C64
   * @param b n columns, and a row for each right-hand side
   * @param factors the n by n view that {@link #getrf} factored, or its conjugate; a single one
   *     serves every item
   * @param pivots as {@link #getrf} left them
   * @throws IllegalArgumentException if the type has 16 bits, the shapes or the number of pivots do
   *     not match, or b overlaps the factors
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void getrs(
      MatrixOperand<T> b, MatrixOperand<T> factors, IndexBuffer pivots) {
    Factorizations.getrs(queue(this), false, factors.view, pivots.all(), b.view);
  }

  /**
   * Solves {@code a x = b} from the LU factors of a, and stores x in b, for one vector in each
   * item.
   *
   * @param <T> F32, F64, C32 or C64
   * @param factors the n by n view that {@link #getrf} factored, or its conjugate; a single one
   *     serves every item
   * @param pivots as {@link #getrf} left them
   * @param b n elements
   * @throws IllegalArgumentException if the type has 16 bits, a shape or a length does not fit, or
   *     b overlaps the factors
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void getrs(
      MatrixOperand<T> factors, IndexBuffer pivots, VectorOperand<T> b) {
    Factorizations.getrs(queue(this), true, factors.view, pivots.all(), b.view);
  }

  /**
   * Solves {@code a x = b}, and stores x in b. It is {@link #getrf} and then {@link #getrs}. An
   * item whose status is not 0 gets infinities or NaN.
   *
   * @param <T> F32, F64, C32 or C64
   * @param a n by n, which receives its factors; a single one serves every item
   * @param pivots receives n indices for each item of a
   * @param b n rows, and a column for each right-hand side
   * @param status receives an index for each item of a, as from {@link #getrf}
   * @throws IllegalArgumentException if the type has 16 bits, a shape or a length does not fit, or
   *     b overlaps a
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void gesv(
      MatrixOperand<T> a, IndexBuffer pivots, MatrixOperand<T> b, IndexBuffer status) {
    Factorizations.gesv(queue(this), a.view, pivots.all(), b.view, status.all());
    status.filledBy(Source.ELIMINATION);
  }

  /**
   * Solves {@code a x = b}, and stores x in b, for one vector in each item. It is {@link #getrf}
   * and then {@link #getrs}. An item whose status is not 0 gets infinities or NaN.
   *
   * @param <T> F32, F64, C32 or C64
   * @param a n by n, which receives its factors; a single one serves every item
   * @param pivots receives n indices for each item of a
   * @param b n elements
   * @param status receives an index for each item of a, as from {@link #getrf}
   * @throws IllegalArgumentException if the type has 16 bits, a shape or a length does not fit, or
   *     b overlaps a
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void gesv(
      MatrixOperand<T> a, IndexBuffer pivots, VectorOperand<T> b, IndexBuffer status) {
    Factorizations.gesv(queue(this), a.view, pivots.all(), b.view, status.all());
    status.filledBy(Source.ELIMINATION);
  }

  /**
   * Computes the Cholesky factor of a Hermitian positive definite matrix in place, for one matrix
   * or a batch. A lower triangle becomes L with {@code a = L adjoint(L)}, and an upper one U with
   * {@code a = adjoint(U) U}. The other triangle is left alone, and the imaginary parts of the
   * diagonal count as zero.
   *
   * <p>An item that is not positive definite affects no other. With status k, the first k - 1
   * columns of its L, or rows of its U, are right, and the rest holds NaN.
   *
   * @param <T> F32, F64, C32 or C64
   * @param a n by n in full storage
   * @param status receives an index for each item: 0, or as in LAPACK the order of the first
   *     leading minor that is not positive
   * @throws IllegalArgumentException if a has another type, size or storage, or a unit diagonal, or
   *     the status has another length
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void potrf(TriangularOperand<T> a, IndexBuffer status) {
    Factorizations.potrf(queue(this), a.view, status.all());
    status.filledBy(Source.CHOLESKY);
  }

  /**
   * Solves {@code a x = b} from the Cholesky factor of a, and stores x in b, for one system or a
   * batch. An item whose status was not 0 gets NaN.
   *
   * @param <T> F32, F64, C32 or C64
   * @param factor the n by n triangle that {@link #potrf} factored; a single one serves every item
   * @param b n rows, and a column for each right-hand side
   * @throws IllegalArgumentException if the type has 16 bits, the shapes do not match, or the
   *     factor is not in full storage or overlaps b
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void potrs(TriangularOperand<T> factor, MatrixOperand<T> b) {
    Factorizations.potrs(queue(this), true, factor.view, b.view);
  }

  /**
   * Solves {@code x a = b} from the Cholesky factor of a, and stores x in b, for one system or a
   * batch. An item whose status was not 0 gets NaN.
   *
   * @param <T> F32, F64, C32 or C64
   * @param b n columns, and a row for each right-hand side
   * @param factor the n by n triangle that {@link #potrf} factored; a single one serves every item
   * @throws IllegalArgumentException if the type has 16 bits, the shapes do not match, or the
   *     factor is not in full storage or overlaps b
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void potrs(MatrixOperand<T> b, TriangularOperand<T> factor) {
    Factorizations.potrs(queue(this), false, factor.view, b.view);
  }

  /**
   * Computes the Cholesky factor in the stored triangle of a symmetric or Hermitian view, as {@link
   * #potrf(TriangularOperand, IndexBuffer)} does.
   *
   * @param <T> F32, F64, C32 or C64
   * @param a n by n in full storage, and Hermitian if it is complex
   * @param status receives an index for each item
   * @throws IllegalArgumentException if a has another type, size or storage, or the status has
   *     another length
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void potrf(SymmetricOperand<T> a, IndexBuffer status) {
    Factorizations.potrf(queue(this), a.view, status.all());
    status.filledBy(Source.CHOLESKY);
  }

  /**
   * Solves {@code a x = b} from the Cholesky factor of a, and stores x in b, for one vector in each
   * item.
   *
   * @param <T> F32, F64, C32 or C64
   * @param factor the n by n triangle that {@link #potrf} factored; a single one serves every item
   * @param b n elements
   * @throws IllegalArgumentException if the type has 16 bits, a shape or a length does not fit, or
   *     b overlaps the factor
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void potrs(TriangularOperand<T> factor, VectorOperand<T> b) {
    Factorizations.potrs(queue(this), true, factor.view, b.view);
  }

  /**
   * Solves {@code a x = b} for a positive definite matrix, and stores x in b. It is {@link #potrf}
   * and then {@link #potrs}. An item whose status is not 0 gets NaN.
   *
   * @param <T> F32, F64, C32 or C64
   * @param a n by n in full storage, and Hermitian if it is complex. Its stored triangle receives
   *     the factor; a single one serves every item
   * @param b n rows, and a column for each right-hand side
   * @param status receives an index for each item of a, as from {@link #potrf}
   * @throws IllegalArgumentException if the type has 16 bits, a shape or a length does not fit, or
   *     b overlaps a
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void posv(
      SymmetricOperand<T> a, MatrixOperand<T> b, IndexBuffer status) {
    Factorizations.posv(queue(this), a.view, b.view, status.all());
    status.filledBy(Source.CHOLESKY);
  }

  /**
   * Solves {@code a x = b} for a positive definite matrix, and stores x in b, for one vector in
   * each item. It is {@link #potrf} and then {@link #potrs}. An item whose status is not 0 gets
   * NaN.
   *
   * @param <T> F32, F64, C32 or C64
   * @param a n by n in full storage, and Hermitian if it is complex. Its stored triangle receives
   *     the factor; a single one serves every item
   * @param b n elements
   * @param status receives an index for each item of a, as from {@link #potrf}
   * @throws IllegalArgumentException if the type has 16 bits, a shape or a length does not fit, or
   *     b overlaps a
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void posv(
      SymmetricOperand<T> a, VectorOperand<T> b, IndexBuffer status) {
    Factorizations.posv(queue(this), a.view, b.view, status.all());
    status.filledBy(Source.CHOLESKY);
  }
}
