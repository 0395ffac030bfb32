package dev.jetblast;

import dev.jetblast.internal.device.HostArrays;
import dev.jetblast.internal.operation.View;
import dev.jetblast.internal.routine.Formulas;

/**
 * One vector or a batch of them. In a batched call, a single vector as input serves every item.
 * Views are immutable.
 *
 * @param <T> the element type
 */
public abstract sealed class VectorOperand<T extends ElementType> implements Vectors
    permits DeviceVector, VectorBatch {
  final DeviceBuffer<T> buffer;
  final View view;

  VectorOperand(DeviceBuffer<T> buffer, View view) {
    this.buffer = buffer;
    this.view = view;
  }

  /** {@return the buffer that this is a view of} */
  public DeviceBuffer<T> buffer() {
    return buffer;
  }

  /** {@return the number of elements in a vector} */
  public long length() {
    return view.rows();
  }

  /** {@return the complex conjugate, for use as an input; real elements are unchanged} */
  public abstract VectorOperand<T> conjugated();

  /** {@return this as every row of a matrix, for a {@link Formula}: element j is in column j} */
  public Broadcast inEveryRow() {
    return new Broadcast(view.transposed());
  }

  /** {@return this as every column of a matrix, for a {@link Formula}: element i is in row i} */
  public Broadcast inEveryColumn() {
    return new Broadcast(view);
  }

  /**
   * Sets every element, in the buffer's queue.
   *
   * @param value the value, which is rounded to the element type
   * @throws IllegalArgumentException if this view cannot be an output
   * @throws IllegalStateException if the buffer or the offsets are closed
   * @throws DriverException if the device fails
   */
  public void fill(double value) {
    Formulas.fill(buffer.executor, value, view);
  }

  /**
   * Waits for the buffer's queue, then returns the elements in order, item after item.
   *
   * @return the values, exactly
   * @throws IllegalArgumentException if the type is F64 or C64, which would be rounded, or there
   *     are too many values for an array
   * @throws IllegalStateException if the buffer or the offsets are closed
   * @throws DriverException if the device fails or runs out of memory
   */
  public float[] toFloatArray() {
    return HostArrays.toFloats(buffer.executor, view);
  }

  /**
   * Waits for the buffer's queue, then returns elements of any type in the order of {@link
   * #toFloatArray}.
   *
   * @return the values, exactly
   * @throws IllegalArgumentException if there are too many values for an array
   * @throws IllegalStateException if the buffer or the offsets are closed
   * @throws DriverException if the device fails or runs out of memory
   */
  public double[] toDoubleArray() {
    return HostArrays.toDoubles(buffer.executor, view);
  }
}
