package dev.jetblast;

/** The order in which a matrix lies in its buffer. */
public enum Layout {
  /** The elements of a row are adjacent, as in C and NumPy. */
  ROW_MAJOR,
  /** The elements of a column are adjacent, as in Fortran. */
  COLUMN_MAJOR;

  boolean isRowMajor() {
    return this == ROW_MAJOR;
  }

  Layout transposed() {
    return isRowMajor() ? COLUMN_MAJOR : ROW_MAJOR;
  }
}
