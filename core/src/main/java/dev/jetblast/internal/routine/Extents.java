package dev.jetblast.internal.routine;

import static java.lang.Math.absExact;
import static java.lang.Math.addExact;
import static java.lang.Math.multiplyExact;

import dev.jetblast.internal.operation.Batch;
import dev.jetblast.internal.operation.Memory;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Structure;
import dev.jetblast.internal.operation.View;
import java.util.function.LongSupplier;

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
      // No buffer is that long, so the refusal below is the right one.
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
      throw new IllegalArgumentException(
          "leading dimension "
              + leadingDimension
              + " is too short for "
              + describe(rowMajor, rows, columns)
              + ", which needs "
              + length);
    }
    try {
      if (rows == 0
          || columns == 0
          || addExact(addExact(offset, length), multiplyExact(lines - 1, leadingDimension))
              <= capacity(memory, precision)) {
        // With one line the leading dimension is unchecked, so it must not reach the executors.
        long stride = Math.max(1, lines > 1 ? leadingDimension : length);
        View stored = View.dense(memory, precision, offset, length, lines, 1, stride);
        return rowMajor ? stored.transposed() : stored;
      }
    } catch (ArithmeticException overflow) {
      // As for a vector.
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

  /** A matrix in BLAS band storage, which is dense storage with each line shifted by one. */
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
    // Diagonals that lie outside the matrix hold nothing, but those before a line still take room.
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
      // As for a vector.
    }
    throw pastTheEnd(
        what + " at offset " + offset + " with leading dimension " + leadingDimension,
        memory,
        precision);
  }

  /** A triangle in BLAS packed storage: its lines follow each other without gaps. */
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
      throw new IllegalArgumentException(
          "a "
              + rows
              + "x"
              + columns
              + " block at ("
              + row
              + ", "
              + column
              + ") does not lie in a "
              + matrix.rows()
              + "x"
              + matrix.columns()
              + " matrix");
    }
    return matrix.block(row, column, rows, columns);
  }

  /** Copies of a dense view, shifted by the batch's starts. */
  public static View batch(View first, Batch batch) {
    requireNotNegative("count", batch.count());
    requireOpen(batch);
    View view = first.with(batch);
    if (!view.isEmpty()) {
      requireInside(view, batch::lowestStart, batch::lowestItem);
      requireInside(view, batch::highestStart, batch::highestItem);
    }
    return view;
  }

  /** Matrices without gaps from the start of the memory. An empty batch needs no room at all. */
  public static View compactBatch(
      Memory memory, Precision precision, boolean rowMajor, long count, long rows, long columns) {
    requireNotNegative("rows", rows);
    requireNotNegative("columns", columns);
    if (count == 0) {
      View none =
          View.compact(memory, precision, rowMajor ? columns : rows, rowMajor ? rows : columns);
      return (rowMajor ? none.transposed() : none).with(new Batch.Strided(0, 0));
    }
    View first = matrix(memory, precision, rowMajor, 0, rows, columns, rowMajor ? columns : rows);
    return batch(first, new Batch.Strided(count, rows * columns));
  }

  /** One item of a batch. */
  public static View item(View batch, long item) {
    if (item < 0 || item >= batch.count()) {
      throw new IllegalArgumentException(
          "there is no item " + item + " in a batch of " + batch.count());
    }
    requireOpen(batch.batch());
    return batch.item(item);
  }

  private static void requireOpen(Batch batch) {
    if (batch instanceof Batch.Listed listed && !listed.table().memory().isOpen()) {
      throw new IllegalStateException("the offsets are closed");
    }
  }

  private static void requireInside(View view, LongSupplier itemStart, LongSupplier item) {
    long capacity = capacity(view.memory(), view.precision());
    long corner = view.position(view.rows() - 1, view.columns() - 1);
    String place = "beyond element 2^63";
    try {
      long start = itemStart.getAsLong();
      long low = addExact(start, Math.min(view.offset(), corner));
      long high = addExact(start, Math.max(view.offset(), corner));
      if (low >= 0 && high < capacity) {
        return;
      }
      place = "at elements " + low + " to " + high;
    } catch (ArithmeticException overflow) {
      // The place above says so.
    }
    throw new IllegalArgumentException(
        "item "
            + item.getAsLong()
            + " of the batch ("
            + view.rows()
            + "x"
            + view.columns()
            + ") lies "
            + place
            + ", outside its buffer of "
            + capacity
            + " elements");
  }

  /** The elements of so many matrices. */
  public static long length(long count, long rows, long columns) {
    requireNotNegative("count", count);
    requireNotNegative("rows", rows);
    requireNotNegative("columns", columns);
    try {
      return multiplyExact(multiplyExact(count, rows), columns);
    } catch (ArithmeticException overflow) {
      throw new IllegalArgumentException(
          count + " matrices of " + rows + "x" + columns + " are more than 2^63 elements",
          overflow);
    }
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

  private static long capacity(Memory memory, Precision precision) {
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
