package dev.jetblast;

import dev.jetblast.internal.operation.Executor;
import dev.jetblast.internal.routine.Copies;
import dev.jetblast.internal.routine.Products;

/** The routines of {@link Blas} that map matrices to matrices. */
abstract class BlasLevel3 extends BlasLevel1 {
  BlasLevel3(Device device, Executor executor, Runnable afterClose) {
    super(device, executor, afterClose);
  }

  /**
   * Computes {@code c = alpha a b + beta c}, for one product or a batch.
   *
   * @param <T> the element type
   * @param alpha the factor of the product
   * @param a m by k
   * @param b k by n
   * @param beta the factor of the old {@code c}
   * @param c m by n; it shares no element with {@code a} or {@code b}
   */
  public <T extends ElementType> void gemm(double alpha, MatrixOperand<T> a, MatrixOperand<T> b, double beta, MatrixOperand<T> c) {
    Products.gemm(executor, scalar(alpha), a.view, b.view, scalar(beta), c.view);
  }

  /** Computes {@code c = alpha a b + beta c} with complex factors. */
  public <T extends ElementType> void gemm(Complex alpha, MatrixOperand<T> a, MatrixOperand<T> b, Complex beta, MatrixOperand<T> c) {
    Products.gemm(executor, scalar(alpha), a.view, b.view, scalar(beta), c.view);
  }

  /** Computes {@code c = alpha a b + beta c} with factors for each item, taken from the device. */
  public <T extends ElementType> void gemm(DeviceVector<T> alphas, MatrixOperand<T> a, MatrixOperand<T> b, DeviceVector<T> betas, MatrixOperand<T> c) {
    Products.gemm(executor, scalar(alphas), a.view, b.view, scalar(betas), c.view);
  }

  /**
   * Computes {@code b = alpha a}, for one matrix or a batch. The views decide the rest: pass {@code
   * a.transposed()} or {@code a.adjoint()}, or give {@code b} another layout or leading dimension.
   *
   * @param <T> the element type
   * @param alpha the factor
   * @param a the source
   * @param b the target, of the same shape; it is {@code a} itself or shares no element with it
   */
  public <T extends ElementType> void omatcopy(double alpha, MatrixOperand<T> a, MatrixOperand<T> b) {
    Copies.omatcopy(executor, scalar(alpha), a.view, b.view);
  }

  /** Computes {@code b = alpha a} with a complex factor. */
  public <T extends ElementType> void omatcopy(Complex alpha, MatrixOperand<T> a, MatrixOperand<T> b) {
    Copies.omatcopy(executor, scalar(alpha), a.view, b.view);
  }

  /** Computes {@code b = alpha a} with a factor for each item, taken from the device. */
  public <T extends ElementType> void omatcopy(DeviceVector<T> alphas, MatrixOperand<T> a, MatrixOperand<T> b) {
    Copies.omatcopy(executor, scalar(alphas), a.view, b.view);
  }

  /**
   * Copies {@code alpha a} into the top left of {@code b} and fills the rest of {@code b} with
   * zeros, for one matrix or a batch.
   *
   * @param <T> the element type
   * @param alpha the factor
   * @param a the source
   * @param b the target, with at least as many rows and columns
   */
  public <T extends ElementType> void pad(double alpha, MatrixOperand<T> a, MatrixOperand<T> b) {
    Copies.pad(executor, scalar(alpha), a.view, b.view);
  }

  /** Copies {@code alpha a} into {@code b} and pads it with zeros, with a complex factor. */
  public <T extends ElementType> void pad(Complex alpha, MatrixOperand<T> a, MatrixOperand<T> b) {
    Copies.pad(executor, scalar(alpha), a.view, b.view);
  }
}
