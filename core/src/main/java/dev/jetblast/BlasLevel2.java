package dev.jetblast;

import static dev.jetblast.Blas.queue;
import static dev.jetblast.Blas.scalar;
import static dev.jetblast.internal.routine.MatrixVectorRoutines.multiply;

import dev.jetblast.internal.routine.MatrixVectorRoutines;

/**
 * The matrix-vector products and solves of BLAS level 2. The view of a matrix gives its
 * transposition, triangle and storage, so one method stands for several names of BLAS. All keep the
 * contract of {@link Blas}.
 *
 * {@snippet :
 * DeviceMatrix<F32> a = blas.upload(new float[] {1, 2, 3, 4}).asRowMajor(2, 2);
 * DeviceVector<F32> x = blas.upload(new float[] {1, 1}).asVector();
 * DeviceVector<F32> y = blas.allocate(F32, 2).asVector();
 * blas.gemv(1, a.transposed(), x, 0, y);
 * assert Arrays.equals(y.toFloatArray(), new float[] {4, 6});
 * }
 */
public sealed interface BlasLevel2 permits Blas {
  /**
   * Computes {@code y = alpha a x + beta y}, for one product or a batch. As in the reference BLAS,
   * y stays as it is if a has no columns.
   *
   * @param <T> the element type
   * @param alpha the factor of the product
   * @param a m by n
   * @param x n elements
   * @param beta the factor of the old y
   * @param y m elements
   * @throws IllegalArgumentException if the shapes do not match, an increment is 0, or the output
   *     overlaps an input
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void gemv(
      double alpha, MatrixOperand<T> a, VectorOperand<T> x, double beta, VectorOperand<T> y) {
    multiply(queue(this), "gemv", scalar(alpha), a.view, x.view, scalar(beta), y.view);
  }

  /**
   * Computes {@code y = alpha a x + beta y}, with complex factors. As in the reference BLAS, y
   * stays as it is if a has no columns.
   *
   * @param <T> the element type
   * @param alpha the factor of the product, which must be real for a real type
   * @param a m by n
   * @param x n elements
   * @param beta the factor of the old y, which must be real for a real type
   * @param y m elements
   * @throws IllegalArgumentException if the shapes do not match, an increment is 0, or the output
   *     overlaps an input
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void gemv(
      Complex alpha, MatrixOperand<T> a, VectorOperand<T> x, Complex beta, VectorOperand<T> y) {
    multiply(queue(this), "gemv", scalar(alpha), a.view, x.view, scalar(beta), y.view);
  }

  /**
   * Computes {@code y = alpha a x + beta y}, with factors for each item. As in the reference BLAS,
   * y stays as it is if a has no columns.
   *
   * @param <T> the element type
   * @param alphas for each item, the factor of the product
   * @param a m by n
   * @param x n elements
   * @param betas for each item, the factor of the old y
   * @param y m elements
   * @throws IllegalArgumentException if the shapes do not match, an increment is 0, or the output
   *     overlaps an input
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void gemv(
      DeviceVector<T> alphas,
      MatrixOperand<T> a,
      VectorOperand<T> x,
      DeviceVector<T> betas,
      VectorOperand<T> y) {
    multiply(queue(this), "gemv", scalar(alphas), a.view, x.view, scalar(betas), y.view);
  }

  /**
   * Computes {@code y = alpha a x + beta y} for a band matrix.
   *
   * @param <T> the element type
   * @param alpha the factor of the product
   * @param a m by n
   * @param x n elements
   * @param beta the factor of the old y
   * @param y m elements
   * @throws IllegalArgumentException if the shapes do not match, an increment is 0, or the output
   *     overlaps an input
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void gbmv(
      double alpha, BandMatrix<T> a, DeviceVector<T> x, double beta, DeviceVector<T> y) {
    multiply(queue(this), "gbmv", scalar(alpha), a.view, x.view, scalar(beta), y.view);
  }

  /**
   * Computes {@code y = alpha a x + beta y} for a band matrix, with complex factors.
   *
   * @param <T> the element type
   * @param alpha the factor of the product, which must be real for a real type
   * @param a m by n
   * @param x n elements
   * @param beta the factor of the old y, which must be real for a real type
   * @param y m elements
   * @throws IllegalArgumentException if the shapes do not match, an increment is 0, or the output
   *     overlaps an input
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void gbmv(
      Complex alpha, BandMatrix<T> a, DeviceVector<T> x, Complex beta, DeviceVector<T> y) {
    multiply(queue(this), "gbmv", scalar(alpha), a.view, x.view, scalar(beta), y.view);
  }

  /**
   * Computes {@code y = alpha a x + beta y} for a symmetric matrix. In band storage this is {@code
   * sbmv}, and in packed storage {@code spmv}.
   *
   * @param <T> the element type
   * @param alpha the factor of the product
   * @param a n by n
   * @param x n elements
   * @param beta the factor of the old y
   * @param y n elements
   * @throws IllegalArgumentException if the shapes do not match, an increment is 0, or the output
   *     overlaps an input
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void symv(
      double alpha, SymmetricMatrix<T> a, DeviceVector<T> x, double beta, DeviceVector<T> y) {
    multiply(queue(this), "symv", scalar(alpha), a.view, x.view, scalar(beta), y.view);
  }

  /**
   * Computes {@code y = alpha a x + beta y} for a symmetric matrix, with complex factors. In band
   * storage this is {@code sbmv}, and in packed storage {@code spmv}.
   *
   * @param <T> the element type
   * @param alpha the factor of the product, which must be real for a real type
   * @param a n by n
   * @param x n elements
   * @param beta the factor of the old y, which must be real for a real type
   * @param y n elements
   * @throws IllegalArgumentException if the shapes do not match, an increment is 0, or the output
   *     overlaps an input
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void symv(
      Complex alpha, SymmetricMatrix<T> a, DeviceVector<T> x, Complex beta, DeviceVector<T> y) {
    multiply(queue(this), "symv", scalar(alpha), a.view, x.view, scalar(beta), y.view);
  }

  /**
   * Computes {@code y = alpha a x + beta y} for a Hermitian matrix. In band storage this is {@code
   * hbmv}, and in packed storage {@code hpmv}.
   *
   * @param <T> the element type
   * @param alpha the factor of the product
   * @param a n by n
   * @param x n elements
   * @param beta the factor of the old y
   * @param y n elements
   * @throws IllegalArgumentException if the shapes do not match, an increment is 0, or the output
   *     overlaps an input
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void hemv(
      double alpha, HermitianMatrix<T> a, DeviceVector<T> x, double beta, DeviceVector<T> y) {
    multiply(queue(this), "hemv", scalar(alpha), a.view, x.view, scalar(beta), y.view);
  }

  /**
   * Computes {@code y = alpha a x + beta y} for a Hermitian matrix, with complex factors. In band
   * storage this is {@code hbmv}, and in packed storage {@code hpmv}.
   *
   * @param <T> the element type
   * @param alpha the factor of the product, which must be real for a real type
   * @param a n by n
   * @param x n elements
   * @param beta the factor of the old y, which must be real for a real type
   * @param y n elements
   * @throws IllegalArgumentException if the shapes do not match, an increment is 0, or the output
   *     overlaps an input
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void hemv(
      Complex alpha, HermitianMatrix<T> a, DeviceVector<T> x, Complex beta, DeviceVector<T> y) {
    multiply(queue(this), "hemv", scalar(alpha), a.view, x.view, scalar(beta), y.view);
  }

  /**
   * Computes {@code x = a x} for a triangular matrix. In band storage this is {@code tbmv}, and in
   * packed storage {@code tpmv}.
   *
   * @param <T> the element type
   * @param a n by n
   * @param x n elements
   * @throws IllegalArgumentException if the shapes do not match, x has increment 0, or x overlaps a
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void trmv(TriangularMatrix<T> a, DeviceVector<T> x) {
    MatrixVectorRoutines.trmv(queue(this), a.view, x.view);
  }

  /**
   * Solves {@code a y = x} for a triangular matrix, and stores y in x. In band storage this is
   * {@code tbsv}, and in packed storage {@code tpsv}. A zero on the diagonal is not reported; it
   * gives infinities or NaN.
   *
   * @param <T> the element type
   * @param a n by n
   * @param x n elements
   * @throws IllegalArgumentException if the shapes do not match, x has increment 0, or x overlaps a
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void trsv(TriangularMatrix<T> a, DeviceVector<T> x) {
    MatrixVectorRoutines.trsv(queue(this), a.view, x.view);
  }
}
