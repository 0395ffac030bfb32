package dev.jetblast;

import dev.jetblast.internal.device.HostArrays;
import dev.jetblast.internal.operation.View;
import dev.jetblast.internal.routine.Formulas;

/**
 * One dense matrix or a batch of them. In a batched call, a single matrix as input serves every
 * item. Views are immutable.
 *
 * @param <T> the element type
 */
public abstract sealed class MatrixOperand<T extends ElementType>
    permits DeviceMatrix, MatrixBatch {
  final DeviceBuffer<T> buffer;
  final Layout layout;
  final View view;

  MatrixOperand(DeviceBuffer<T> buffer, Layout layout, View view) {
    this.buffer = buffer;
    this.layout = layout;
    this.view = view;
  }

  /** {@return the buffer that this is a view of} */
  public DeviceBuffer<T> buffer() {
    return buffer;
  }

  /** {@return the number of rows} */
  public long rows() {
    return view.rows();
  }

  /** {@return the number of columns} */
  public long columns() {
    return view.columns();
  }

  /** {@return how the matrix lies in its buffer; transposing a view changes it to the other} */
  public Layout layout() {
    return layout;
  }

  /** {@return the transpose; nothing is moved} */
  public abstract MatrixOperand<T> transposed();

  /** {@return the complex conjugate, for use as an input; real elements are unchanged} */
  public abstract MatrixOperand<T> conjugated();

  /** {@return the conjugate transpose, for use as an input} */
  public abstract MatrixOperand<T> adjoint();

  /**
   * Views a block of each matrix.
   *
   * @param row the block's first row
   * @param column its first column
   * @param rows its number of rows
   * @param columns its number of columns
   * @return the view
   * @throws IllegalArgumentException if the block does not lie in the matrix
   */
  public abstract MatrixOperand<T> block(long row, long column, long rows, long columns);

  /** {@return each row as a vector, item after item, to be {@linkplain BlasFormulas reduced}} */
  public abstract Vectors eachRow();

  /** {@return each column as a vector, item after item, to be {@linkplain BlasFormulas reduced}} */
  public abstract Vectors eachColumn();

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
   * Waits for the buffer's queue, then returns the elements in this view's {@link #layout}, without
   * gaps, item after item. So a transposed view gives the same array; {@link #toFloatArray(Layout)}
   * takes the order.
   *
   * @return the values, exactly
   * @throws IllegalArgumentException if the type is F64 or C64, which would be rounded, or there
   *     are too many values for an array
   * @throws IllegalStateException if the buffer or the offsets are closed
   * @throws DriverException if the device fails or runs out of memory
   */
  public float[] toFloatArray() {
    return toFloatArray(layout);
  }

  /**
   * Waits for the buffer's queue, then returns elements of any type in the order of {@link
   * #toFloatArray()}.
   *
   * @return the values, exactly
   * @throws IllegalArgumentException if there are too many values for an array
   * @throws IllegalStateException if the buffer or the offsets are closed
   * @throws DriverException if the device fails or runs out of memory
   */
  public double[] toDoubleArray() {
    return toDoubleArray(layout);
  }

  /**
   * Waits for the buffer's queue, then returns the elements in the given order, without gaps, item
   * after item.
   *
   * @param order whether rows or columns are adjacent in the result
   * @return the values, exactly
   * @throws IllegalArgumentException if the type is F64 or C64, which would be rounded, or there
   *     are too many values for an array
   * @throws IllegalStateException if the buffer or the offsets are closed
   * @throws DriverException if the device fails or runs out of memory
   */
  public float[] toFloatArray(Layout order) {
    return HostArrays.toFloats(buffer.executor, inColumns(order));
  }

  /**
   * Waits for the buffer's queue, then returns elements of any type in the given order, without
   * gaps, item after item.
   *
   * @param order whether rows or columns are adjacent in the result
   * @return the values, exactly
   * @throws IllegalArgumentException if there are too many values for an array
   * @throws IllegalStateException if the buffer or the offsets are closed
   * @throws DriverException if the device fails or runs out of memory
   */
  public double[] toDoubleArray(Layout order) {
    return HostArrays.toDoubles(buffer.executor, inColumns(order));
  }

  private View inColumns(Layout order) {
    return order.isRowMajor() ? view.transposed() : view;
  }
}
