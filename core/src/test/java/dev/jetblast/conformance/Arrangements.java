package dev.jetblast.conformance;

import dev.jetblast.Layout;
import dev.jetblast.internal.trial.Arrangement;
import dev.jetblast.internal.trial.Arrangement.Spacing;
import java.util.List;
import java.util.random.RandomGenerator;

/** Draws and varies arrangements of operands. */
final class Arrangements {
  static final Arrangement COMPACT =
      new Arrangement(Layout.COLUMN_MAJOR, false, false, 0, 0, Spacing.STRIDED, 0);

  private static final int[] GAPS = {0, 0, 0, 1, 2, 3, 8};

  /** The first and the last give one matrix for all items, which only an input may be. */
  private static final List<Spacing> SPACINGS =
      List.of(
          Spacing.SINGLE,
          Spacing.STRIDED,
          Spacing.BACKWARDS,
          Spacing.SHUFFLED,
          Spacing.STRIDE_ZERO);

  private Arrangements() {}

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
    return conjugatedIf(output(random), random.nextBoolean());
  }

  static Arrangement outputBatch(RandomGenerator random) {
    return output(random).with(SPACINGS.get(random.nextInt(1, 4)));
  }

  static Arrangement inputBatch(RandomGenerator random) {
    return input(random).with(SPACINGS.get(random.nextInt(5)));
  }

  static Arrangement transposedIf(Arrangement a, boolean transposed) {
    return new Arrangement(
        a.layout(), transposed, a.conjugate(), a.offset(), a.lineGap(), a.spacing(), a.itemGap());
  }

  static Arrangement conjugatedIf(Arrangement a, boolean conjugate) {
    return new Arrangement(
        a.layout(), a.transposed(), conjugate, a.offset(), a.lineGap(), a.spacing(), a.itemGap());
  }

  /** With every gap a multiple of 16 bytes in any type, so that wide loads apply. */
  static Arrangement aligned(Arrangement a) {
    return aligned(a, 8 * a.lineGap());
  }

  private static Arrangement aligned(Arrangement a, int lineGap) {
    return new Arrangement(
        a.layout(),
        a.transposed(),
        a.conjugate(),
        8 * a.offset(),
        lineGap,
        a.spacing(),
        8 * a.itemGap());
  }

  /** Aligned, and with lines padded to a multiple of 16 bytes. */
  static Arrangement alignedFor(Arrangement a, long rows, long columns) {
    return aligned(a, Math.floorMod(-(a.rowsAreLines() ? columns : rows), 8));
  }
}
