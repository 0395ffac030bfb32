package dev.jetblast.internal.trial;

import java.util.stream.LongStream;

/**
 * The sizes of a matrix, which of its elements are stored, and what the others stand for.
 *
 * @param below the stored diagonals under the main one
 * @param above those over it
 * @param lower whether the stored triangle is the lower one, if there is one
 */
public record MatrixShape(
    long rows, long columns, Storage storage, Kind kind, long below, long above, boolean lower) {
  /** The storage formats of the reference BLAS. */
  public enum Storage {
    FULL,
    BAND,
    PACKED
  }

  /** A vector is a matrix of one column. */
  public enum Kind {
    VECTOR,
    GENERAL,
    TRIANGULAR,
    UNIT_TRIANGULAR,
    SYMMETRIC,
    HERMITIAN
  }

  public static MatrixShape vector(long length) {
    return new MatrixShape(length, 1, Storage.FULL, Kind.VECTOR, length, 1, false);
  }

  public static MatrixShape general(long rows, long columns) {
    return new MatrixShape(rows, columns, Storage.FULL, Kind.GENERAL, rows, columns, false);
  }

  public boolean stores(long row, long column) {
    return row < rows
        && column < columns
        && row - column <= below
        && column - row <= above
        && !(row == column && kind == Kind.UNIT_TRIANGULAR);
  }

  boolean isMirrored() {
    return kind == Kind.SYMMETRIC || kind == Kind.HERMITIAN;
  }

  /** Whether no element is zero merely by its place. */
  boolean isDense() {
    return storage != Storage.BAND && kind != Kind.TRIANGULAR && kind != Kind.UNIT_TRIANGULAR;
  }

  /** The number of stored elements, with the diagonal. */
  long elements() {
    return LongStream.range(0, columns)
        .map(column -> Math.min(rows, column + below + 1) - Math.clamp(column - above, 0, rows))
        .sum();
  }
}
