package dev.jetblast;

import dev.jetblast.internal.operation.View;
import dev.jetblast.internal.routine.check.BatchExtents;

/**
 * Vectors of one length and increment in one buffer, from {@link DeviceVector#batch(long, long)}.
 *
 * @param <T> the element type
 */
public final class VectorBatch<T extends ElementType> extends VectorOperand<T> {
  VectorBatch(DeviceBuffer<T> buffer, View view) {
    super(buffer, view);
  }

  /** {@return the number of items} */
  public long count() {
    return view.count();
  }

  /**
   * Views one item.
   *
   * @param index its place in the batch
   * @return the view
   * @throws IllegalArgumentException if there is no such item
   */
  public DeviceVector<T> item(long index) {
    return new DeviceVector<>(buffer, BatchExtents.item(view, index));
  }

  @Override
  public VectorBatch<T> conjugated() {
    return new VectorBatch<>(buffer, view.conjugated());
  }

  @Override
  public String toString() {
    return count() + " " + buffer.type() + " vectors of " + length();
  }
}
