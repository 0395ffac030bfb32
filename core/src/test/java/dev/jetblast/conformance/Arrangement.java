package dev.jetblast.conformance;

import dev.jetblast.Layout;
import java.util.random.RandomGenerator;

/**
 * How an operand lies in its buffer.
 *
 * @param transposed whether the view is the transpose of a matrix stored in the layout
 * @param lineGap the elements between the end of a line and the start of the next
 * @param itemGap the same between items
 */
record Arrangement(
    Layout layout,
    boolean transposed,
    boolean conjugate,
    int offset,
    int lineGap,
    Spacing spacing,
    int itemGap) {
  static final Arrangement COMPACT =
      new Arrangement(Layout.COLUMN_MAJOR, false, false, 0, 0, Spacing.STRIDED, 0);

  /** How the items of a batch follow each other. */
  enum Spacing {
    SINGLE,
    STRIDED,
    BACKWARDS,
    SHUFFLED,
    STRIDE_ZERO
  }

  private static final int[] GAPS = {0, 0, 0, 1, 2, 3, 8};

  /** Any arrangement of a single output. */
  static Arrangement output(RandomGenerator random) {
    return new Arrangement(
        random.nextBoolean() ? Layout.ROW_MAJOR : Layout.COLUMN_MAJOR,
        random.nextBoolean(),
        false,
        GAPS[random.nextInt(GAPS.length)],
        GAPS[random.nextInt(GAPS.length)],
        Spacing.SINGLE,
        GAPS[random.nextInt(GAPS.length)]);
  }

  static Arrangement input(RandomGenerator random) {
    return output(random).conjugate(random.nextBoolean());
  }

  static Arrangement outputBatch(RandomGenerator random) {
    return output(random).with(Spacing.values()[random.nextInt(1, 4)]);
  }

  static Arrangement inputBatch(RandomGenerator random) {
    return input(random).with(Spacing.values()[random.nextInt(5)]);
  }

  Arrangement with(Spacing other) {
    return new Arrangement(layout, transposed, conjugate, offset, lineGap, other, itemGap);
  }

  Arrangement transposed(boolean other) {
    return new Arrangement(layout, other, conjugate, offset, lineGap, spacing, itemGap);
  }

  Arrangement conjugate(boolean other) {
    return new Arrangement(layout, transposed, other, offset, lineGap, spacing, itemGap);
  }

  /** With every gap a multiple of 16 bytes in any type, so that wide loads apply. */
  Arrangement aligned() {
    return new Arrangement(
        layout, transposed, conjugate, 8 * offset, 8 * lineGap, spacing, 8 * itemGap);
  }

  /** Aligned, and with lines padded to a multiple of 16 bytes. */
  Arrangement alignedFor(int rows, int columns) {
    int gap = Math.floorMod(-(rowsAreLines() ? columns : rows), 8);
    return new Arrangement(layout, transposed, conjugate, 8 * offset, gap, spacing, 8 * itemGap);
  }

  /** Whether the rows of the view are its lines. */
  boolean rowsAreLines() {
    return (layout == Layout.ROW_MAJOR) != transposed;
  }
}
