package dev.jetblast.internal.cpu.kernel;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Int;
import dev.jetblast.internal.operation.Structure;

/**
 * The part of a block to work on: in column j, the rows from {@code first + j} to {@code end + j}.
 */
public record Band(long first, long end) {
  static final Band ALL = stored(Structure.DENSE);

  public static Band stored(Structure structure) {
    return new Band(-structure.above(), structure.below() + 1);
  }

  /** What a triangle stores beside its diagonal. */
  public static Band offDiagonal(Structure triangle) {
    return triangle.isLower() ? new Band(1, triangle.below() + 1) : new Band(-triangle.above(), 0);
  }

  /** The elements to multiply as they are: all but a diagonal that is implied or not mirrored. */
  public static Band ordinary(Structure structure) {
    boolean plain = structure.kind() == Structure.Kind.PLAIN;
    return new Band(
        plain || !structure.isLower() ? -structure.above() : 1,
        plain || structure.isLower() ? structure.below() + 1 : 0);
  }

  /** The same elements, seen from a block that begins at a row and a column. */
  public Band from(long row, long column) {
    return new Band(first + column - row, end + column - row);
  }

  public boolean covers(long rows, long columns) {
    return first + columns - 1 <= 0 && end >= rows;
  }

  public boolean meets(long rows, long columns) {
    return first < rows && end + columns - 1 > 0;
  }

  /** A band in a kernel, whose next three numbers are the block's rows, the first and the end. */
  public record Rows(Code code, Int count, Int first, Int end) {
    public Rows(Code code) {
      this(code, code.number(), code.number(), code.number());
    }

    /** The first component of a column that is in the band. */
    public Int start(Int column) {
      return firstRow(column).times(code.components());
    }

    Int firstRow(Int column) {
      return first.plus(column).max(code.integer(0));
    }

    public Int endRow(Int column) {
      return end.plus(column).min(count);
    }

    /** How many components follow the start. It may be negative. */
    public Int length(Int column, Int start) {
      return endRow(column).times(code.components()).minus(start);
    }

    /** The components of a whole column. */
    public Int all() {
      return count.times(code.components());
    }

    public void ifHasRow(Int row, Runnable body) {
      code.ifLess(code.integer(-1), row, () -> code.ifLess(row, count, body));
    }
  }
}
