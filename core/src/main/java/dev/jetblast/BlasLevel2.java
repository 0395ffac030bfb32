package dev.jetblast;

import dev.jetblast.internal.operation.Executor;
import dev.jetblast.internal.routine.MatrixVectorRoutines;

/**
 * The routines of {@link Blas} between a matrix and vectors, none of which may have increment 0.
 */
abstract class BlasLevel2 extends BlasReductions {
  BlasLevel2(Device device, Executor executor, Runnable afterClose) {
    super(device, executor, afterClose);
  }

  /**
   * Computes {@code y = alpha a x + beta y}, for one product or a batch. As in the reference, y
   * stays as it is if a has no columns. Here a is m by n, x has n elements and y has m.
   */
  public <T extends ElementType> void gemv(
      double alpha, MatrixOperand<T> a, VectorOperand<T> x, double beta, VectorOperand<T> y) {
    MatrixVectorRoutines.multiply(
        executor, "gemv", scalar(alpha), a.view, x.view, scalar(beta), y.view);
  }

  /**
   * Computes {@code y = alpha a x + beta y}, with complex factors. Here a is m by n, x has n
   * elements and y has m.
   */
  public <T extends ElementType> void gemv(
      Complex alpha, MatrixOperand<T> a, VectorOperand<T> x, Complex beta, VectorOperand<T> y) {
    MatrixVectorRoutines.multiply(
        executor, "gemv", scalar(alpha), a.view, x.view, scalar(beta), y.view);
  }

  /**
   * Computes {@code y = alpha a x + beta y} with factors for each item, taken from the device. Here
   * a is m by n, x has n elements and y has m.
   */
  public <T extends ElementType> void gemv(
      DeviceVector<T> alphas,
      MatrixOperand<T> a,
      VectorOperand<T> x,
      DeviceVector<T> betas,
      VectorOperand<T> y) {
    MatrixVectorRoutines.multiply(
        executor, "gemv", scalar(alphas), a.view, x.view, scalar(betas), y.view);
  }

  /**
   * Computes {@code y = alpha a x + beta y}, for a band matrix. Here a is m by n, x has n elements
   * and y has m.
   */
  public <T extends ElementType> void gbmv(
      double alpha, BandMatrix<T> a, DeviceVector<T> x, double beta, DeviceVector<T> y) {
    MatrixVectorRoutines.multiply(
        executor, "gbmv", scalar(alpha), a.view, x.view, scalar(beta), y.view);
  }

  /**
   * Computes {@code y = alpha a x + beta y}, with complex factors. Here a is m by n, x has n
   * elements and y has m.
   */
  public <T extends ElementType> void gbmv(
      Complex alpha, BandMatrix<T> a, DeviceVector<T> x, Complex beta, DeviceVector<T> y) {
    MatrixVectorRoutines.multiply(
        executor, "gbmv", scalar(alpha), a.view, x.view, scalar(beta), y.view);
  }

  /**
   * Computes {@code y = alpha a x + beta y}, for a symmetric matrix. In band or packed storage this
   * is {@code sbmv} or {@code spmv}. Here a is n by n, and x and y have n elements.
   */
  public <T extends ElementType> void symv(
      double alpha, SymmetricMatrix<T> a, DeviceVector<T> x, double beta, DeviceVector<T> y) {
    MatrixVectorRoutines.multiply(
        executor, "symv", scalar(alpha), a.view, x.view, scalar(beta), y.view);
  }

  /**
   * Computes {@code y = alpha a x + beta y}, with complex factors. Here a is n by n, and x and y
   * have n elements.
   */
  public <T extends ElementType> void symv(
      Complex alpha, SymmetricMatrix<T> a, DeviceVector<T> x, Complex beta, DeviceVector<T> y) {
    MatrixVectorRoutines.multiply(
        executor, "symv", scalar(alpha), a.view, x.view, scalar(beta), y.view);
  }

  /**
   * Computes {@code y = alpha a x + beta y}, for a Hermitian matrix. In band or packed storage this
   * is {@code hbmv} or {@code hpmv}. Here a is n by n, and x and y have n elements.
   */
  public <T extends ElementType> void hemv(
      double alpha, HermitianMatrix<T> a, DeviceVector<T> x, double beta, DeviceVector<T> y) {
    MatrixVectorRoutines.multiply(
        executor, "hemv", scalar(alpha), a.view, x.view, scalar(beta), y.view);
  }

  /**
   * Computes {@code y = alpha a x + beta y}, with complex factors. Here a is n by n, and x and y
   * have n elements.
   */
  public <T extends ElementType> void hemv(
      Complex alpha, HermitianMatrix<T> a, DeviceVector<T> x, Complex beta, DeviceVector<T> y) {
    MatrixVectorRoutines.multiply(
        executor, "hemv", scalar(alpha), a.view, x.view, scalar(beta), y.view);
  }

  /**
   * Computes {@code x = a x}. In band or packed storage this is {@code tbmv} or {@code tpmv}. Here
   * a is n by n, and x has n elements.
   */
  public <T extends ElementType> void trmv(TriangularMatrix<T> a, DeviceVector<T> x) {
    MatrixVectorRoutines.trmv(executor, a.view, x.view);
  }

  /**
   * Replaces x by the solution of {@code a y = x}. In band or packed storage this is {@code tbsv}
   * or {@code tpsv}. A zero on the diagonal is not reported; it gives infinities or NaN. Here a is
   * n by n, and x has n elements.
   */
  public <T extends ElementType> void trsv(TriangularMatrix<T> a, DeviceVector<T> x) {
    MatrixVectorRoutines.trsv(executor, a.view, x.view);
  }

  /**
   * Computes {@code a = alpha x transpose(y) + a}. Here a is m by n, x has m elements and y has n.
   */
  public <T extends ElementType> void ger(
      double alpha, DeviceVector<T> x, DeviceVector<T> y, DeviceMatrix<T> a) {
    MatrixVectorRoutines.update(executor, "ger", scalar(alpha), x.view, y.view, false, a.view);
  }

  /**
   * Computes {@code a = alpha x transpose(y) + a}, with a complex factor. Here a is m by n, x has m
   * elements and y has n.
   */
  public <T extends ElementType> void geru(
      Complex alpha, DeviceVector<T> x, DeviceVector<T> y, DeviceMatrix<T> a) {
    MatrixVectorRoutines.update(executor, "geru", scalar(alpha), x.view, y.view, false, a.view);
  }

  /**
   * Computes {@code a = alpha x adjoint(y) + a}. Here a is m by n, x has m elements and y has n.
   */
  public <T extends ElementType> void gerc(
      Complex alpha, DeviceVector<T> x, DeviceVector<T> y, DeviceMatrix<T> a) {
    MatrixVectorRoutines.update(
        executor, "gerc", scalar(alpha), x.view, y.view.conjugated(), false, a.view);
  }

  /**
   * Computes {@code a = alpha x transpose(x) + a}. In packed storage this is {@code spr}. Here a is
   * n by n, and x has n elements.
   */
  public <T extends ElementType> void syr(double alpha, DeviceVector<T> x, SymmetricMatrix<T> a) {
    MatrixVectorRoutines.update(executor, "syr", scalar(alpha), x.view, x.view, false, a.view);
  }

  /**
   * Computes {@code a = alpha x transpose(x) + a}, with a complex factor. Here a is n by n, and x
   * has n elements.
   */
  public <T extends ElementType> void syr(Complex alpha, DeviceVector<T> x, SymmetricMatrix<T> a) {
    MatrixVectorRoutines.update(executor, "syr", scalar(alpha), x.view, x.view, false, a.view);
  }

  /**
   * Computes {@code a = alpha x adjoint(x) + a}. In packed storage this is {@code hpr}. Here a is n
   * by n, and x has n elements.
   */
  public <T extends ElementType> void her(double alpha, DeviceVector<T> x, HermitianMatrix<T> a) {
    MatrixVectorRoutines.update(
        executor, "her", scalar(alpha), x.view, x.view.conjugated(), false, a.view);
  }

  /**
   * Computes {@code a = alpha x transpose(y) + alpha y transpose(x) + a}. In packed storage this is
   * {@code spr2}. Here a is n by n, and x and y have n elements.
   */
  public <T extends ElementType> void syr2(
      double alpha, DeviceVector<T> x, DeviceVector<T> y, SymmetricMatrix<T> a) {
    MatrixVectorRoutines.update(executor, "syr2", scalar(alpha), x.view, y.view, true, a.view);
  }

  /**
   * Computes {@code a = alpha x transpose(y) + alpha y transpose(x) + a}, with a complex factor.
   * Here a is n by n, and x and y have n elements.
   */
  public <T extends ElementType> void syr2(
      Complex alpha, DeviceVector<T> x, DeviceVector<T> y, SymmetricMatrix<T> a) {
    MatrixVectorRoutines.update(executor, "syr2", scalar(alpha), x.view, y.view, true, a.view);
  }

  /**
   * Computes {@code a = alpha x adjoint(y) + conj(alpha) y adjoint(x) + a}. In packed storage this
   * is {@code hpr2}. Here a is n by n, and x and y have n elements.
   */
  public <T extends ElementType> void her2(
      double alpha, DeviceVector<T> x, DeviceVector<T> y, HermitianMatrix<T> a) {
    MatrixVectorRoutines.update(
        executor, "her2", scalar(alpha), x.view, y.view.conjugated(), true, a.view);
  }

  /**
   * Computes {@code a = alpha x adjoint(y) + conj(alpha) y adjoint(x) + a}, with a complex factor.
   * Here a is n by n, and x and y have n elements.
   */
  public <T extends ElementType> void her2(
      Complex alpha, DeviceVector<T> x, DeviceVector<T> y, HermitianMatrix<T> a) {
    MatrixVectorRoutines.update(
        executor, "her2", scalar(alpha), x.view, y.view.conjugated(), true, a.view);
  }
}
