package dev.jetblast.internal.trial;

import dev.jetblast.Complex;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;

/**
 * The elements of a batch of matrices, worked out on demand by the textbook's formulas.
 *
 * <p>Inputs are small integers, so a result is exact in whatever order it is summed. They repeat
 * with a prime period, which no tile shares; so a large product has few different sums.
 *
 * @param repeats whether rows and columns have that period
 */
record Values(Formula formula, boolean repeats) {
  static final Complex ZERO = new Complex(0, 0);

  /** For elements that must not be read. */
  static final Values UNREAD = new Values((_, _, _) -> new Complex(Double.NaN, Double.NaN), true);

  /** Items so far apart are equal, whatever the formula. */
  static final int ITEM_PERIOD = 13;

  private static final int PERIOD = 61;
  private static final int DIFFERENT = ITEM_PERIOD * PERIOD * PERIOD;

  private static final int[] DIGITS = new Random(1).ints(DIFFERENT + 4096, -2, 3).toArray();

  /** One element. */
  interface Formula {
    Complex at(long item, long row, long column);
  }

  /** A part of a matrix. */
  interface Part {
    boolean holds(long row, long column);
  }

  Values(Formula formula) {
    this(formula, false);
  }

  /** Integers from -2 to 2; other ones for each seed below 32. */
  static Values random(int seed, boolean complex) {
    return new Values(
        (item, row, column) -> {
          int index = index(item, row, column) + 127 * seed;
          return new Complex(DIGITS[index], complex ? DIGITS[index + 67] : 0);
        },
        true);
  }

  private static int index(long item, long row, long column) {
    return (int) ((item % ITEM_PERIOD * PERIOD + column % PERIOD) * PERIOD + row % PERIOD);
  }

  static Complex sum(Complex a, Complex b) {
    return new Complex(a.real() + b.real(), a.imaginary() + b.imaginary());
  }

  static Complex product(Complex a, Complex b) {
    return new Complex(
        a.real() * b.real() - a.imaginary() * b.imaginary(),
        a.real() * b.imaginary() + a.imaginary() * b.real());
  }

  Complex at(long item, long row, long column) {
    return formula.at(item, row, column);
  }

  Values map(UnaryOperator<Complex> change) {
    return new Values((item, row, column) -> change.apply(at(item, row, column)), repeats);
  }

  Values combined(Values other, BinaryOperator<Complex> operation) {
    return new Values(
        (item, row, column) -> operation.apply(at(item, row, column), other.at(item, row, column)),
        repeats && other.repeats);
  }

  Values plus(Values other) {
    return combined(other, Values::sum);
  }

  /** As in BLAS, a factor of zero hides a NaN. */
  Values scaled(Complex factor) {
    return map(value -> factor.equals(ZERO) ? ZERO : product(factor, value));
  }

  Values scaled(double factor) {
    return scaled(new Complex(factor, 0));
  }

  Values conjugated() {
    return map(value -> new Complex(value.real(), -value.imaginary()));
  }

  Values transposed() {
    return new Values(
        (item, row, column) -> formula.at(item, /* row= */ column, /* column= */ row), repeats);
  }

  /** The adjoint for a Hermitian routine, else the transpose. */
  Values turned(boolean hermitian) {
    return hermitian ? transposed().conjugated() : transposed();
  }

  /** Symmetric or Hermitian. */
  Values mirrored(boolean hermitian) {
    return plus(turned(hermitian));
  }

  /** Zeros outside a part. */
  Values within(Part part) {
    return new Values(
        (item, row, column) -> part.holds(row, column) ? at(item, row, column) : ZERO);
  }

  /**
   * A lower triangle that can be solved exactly: its diagonal holds 1 and -2, and each row a few
   * dozen other elements, so that right-hand sides fit in 16 bits.
   */
  Values solvable(Part part) {
    Values sparse =
        within((row, column) -> part.holds(row, column) && (row + column) % (1 + row / 48) == 0);
    return new Values(
        (item, row, column) ->
            row == column ? new Complex(row % 3 == 1 ? -2 : 1, 0) : sparse.at(item, row, column));
  }

  /** The matrix product over so many terms. */
  Values times(Values other, long depth) {
    Formula direct =
        (item, row, column) -> {
          Complex sum = ZERO;
          for (long step = 0; step < depth; step++) {
            sum = sum(sum, product(at(item, row, step), other.at(item, step, column)));
          }
          return sum;
        };
    if (!other.repeats) {
      return new Values(direct);
    }
    // The columns of the product repeat, and its rows do if this factor's do.
    Map<Long, Complex> known = new HashMap<>();
    return new Values(
        (item, row, column) ->
            known.computeIfAbsent(
                repeats ? index(item, row, column) : (item << 40) + row * PERIOD + column % PERIOD,
                _ -> direct.at(item, row, column)),
        repeats);
  }
}
