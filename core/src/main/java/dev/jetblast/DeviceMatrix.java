package dev.jetblast;

import dev.jetblast.internal.device.HostRows;
import dev.jetblast.internal.device.ViewText;
import dev.jetblast.internal.operation.Batch;
import dev.jetblast.internal.operation.View;
import dev.jetblast.internal.routine.check.BatchExtents;
import dev.jetblast.internal.routine.check.Extents;

/**
 * A dense matrix in a buffer. Its methods give further views of the same elements, and move
 * nothing.
 *
 * {@snippet :
 * DeviceMatrix<F32> a = blas.upload(new float[] {1, 2, 3, 4, 5, 6}).asRowMajor(2, 3);
 * assert Arrays.equals(a.column(1).toFloatArray(), new float[] {2, 5});
 * assert Arrays.equals(a.block(0, 1, 2, 2).toFloatArray(), new float[] {2, 3, 5, 6});
 * }
 *
 * @param <T> the element type
 */
public final class DeviceMatrix<T extends ElementType> extends MatrixOperand<T> {
  DeviceMatrix(DeviceBuffer<T> buffer, Layout layout, View view) {
    super(buffer, layout, view);
  }

  @Override
  public DeviceMatrix<T> transposed() {
    return new DeviceMatrix<>(buffer, layout.transposed(), view.transposed());
  }

  @Override
  public DeviceMatrix<T> conjugated() {
    return new DeviceMatrix<>(buffer, layout, view.conjugated());
  }

  @Override
  public DeviceMatrix<T> adjoint() {
    return transposed().conjugated();
  }

  @Override
  public DeviceMatrix<T> block(long row, long column, long rows, long columns) {
    return new DeviceMatrix<>(buffer, layout, Extents.block(view, row, column, rows, columns));
  }

  /**
   * Views one row.
   *
   * @param row its index
   * @return the view
   * @throws IllegalArgumentException if there is no such row
   */
  public DeviceVector<T> row(long row) {
    return new DeviceVector<>(buffer, Extents.row(view, row));
  }

  /**
   * Views one column.
   *
   * @param column its index
   * @return the view
   * @throws IllegalArgumentException if there is no such column
   */
  public DeviceVector<T> column(long column) {
    return new DeviceVector<>(buffer, Extents.column(view, column));
  }

  /** {@return the rows as a batch of vectors} */
  @Override
  public VectorBatch<T> eachRow() {
    return transposed().eachColumn();
  }

  /** {@return the columns as a batch of vectors} */
  @Override
  public VectorBatch<T> eachColumn() {
    Batch columns = new Batch.Strided(columns(), view.columnStride());
    return new VectorBatch<>(buffer, view.block(0, 0, rows(), 1).with(columns));
  }

  /** {@return the main diagonal as a vector} */
  public DeviceVector<T> diagonal() {
    return new DeviceVector<>(buffer, view.diagonal());
  }

  /**
   * Views one triangle of a square matrix; the rest counts as zeros and is never read.
   *
   * @param triangle which one
   * @return the view
   * @throws IllegalArgumentException if the matrix is not square
   */
  public TriangularMatrix<T> triangular(Triangle triangle) {
    return new TriangularMatrix<>(Extents.triangle(view, triangle.isLower()));
  }

  /**
   * Views a square matrix as symmetric.
   *
   * @param stored the triangle that is read or written
   * @return the view
   * @throws IllegalArgumentException if the matrix is not square
   */
  public SymmetricMatrix<T> symmetric(Triangle stored) {
    return triangular(stored).symmetric();
  }

  /**
   * Views a square matrix as Hermitian.
   *
   * @param stored the triangle that is read or written
   * @return the view
   * @throws IllegalArgumentException if the matrix is not square
   */
  public HermitianMatrix<T> hermitian(Triangle stored) {
    return triangular(stored).hermitian();
  }

  /**
   * Repeats this view at even steps.
   *
   * @param count the number of items, of which this matrix is the first
   * @param stride the step between items in elements; 0 repeats one input for all
   * @return the batch
   * @throws IllegalArgumentException if the count is negative, or an item lies outside the buffer
   */
  public MatrixBatch<T> batch(long count, long stride) {
    return new MatrixBatch<>(
        buffer, layout, BatchExtents.batch(view, new Batch.Strided(count, stride)));
  }

  /**
   * Repeats this view at listed offsets.
   *
   * @param offsets for each item, its distance in elements from this matrix
   * @return the batch
   * @throws IllegalArgumentException if an item lies outside the buffer
   * @throws IllegalStateException if the offsets are closed
   */
  public MatrixBatch<T> batch(Offsets offsets) {
    return new MatrixBatch<>(
        buffer, layout, BatchExtents.batch(view, new Batch.Listed(offsets.table)));
  }

  /**
   * Waits for the buffer's queue, then returns the rows, of any type.
   *
   * @return an array for each row, with its values exactly
   * @throws IllegalArgumentException if there are too many rows, or values in one, for an array
   * @throws IllegalStateException if the buffer is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  public double[][] toRows() {
    return HostRows.toDoubles(buffer.executor, view);
  }

  /**
   * Waits for the buffer's queue, then returns the rows as floats.
   *
   * @return an array for each row, with its values exactly
   * @throws IllegalArgumentException if the type is F64 or C64, which would be rounded, or there
   *     are too many rows, or values in one, for an array
   * @throws IllegalStateException if the buffer is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  public float[][] toFloatRows() {
    return HostRows.toFloats(buffer.executor, view);
  }

  /**
   * {@return the type and shape; up to 20 rows and 10 columns also the values, for which it waits}
   */
  @Override
  public String toString() {
    return buffer.type()
        + " matrix of "
        + rows()
        + "x"
        + columns()
        + ViewText.ofMatrix(buffer.executor, view);
  }
}
