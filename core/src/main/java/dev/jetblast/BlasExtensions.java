package dev.jetblast;

import static dev.jetblast.Blas.queue;
import static dev.jetblast.Blas.scalar;

import dev.jetblast.internal.routine.Convolutions;
import dev.jetblast.internal.routine.Copies;
import dev.jetblast.internal.routine.Normalisation;

/** The routines of {@link Blas} that copy, convert and normalise matrices, and convolve images. */
public sealed interface BlasExtensions permits Blas {
  /**
   * Computes {@code b = alpha a}, for one matrix or a batch. The views decide the rest: pass {@code
   * a.transposed()} or {@code a.adjoint()}, or give {@code b} another layout or leading dimension.
   *
   * @param <T> the element type
   * @param alpha the factor
   * @param a the source
   * @param b the target, of the same shape; it is {@code a} itself or shares no element with it
   */
  default <T extends ElementType> void omatcopy(
      double alpha, MatrixOperand<T> a, MatrixOperand<T> b) {
    Copies.omatcopy(queue(this), scalar(alpha), a.view, b.view);
  }

  /** Computes {@code b = alpha a} with a complex factor. */
  default <T extends ElementType> void omatcopy(
      Complex alpha, MatrixOperand<T> a, MatrixOperand<T> b) {
    Copies.omatcopy(queue(this), scalar(alpha), a.view, b.view);
  }

  /** Computes {@code b = alpha a} with a factor for each item, taken from the device. */
  default <T extends ElementType> void omatcopy(
      DeviceVector<T> alphas, MatrixOperand<T> a, MatrixOperand<T> b) {
    Copies.omatcopy(queue(this), scalar(alphas), a.view, b.view);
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
  default <T extends ElementType> void pad(double alpha, MatrixOperand<T> a, MatrixOperand<T> b) {
    Copies.pad(queue(this), scalar(alpha), a.view, b.view);
  }

  /** Copies {@code alpha a} into {@code b} and pads it with zeros, with a complex factor. */
  default <T extends ElementType> void pad(Complex alpha, MatrixOperand<T> a, MatrixOperand<T> b) {
    Copies.pad(queue(this), scalar(alpha), a.view, b.view);
  }

  /**
   * Copies one matrix or a batch into another element type, rounding each value once, to nearest.
   * What is too large for the new type becomes infinite. As in {@link #omatcopy}, the views may
   * differ in layout.
   *
   * @param <S> the source's element type
   * @param <T> the target's element type
   * @param a the source
   * @param b the target, of the same shape; unless it is {@code a} itself, they share no memory
   * @throws IllegalArgumentException if the source is complex and the target is not
   */
  default <S extends ElementType, T extends ElementType> void convert(
      MatrixOperand<S> a, MatrixOperand<T> b) {
    Copies.convert(queue(this), "a", a.view, "b", b.view);
  }

  /** Copies one vector or a batch into another element type; y may not have increment 0. */
  default <S extends ElementType, T extends ElementType> void convert(
      VectorOperand<S> x, VectorOperand<T> y) {
    Copies.convert(queue(this), "x", x.view, "y", y.view);
  }

  /**
   * Sets each row of b to the exponentials of that row of a, divided by their sum, for one matrix
   * or a batch. Nothing overflows. Minus infinity gives 0; a row with a NaN, with plus infinity, or
   * with nothing but minus infinity gives NaN throughout. For columns, transpose both views.
   *
   * @param <T> the element type
   * @param a the source
   * @param b the target, of the same shape; it is {@code a} itself or shares no element with it
   * @throws IllegalArgumentException for complex types
   */
  default <T extends ElementType> void softmax(MatrixOperand<T> a, MatrixOperand<T> b) {
    Normalisation.softmax(queue(this), a.view, b.view);
  }

  /**
   * Cuts images into patches, for one image or a batch. A matrix of patches has {@link
   * Convolution#patchLength} rows, and a column for each pixel of the result, row by row.
   */
  default <T extends ElementType> void im2col(
      Convolution convolution, VectorOperand<T> images, MatrixOperand<T> patches) {
    Convolutions.im2col(queue(this), convolution.window, images.view, patches.view);
  }

  /** Adds patches into the pixels that {@link #im2col} would cut them from. */
  default <T extends ElementType> void col2im(
      Convolution convolution, MatrixOperand<T> patches, VectorOperand<T> images) {
    Convolutions.col2im(queue(this), convolution.window, patches.view, images.view);
  }

  /**
   * Convolves one image or a batch with a set of kernels. A row of {@code kernels} is one kernel,
   * and gives the same row of each result, which holds its pixels row by row.
   */
  default <T extends ElementType> void convgemm(
      Convolution convolution,
      VectorOperand<T> images,
      DeviceMatrix<T> kernels,
      MatrixOperand<T> results) {
    Convolutions.convgemm(queue(this), convolution.window, images.view, kernels.view, results.view);
  }
}
