package dev.jetblast.internal.decomposition;

import static dev.jetblast.internal.operation.Decomposition.NOT_FINITE;
import static dev.jetblast.internal.operation.Slot.A;
import static dev.jetblast.internal.operation.Slot.BOOST;
import static dev.jetblast.internal.operation.Slot.COLUMN_UNITS;
import static dev.jetblast.internal.operation.Slot.STATUS;
import static dev.jetblast.internal.operation.Slot.UNIT;

import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Scaling by powers of two, which rounds nothing and keeps squares in range. The unit of what is
 * not finite is NaN, so that such data become all NaN, which ends every iteration at once.
 */
final class Scaling {
  /**
   * Where {@link #scaleItem} puts the largest 1-norm of a column. In F32 the fourth powers of norms
   * are then normal numbers, from the largest down to {@link #negligible} ones.
   */
  static final double ITEM_SIZE = 0x1p16;

  /** With this factor, a sum over a column of up to 32,768 elements cannot overflow. */
  private static final double SHRINK = 0x1p-16;

  private Scaling() {}

  /** A size that is far below the rounding errors in a scaled item. */
  static double negligible(Writer code) {
    return ITEM_SIZE * code.epsilon() * 0x1p-9;
  }

  /** A power of two near a size. It is a normal number, and so is its reciprocal. */
  static Real unitOf(Writer code, Real size) {
    return inRange(code, size.binade());
  }

  private static Real inRange(Writer code, Real power) {
    return power.max(code.constant(code.leastNormal())).min(code.constant(1 / code.leastNormal()));
  }

  /** A power of two near the 1-norm of the first rows of a column, or NaN if one is not finite. */
  static Real unitOf(Writer code, Line column, Index rows) {
    Real sum = code.zero().variable();
    Real shrink = code.constant(SHRINK);
    code.sum(
        code.start(),
        rows,
        List.of(sum),
        row -> column.forEachPart(cells -> sum.set(sum.plusProduct(cells.get(row).abs(), shrink))));
    return unitOf(code, sum.times(code.constant(1 / SHRINK))).plusProduct(sum, code.zero());
  }

  /** Divides the first rows of a column of A or B by their unit, which is stored. */
  static void scaleColumn(Writer code, Index index, Index rows) {
    Line column = code.column(A, index);
    Real unit = unitOf(code, column, rows);
    code.reals(COLUMN_UNITS).set(index, unit);
    Real reciprocal = unit.reciprocal();
    code.map(column, code.start(), rows, element -> element.times(reciprocal));
  }

  static void scaleColumns(Writer code) {
    code.parallel(code.start(), code.n(), index -> scaleColumn(code, index, code.m()));
  }

  /** The status that the units of some columns call for. */
  static Real statusOfColumns(Writer code, Index first, Index end) {
    Real fault = code.zero().variable();
    Cells units = code.reals(COLUMN_UNITS);
    code.sum(
        first,
        end,
        List.of(fault),
        index -> fault.set(fault.plusProduct(units.get(index), code.zero())));
    return fault.ifEqual(fault, code.zero(), code.constant(NOT_FINITE));
  }

  /** Scales all of A by one factor, and starts its status. */
  static void scaleItem(Writer code) {
    measureColumns(code);
    Real status = statusOfColumns(code, code.start(), code.n());
    // Without columns the greatest is 0, which has no reciprocal.
    Real unit = inRange(code, code.greatest(COLUMN_UNITS)).plus(poison(code, status));
    multiplyItem(code, unit.reciprocal());
    // The whole factor may be out of range, so it comes in two steps.
    measureColumns(code);
    Real rest = code.greatest(COLUMN_UNITS).max(code.constant(code.epsilon()));
    Real boost = code.constant(ITEM_SIZE).times(rest.reciprocal());
    multiplyItem(code, boost);
    code.once(
        () -> {
          code.set(UNIT, unit);
          code.set(BOOST, boost);
          code.set(STATUS, status);
        });
  }

  private static void measureColumns(Writer code) {
    code.parallel(
        code.start(),
        code.n(),
        j -> code.reals(COLUMN_UNITS).set(j, unitOf(code, code.column(A, j), code.m())));
  }

  private static void multiplyItem(Writer code, Real factor) {
    code.parallel(
        code.start(),
        code.n(),
        j -> code.map(code.column(A, j), code.start(), code.m(), element -> element.times(factor)));
  }

  /**
   * What to add to results: NaN for a failed item, else 0. That also makes each zero positive,
   * whose sign could otherwise depend on how long the items beside it went on iterating.
   */
  static Real poison(Writer code, Real status) {
    return status.ifEqual(code.zero(), code.zero(), code.constant(Double.NaN));
  }

  /** Multiplies by the ratio of two units, which may itself be out of range. */
  static Element timesRatio(Writer code, Element value, Real unit, Real divisor) {
    Real reciprocal = divisor.reciprocal();
    Real first = inRange(code, unit.times(reciprocal));
    return value.times(first).times(unit.times(first.reciprocal()).times(reciprocal));
  }

  /** Prepares to divide by an element of any size. */
  static UnaryOperator<Element> dividingBy(Writer code, Element divisor) {
    Real reciprocal = unitOf(code, divisor.largerPart()).reciprocal();
    Element scaled = divisor.times(reciprocal);
    if (divisor.imaginary() == null) {
      return value -> value.overNormal(scaled.real()).times(reciprocal);
    }
    Real square = scaled.square();
    return value -> scaled.times(true, value).overNormal(square).times(reciprocal);
  }
}
