package dev.jetblast;

import static dev.jetblast.Blas.queue;

import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Reduce.Kind;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.routine.Reduction;

/**
 * The routines of BLAS level 1 that reduce vectors to one value. Each has two forms: one waits and
 * returns the value, and the other writes it to the device and does not wait. All keep the contract
 * of {@link Blas}.
 *
 * {@snippet :
 * DeviceVector<F32> x = blas.upload(new float[] {3, -4}).asVector();
 * assert blas.nrm2(x) == 5;
 *
 * DeviceVector<F32> norm = blas.allocate(F32, 1).asVector();
 * blas.nrm2(x, norm);
 * }
 */
public sealed interface BlasReductions permits Blas {
  /**
   * Computes the dot product of two real vectors, and waits for it.
   *
   * @param <T> the element type
   * @param x one vector
   * @param y the other, of the same length
   * @return the sum; 0 if x is empty
   * @throws IllegalArgumentException if the lengths differ, or the type is complex
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> double dot(DeviceVector<T> x, DeviceVector<T> y) {
    return dotOf("dot", x, y).realOnly().value().real();
  }

  /**
   * Computes the dot product of two real vectors on the device, without waiting.
   *
   * @param <T> the element type
   * @param x one vector
   * @param y the other, of the same length
   * @param result one element of the type of x; for 16-bit inputs it may be F32
   * @throws IllegalArgumentException if the lengths differ, the type is complex, or the result has
   *     another length or type
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void dot(
      DeviceVector<T> x, DeviceVector<T> y, DeviceVector<?> result) {
    dotOf("dot", x, y).realOnly().into(result.view);
  }

  /**
   * Computes the dot product with nothing conjugated, and waits for it.
   *
   * @param <T> the element type
   * @param x one vector
   * @param y the other, of the same length
   * @return the sum; 0 if x is empty
   * @throws IllegalArgumentException if the lengths differ
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> Complex dotu(DeviceVector<T> x, DeviceVector<T> y) {
    return complex(dotOf("dotu", x, y).value());
  }

  /**
   * Computes the dot product with nothing conjugated on the device, without waiting.
   *
   * @param <T> the element type
   * @param x one vector
   * @param y the other, of the same length
   * @param result one element of the type of x; for 16-bit inputs it may be F32
   * @throws IllegalArgumentException if the lengths differ, or the result has another length or
   *     type
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void dotu(
      DeviceVector<T> x, DeviceVector<T> y, DeviceVector<?> result) {
    dotOf("dotu", x, y).into(result.view);
  }

  /**
   * Computes the dot product with x conjugated, and waits for it.
   *
   * @param <T> the element type
   * @param x one vector
   * @param y the other, of the same length
   * @return the sum; 0 if x is empty
   * @throws IllegalArgumentException if the lengths differ
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> Complex dotc(DeviceVector<T> x, DeviceVector<T> y) {
    return complex(dotOf("dotc", x.conjugated(), y).value());
  }

  /**
   * Computes the dot product with x conjugated on the device, without waiting.
   *
   * @param <T> the element type
   * @param x one vector
   * @param y the other, of the same length
   * @param result one element of the type of x; for 16-bit inputs it may be F32
   * @throws IllegalArgumentException if the lengths differ, or the result has another length or
   *     type
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void dotc(
      DeviceVector<T> x, DeviceVector<T> y, DeviceVector<?> result) {
    dotOf("dotc", x.conjugated(), y).into(result.view);
  }

  /**
   * Computes the dot product of F32 vectors in double precision, and waits for it.
   *
   * @param x one vector
   * @param y the other, of the same length
   * @return the sum; 0 if x is empty
   * @throws IllegalArgumentException if the lengths differ, or the device has no double precision
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default double dsdot(DeviceVector<F32> x, DeviceVector<F32> y) {
    return dotOf("dsdot", x, y).inDouble(0, Precision.F64).value().real();
  }

  /**
   * Computes the dot product of F32 vectors in double precision on the device, without waiting.
   *
   * @param x one vector
   * @param y the other, of the same length
   * @param result one element
   * @throws IllegalArgumentException if the lengths differ, the device has no double precision, or
   *     the result has another length
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default void dsdot(DeviceVector<F32> x, DeviceVector<F32> y, DeviceVector<F64> result) {
    dotOf("dsdot", x, y).inDouble(0, Precision.F64).into(result.view);
  }

  /**
   * Computes a start value plus the dot product of F32 vectors, and waits for it. The sum is kept
   * in double precision and rounded once.
   *
   * @param start the value that the sum starts from
   * @param x one vector
   * @param y the other, of the same length
   * @return the sum; start if x is empty
   * @throws IllegalArgumentException if the lengths differ, or the device has no double precision
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default float sdsdot(float start, DeviceVector<F32> x, DeviceVector<F32> y) {
    return (float) dotOf("sdsdot", x, y).inDouble(start, Precision.F32).value().real();
  }

  /**
   * Computes a start value plus the dot product of F32 vectors on the device, without waiting. The
   * sum is kept in double precision and rounded once.
   *
   * @param start the value that the sum starts from
   * @param x one vector
   * @param y the other, of the same length
   * @param result one element
   * @throws IllegalArgumentException if the lengths differ, the device has no double precision, or
   *     the result has another length
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default void sdsdot(
      float start, DeviceVector<F32> x, DeviceVector<F32> y, DeviceVector<F32> result) {
    dotOf("sdsdot", x, y).inDouble(start, Precision.F32).into(result.view);
  }

  /**
   * Computes the Euclidean norm, and waits for it. Nothing overflows or underflows on the way.
   *
   * @param x the vector
   * @return the norm; 0 if x is empty
   * @throws IllegalArgumentException if x is on another device
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default double nrm2(DeviceVector<?> x) {
    return Reduction.of(queue(this), "nrm2", Kind.NORM, x.view).value().real();
  }

  /**
   * Computes the Euclidean norm on the device, without waiting. Nothing overflows or underflows on
   * the way.
   *
   * @param x the vector
   * @param result one element of the real type of x; for 16-bit inputs it may be F32
   * @throws IllegalArgumentException if the result has another length or type
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default void nrm2(DeviceVector<?> x, DeviceVector<?> result) {
    Reduction.of(queue(this), "nrm2", Kind.NORM, x.view).into(result.view);
  }

  /**
   * Computes the sum of the absolute values of all real and imaginary parts, and waits for it.
   *
   * @param x the vector
   * @return the sum; 0 if x is empty
   * @throws IllegalArgumentException if x is on another device
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default double asum(DeviceVector<?> x) {
    return Reduction.of(queue(this), "asum", Kind.ABSOLUTE_SUM, x.view).value().real();
  }

  /**
   * Computes the sum of the absolute values of all real and imaginary parts on the device, without
   * waiting.
   *
   * @param x the vector
   * @param result one element of the real type of x; for 16-bit inputs it may be F32
   * @throws IllegalArgumentException if the result has another length or type
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default void asum(DeviceVector<?> x, DeviceVector<?> result) {
    Reduction.of(queue(this), "asum", Kind.ABSOLUTE_SUM, x.view).into(result.view);
  }

  /**
   * Computes the sum of all real and imaginary parts, and waits for it.
   *
   * @param x the vector
   * @return the sum; 0 if x is empty
   * @throws IllegalArgumentException if x is on another device
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default double sum(DeviceVector<?> x) {
    return Reduction.of(queue(this), "sum", Kind.SUM, x.view).value().real();
  }

  /**
   * Computes the sum of all real and imaginary parts on the device, without waiting.
   *
   * @param x the vector
   * @param result one element of the real type of x; for 16-bit inputs it may be F32
   * @throws IllegalArgumentException if the result has another length or type
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default void sum(DeviceVector<?> x, DeviceVector<?> result) {
    Reduction.of(queue(this), "sum", Kind.SUM, x.view).into(result.view);
  }

  /**
   * Finds the index of the first element with the largest {@code abs(re) + abs(im)}, and waits for
   * it. As in the reference BLAS, a NaN is chosen only if it is the first element.
   *
   * @param x the vector
   * @return the index, counted from 0, or -1 if x is empty
   * @throws IllegalArgumentException if x is on another device
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default long iamax(DeviceVector<?> x) {
    return Reduction.of(queue(this), "iamax", Kind.LARGEST_ABSOLUTE, x.view).index();
  }

  /**
   * Finds the index of the first element with the largest {@code abs(re) + abs(im)} on the device,
   * without waiting. As in the reference BLAS, a NaN is chosen only if it is the first element.
   *
   * @param x the vector
   * @param result receives the index, counted from 0, or -1 if x is empty
   * @param position where in the result to write it
   * @throws IllegalArgumentException if the position is outside the result
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default void iamax(DeviceVector<?> x, IndexBuffer result, long position) {
    Reduction.of(queue(this), "iamax", Kind.LARGEST_ABSOLUTE, x.view).into(result.at(position));
  }

  /**
   * Finds the index of the first element with the smallest {@code abs(re) + abs(im)}, and waits for
   * it. As in the reference BLAS, a NaN is chosen only if it is the first element.
   *
   * @param x the vector
   * @return the index, counted from 0, or -1 if x is empty
   * @throws IllegalArgumentException if x is on another device
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default long iamin(DeviceVector<?> x) {
    return Reduction.of(queue(this), "iamin", Kind.SMALLEST_ABSOLUTE, x.view).index();
  }

  /**
   * Finds the index of the first element with the smallest {@code abs(re) + abs(im)} on the device,
   * without waiting. As in the reference BLAS, a NaN is chosen only if it is the first element.
   *
   * @param x the vector
   * @param result receives the index, counted from 0, or -1 if x is empty
   * @param position where in the result to write it
   * @throws IllegalArgumentException if the position is outside the result
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default void iamin(DeviceVector<?> x, IndexBuffer result, long position) {
    Reduction.of(queue(this), "iamin", Kind.SMALLEST_ABSOLUTE, x.view).into(result.at(position));
  }

  /**
   * Finds the index of the first element with the largest real part, and waits for it. As in the
   * reference BLAS, a NaN is chosen only if it is the first element.
   *
   * @param x the vector
   * @return the index, counted from 0, or -1 if x is empty
   * @throws IllegalArgumentException if x is on another device
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default long imax(DeviceVector<?> x) {
    return Reduction.of(queue(this), "imax", Kind.LARGEST, x.view).index();
  }

  /**
   * Finds the index of the first element with the largest real part on the device, without waiting.
   * As in the reference BLAS, a NaN is chosen only if it is the first element.
   *
   * @param x the vector
   * @param result receives the index, counted from 0, or -1 if x is empty
   * @param position where in the result to write it
   * @throws IllegalArgumentException if the position is outside the result
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default void imax(DeviceVector<?> x, IndexBuffer result, long position) {
    Reduction.of(queue(this), "imax", Kind.LARGEST, x.view).into(result.at(position));
  }

  /**
   * Finds the index of the first element with the smallest real part, and waits for it. As in the
   * reference BLAS, a NaN is chosen only if it is the first element.
   *
   * @param x the vector
   * @return the index, counted from 0, or -1 if x is empty
   * @throws IllegalArgumentException if x is on another device
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default long imin(DeviceVector<?> x) {
    return Reduction.of(queue(this), "imin", Kind.SMALLEST, x.view).index();
  }

  /**
   * Finds the index of the first element with the smallest real part on the device, without
   * waiting. As in the reference BLAS, a NaN is chosen only if it is the first element.
   *
   * @param x the vector
   * @param result receives the index, counted from 0, or -1 if x is empty
   * @param position where in the result to write it
   * @throws IllegalArgumentException if the position is outside the result
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default void imin(DeviceVector<?> x, IndexBuffer result, long position) {
    Reduction.of(queue(this), "imin", Kind.SMALLEST, x.view).into(result.at(position));
  }

  private Reduction dotOf(String routine, DeviceVector<?> x, DeviceVector<?> y) {
    return Reduction.dot(queue(this), routine, x.view, y.view);
  }

  private static Complex complex(Scalar value) {
    return new Complex(value.real(), value.imaginary());
  }
}
