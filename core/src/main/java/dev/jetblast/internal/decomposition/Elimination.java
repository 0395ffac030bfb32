package dev.jetblast.internal.decomposition;

import static dev.jetblast.internal.operation.Slot.A;
import static dev.jetblast.internal.operation.Slot.COLUMN_UNITS;
import static dev.jetblast.internal.operation.Slot.LOGARITHM;
import static dev.jetblast.internal.operation.Slot.PIVOTS;
import static dev.jetblast.internal.operation.Slot.SIGN;
import static dev.jetblast.internal.operation.Slot.STATUS;
import static dev.jetblast.internal.operation.Slot.TAU;
import static dev.jetblast.internal.operation.Slot.VECTOR;

import java.util.function.UnaryOperator;

/** Elimination with partial pivoting, on a matrix whose columns have been scaled. */
final class Elimination {
  private Elimination() {}

  /** Swaps the first of the largest elements of column k onto the diagonal, and returns it. */
  private static Element pivot(Writer code, Index k) {
    Line column = code.column(A, k);
    code.pivot(k, row -> column.get(row).sumOfParts());
    return column.get(k);
  }

  /**
   * Gauss and Jordan's method in place: each column that is cleared makes room for a new one. Rows
   * are divided by their pivots only at the end, so that a step treats all of them alike.
   */
  static void invert(Writer code) {
    Real status = Scaling.statusOfColumns(code, code.start(), code.n()).variable();
    Line multiples = code.vector(VECTOR);
    code.cycle(
        k -> {
          Element pivot = pivot(code, k);
          Real failure = pivot.sumOfParts().ifEqual(code.zero(), code.ordinal(k.plus(1)), status);
          status.set(status.ifEqual(code.zero(), failure, status));
          UnaryOperator<Element> divide = Scaling.dividingBy(code, pivot);
          Line own = code.column(A, k);
          code.once(() -> code.vector(TAU).set(k, divide.apply(code.element(code.one()))));
          code.parallelRows(
              code.start(),
              code.n(),
              row -> {
                Real here = code.ordinal(row);
                Element multiple = divide.apply(own.get(row));
                multiples.set(
                    row, multiple.map(part -> here.ifEqual(code.ordinal(k), code.zero(), part)));
                own.set(row, code.element(here.ifEqual(code.ordinal(k), code.one(), code.zero())));
              });
          code.parallel(
              code.start(),
              code.n(),
              j -> {
                Line column = code.column(A, j);
                code.subtractMultiple(column, column.get(k), multiples, code.start(), code.n());
              });
        });
    code.once(() -> code.set(STATUS, status));
  }

  /** The swaps of rows are undone on the inverse's columns, and the scaling on its rows. */
  static void finishInverse(Writer code) {
    code.backwards(code.start(), code.n(), k -> code.swapColumns(A, k));
    Real poison = Scaling.poison(code, code.get(STATUS));
    code.parallelRows(
        code.start(),
        code.n(),
        row -> {
          Element ofPivot = code.vector(TAU).get(row);
          Real ofUnit = code.reals(COLUMN_UNITS).get(row).reciprocal().plus(poison);
          Line line = code.row(A, row);
          code.loop(
              code.start(),
              code.n(),
              j -> line.set(j, ofPivot.times(false, line.get(j)).times(ofUnit)));
        });
  }

  /** Leaves the diagonal of U on that of A. */
  static void triangulate(Writer code) {
    code.loop(
        code.start(),
        code.n(),
        k -> {
          Element pivot = pivot(code, k);
          // A zero has only zeros below it, so any divisor will do.
          Real nonzero = pivot.sumOfParts().ifEqual(code.zero(), code.one(), pivot.real());
          UnaryOperator<Element> divide =
              Scaling.dividingBy(code, new Element(nonzero, pivot.imaginary()));
          Line own = code.column(A, k);
          code.parallel(
              k.plus(1),
              code.n(),
              j -> {
                Line column = code.column(A, j);
                Element multiple = divide.apply(column.get(k));
                code.subtractMultiple(column, multiple, own, k.plus(1), code.n());
              });
        });
  }

  /** Multiplies the phases of the diagonal, and adds the logarithms of its sizes. */
  static void determinant(Writer code) {
    Element sign = code.element(code.one()).variable();
    Real logarithm = code.zero().variable();
    code.loop(
        code.start(),
        code.n(),
        k -> {
          Element pivot = code.column(A, k).get(k);
          Real unit = Scaling.unitOf(code, pivot.largerPart());
          Element scaled = pivot.over(unit);
          Real size = scaled.imaginary() == null ? scaled.real().abs() : scaled.square().sqrt();
          Real divisor = size.ifEqual(code.zero(), code.one(), size);
          Real swapped = code.reals(PIVOTS).get(k);
          Real signed = swapped.ifEqual(code.ordinal(k), divisor, code.zero().minus(divisor));
          sign.set(sign.times(false, scaled.over(signed)));
          Real both = code.reals(COLUMN_UNITS).get(k).log().plus(size.times(unit).log());
          logarithm.set(logarithm.plus(both));
        });
    code.once(
        () -> {
          code.vector(SIGN).set(code.start(), sign.map(code.zero()::plus));
          code.set(LOGARITHM, logarithm);
        });
  }
}
