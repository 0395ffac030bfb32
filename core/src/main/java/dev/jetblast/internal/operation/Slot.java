package dev.jetblast.internal.operation;

import static dev.jetblast.internal.operation.Slot.Kind.INDEX;
import static dev.jetblast.internal.operation.Slot.Kind.NUMBER;
import static dev.jetblast.internal.operation.Slot.Kind.REAL;
import static dev.jetblast.internal.operation.Slot.Size.K;
import static dev.jetblast.internal.operation.Slot.Size.M;
import static dev.jetblast.internal.operation.Slot.Size.N;
import static dev.jetblast.internal.operation.Slot.Size.ONE;
import static dev.jetblast.internal.operation.Slot.Size.STEPS;
import static dev.jetblast.internal.operation.Slot.Size.WIDTH;

/** A matrix or vector that a {@link Decomposition} keeps for each item while it works on it. */
public enum Slot {
  A(NUMBER, M, N),
  /** It follows A, so that its columns are also those of A from n on. */
  B(NUMBER, M, K),
  V(NUMBER, N, N),
  TAU(NUMBER, STEPS, ONE),
  VALUES(REAL, N, ONE),
  SIGN(NUMBER, ONE, ONE),
  LOGARITHM(REAL, ONE, ONE),
  RANK(INDEX, ONE, ONE),
  STATUS(INDEX, ONE, ONE),

  // The rest are never operands.

  /** What each column of A and B has been divided by, or NaN if it is not finite. */
  COLUMN_UNITS(REAL, WIDTH, ONE),
  /** What all of A has been divided by, or NaN if it is not finite. */
  UNIT(REAL, ONE, ONE),
  /** What all of A has then been multiplied by. */
  BOOST(REAL, ONE, ONE),
  /** The row or column that each step swaps its own with, which is never an earlier one. */
  PIVOTS(REAL, N, ONE),
  VECTOR(NUMBER, N, ONE),
  COEFFICIENTS(NUMBER, N, K),
  /** 1 for a column that lies in the span of those before it, else 0. */
  DEPENDENT(REAL, N, ONE),
  SUBDIAGONAL(REAL, N, ONE),
  COSINES(REAL, N, ONE),
  SINES(REAL, N, ONE),
  /** 1 for a column that the last sweep has rotated with a later one, else 0. */
  ROTATED(REAL, N, ONE),
  SIGNS(REAL, N, ONE);

  /** What the elements are. An index is kept as a real number until it is written. */
  public enum Kind {
    NUMBER,
    REAL,
    INDEX
  }

  /** A number of rows or columns. */
  public enum Size {
    ONE,
    M,
    N,
    K,
    /** The lesser of m and n. */
    STEPS,
    /** The sum of n and k. */
    WIDTH;

    public int in(Decomposition.Sizes sizes) {
      return switch (this) {
        case ONE -> 1;
        case M -> sizes.m();
        case N -> sizes.n();
        case K -> sizes.k();
        case STEPS -> Math.min(sizes.m(), sizes.n());
        case WIDTH -> sizes.n() + sizes.k();
      };
    }
  }

  private final Kind kind;
  private final Size rows;
  private final Size columns;

  Slot(Kind kind, Size rows, Size columns) {
    this.kind = kind;
    this.rows = rows;
    this.columns = columns;
  }

  public Kind kind() {
    return kind;
  }

  public Size rows() {
    return rows;
  }

  public Size columns() {
    return columns;
  }

  /** The real numbers in one element. */
  public int parts(Precision precision) {
    return kind == NUMBER ? precision.components() : 1;
  }
}
