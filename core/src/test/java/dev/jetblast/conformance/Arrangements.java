package dev.jetblast.conformance;

import dev.jetblast.Layout;
import dev.jetblast.internal.trial.Arrangement;
import dev.jetblast.internal.trial.Arrangement.Spacing;
import java.util.List;
import java.util.random.RandomGenerator;

/** Draws arrangements of operands. */
final class Arrangements {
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
    return output(random).conjugate(random.nextBoolean());
  }

  static Arrangement outputBatch(RandomGenerator random) {
    return output(random).with(SPACINGS.get(random.nextInt(1, 4)));
  }

  static Arrangement inputBatch(RandomGenerator random) {
    return input(random).with(SPACINGS.get(random.nextInt(5)));
  }
}
