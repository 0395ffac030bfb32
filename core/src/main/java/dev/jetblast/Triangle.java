package dev.jetblast;

/** One half of a square matrix, with the diagonal. */
public enum Triangle {
  /** The diagonal and what lies below it. */
  LOWER,
  /** The diagonal and what lies above it. */
  UPPER;

  boolean isLower() {
    return this == LOWER;
  }
}
