package dev.jetblast.conformance;

import static org.assertj.core.api.Assertions.fail;

import dev.jetblast.DeviceBuffer;
import dev.jetblast.ElementType;
import dev.jetblast.internal.trial.Exact;
import dev.jetblast.internal.trial.Format;
import java.util.Arrays;
import java.util.function.BiPredicate;

/**
 * An operand as the test knows it: the contents of its whole buffer before a call, and what they
 * must be after it. Whatever is not expected to change must not.
 */
final class Sample {
  /** The position of an element in the buffer, or -1 if it is not stored. */
  interface Locator {
    int position(int item, int row, int column);
  }

  final int count;
  final int rows;
  final int columns;
  final DeviceBuffer<ElementType> buffer;
  private final Rig rig;
  private final Locator locator;
  private final boolean conjugate;
  private final int components;
  private final double[] before;
  private final double[] expected;
  private final double[] tolerance;

  /** Fills the stored elements from the source and all others with the padding value. */
  Sample(
      Rig rig,
      int length,
      int count,
      int rows,
      int columns,
      Locator locator,
      boolean conjugate,
      double padding,
      Rig.Values values) {
    this.rig = rig;
    this.count = count;
    this.rows = rows;
    this.columns = columns;
    this.locator = locator;
    this.conjugate = conjugate;
    components = rig.type.isComplex() ? 2 : 1;
    before = new double[length * components];
    Arrays.fill(before, padding);
    forEach(
        (item, row, column) -> {
          for (int part = 0; part < components; part++) {
            before[locator.position(item, row, column) * components + part] =
                values.ofItem(item).at(row, column, part);
          }
        });
    expected = before.clone();
    tolerance = new double[before.length];
    buffer = rig.blas.upload(rig.type, before);
  }

  /** An action on one element. */
  interface Visitor {
    void visit(int item, int row, int column);
  }

  /** Visits the stored elements. */
  void forEach(Visitor visitor) {
    for (int item = 0; item < count; item++) {
      for (int column = 0; column < columns; column++) {
        for (int row = 0; row < rows; row++) {
          if (isStored(row, column)) {
            visitor.visit(item, row, column);
          }
        }
      }
    }
  }

  boolean isStored(int row, int column) {
    return locator.position(0, row, column) >= 0;
  }

  /** An element before the call. A sample of one item serves every item. */
  Exact get(int item, int row, int column) {
    return read(before, count == 1 ? 0 : item, row, column);
  }

  Exact get(int index) {
    return get(0, index, 0);
  }

  /** An element as the expectations so far leave it. */
  Exact current(int item, int row, int column) {
    return read(expected, item, row, column);
  }

  private Exact read(double[] contents, int item, int row, int column) {
    int at = locator.position(item, row, column) * components;
    Exact stored = Exact.of(contents[at], components == 2 ? contents[at + 1] : 0);
    return conjugate ? stored.conjugated() : stored;
  }

  /**
   * Expects a value that a sum of so many terms gives. Integers must come out exactly; anything
   * else within the classic bound, doubled for a complex product, plus one rounding to storage.
   */
  void expect(int item, int row, int column, Exact value, int terms) {
    Format format = rig.format;
    double error =
        rig.integers
            ? 0
            : (terms + 3) * components * format.arithmetic().unitRoundoff() * value.magnitude();
    expectWithin(item, row, column, value, error);
  }

  /** Expects a value with a given error before it is rounded to storage. */
  void expectWithin(int item, int row, int column, Exact value, double error) {
    for (int part = 0; part < components; part++) {
      int at = locator.position(item, row, column) * components + part;
      double wanted = (part == 0 ? value.real() : value.imaginary()).high();
      if (Double.isNaN(wanted)) {
        throw new IllegalStateException("the reference read padding");
      }
      expected[at] = error == 0 ? rig.format.round(wanted) : wanted;
      tolerance[at] = error == 0 ? 0 : error + rig.format.spacing(Math.abs(wanted) + error) / 2;
    }
  }

  /**
   * Takes what a call left in some elements as expected, for a test that judges them by a residual
   * through {@link #current}.
   */
  void adopt(BiPredicate<Integer, Integer> isResult) {
    double[] actual = buffer.toDoubleArray();
    forEach(
        (item, row, column) -> {
          if (isResult.test(row, column)) {
            int at = locator.position(item, row, column) * components;
            System.arraycopy(actual, at, expected, at, components);
          }
        });
  }

  void verify() {
    double[] actual = buffer.toDoubleArray();
    for (int at = 0; at < actual.length; at++) {
      boolean right =
          Double.isNaN(expected[at])
              ? Double.isNaN(actual[at])
              : actual[at] == expected[at] || Math.abs(actual[at] - expected[at]) <= tolerance[at];
      if (!right) {
        fail(
            "%s: component %d of %d is %s, not %s within %s (it was %s)",
            rig.story(), at, actual.length, actual[at], expected[at], tolerance[at], before[at]);
      }
    }
  }
}
