package dev.jetblast;

import dev.jetblast.internal.operation.View;
import dev.jetblast.internal.routine.Extents;

/**
 * Matrices of one shape in one buffer, from {@link DeviceBuffer#asBatch} or {@link
 * DeviceMatrix#batch(long, long)}.
 *
 * @param <T> the element type
 */
public final class MatrixBatch<T extends ElementType> extends MatrixOperand<T> {
  MatrixBatch(DeviceBuffer<T> buffer, Layout layout, View view) {
    super(buffer, layout, view);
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
   */
  public DeviceMatrix<T> item(long index) {
    return new DeviceMatrix<>(buffer, layout, Extents.item(view, index));
  }

  @Override
  public MatrixBatch<T> transposed() {
    return new MatrixBatch<>(buffer, layout.transposed(), view.transposed());
  }

  @Override
  public MatrixBatch<T> conjugated() {
    return new MatrixBatch<>(buffer, layout, view.conjugated());
  }

  @Override
  public MatrixBatch<T> adjoint() {
    return transposed().conjugated();
  }

  @Override
  public MatrixBatch<T> block(long row, long column, long rows, long columns) {
    return new MatrixBatch<>(buffer, layout, Extents.block(view, row, column, rows, columns));
  }

  @Override
  public String toString() {
    return count() + " " + buffer.type() + " matrices of " + rows() + "x" + columns();
  }
}
