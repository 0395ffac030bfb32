package dev.jetblast;

import static dev.jetblast.Blas.queue;
import static dev.jetblast.Blas.scalar;

import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.routine.VectorRoutines;
import java.util.List;

/** The routines of {@link Blas} that map vectors to vectors. */
public sealed interface BlasLevel1 permits Blas {
  /**
   * Computes {@code y = x}, bit for bit, for one vector or a batch.
   *
   * @param <T> the element type
   * @param x the source
   * @param y the target, of the same length
   */
  default <T extends ElementType> void copy(VectorOperand<T> x, VectorOperand<T> y) {
    VectorRoutines.copy(queue(this), x.view, y.view);
  }

  /**
   * Computes {@code y = alpha x + y}, for one vector or a batch.
   *
   * @param <T> the element type
   * @param alpha the factor
   * @param x the input
   * @param y the input and output, of the same length
   */
  default <T extends ElementType> void axpy(double alpha, VectorOperand<T> x, VectorOperand<T> y) {
    VectorRoutines.axpy(queue(this), scalar(alpha), x.view, y.view);
  }

  /** Computes {@code y = alpha x + y} with a complex factor. Here x and y have one length. */
  default <T extends ElementType> void axpy(Complex alpha, VectorOperand<T> x, VectorOperand<T> y) {
    VectorRoutines.axpy(queue(this), scalar(alpha), x.view, y.view);
  }

  /**
   * Computes {@code y = alpha x + y} with a factor for each item, taken from the device. Here x and
   * y have one length.
   */
  default <T extends ElementType> void axpy(
      DeviceVector<T> alphas, VectorOperand<T> x, VectorOperand<T> y) {
    VectorRoutines.axpy(queue(this), scalar(alphas), x.view, y.view);
  }

  /**
   * Computes {@code x = alpha x}, for one vector or a batch. A real factor scales both parts of a
   * complex element separately, and a zero one writes zeros whatever was there.
   */
  default <T extends ElementType> void scal(double alpha, VectorOperand<T> x) {
    VectorRoutines.scal(queue(this), scalar(alpha), x.view);
  }

  /** Computes {@code x = alpha x}, with a complex factor. */
  default <T extends ElementType> void scal(Complex alpha, VectorOperand<T> x) {
    VectorRoutines.scal(queue(this), scalar(alpha), x.view);
  }

  /** Exchanges two vectors of one length, or two batches, bit for bit. */
  default <T extends ElementType> void swap(VectorOperand<T> x, VectorOperand<T> y) {
    VectorRoutines.swap(queue(this), x.view, y.view);
  }

  /**
   * Computes {@code z = alpha x y + beta z} element by element, for one vector or a batch. The
   * output may be one of the inputs. Here x, y and z have one length.
   */
  default <T extends ElementType> void had(
      double alpha, VectorOperand<T> x, VectorOperand<T> y, double beta, VectorOperand<T> z) {
    VectorRoutines.had(queue(this), scalar(alpha), x.view, y.view, scalar(beta), z.view);
  }

  /**
   * Computes {@code z = alpha x y + beta z} element by element, with complex factors. Here x, y and
   * z have one length.
   */
  default <T extends ElementType> void had(
      Complex alpha, VectorOperand<T> x, VectorOperand<T> y, Complex beta, VectorOperand<T> z) {
    VectorRoutines.had(queue(this), scalar(alpha), x.view, y.view, scalar(beta), z.view);
  }

  /**
   * Computes {@code (x, y) = (c x + s y, c y - s x)}; see {@link Givens#rotg(double, double)}. Here
   * x and y have one length.
   */
  default <T extends ElementType> void rot(
      VectorOperand<T> x, VectorOperand<T> y, double c, double s) {
    rot(x, y, c, new Complex(s, 0));
  }

  /** Computes {@code (x, y) = (c x + s y, c y - conj(s) x)}. Here x and y have one length. */
  default <T extends ElementType> void rot(
      VectorOperand<T> x, VectorOperand<T> y, double c, Complex s) {
    VectorRoutines.rotate(
        queue(this),
        "rot",
        x.view,
        y.view,
        List.of(scalar(c), scalar(s), Scalar.of(-s.real(), s.imaginary()), scalar(c)));
  }

  /**
   * Computes {@code (x, y) = (h11 x + h12 y, h21 x + h22 y)}; see {@link Givens#rotmg}. Here x and
   * y have one length.
   */
  default <T extends ElementType> void rotm(
      VectorOperand<T> x, VectorOperand<T> y, Givens.ModifiedRotation h) {
    List<Double> byRows =
        switch (h.flag()) {
          case -2 -> List.of();
          case 0 -> List.of(1.0, h.h12(), h.h21(), 1.0);
          case 1 -> List.of(h.h11(), 1.0, -1.0, h.h22());
          default -> List.of(h.h11(), h.h12(), h.h21(), h.h22());
        };
    VectorRoutines.rotate(
        queue(this), "rotm", x.view, y.view, byRows.stream().map(entry -> scalar(entry)).toList());
  }
}
