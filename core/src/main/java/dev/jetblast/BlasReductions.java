package dev.jetblast;

import static dev.jetblast.Blas.queue;

import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Reduce.Kind;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.routine.Reduction;

/** The routines of {@link Blas} that reduce vectors to one value. */
public sealed interface BlasReductions permits Blas {
  /** {@return the sum of products of two real vectors of one length} Waits. */
  default <T extends ElementType> double dot(DeviceVector<T> x, DeviceVector<T> y) {
    return Reduction.dot(queue(this), "dot", x.view, y.view).realOnly().value().real();
  }

  /**
   * Writes {@link #dot(DeviceVector, DeviceVector)} to the device without waiting. For this and the
   * other reductions, the result is a vector of one element, of the inputs' type or its real
   * counterpart; for 16-bit inputs it may be F32.
   */
  default <T extends ElementType> void dot(
      DeviceVector<T> x, DeviceVector<T> y, DeviceVector<?> result) {
    Reduction.dot(queue(this), "dot", x.view, y.view).realOnly().into(result.view);
  }

  /** {@return the sum of products, with nothing conjugated} Waits. */
  default <T extends ElementType> Complex dotu(DeviceVector<T> x, DeviceVector<T> y) {
    return complex(Reduction.dot(queue(this), "dotu", x.view, y.view).value());
  }

  /** Writes {@link #dotu(DeviceVector, DeviceVector)} to one element without waiting. */
  default <T extends ElementType> void dotu(
      DeviceVector<T> x, DeviceVector<T> y, DeviceVector<?> result) {
    Reduction.dot(queue(this), "dotu", x.view, y.view).into(result.view);
  }

  /** {@return the sum of products, with x conjugated} Waits. */
  default <T extends ElementType> Complex dotc(DeviceVector<T> x, DeviceVector<T> y) {
    return complex(Reduction.dot(queue(this), "dotc", x.view.conjugated(), y.view).value());
  }

  /** Writes {@link #dotc(DeviceVector, DeviceVector)} to one element without waiting. */
  default <T extends ElementType> void dotc(
      DeviceVector<T> x, DeviceVector<T> y, DeviceVector<?> result) {
    Reduction.dot(queue(this), "dotc", x.view.conjugated(), y.view).into(result.view);
  }

  /** {@return the sum of products, computed in double} Waits. The device needs double precision. */
  default double dsdot(DeviceVector<F32> x, DeviceVector<F32> y) {
    return inDouble("dsdot", 0, x, y, Precision.F64).value().real();
  }

  /** Writes {@link #dsdot(DeviceVector, DeviceVector)} to one element without waiting. */
  default void dsdot(DeviceVector<F32> x, DeviceVector<F32> y, DeviceVector<F64> result) {
    inDouble("dsdot", 0, x, y, Precision.F64).into(result.view);
  }

  /** {@return start plus the sum of products, computed in double and rounded once} Waits. */
  default float sdsdot(float start, DeviceVector<F32> x, DeviceVector<F32> y) {
    return (float) inDouble("sdsdot", start, x, y, Precision.F32).value().real();
  }

  /** Writes {@link #sdsdot(float, DeviceVector, DeviceVector)} to one element without waiting. */
  default void sdsdot(
      float start, DeviceVector<F32> x, DeviceVector<F32> y, DeviceVector<F32> result) {
    inDouble("sdsdot", start, x, y, Precision.F32).into(result.view);
  }

  /** {@return the Euclidean norm, without overflow or underflow on the way} Waits. */
  default double nrm2(DeviceVector<?> x) {
    return Reduction.of(queue(this), "nrm2", Kind.NORM, x.view).value().real();
  }

  /** Writes {@link #nrm2(DeviceVector)} to one real element without waiting. */
  default void nrm2(DeviceVector<?> x, DeviceVector<?> result) {
    Reduction.of(queue(this), "nrm2", Kind.NORM, x.view).into(result.view);
  }

  /** {@return the sum of the absolute values of all real and imaginary parts} Waits. */
  default double asum(DeviceVector<?> x) {
    return Reduction.of(queue(this), "asum", Kind.ABSOLUTE_SUM, x.view).value().real();
  }

  /** Writes {@link #asum(DeviceVector)} to one real element without waiting. */
  default void asum(DeviceVector<?> x, DeviceVector<?> result) {
    Reduction.of(queue(this), "asum", Kind.ABSOLUTE_SUM, x.view).into(result.view);
  }

  /** {@return the sum of all real and imaginary parts} Waits. */
  default double sum(DeviceVector<?> x) {
    return Reduction.of(queue(this), "sum", Kind.SUM, x.view).value().real();
  }

  /** Writes {@link #sum(DeviceVector)} to one real element without waiting. */
  default void sum(DeviceVector<?> x, DeviceVector<?> result) {
    Reduction.of(queue(this), "sum", Kind.SUM, x.view).into(result.view);
  }

  /**
   * {@return the index, from 0, of the first element with the largest absolute value, or -1 if
   * there are none} Waits. A complex element counts as {@code |re| + |im|}. As in the reference, a
   * NaN is chosen only if it is the first element.
   */
  default long iamax(DeviceVector<?> x) {
    return Reduction.of(queue(this), "iamax", Kind.LARGEST_ABSOLUTE, x.view).index();
  }

  /** Writes {@link #iamax(DeviceVector)} to a position of the result without waiting. */
  default void iamax(DeviceVector<?> x, IndexBuffer result, long position) {
    Reduction.of(queue(this), "iamax", Kind.LARGEST_ABSOLUTE, x.view).into(result.at(position));
  }

  /**
   * {@return the index of the smallest absolute value, by the rules of {@link
   * #iamax(DeviceVector)}}
   */
  default long iamin(DeviceVector<?> x) {
    return Reduction.of(queue(this), "iamin", Kind.SMALLEST_ABSOLUTE, x.view).index();
  }

  /** Writes {@link #iamin(DeviceVector)} to a position of the result without waiting. */
  default void iamin(DeviceVector<?> x, IndexBuffer result, long position) {
    Reduction.of(queue(this), "iamin", Kind.SMALLEST_ABSOLUTE, x.view).into(result.at(position));
  }

  /** {@return the index of the largest real part, by the rules of {@link #iamax(DeviceVector)}} */
  default long imax(DeviceVector<?> x) {
    return Reduction.of(queue(this), "imax", Kind.LARGEST, x.view).index();
  }

  /** Writes {@link #imax(DeviceVector)} to a position of the result without waiting. */
  default void imax(DeviceVector<?> x, IndexBuffer result, long position) {
    Reduction.of(queue(this), "imax", Kind.LARGEST, x.view).into(result.at(position));
  }

  /** {@return the index of the smallest real part, by the rules of {@link #iamax(DeviceVector)}} */
  default long imin(DeviceVector<?> x) {
    return Reduction.of(queue(this), "imin", Kind.SMALLEST, x.view).index();
  }

  /** Writes {@link #imin(DeviceVector)} to a position of the result without waiting. */
  default void imin(DeviceVector<?> x, IndexBuffer result, long position) {
    Reduction.of(queue(this), "imin", Kind.SMALLEST, x.view).into(result.at(position));
  }

  private Reduction inDouble(
      String routine,
      double start,
      DeviceVector<F32> x,
      DeviceVector<F32> y,
      Precision resultType) {
    return Reduction.dot(queue(this), routine, x.view, y.view).inDouble(start, resultType);
  }

  private static Complex complex(Scalar value) {
    return new Complex(value.real(), value.imaginary());
  }
}
