package dev.jetblast;

import dev.jetblast.internal.operation.Executor;
import dev.jetblast.internal.routine.VectorRoutines;

/** The routines of {@link Blas} that map vectors to vectors. */
abstract class BlasLevel1 extends BlasQueue {
  BlasLevel1(Device device, Executor executor, Runnable afterClose) {
    super(device, executor, afterClose);
  }

  /**
   * Computes {@code y = x}, bit for bit, for one vector or a batch.
   *
   * @param <T> the element type
   * @param x the source
   * @param y the target, of the same length
   */
  public <T extends ElementType> void copy(VectorOperand<T> x, VectorOperand<T> y) {
    VectorRoutines.copy(executor, x.view, y.view);
  }

  /**
   * Computes {@code y = alpha x + y}, for one vector or a batch.
   *
   * @param <T> the element type
   * @param alpha the factor
   * @param x the input
   * @param y the input and output, of the same length
   */
  public <T extends ElementType> void axpy(double alpha, VectorOperand<T> x, VectorOperand<T> y) {
    VectorRoutines.axpy(executor, scalar(alpha), x.view, y.view);
  }

  /** Computes {@code y = alpha x + y} with a complex factor. */
  public <T extends ElementType> void axpy(Complex alpha, VectorOperand<T> x, VectorOperand<T> y) {
    VectorRoutines.axpy(executor, scalar(alpha), x.view, y.view);
  }

  /** Computes {@code y = alpha x + y} with a factor for each item, taken from the device. */
  public <T extends ElementType> void axpy(DeviceVector<T> alphas, VectorOperand<T> x, VectorOperand<T> y) {
    VectorRoutines.axpy(executor, scalar(alphas), x.view, y.view);
  }
}
