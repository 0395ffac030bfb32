package dev.jetblast;

import dev.jetblast.internal.operation.View;
import dev.jetblast.internal.routine.HostArrays;

/**
 * One vector or a batch of them. In a batched call, a single vector as input serves every item.
 * Views are immutable.
 *
 * @param <T> the element type
 */
public abstract sealed class VectorOperand<T extends ElementType>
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

  /**
   * Waits for the buffer's queue, then returns the elements in order, item after item.
   *
   * @return the values, exactly
   * @throws IllegalArgumentException for F64 and C64, which would be rounded
   */
  public float[] toFloatArray() {
    return HostArrays.toFloats(buffer.executor, view);
  }

  /** {@return the elements as {@link #toFloatArray} orders them, exactly, for any type} */
  public double[] toDoubleArray() {
    return HostArrays.toDoubles(buffer.executor, view);
  }
}
