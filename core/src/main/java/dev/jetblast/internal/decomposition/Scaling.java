package dev.jetblast.internal.decomposition;

import static dev.jetblast.internal.operation.Decomposition.NOT_FINITE;
import static dev.jetblast.internal.operation.Slot.A;
import static dev.jetblast.internal.operation.Slot.BOOST;
import static dev.jetblast.internal.operation.Slot.COLUMN_UNITS;
import static dev.jetblast.internal.operation.Slot.STATUS;
import static dev.jetblast.internal.operation.Slot.UNIT;

import java.util.function.UnaryOperator;

/**
 * Scaling by powers of two, which rounds nothing and keeps squares in range. The unit of what is
 * not finite is NaN, so that such data become all NaN, which ends every iteration at once.
 */
final class Scaling {
  /**
   * Where {@link #scaleItem} puts the largest element. In F32 the fourth powers of norms are then
   * normal numbers, from the largest down to {@link #negligible} ones.
   */
  private static final double ITEM_SIZE = 0x1p16;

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

  /** The unit of a part of a line, whose NaNs are passed over. */
  static Real unitOf(Writer code, Line line, Index first, Index end) {
    Real largest = code.zero().variable();
    code.loop(first, end, index -> largest.set(largest.max(line.get(index).largerPart())));
    return unitOf(code, largest);
  }

  /** The largest part in the first rows of a column, or NaN if one is not finite. */
  private static Real largest(Writer code, Line column, Index rows) {
    Real largest = code.zero().variable();
    Real fault = code.zero().variable();
    Real zero = code.zero();
    code.loop(
        code.start(),
        rows,
        row ->
            column.forEachPart(
                cells -> {
                  Real part = cells.get(row);
                  largest.set(largest.max(part.abs()));
                  fault.set(fault.plusProduct(part, zero));
                }));
    return largest.plus(fault);
  }

  /** 0, or NaN if the value is not finite. */
  static Real faultOf(Writer code, Real value) {
    return value.times(code.zero());
  }

  /** Divides the first rows of a column of A or B by their unit, which is stored and returned. */
  static Real scaleColumn(Writer code, Index index, Index rows) {
    Line column = code.column(A, index);
    Real largest = largest(code, column, rows);
    Real unit = unitOf(code, largest).plus(faultOf(code, largest));
    code.reals(COLUMN_UNITS).set(index, unit);
    Real reciprocal = code.one().over(unit);
    code.map(column, code.start(), rows, element -> element.times(reciprocal));
    return unit;
  }

  static void scaleColumns(Writer code) {
    code.parallel(code.start(), code.n(), index -> scaleColumn(code, index, code.m()));
  }

  /** The status that the units of some columns call for. */
  static Real statusOfColumns(Writer code, Index first, Index end) {
    Real fault = code.zero().variable();
    Cells units = code.reals(COLUMN_UNITS);
    code.loop(first, end, index -> fault.set(fault.plus(faultOf(code, units.get(index)))));
    return fault.ifEqual(fault, code.zero(), code.constant(NOT_FINITE));
  }

  /** Scales all of A by one factor, and starts its status. */
  static void scaleItem(Writer code) {
    Cells sizes = code.reals(COLUMN_UNITS);
    code.parallel(
        code.start(),
        code.n(),
        index -> sizes.set(index, largest(code, code.column(A, index), code.m())));
    Real status = statusOfColumns(code, code.start(), code.n());
    Real largest = code.greatest(COLUMN_UNITS);
    Real unit = unitOf(code, largest).plus(poison(code, status));
    Real reciprocal = code.one().over(unit);
    // The whole factor may be out of range, so it comes in two steps.
    Real rest = largest.times(reciprocal).binade().max(code.constant(code.epsilon()));
    Real boost = code.constant(ITEM_SIZE).over(rest);
    code.parallel(
        code.start(),
        code.n(),
        index ->
            code.map(
                code.column(A, index),
                code.start(),
                code.m(),
                element -> element.times(reciprocal).times(boost)));
    code.once(
        () -> {
          code.set(UNIT, unit);
          code.set(BOOST, boost);
          code.set(STATUS, status);
        });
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
    Real first = inRange(code, unit.over(divisor));
    return value.times(first).times(unit.over(first).over(divisor));
  }

  /** Prepares to divide by an element. Nothing that is squared is far from 1. */
  static UnaryOperator<Element> dividingBy(Writer code, Element divisor) {
    if (divisor.imaginary() == null) {
      return value -> value.over(divisor.real());
    }
    Real reciprocal = code.one().over(unitOf(code, divisor.largerPart()));
    Element scaled = divisor.times(reciprocal);
    Real square = scaled.square();
    return value -> scaled.times(true, value).over(square).times(reciprocal);
  }

  /** The sum of the squares of a part of a line, after a factor. */
  static Real squares(Writer code, Line line, Index first, Index end, Real factor) {
    Real sum = code.zero().variable();
    code.loop(first, end, index -> sum.set(line.get(index).times(factor).squarePlus(sum)));
    return sum;
  }
}
