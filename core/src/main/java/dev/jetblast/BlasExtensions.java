package dev.jetblast;

import static dev.jetblast.Blas.queue;
import static dev.jetblast.Blas.scalar;

import dev.jetblast.internal.routine.Convolutions;
import dev.jetblast.internal.routine.Copies;
import dev.jetblast.internal.routine.Normalisation;

/**
 * Routines beyond BLAS: copies of matrices, conversions between types, softmax and convolution. All
 * keep the contract of {@link Blas}.
 *
 * {@snippet :
 * DeviceVector<F32> x = blas.upload(new float[] {1, 2049}).asVector();
 * DeviceVector<F16> y = blas.allocate(F16, 2).asVector();
 * blas.convert(x, y);
 * assert Arrays.equals(y.toFloatArray(), new float[] {1, 2048});
 * }
 */
public sealed interface BlasExtensions permits Blas {
  /**
   * Computes {@code b = alpha a}, for one matrix or a batch. To transpose, pass {@code
   * a.transposed()} or {@code a.adjoint()}. The two may differ in layout and leading dimension.
   *
   * @param <T> the element type
   * @param alpha the factor of a
   * @param a the source
   * @param b the target, of the same shape; it may be a itself
   * @throws IllegalArgumentException if the shapes differ, or the matrices overlap in part
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void omatcopy(
      double alpha, MatrixOperand<T> a, MatrixOperand<T> b) {
    Copies.omatcopy(queue(this), scalar(alpha), a.view, b.view);
  }

  /**
   * Computes {@code b = alpha a}, with a complex factor. To transpose, pass {@code a.transposed()}
   * or {@code a.adjoint()}. The two may differ in layout and leading dimension.
   *
   * @param <T> the element type
   * @param alpha the factor of a, which must be real for a real type
   * @param a the source
   * @param b the target, of the same shape; it may be a itself
   * @throws IllegalArgumentException if the shapes differ, or the matrices overlap in part
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void omatcopy(
      Complex alpha, MatrixOperand<T> a, MatrixOperand<T> b) {
    Copies.omatcopy(queue(this), scalar(alpha), a.view, b.view);
  }

  /**
   * Computes {@code b = alpha a}, with a factor for each item. To transpose, pass {@code
   * a.transposed()} or {@code a.adjoint()}. The two may differ in layout and leading dimension.
   *
   * @param <T> the element type
   * @param alphas for each item, the factor of a
   * @param a the source
   * @param b the target, of the same shape; it may be a itself
   * @throws IllegalArgumentException if the shapes differ, or the matrices overlap in part
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void omatcopy(
      DeviceVector<T> alphas, MatrixOperand<T> a, MatrixOperand<T> b) {
    Copies.omatcopy(queue(this), scalar(alphas), a.view, b.view);
  }

  /**
   * Copies {@code alpha a} into the top left of b and fills the rest of b with zeros, for one
   * matrix or a batch.
   *
   * @param <T> the element type
   * @param alpha the factor of a
   * @param a the source
   * @param b the target, with at least as many rows and columns
   * @throws IllegalArgumentException if a does not fit into b, or the matrices overlap in part
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void pad(double alpha, MatrixOperand<T> a, MatrixOperand<T> b) {
    Copies.pad(queue(this), scalar(alpha), a.view, b.view);
  }

  /**
   * Copies {@code alpha a} into the top left of b and fills the rest of b with zeros, with a
   * complex factor.
   *
   * @param <T> the element type
   * @param alpha the factor of a, which must be real for a real type
   * @param a the source
   * @param b the target, with at least as many rows and columns
   * @throws IllegalArgumentException if a does not fit into b, or the matrices overlap in part
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void pad(Complex alpha, MatrixOperand<T> a, MatrixOperand<T> b) {
    Copies.pad(queue(this), scalar(alpha), a.view, b.view);
  }

  /**
   * Copies one matrix or a batch into another element type. Each value is rounded once, to nearest,
   * and what is too large becomes infinite. The two may differ in layout.
   *
   * @param <S> the source's element type
   * @param <T> the target's element type
   * @param a the source
   * @param b the target, of the same shape
   * @throws IllegalArgumentException if the shapes differ, the source is complex and the target is
   *     not, or they overlap and are not one view
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <S extends ElementType, T extends ElementType> void convert(
      MatrixOperand<S> a, MatrixOperand<T> b) {
    Copies.convert(queue(this), "a", a.view, "b", b.view);
  }

  /**
   * Copies one vector or a batch into another element type. Each value is rounded once, to nearest,
   * and what is too large becomes infinite.
   *
   * @param <S> the source's element type
   * @param <T> the target's element type
   * @param x the source
   * @param y the target, of the same length
   * @throws IllegalArgumentException if the lengths differ, y has increment 0, the source is
   *     complex and the target is not, or they overlap and are not one view
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <S extends ElementType, T extends ElementType> void convert(
      VectorOperand<S> x, VectorOperand<T> y) {
    Copies.convert(queue(this), "x", x.view, "y", y.view);
  }

  /**
   * Sets each row of b to the exponentials of that row of a, divided by their sum, for one matrix
   * or a batch. Nothing overflows. Minus infinity gives 0; a row with a NaN, with plus infinity, or
   * with nothing but minus infinity gives NaN throughout. For columns, transpose both views.
   *
   * @param <T> a real element type
   * @param a the source
   * @param b the target, of the same shape; it may be a itself
   * @throws IllegalArgumentException if the type is complex, the shapes differ, or the matrices
   *     overlap in part
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void softmax(MatrixOperand<T> a, MatrixOperand<T> b) {
    Normalisation.softmax(queue(this), a.view, b.view);
  }

  /**
   * Copies the patches of an image into the columns of a matrix, for one image or a batch.
   *
   * @param <T> the element type
   * @param convolution the sizes, padding, stride and dilation
   * @param images for each image, its pixels in the order channel, row, column
   * @param patches for each image, {@link Convolution#patchLength} rows and a column for each
   *     output pixel, row by row
   * @throws IllegalArgumentException if a shape does not match the convolution, or the output
   *     overlaps an input
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void im2col(
      Convolution convolution, VectorOperand<T> images, MatrixOperand<T> patches) {
    Convolutions.im2col(queue(this), convolution.window, images.view, patches.view);
  }

  /**
   * Adds each patch into the pixels that {@link #im2col} would copy it from.
   *
   * @param <T> the element type
   * @param convolution the sizes, padding, stride and dilation
   * @param patches for each image, {@link Convolution#patchLength} rows and a column for each
   *     output pixel, row by row
   * @param images for each image, its pixels in the order channel, row, column
   * @throws IllegalArgumentException if a shape does not match the convolution, or the output
   *     overlaps an input
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void col2im(
      Convolution convolution, MatrixOperand<T> patches, VectorOperand<T> images) {
    Convolutions.col2im(queue(this), convolution.window, patches.view, images.view);
  }

  /**
   * Convolves one image or a batch with a set of kernels.
   *
   * @param <T> the element type
   * @param convolution the sizes, padding, stride and dilation
   * @param images for each image, its pixels in the order channel, row, column
   * @param kernels a row of {@link Convolution#patchLength} weights for each kernel
   * @param results for each image, a row for each kernel, which holds the output pixels row by row
   * @throws IllegalArgumentException if a shape does not match the convolution, or the output
   *     overlaps an input
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void convgemm(
      Convolution convolution,
      VectorOperand<T> images,
      DeviceMatrix<T> kernels,
      MatrixOperand<T> results) {
    Convolutions.convgemm(queue(this), convolution.window, images.view, kernels.view, results.view);
  }
}
