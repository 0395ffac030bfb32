package dev.jetblast;

import dev.jetblast.internal.device.ViewText;
import dev.jetblast.internal.operation.Batch;
import dev.jetblast.internal.operation.View;
import dev.jetblast.internal.routine.check.BatchExtents;
import dev.jetblast.internal.routine.check.Extents;

/**
 * Evenly spaced elements of a buffer.
 *
 * {@snippet :
 * DeviceVector<F32> backwards = blas.upload(new float[] {1, 2, 3}).asVector(0, 3, -1);
 * assert Arrays.equals(backwards.slice(0, 2).toFloatArray(), new float[] {3, 2});
 * }
 *
 * @param <T> the element type
 */
public final class DeviceVector<T extends ElementType> extends VectorOperand<T> {
  DeviceVector(DeviceBuffer<T> buffer, View view) {
    super(buffer, view);
  }

  @Override
  public DeviceVector<T> conjugated() {
    return new DeviceVector<>(buffer, view.conjugated());
  }

  /**
   * Views part of this vector.
   *
   * @param first the index of the part's first element
   * @param length its number of elements
   * @return the view
   * @throws IllegalArgumentException if the part does not lie in this vector
   */
  public DeviceVector<T> slice(long first, long length) {
    return new DeviceVector<>(buffer, Extents.slice(view, first, length));
  }

  /**
   * Views this vector as a matrix of one column.
   *
   * @return the view
   * @throws IllegalArgumentException if the increment is not positive
   */
  public DeviceMatrix<T> asColumn() {
    View column = Extents.asColumn(view);
    return new DeviceMatrix<>(
        buffer, column.rowStride() == 1 ? Layout.COLUMN_MAJOR : Layout.ROW_MAJOR, column);
  }

  /**
   * Views this vector as a matrix of one row.
   *
   * @return the view
   * @throws IllegalArgumentException if the increment is not positive
   */
  public DeviceMatrix<T> asRow() {
    return asColumn().transposed();
  }

  /**
   * Repeats this view at even steps.
   *
   * @param count the number of items, of which this vector is the first
   * @param stride the step between items in elements; 0 repeats one input for all
   * @return the batch
   * @throws IllegalArgumentException if the count is negative, or an item lies outside the buffer
   */
  public VectorBatch<T> batch(long count, long stride) {
    return new VectorBatch<>(buffer, BatchExtents.batch(view, new Batch.Strided(count, stride)));
  }

  /**
   * Repeats this view at listed offsets.
   *
   * @param offsets for each item, its distance in elements from this vector
   * @return the batch
   * @throws IllegalArgumentException if an item lies outside the buffer
   * @throws IllegalStateException if the offsets are closed
   */
  public VectorBatch<T> batch(Offsets offsets) {
    return new VectorBatch<>(buffer, BatchExtents.batch(view, new Batch.Listed(offsets.table)));
  }

  /** {@return the type and length; up to 20 elements also the values, for which it waits} */
  @Override
  public String toString() {
    return buffer.type() + " vector of " + length() + ViewText.ofVector(buffer.executor, view);
  }
}
