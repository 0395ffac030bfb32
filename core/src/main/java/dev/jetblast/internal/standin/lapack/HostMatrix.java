package dev.jetblast.internal.standin.lapack;

import dev.jetblast.internal.operation.Precision;
import java.lang.foreign.MemorySegment;

/**
 * A column-major matrix in host memory, as LAPACK's callers pass it.
 *
 * @param segment reaches from its first element to its last
 */
record HostMatrix(
    MemorySegment segment, Precision precision, int rows, int columns, int leadingDimension) {
  /** Throws {@link IndexOutOfBoundsException} if the segment ends before the matrix does. */
  HostMatrix {
    long length = rows == 0 || columns == 0 ? 0 : (columns - 1L) * leadingDimension + rows;
    segment = segment.asSlice(0, length * precision.bytes());
  }

  static HostMatrix compact(MemorySegment segment, Precision precision, int rows, int columns) {
    return new HostMatrix(segment, precision, rows, columns, Math.max(1, rows));
  }

  static HostMatrix of(long[] indices) {
    return compact(MemorySegment.ofArray(indices), Precision.INDEX, indices.length, 1);
  }

  int shortSide() {
    return Math.min(rows, columns);
  }

  boolean isEmpty() {
    return shortSide() == 0;
  }

  /** Whether there is no gap between its columns. */
  boolean isCompact() {
    return leadingDimension == rows || columns == 1;
  }

  HostMatrix block(int row, int column, int blockRows, int blockColumns) {
    long start = blockRows == 0 || blockColumns == 0 ? 0 : byteOffset(row, column);
    return new HostMatrix(
        segment.asSlice(start), precision, blockRows, blockColumns, leadingDimension);
  }

  HostMatrix firstRows(int count) {
    return block(0, 0, count, columns);
  }

  HostMatrix rowsFrom(int first) {
    return block(first, 0, rows - first, columns);
  }

  HostMatrix firstColumns(int count) {
    return block(0, 0, rows, count);
  }

  long byteOffset(int row, int column) {
    return (row + (long) column * leadingDimension) * precision.bytes();
  }

  void copyFrom(HostMatrix source) {
    for (int column = 0; column < columns; column++) {
      MemorySegment.copy(
          source.segment,
          source.byteOffset(0, column),
          segment,
          byteOffset(0, column),
          (long) rows * precision.bytes());
    }
  }

  void fillWithZeros() {
    for (int column = 0; column < columns && rows > 0; column++) {
      segment.asSlice(byteOffset(0, column), (long) rows * precision.bytes()).fill((byte) 0);
    }
  }

  void setIdentity() {
    fillWithZeros();
    for (int k = 0; k < shortSide(); k++) {
      precision.store(segment, component(k, k), 1);
    }
  }

  /** The real part of an element. */
  double real(int row, int column) {
    return precision.load(segment, component(row, column));
  }

  /** The place of the first zero on the diagonal, counted from 1; or 0 if there is none. */
  int firstZeroOnDiagonal() {
    for (int k = 0; k < shortSide(); k++) {
      if (real(k, k) == 0
          && (!precision.isComplex() || precision.load(segment, component(k, k) + 1) == 0)) {
        return k + 1;
      }
    }
    return 0;
  }

  /** The largest size of a real or imaginary part; NaN if there is one. */
  double largest() {
    double largest = 0;
    for (int column = 0; column < columns; column++) {
      for (long at = component(0, column), end = component(rows, column); at < end; at++) {
        largest = Math.max(largest, Math.abs(precision.load(segment, at)));
      }
    }
    return largest;
  }

  /** Multiplies by two to the given power. */
  void scale(int exponent) {
    for (int column = 0; column < columns && exponent != 0; column++) {
      for (long at = component(0, column), end = component(rows, column); at < end; at++) {
        precision.store(segment, at, Math.scalb(precision.load(segment, at), exponent));
      }
    }
  }

  /** Divides each row by its element of a real vector. */
  void divideRows(HostMatrix divisors) {
    for (int column = 0; column < columns; column++) {
      for (int row = 0; row < rows; row++) {
        for (long at = component(row, column); at < component(row + 1, column); at++) {
          precision.store(segment, at, precision.load(segment, at) / divisors.real(row, 0));
        }
      }
    }
  }

  /** Where an element starts, counted in reals. */
  private long component(int row, int column) {
    return (row + (long) column * leadingDimension) * precision.components();
  }
}
