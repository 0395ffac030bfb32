package dev.jetblast.internal.operation;

/**
 * Which elements of a matrix are stored, and what the others are.
 *
 * <p>Element (i, j) is stored if {@code -above <= i - j <= below}, which covers triangles and
 * bands. Band storage needs nothing more, since it is dense storage with a shortened leading
 * dimension. Packed storage adds {@code rowCurve * i(i+1)/2 + columnCurve * j(j+1)/2} to the
 * position, each curve being -1, 0 or 1.
 */
public record Structure(long below, long above, Kind kind, int rowCurve, int columnCurve) {
  /** A bandwidth that no matrix reaches, yet safe to add an index to. */
  public static final long UNBOUNDED = 1L << 61;

  public static final Structure DENSE = new Structure(UNBOUNDED, UNBOUNDED, Kind.PLAIN, 0, 0);

  /** What the elements outside the stored part are. */
  public enum Kind {
    /** Zeros. */
    PLAIN,
    /** Zeros; and the diagonal is ones, which are not stored. */
    UNIT_DIAGONAL,
    /** Those of the transpose. */
    SYMMETRIC,
    /** Those of the conjugate transpose; and the imaginary parts of the diagonal count as zero. */
    HERMITIAN
  }

  public Structure transposed() {
    return above == below && rowCurve == columnCurve
        ? this
        : new Structure(above, below, kind, columnCurve, rowCurve);
  }

  public Structure as(Kind newKind) {
    return new Structure(below, above, newKind, rowCurve, columnCurve);
  }

  /** Keeps one triangle of what is stored. */
  public Structure triangle(boolean lower) {
    return new Structure(lower ? below : 0, lower ? 0 : above, kind, rowCurve, columnCurve);
  }

  public boolean isDense() {
    return below == UNBOUNDED && above == UNBOUNDED;
  }

  /**
   * Whether the matrix is in full storage, not banded or packed, so that its blocks are dense
   * matrices.
   */
  public boolean isInFullStorage() {
    return !isPacked() && Math.max(below, above) == UNBOUNDED;
  }

  public boolean isPacked() {
    return rowCurve != 0 || columnCurve != 0;
  }

  /** For a triangle: whether it is the lower one. A lone diagonal is both. */
  public boolean isLower() {
    return above == 0;
  }

  /** Whether the matrix is symmetric or Hermitian. */
  public boolean isMirrored() {
    return kind == Kind.SYMMETRIC || kind == Kind.HERMITIAN;
  }

  public boolean isHermitian() {
    return kind == Kind.HERMITIAN;
  }

  /** Whether a block holds any stored element. */
  public boolean meets(long row, long column, long rows, long columns) {
    return row - (column + columns - 1) <= below && column - (row + rows - 1) <= above;
  }

  /** The first row stored in a column, a unit diagonal included. */
  public long firstRow(long column) {
    return Math.max(0, column - above);
  }

  /** One past the last row stored in a column. */
  public long endRow(long column, long rows) {
    return Math.min(rows, column + below + 1);
  }
}
