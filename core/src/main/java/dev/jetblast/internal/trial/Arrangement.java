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
  public static final Arrangement COMPACT =
      new Arrangement(Layout.COLUMN_MAJOR, false, false, 0, 0, Spacing.STRIDED, 0);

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

  public Arrangement transposed(boolean other) {
    return new Arrangement(layout, other, conjugate, offset, lineGap, spacing, itemGap);
  }

  public Arrangement conjugate(boolean other) {
    return new Arrangement(layout, transposed, other, offset, lineGap, spacing, itemGap);
  }

  public Arrangement at(int other) {
    return new Arrangement(layout, transposed, conjugate, other, lineGap, spacing, itemGap);
  }

  /** With every gap a multiple of 16 bytes in any type, so that wide loads apply. */
  public Arrangement aligned() {
    return new Arrangement(
        layout, transposed, conjugate, 8 * offset, 8 * lineGap, spacing, 8 * itemGap);
  }

  /** Aligned, and with lines padded to a multiple of 16 bytes. */
  public Arrangement alignedFor(long rows, long columns) {
    int gap = Math.floorMod(-(rowsAreLines() ? columns : rows), 8);
    return new Arrangement(layout, transposed, conjugate, 8 * offset, gap, spacing, 8 * itemGap);
  }

  /** Whether the elements of a row of the view are adjacent. */
  public boolean rowsAreLines() {
    return (layout == Layout.ROW_MAJOR) != transposed;
  }
}
