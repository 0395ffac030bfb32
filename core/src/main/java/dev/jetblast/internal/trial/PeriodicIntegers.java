package dev.jetblast.internal.trial;

import dev.jetblast.ElementType;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * The inputs of the self-test and the tuner: integers from -2 to 2. They repeat along rows, columns
 * and items, so that the reference of a large call costs little more than that of a small one.
 */
final class PeriodicIntegers implements Inputs {
  static final int ITEM_PERIOD = USUAL_ITEM_PERIOD;
  private static final int PERIOD = Values.PERIOD;
  private static final int[] DIGITS =
      new Random(1).ints(ITEM_PERIOD * PERIOD * PERIOD + 4096, 0, 5).toArray();
  private static final Exact[] NUMBERS =
      IntStream.range(0, 25)
          .mapToObj(digits -> Exact.of(digits % 5 - 2, Math.floorDiv(digits, 5) - 2))
          .toArray(Exact[]::new);

  private final long guard;
  private int drawn;

  PeriodicIntegers(long guard) {
    this.guard = guard;
  }

  @Override
  public boolean exact() {
    return true;
  }

  @Override
  public Values random(ElementType type) {
    int shift = 127 * drawn++;
    boolean complex = type.isComplex();
    return Values.of(
        true,
        (item, row, column) -> {
          long place = (item % ITEM_PERIOD * PERIOD + column % PERIOD) * PERIOD + row % PERIOD;
          int index = (int) place + shift;
          return NUMBERS[DIGITS[index] + 5 * (complex ? DIGITS[index + 67] : 2)];
        });
  }

  /** A row has only a few dozen elements that are not zero, so right sides fit in 16 bits. */
  @Override
  public Values solvable(Operand triangle) {
    Values sparse =
        random(triangle.type()).within((row, column) -> (row + column) % (1 + row / 48) == 0);
    // Dividing by 1 + i takes every step of a complex division, and still rounds nothing.
    Exact[] diagonal = {
      Exact.ONE, Exact.of(-2, 0), Exact.of(1, triangle.type().isComplex() ? 1 : 0)
    };
    return (item, row, column) ->
        row == column ? diagonal[(int) (row % 3)] : sparse.at(item, row, column);
  }

  @Override
  public long itemPeriod() {
    return ITEM_PERIOD;
  }

  @Override
  public long guard() {
    return guard;
  }
}
