package dev.jetblast;

import static dev.jetblast.Blas.queue;
import static dev.jetblast.Blas.scalar;

import dev.jetblast.internal.routine.VectorRoutines;

/**
 * The routines of BLAS level 1 that map vectors to vectors. An output may be one of the inputs
 * itself. All keep the contract of {@link Blas}.
 *
 * {@snippet :
 * DeviceVector<F32> x = blas.upload(new float[] {1, 2, 3}).asVector();
 * DeviceVector<F32> y = blas.upload(new float[] {10, 20, 30}).asVector();
 * blas.axpy(2, x, y);
 * assert Arrays.equals(y.toFloatArray(), new float[] {12, 24, 36});
 * }
 */
public sealed interface BlasLevel1 permits Blas {
  /**
   * Computes {@code y = x} bit for bit, for one vector or a batch.
   *
   * @param <T> the element type
   * @param x the source
   * @param y the target, of the same length
   * @throws IllegalArgumentException if the lengths differ, or the vectors overlap in part
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void copy(VectorOperand<T> x, VectorOperand<T> y) {
    VectorRoutines.copy(queue(this), x.view, y.view);
  }

  /**
   * Computes {@code y = alpha x + y}, for one vector or a batch.
   *
   * @param <T> the element type
   * @param alpha the factor of x
   * @param x the input
   * @param y the input and output, of the same length
   * @throws IllegalArgumentException if the lengths differ, or the vectors overlap in part
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void axpy(double alpha, VectorOperand<T> x, VectorOperand<T> y) {
    VectorRoutines.axpy(queue(this), scalar(alpha), x.view, y.view);
  }

  /**
   * Computes {@code y = alpha x + y}, with a complex factor.
   *
   * @param <T> the element type
   * @param alpha the factor of x, which must be real for a real type
   * @param x the input
   * @param y the input and output, of the same length
   * @throws IllegalArgumentException if the lengths differ, or the vectors overlap in part
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void axpy(Complex alpha, VectorOperand<T> x, VectorOperand<T> y) {
    VectorRoutines.axpy(queue(this), scalar(alpha), x.view, y.view);
  }

  /**
   * Computes {@code y = alpha x + y}, with a factor for each item.
   *
   * @param <T> the element type
   * @param alphas for each item, the factor of x
   * @param x the input
   * @param y the input and output, of the same length
   * @throws IllegalArgumentException if the lengths differ, or the vectors overlap in part
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void axpy(
      DeviceVector<T> alphas, VectorOperand<T> x, VectorOperand<T> y) {
    VectorRoutines.axpy(queue(this), scalar(alphas), x.view, y.view);
  }

  /**
   * Computes {@code x = alpha x}, for one vector or a batch. A real factor scales the two parts of
   * a complex element separately. A factor of zero writes zeros, even over NaN.
   *
   * @param <T> the element type
   * @param alpha the factor of x
   * @param x the input and output
   * @throws IllegalArgumentException if x has increment 0, or its items overlap
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void scal(double alpha, VectorOperand<T> x) {
    VectorRoutines.scal(queue(this), scalar(alpha), x.view);
  }

  /**
   * Computes {@code x = alpha x}, with a complex factor. A real factor scales the two parts of a
   * complex element separately. A factor of zero writes zeros, even over NaN.
   *
   * @param <T> the element type
   * @param alpha the factor of x, which must be real for a real type
   * @param x the input and output
   * @throws IllegalArgumentException if x has increment 0, or its items overlap
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void scal(Complex alpha, VectorOperand<T> x) {
    VectorRoutines.scal(queue(this), scalar(alpha), x.view);
  }

  /**
   * Exchanges two vectors bit for bit, or two batches of them.
   *
   * @param <T> the element type
   * @param x one vector
   * @param y the other, of the same length
   * @throws IllegalArgumentException if the lengths differ, or the vectors overlap in part
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void swap(VectorOperand<T> x, VectorOperand<T> y) {
    VectorRoutines.swap(queue(this), x.view, y.view);
  }

  /**
   * Computes {@code z = alpha x y + beta z} element by element, for one vector or a batch. This is
   * the Hadamard product.
   *
   * @param <T> the element type
   * @param alpha the factor of the product
   * @param x one input
   * @param y the other, of the same length
   * @param beta the factor of the old z
   * @param z the output, of the same length; it may be x or y
   * @throws IllegalArgumentException if the lengths differ, z has increment 0, or z overlaps an
   *     input in part
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void had(
      double alpha, VectorOperand<T> x, VectorOperand<T> y, double beta, VectorOperand<T> z) {
    VectorRoutines.had(queue(this), scalar(alpha), x.view, y.view, scalar(beta), z.view);
  }

  /**
   * Computes {@code z = alpha x y + beta z} element by element, with complex factors. This is the
   * Hadamard product.
   *
   * @param <T> the element type
   * @param alpha the factor of the product, which must be real for a real type
   * @param x one input
   * @param y the other, of the same length
   * @param beta the factor of the old z, which must be real for a real type
   * @param z the output, of the same length; it may be x or y
   * @throws IllegalArgumentException if the lengths differ, z has increment 0, or z overlaps an
   *     input in part
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void had(
      Complex alpha, VectorOperand<T> x, VectorOperand<T> y, Complex beta, VectorOperand<T> z) {
    VectorRoutines.had(queue(this), scalar(alpha), x.view, y.view, scalar(beta), z.view);
  }

  /**
   * Applies a plane rotation, {@code (x, y) = (c x + s y, c y - s x)}, for one vector or a batch.
   * {@link Givens#rotg(double, double)} makes one.
   *
   * @param <T> the element type
   * @param x the first coordinates, which are overwritten
   * @param y the second coordinates, as many, which are overwritten
   * @param c the cosine
   * @param s the sine
   * @throws IllegalArgumentException if the lengths differ, or the vectors overlap in part
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void rot(
      VectorOperand<T> x, VectorOperand<T> y, double c, double s) {
    VectorRoutines.rotate(queue(this), "rot", x.view, y.view, c, s, -s, c);
  }

  /**
   * Applies a plane rotation, {@code (x, y) = (c x + s y, c y - conj(s) x)}, with a complex sine.
   * {@link Givens#rotg(double, double)} makes one.
   *
   * @param <T> the element type
   * @param x the first coordinates, which are overwritten
   * @param y the second coordinates, as many, which are overwritten
   * @param c the cosine
   * @param s the sine, which must be real for a real type
   * @throws IllegalArgumentException if the lengths differ, or the vectors overlap in part
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void rot(
      VectorOperand<T> x, VectorOperand<T> y, double c, Complex s) {
    VectorRoutines.rot(queue(this), x.view, y.view, c, scalar(s));
  }

  /**
   * Applies a modified rotation, {@code (x, y) = (h11 x + h12 y, h21 x + h22 y)}, for one vector or
   * a batch. {@link Givens#rotmg} makes one.
   *
   * @param <T> the element type
   * @param x the first coordinates, which are overwritten
   * @param y the second coordinates, as many, which are overwritten
   * @param h the matrix of the rotation
   * @throws IllegalArgumentException if the lengths differ, or the vectors overlap in part
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void rotm(
      VectorOperand<T> x, VectorOperand<T> y, Givens.ModifiedRotation h) {
    int flag = h.flag();
    if (flag == -2) {
      VectorRoutines.rotateByIdentity(queue(this), "rotm", x.view, y.view);
      return;
    }
    VectorRoutines.rotate(
        queue(this),
        "rotm",
        x.view,
        y.view,
        flag == 0 ? 1 : h.h11(),
        flag == 1 ? 1 : h.h12(),
        flag == 1 ? -1 : h.h21(),
        flag == 0 ? 1 : h.h22());
  }
}
