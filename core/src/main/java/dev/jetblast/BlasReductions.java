package dev.jetblast;

import dev.jetblast.internal.operation.Executor;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Reduce.Kind;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.routine.Reduction;

/** The routines of {@link Blas} that reduce vectors to one value. */
abstract class BlasReductions extends BlasLevel1 {
  BlasReductions(Device device, Executor executor, Runnable afterClose) {
    super(device, executor, afterClose);
  }

  /** {@return the sum of products of two real vectors of one length} Waits. */
  public <T extends ElementType> double dot(DeviceVector<T> x, DeviceVector<T> y) {
    return Reduction.dot(executor, "dot", x.view, y.view).realOnly().value().real();
  }

  /**
   * Writes {@link #dot(DeviceVector, DeviceVector)} to the device without waiting. For this and the
   * other reductions, the result is a vector of one element, of the inputs' type or its real
   * counterpart; for 16-bit inputs it may be F32.
   */
  public <T extends ElementType> void dot(
      DeviceVector<T> x, DeviceVector<T> y, DeviceVector<?> result) {
    Reduction.dot(executor, "dot", x.view, y.view).realOnly().into(result.view);
  }

  /** {@return the sum of products, with nothing conjugated} Waits. */
  public <T extends ElementType> Complex dotu(DeviceVector<T> x, DeviceVector<T> y) {
    return complex(Reduction.dot(executor, "dotu", x.view, y.view).value());
  }

  /** Writes {@link #dotu(DeviceVector, DeviceVector)} to one element without waiting. */
  public <T extends ElementType> void dotu(
      DeviceVector<T> x, DeviceVector<T> y, DeviceVector<?> result) {
    Reduction.dot(executor, "dotu", x.view, y.view).into(result.view);
  }

  /** {@return the sum of products, with x conjugated} Waits. */
  public <T extends ElementType> Complex dotc(DeviceVector<T> x, DeviceVector<T> y) {
    return complex(Reduction.dot(executor, "dotc", x.view.conjugated(), y.view).value());
  }

  /** Writes {@link #dotc(DeviceVector, DeviceVector)} to one element without waiting. */
  public <T extends ElementType> void dotc(
      DeviceVector<T> x, DeviceVector<T> y, DeviceVector<?> result) {
    Reduction.dot(executor, "dotc", x.view.conjugated(), y.view).into(result.view);
  }

  /** {@return the sum of products, computed in double} Waits. The device needs double precision. */
  public double dsdot(DeviceVector<F32> x, DeviceVector<F32> y) {
    return inDouble("dsdot", 0, x, y, Precision.F64).value().real();
  }

  /** Writes {@link #dsdot(DeviceVector, DeviceVector)} to one element without waiting. */
  public void dsdot(DeviceVector<F32> x, DeviceVector<F32> y, DeviceVector<F64> result) {
    inDouble("dsdot", 0, x, y, Precision.F64).into(result.view);
  }

  /** {@return start plus the sum of products, computed in double and rounded once} Waits. */
  public float sdsdot(float start, DeviceVector<F32> x, DeviceVector<F32> y) {
    return (float) inDouble("sdsdot", start, x, y, Precision.F32).value().real();
  }

  /** Writes {@link #sdsdot(float, DeviceVector, DeviceVector)} to one element without waiting. */
  public void sdsdot(
      float start, DeviceVector<F32> x, DeviceVector<F32> y, DeviceVector<F32> result) {
    inDouble("sdsdot", start, x, y, Precision.F32).into(result.view);
  }

  /** {@return the Euclidean norm, without overflow or underflow on the way} Waits. */
  public double nrm2(DeviceVector<?> x) {
    return Reduction.of(executor, "nrm2", Kind.NORM, x.view).value().real();
  }

  /** Writes {@link #nrm2(DeviceVector)} to one real element without waiting. */
  public void nrm2(DeviceVector<?> x, DeviceVector<?> result) {
    Reduction.of(executor, "nrm2", Kind.NORM, x.view).into(result.view);
  }

  /** {@return the sum of the absolute values of all real and imaginary parts} Waits. */
  public double asum(DeviceVector<?> x) {
    return Reduction.of(executor, "asum", Kind.ABSOLUTE_SUM, x.view).value().real();
  }

  /** Writes {@link #asum(DeviceVector)} to one real element without waiting. */
  public void asum(DeviceVector<?> x, DeviceVector<?> result) {
    Reduction.of(executor, "asum", Kind.ABSOLUTE_SUM, x.view).into(result.view);
  }

  /** {@return the sum of all real and imaginary parts} Waits. */
  public double sum(DeviceVector<?> x) {
    return Reduction.of(executor, "sum", Kind.SUM, x.view).value().real();
  }

  /** Writes {@link #sum(DeviceVector)} to one real element without waiting. */
  public void sum(DeviceVector<?> x, DeviceVector<?> result) {
    Reduction.of(executor, "sum", Kind.SUM, x.view).into(result.view);
  }

  /**
   * {@return the index, from 0, of the first element with the largest absolute value, or -1 if
   * there are none} Waits. A complex element counts as {@code |re| + |im|}. As in the reference, a
   * NaN is chosen only if it is the first element.
   */
  public long iamax(DeviceVector<?> x) {
    return Reduction.of(executor, "iamax", Kind.LARGEST_ABSOLUTE, x.view).index();
  }

  /** Writes {@link #iamax(DeviceVector)} to a position of the result without waiting. */
  public void iamax(DeviceVector<?> x, IndexBuffer result, long position) {
    Reduction.of(executor, "iamax", Kind.LARGEST_ABSOLUTE, x.view).into(result.at(position));
  }

  /**
   * {@return the index of the smallest absolute value, by the rules of {@link
   * #iamax(DeviceVector)}}
   */
  public long iamin(DeviceVector<?> x) {
    return Reduction.of(executor, "iamin", Kind.SMALLEST_ABSOLUTE, x.view).index();
  }

  /** Writes {@link #iamin(DeviceVector)} to a position of the result without waiting. */
  public void iamin(DeviceVector<?> x, IndexBuffer result, long position) {
    Reduction.of(executor, "iamin", Kind.SMALLEST_ABSOLUTE, x.view).into(result.at(position));
  }

  /** {@return the index of the largest real part, by the rules of {@link #iamax(DeviceVector)}} */
  public long imax(DeviceVector<?> x) {
    return Reduction.of(executor, "imax", Kind.LARGEST, x.view).index();
  }

  /** Writes {@link #imax(DeviceVector)} to a position of the result without waiting. */
  public void imax(DeviceVector<?> x, IndexBuffer result, long position) {
    Reduction.of(executor, "imax", Kind.LARGEST, x.view).into(result.at(position));
  }

  /** {@return the index of the smallest real part, by the rules of {@link #iamax(DeviceVector)}} */
  public long imin(DeviceVector<?> x) {
    return Reduction.of(executor, "imin", Kind.SMALLEST, x.view).index();
  }

  /** Writes {@link #imin(DeviceVector)} to a position of the result without waiting. */
  public void imin(DeviceVector<?> x, IndexBuffer result, long position) {
    Reduction.of(executor, "imin", Kind.SMALLEST, x.view).into(result.at(position));
  }

  private Reduction inDouble(
      String routine,
      double start,
      DeviceVector<F32> x,
      DeviceVector<F32> y,
      Precision resultType) {
    return Reduction.dot(executor, routine, x.view, y.view).inDouble(start, resultType);
  }

  private static Complex complex(Scalar value) {
    return new Complex(value.real(), value.imaginary());
  }
}
