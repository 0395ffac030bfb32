package dev.jetblast;

import dev.jetblast.internal.operation.View;
import dev.jetblast.internal.routine.Binding;
import dev.jetblast.internal.routine.check.BatchExtents;
import dev.jetblast.internal.routine.check.Extents;

/**
 * Matrices of one shape in one buffer, from {@link DeviceBuffer#asBatch} or {@link
 * DeviceMatrix#batch(long, long)}.
 *
 * {@snippet :
 * MatrixBatch<F32> rows = blas.upload(new float[] {1, 2, 3, 4}).asBatch(ROW_MAJOR, 2, 1, 2);
 * MatrixBatch<F32> squares = blas.allocateBatch(F32, ROW_MAJOR, 2, 1, 1);
 * blas.gemm(1, rows, rows.transposed(), 0, squares);
 * assert Arrays.equals(squares.toFloatArray(), new float[] {5, 25});
 * }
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
   * @throws IllegalArgumentException if there is no such item
   */
  public DeviceMatrix<T> item(long index) {
    return new DeviceMatrix<>(buffer, layout, BatchExtents.item(view, index));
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

  /**
   * Views one row of each matrix.
   *
   * @param row its index
   * @return the view
   * @throws IllegalArgumentException if there is no such row
   */
  public VectorBatch<T> row(long row) {
    return new VectorBatch<>(buffer, Extents.row(view, row));
  }

  /**
   * Views one column of each matrix.
   *
   * @param column its index
   * @return the view
   * @throws IllegalArgumentException if there is no such column
   */
  public VectorBatch<T> column(long column) {
    return new VectorBatch<>(buffer, Extents.column(view, column));
  }

  @Override
  public Vectors eachRow() {
    return transposed().eachColumn();
  }

  @Override
  public Vectors eachColumn() {
    return new BoundFormula.Columns(Binding.of(view));
  }

  /** {@return the main diagonal of each matrix as a vector} */
  public VectorBatch<T> diagonal() {
    return new VectorBatch<>(buffer, view.diagonal());
  }

  /**
   * Views one triangle of each square matrix; the rest counts as zeros and never affects a result.
   *
   * @param triangle which one
   * @return the view
   * @throws IllegalArgumentException if the matrix is not square
   */
  public TriangularBatch<T> triangular(Triangle triangle) {
    return new TriangularBatch<>(Extents.triangle(view, triangle.isLower()));
  }

  /**
   * Views each square matrix as symmetric.
   *
   * @param stored the triangle that holds it; the other is never written and affects no result
   * @return the view
   * @throws IllegalArgumentException if the matrix is not square
   */
  public SymmetricOperand<T> symmetric(Triangle stored) {
    return triangular(stored).symmetric();
  }

  /**
   * Views each square matrix as Hermitian.
   *
   * @param stored the triangle that holds it; the other is never written and affects no result
   * @return the view
   * @throws IllegalArgumentException if the matrix is not square
   */
  public SymmetricOperand<T> hermitian(Triangle stored) {
    return triangular(stored).hermitian();
  }

  @Override
  public String toString() {
    return count() + " " + buffer.type() + " matrices of " + rows() + "x" + columns();
  }
}
