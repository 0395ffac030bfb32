package dev.jetblast.internal.trial;

import dev.jetblast.Layout;

/**
 * How an operand lies in its buffer.
 *
 * @param transposed whether the view is the transpose of a matrix stored in the layout
 * @param lineGap how much the leading dimension exceeds the length of a line, which is a column or,
 *     if {@link #rowsAreLines}, a row
 * @param itemGap the elements between the end of an item and the start of the next
 */
public record Arrangement(
    Layout layout,
    boolean transposed,
    boolean conjugate,
    int offset,
    int lineGap,
    Spacing spacing,
    int itemGap) {
  /** How the items of a batch follow each other. */
  public enum Spacing {
    /** No batch: one matrix or vector, which serves every item. */
    SINGLE,
    STRIDED,
    /** With a negative stride. */
    BACKWARDS,
    /** By offsets, in random order. */
    SHUFFLED,
    STRIDE_ZERO,
    /** By offsets, in ascending order. */
    LISTED
  }

  public Arrangement with(Spacing other) {
    return new Arrangement(layout, transposed, conjugate, offset, lineGap, other, itemGap);
  }

  public Arrangement at(int other) {
    return new Arrangement(layout, transposed, conjugate, other, lineGap, spacing, itemGap);
  }

  /** Whether the elements of a row of the view are adjacent. */
  public boolean rowsAreLines() {
    return (layout == Layout.ROW_MAJOR) != transposed;
  }
}
