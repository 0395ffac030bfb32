package dev.jetblast.internal.routine.check;

import static java.lang.Math.absExact;
import static java.lang.Math.addExact;
import static java.lang.Math.multiplyExact;

import dev.jetblast.internal.operation.Memory;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Structure;
import dev.jetblast.internal.operation.View;

/** Makes views from a caller's numbers, so that every view that exists lies inside its memory. */
public final class Extents {
  private Extents() {}

  /** A vector whose lowest element is at the offset; a negative increment starts at the far end. */
  public static View vector(
      Memory memory, Precision precision, long offset, long length, long increment) {
    requireNotNegative("offset", offset);
    requireNotNegative("length", length);
    try {
      long reach = length == 0 ? 0 : multiplyExact(length - 1, absExact(increment));
      if (length == 0 || addExact(offset, reach) < capacity(memory, precision)) {
        long first = increment < 0 ? offset + reach : offset;
        return View.dense(memory, precision, first, length, 1, length > 1 ? increment : 1, length);
      }
    } catch (ArithmeticException overflow) {
      // No buffer is that long, so the error below applies.
    }
    throw pastTheEnd(
        "a vector of " + length + " at offset " + offset + " with increment " + increment,
        memory,
        precision);
  }

  /** A matrix with a leading dimension. */
  public static View matrix(
      Memory memory,
      Precision precision,
      boolean rowMajor,
      long offset,
      long rows,
      long columns,
      long leadingDimension) {
    requireNotNegative("offset", offset);
    requireNotNegative("rows", rows);
    requireNotNegative("columns", columns);
    long length = rowMajor ? columns : rows;
    long lines = rowMajor ? rows : columns;
    if (leadingDimension < length) {
      throw Check.error(
          "leading dimension %s is too short for %s, which needs %s",
          leadingDimension, describe(rowMajor, rows, columns), length);
    }
    try {
      if (rows == 0
          || columns == 0
          || addExact(addExact(offset, length), multiplyExact(lines - 1, leadingDimension))
              <= capacity(memory, precision)) {
        // One row or column may come with any leading dimension, which could overflow in a kernel.
        long stride = Math.max(1, lines > 1 ? leadingDimension : length);
        View stored = View.dense(memory, precision, offset, length, lines, 1, stride);
        return rowMajor ? stored.transposed() : stored;
      }
    } catch (ArithmeticException overflow) {
      // No buffer is that long, so the error below applies.
    }
    throw pastTheEnd(
        describe(rowMajor, rows, columns)
            + " at offset "
            + offset
            + " with leading dimension "
            + leadingDimension,
        memory,
        precision);
  }

  /** A matrix in BLAS band storage, seen as a dense one whose leading dimension is one shorter. */
  public static View band(
      Memory memory,
      Precision precision,
      boolean rowMajor,
      long offset,
      long rows,
      long columns,
      long below,
      long above,
      long leadingDimension) {
    requireNotNegative("offset", offset);
    requireNotNegative("rows", rows);
    requireNotNegative("columns", columns);
    requireNotNegative("below", below);
    requireNotNegative("above", above);
    String what =
        describe(rowMajor, rows, columns)
            + " with "
            + below
            + " diagonals below and "
            + above
            + " above";
    if (leadingDimension <= below || leadingDimension - below <= above) {
      throw new IllegalArgumentException(
          "leading dimension " + leadingDimension + " is too short for " + what);
    }
    long length = rowMajor ? columns : rows;
    long lines = rowMajor ? rows : columns;
    long before = rowMajor ? below : above;
    // The bandwidths are capped at the matrix's size; the storage keeps the ones that were given.
    Structure structure =
        new Structure(
            Math.min(rowMajor ? above : below, length),
            Math.min(before, lines),
            Structure.Kind.PLAIN,
            0,
            0);
    try {
      long lastLine = Math.min(lines, addExact(length, before)) - 1;
      long corner = addExact(offset, before);
      long end =
          addExact(
              addExact(corner, structure.endRow(lastLine, length)),
              multiplyExact(lastLine, leadingDimension - 1));
      if (Math.max(rows, columns) < Structure.UNBOUNDED
          && (rows == 0 || columns == 0 || end <= capacity(memory, precision))) {
        View stored =
            View.dense(memory, precision, corner, length, lines, 1, leadingDimension - 1)
                .with(structure);
        return rowMajor ? stored.transposed() : stored;
      }
    } catch (ArithmeticException overflow) {
      // No buffer is that long, so the error below applies.
    }
    throw pastTheEnd(
        what + " at offset " + offset + " with leading dimension " + leadingDimension,
        memory,
        precision);
  }

  /** A triangle in BLAS packed storage: its rows or columns follow each other without gaps. */
  public static View packed(
      Memory memory, Precision precision, boolean rowMajor, long offset, long size, boolean lower) {
    requireNotNegative("offset", offset);
    requireNotNegative("size", size);
    if (size > Integer.MAX_VALUE
        || (size > 0 && size * (size + 1) / 2 > capacity(memory, precision) - offset)) {
      throw pastTheEnd(
          "a packed " + size + "x" + size + " triangle at offset " + offset, memory, precision);
    }
    boolean shrinking = lower != rowMajor;
    Structure structure =
        new Structure(
                Structure.UNBOUNDED,
                Structure.UNBOUNDED,
                Structure.Kind.PLAIN,
                0,
                shrinking ? -1 : 1)
            .triangle(shrinking);
    View stored =
        View.dense(memory, precision, offset, size, size, 1, shrinking ? size : 0).with(structure);
    return rowMajor ? stored.transposed() : stored;
  }

  /** One triangle of a square matrix. */
  public static View triangle(View matrix, boolean lower) {
    if (matrix.rows() != matrix.columns()) {
      throw new IllegalArgumentException(
          "a " + Check.shape(matrix) + " matrix is not square, so it has no triangle");
    }
    return matrix.with(matrix.structure().triangle(lower));
  }

  /** A dense block of a dense matrix. */
  public static View block(View matrix, long row, long column, long rows, long columns) {
    if ((row | column | rows | columns) < 0
        || rows > matrix.rows() - row
        || columns > matrix.columns() - column) {
      throw Check.error(
          "a %sx%s block at (%s, %s) does not lie in a %sx%s matrix",
          rows, columns, row, column, matrix.rows(), matrix.columns());
    }
    return matrix.block(row, column, rows, columns);
  }

  /** One row of a dense matrix, as a vector. */
  public static View row(View matrix, long row) {
    requireLine("row", row, matrix.rows(), matrix);
    return matrix.block(row, 0, 1, matrix.columns()).transposed();
  }

  public static View column(View matrix, long column) {
    requireLine("column", column, matrix.columns(), matrix);
    return matrix.block(0, column, matrix.rows(), 1);
  }

  private static void requireLine(String kind, long index, long lines, View matrix) {
    if (index < 0 || index >= lines) {
      throw new IllegalArgumentException(
          "there is no " + kind + " " + index + " in a " + Check.shape(matrix) + " matrix");
    }
  }

  /** A vector as a matrix, of whose two strides one is 1. */
  public static View asColumn(View vector) {
    long length = vector.rows();
    long increment = length > 1 ? vector.rowStride() : 1;
    if (increment <= 0) {
      throw Check.error("a vector with increment %s is no matrix; copy it first", increment);
    }
    return vector.reshaped(
        vector.offset(), length, 1, increment, increment == 1 ? Math.max(1, length) : 1);
  }

  /** A part of a vector. */
  public static View slice(View vector, long first, long length) {
    if ((first | length) < 0 || length > vector.rows() - first) {
      throw Check.error(
          "a slice of %s from %s does not lie in a vector of %s", length, first, vector.rows());
    }
    return vector.block(first, 0, length, 1);
  }

  /** The size in bytes of so many elements. */
  public static long bytes(Precision precision, long length) {
    requireNotNegative("length", length);
    if (length > Long.MAX_VALUE / precision.bytes()) {
      throw new IllegalArgumentException(
          length + " elements of " + precision + " are more than 2^63 bytes");
    }
    return length * precision.bytes();
  }

  /** The number of elements in so many bytes. */
  public static long elements(Precision precision, long bytes) {
    if (bytes % precision.bytes() != 0) {
      throw new IllegalArgumentException(
          bytes + " bytes are not a whole number of " + precision + " elements");
    }
    return bytes / precision.bytes();
  }

  static void requireNotNegative(String name, long value) {
    if (value < 0) {
      throw new IllegalArgumentException(name + " is negative: " + value);
    }
  }

  static long capacity(Memory memory, Precision precision) {
    return memory.bytes() / precision.bytes();
  }

  private static String describe(boolean rowMajor, long rows, long columns) {
    return "a " + rows + "x" + columns + (rowMajor ? " row-major" : " column-major") + " matrix";
  }

  private static IllegalArgumentException pastTheEnd(
      String what, Memory memory, Precision precision) {
    return new IllegalArgumentException(
        what + " reaches past its buffer of " + capacity(memory, precision) + " elements");
  }
}
