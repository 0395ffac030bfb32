package dev.jetblast.internal.cpu.kernel;

import dev.jetblast.internal.operation.Precision;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Evenly spaced dense matrices in host memory, without their sizes. A vector is a column. The start
 * and the strides count elements; kernels count components.
 */
public record Block(
    MemorySegment data,
    Precision precision,
    long start,
    long rowStride,
    long columnStride,
    long itemStride,
    boolean conjugate) {

  /** The blocks that begin at an element. */
  public Block at(long row, long column) {
    return at(row, column, 0);
  }

  public Block at(long row, long column, long item) {
    long first = start + row * rowStride + column * columnStride + item * itemStride;
    return new Block(data, precision, first, rowStride, columnStride, itemStride, conjugate);
  }

  public Block withStrides(long forRows, long forColumns, long forItems) {
    return new Block(data, precision, start, forRows, forColumns, forItems, conjugate);
  }

  public Block transposed() {
    return withStrides(columnStride, rowStride, itemStride);
  }

  /** The complex conjugate; a real block is its own. */
  public Block conjugated() {
    boolean flipped = precision.isComplex() && !conjugate;
    return new Block(data, precision, start, rowStride, columnStride, itemStride, flipped);
  }

  /** The diagonal of each item, as a vector. */
  public Block diagonal() {
    return withStrides(rowStride + columnStride, 0, itemStride);
  }

  /** The real parts of complex elements for 0, and their imaginary parts for 1. */
  public Block part(int index) {
    return new Block(
        data, precision.real(), 2 * start + index, rowStep(), columnStep(), itemStep(), false);
  }

  /** Whether a kernel can take the columns as they lie for vectors in the type of its sums. */
  public boolean hasPlainColumns() {
    return rowStride == 1 && !precision.isNarrow();
  }

  /** Whether the two have the same elements in the same order. */
  @SuppressWarnings("ReferenceEquality") // Saying no of equal segments does no harm.
  public boolean liesWhere(@Nullable Block other) {
    return other != null
        && data == other.data
        && start == other.start
        && precision == other.precision
        && rowStride == other.rowStride
        && columnStride == other.columnStride
        && itemStride == other.itemStride;
  }

  public long position() {
    return start * precision.components();
  }

  public long rowStep() {
    return rowStride * precision.components();
  }

  public long columnStep() {
    return columnStride * precision.components();
  }

  public long itemStep() {
    return itemStride * precision.components();
  }
}
