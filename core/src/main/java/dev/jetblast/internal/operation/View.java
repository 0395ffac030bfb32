package dev.jetblast.internal.operation;

/**
 * A matrix, or a batch of equally shaped ones, somewhere in memory. A vector is a matrix of one
 * column. The offset is that of element (0, 0), so strides may be negative.
 */
public record View(
    Memory memory,
    Precision precision,
    long offset,
    long rows,
    long columns,
    long rowStride,
    long columnStride,
    boolean conjugate,
    Structure structure,
    Batch batch)
    implements Argument {
  private static final Batch SINGLE = new Batch.Single();

  /** One dense matrix. */
  public static View dense(
      Memory memory,
      Precision precision,
      long offset,
      long rows,
      long columns,
      long rowStride,
      long columnStride) {
    return new View(
        memory,
        precision,
        offset,
        rows,
        columns,
        rowStride,
        columnStride,
        false,
        Structure.DENSE,
        SINGLE);
  }

  /** A column-major matrix without gaps at the start of the memory. */
  public static View compact(Memory memory, Precision precision, long rows, long columns) {
    return dense(memory, precision, 0, rows, columns, 1, Math.max(1, rows));
  }

  @Override
  public View transposed() {
    return new View(
        memory,
        precision,
        offset,
        columns,
        rows,
        columnStride,
        rowStride,
        conjugate,
        structure.transposed(),
        batch);
  }

  /** The complex conjugate; a real view is its own. */
  public View conjugated() {
    boolean flipped = precision.isComplex() && !conjugate;
    return sameShape(memory, offset, flipped, structure, batch);
  }

  public View adjoint() {
    return precision.isComplex() ? transposed().conjugated() : transposed();
  }

  public View with(Structure other) {
    return sameShape(memory, offset, conjugate, other, batch);
  }

  public View with(Batch other) {
    return sameShape(memory, offset, conjugate, structure, other);
  }

  /** A view with the same type, sizes and strides. */
  private View sameShape(Memory in, long start, boolean conjugated, Structure stored, Batch items) {
    return new View(
        in, precision, start, rows, columns, rowStride, columnStride, conjugated, stored, items);
  }

  /** The same memory seen from another element, with other sizes and strides. */
  public View reshaped(
      long start, long newRows, long newColumns, long newRowStride, long newColumnStride) {
    return new View(
        memory,
        precision,
        start,
        newRows,
        newColumns,
        newRowStride,
        newColumnStride,
        conjugate,
        Structure.DENSE,
        batch);
  }

  /** A dense block of each item. Not for packed storage. */
  public View block(long row, long column, long blockRows, long blockColumns) {
    return reshaped(position(row, column), blockRows, blockColumns, rowStride, columnStride);
  }

  /** A square block on the diagonal, which keeps the structure. Not for packed storage. */
  public View diagonalBlock(long first, long size) {
    return block(first, first, size, size).with(structure);
  }

  /** The main diagonal of each dense item, as a vector. */
  public View diagonal() {
    long length = Math.min(rows, columns);
    return reshaped(offset, length, 1, rowStride + columnStride, length);
  }

  /** The same elements, through another handle to the same memory. */
  public View in(Memory alias) {
    return sameShape(alias, offset, conjugate, structure, batch);
  }

  public View item(long item) {
    if (batch instanceof Batch.Single) {
      return this;
    }
    return sameShape(memory, offset + batch.start(item), conjugate, structure, SINGLE);
  }

  /** Where a stored element lies, in elements, before the batch's start is added. */
  public long position(long row, long column) {
    long linear = offset + row * rowStride + column * columnStride;
    if (!structure.isPacked()) {
      return linear;
    }
    return linear
        + structure.rowCurve() * (row * (row + 1) / 2)
        + structure.columnCurve() * (column * (column + 1) / 2);
  }

  public long count() {
    return batch.count();
  }

  public boolean isEmpty() {
    return rows == 0 || columns == 0 || batch.count() == 0;
  }

  /** Whether it repeats elements in a call that has as many items as another view. */
  public boolean isBroadcastOver(View call) {
    return (rowStride == 0 && rows > 1)
        || (columnStride == 0 && columns > 1)
        || (call.count() > 1 && batch.startBits() == 0);
  }

  /** Whether the stored elements of each column are adjacent; if not, those of each row are. */
  public boolean hasColumnRuns() {
    return rowStride == 1 && structure.rowCurve() == 0;
  }

  /** Whether each item is column-major without gaps. */
  public boolean isCompact() {
    return structure.isDense()
        && (rowStride == 1 || rows == 1)
        && (columnStride == rows || columns == 1);
  }

  /** Whether the items are compact and follow each other without gaps. */
  public boolean isContiguous() {
    return isCompact()
        && !(batch instanceof Batch.Listed)
        && (batch.count() == 1 || batch.stride() == rows * columns);
  }

  /** All elements of a contiguous batch as one vector. */
  public View joined() {
    long length = rows * columns * count();
    return with(SINGLE).reshaped(offset, length, 1, 1, length);
  }
}
