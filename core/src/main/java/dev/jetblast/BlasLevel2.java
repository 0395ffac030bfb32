package dev.jetblast;

import static dev.jetblast.Blas.queue;
import static dev.jetblast.Blas.scalar;

import dev.jetblast.internal.routine.MatrixVectorRoutines;

/**
 * The routines of {@link Blas} between a matrix and vectors, none of which may have increment 0.
 */
public sealed interface BlasLevel2 permits Blas {
  /**
   * Computes {@code y = alpha a x + beta y}, for one product or a batch. As in the reference, y
   * stays as it is if a has no columns. Here a is m by n, x has n elements and y has m.
   */
  default <T extends ElementType> void gemv(
      double alpha, MatrixOperand<T> a, VectorOperand<T> x, double beta, VectorOperand<T> y) {
    MatrixVectorRoutines.multiply(
        queue(this), "gemv", scalar(alpha), a.view, x.view, scalar(beta), y.view);
  }

  /**
   * Computes {@code y = alpha a x + beta y}, with complex factors. Here a is m by n, x has n
   * elements and y has m.
   */
  default <T extends ElementType> void gemv(
      Complex alpha, MatrixOperand<T> a, VectorOperand<T> x, Complex beta, VectorOperand<T> y) {
    MatrixVectorRoutines.multiply(
        queue(this), "gemv", scalar(alpha), a.view, x.view, scalar(beta), y.view);
  }

  /**
   * Computes {@code y = alpha a x + beta y} with factors for each item, taken from the device. Here
   * a is m by n, x has n elements and y has m.
   */
  default <T extends ElementType> void gemv(
      DeviceVector<T> alphas,
      MatrixOperand<T> a,
      VectorOperand<T> x,
      DeviceVector<T> betas,
      VectorOperand<T> y) {
    MatrixVectorRoutines.multiply(
        queue(this), "gemv", scalar(alphas), a.view, x.view, scalar(betas), y.view);
  }

  /**
   * Computes {@code y = alpha a x + beta y}, for a band matrix. Here a is m by n, x has n elements
   * and y has m.
   */
  default <T extends ElementType> void gbmv(
      double alpha, BandMatrix<T> a, DeviceVector<T> x, double beta, DeviceVector<T> y) {
    MatrixVectorRoutines.multiply(
        queue(this), "gbmv", scalar(alpha), a.view, x.view, scalar(beta), y.view);
  }

  /**
   * Computes {@code y = alpha a x + beta y}, with complex factors. Here a is m by n, x has n
   * elements and y has m.
   */
  default <T extends ElementType> void gbmv(
      Complex alpha, BandMatrix<T> a, DeviceVector<T> x, Complex beta, DeviceVector<T> y) {
    MatrixVectorRoutines.multiply(
        queue(this), "gbmv", scalar(alpha), a.view, x.view, scalar(beta), y.view);
  }

  /**
   * Computes {@code y = alpha a x + beta y}, for a symmetric matrix. In band or packed storage this
   * is {@code sbmv} or {@code spmv}. Here a is n by n, and x and y have n elements.
   */
  default <T extends ElementType> void symv(
      double alpha, SymmetricMatrix<T> a, DeviceVector<T> x, double beta, DeviceVector<T> y) {
    MatrixVectorRoutines.multiply(
        queue(this), "symv", scalar(alpha), a.view, x.view, scalar(beta), y.view);
  }

  /**
   * Computes {@code y = alpha a x + beta y}, with complex factors. Here a is n by n, and x and y
   * have n elements.
   */
  default <T extends ElementType> void symv(
      Complex alpha, SymmetricMatrix<T> a, DeviceVector<T> x, Complex beta, DeviceVector<T> y) {
    MatrixVectorRoutines.multiply(
        queue(this), "symv", scalar(alpha), a.view, x.view, scalar(beta), y.view);
  }

  /**
   * Computes {@code y = alpha a x + beta y}, for a Hermitian matrix. In band or packed storage this
   * is {@code hbmv} or {@code hpmv}. Here a is n by n, and x and y have n elements.
   */
  default <T extends ElementType> void hemv(
      double alpha, HermitianMatrix<T> a, DeviceVector<T> x, double beta, DeviceVector<T> y) {
    MatrixVectorRoutines.multiply(
        queue(this), "hemv", scalar(alpha), a.view, x.view, scalar(beta), y.view);
  }

  /**
   * Computes {@code y = alpha a x + beta y}, with complex factors. Here a is n by n, and x and y
   * have n elements.
   */
  default <T extends ElementType> void hemv(
      Complex alpha, HermitianMatrix<T> a, DeviceVector<T> x, Complex beta, DeviceVector<T> y) {
    MatrixVectorRoutines.multiply(
        queue(this), "hemv", scalar(alpha), a.view, x.view, scalar(beta), y.view);
  }

  /**
   * Computes {@code x = a x}. In band or packed storage this is {@code tbmv} or {@code tpmv}. Here
   * a is n by n, and x has n elements.
   */
  default <T extends ElementType> void trmv(TriangularMatrix<T> a, DeviceVector<T> x) {
    MatrixVectorRoutines.trmv(queue(this), a.view, x.view);
  }

  /**
   * Replaces x by the solution of {@code a y = x}. In band or packed storage this is {@code tbsv}
   * or {@code tpsv}. A zero on the diagonal is not reported; it gives infinities or NaN. Here a is
   * n by n, and x has n elements.
   */
  default <T extends ElementType> void trsv(TriangularMatrix<T> a, DeviceVector<T> x) {
    MatrixVectorRoutines.trsv(queue(this), a.view, x.view);
  }
}
