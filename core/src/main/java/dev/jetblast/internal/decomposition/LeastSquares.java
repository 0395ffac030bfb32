package dev.jetblast.internal.decomposition;

import static dev.jetblast.internal.operation.Slot.A;
import static dev.jetblast.internal.operation.Slot.B;
import static dev.jetblast.internal.operation.Slot.BOOST;
import static dev.jetblast.internal.operation.Slot.COEFFICIENTS;
import static dev.jetblast.internal.operation.Slot.COLUMN_UNITS;
import static dev.jetblast.internal.operation.Slot.DEPENDENT;
import static dev.jetblast.internal.operation.Slot.RANK;
import static dev.jetblast.internal.operation.Slot.STATUS;
import static dev.jetblast.internal.operation.Slot.UNIT;
import static dev.jetblast.internal.operation.Slot.V;
import static dev.jetblast.internal.operation.Slot.VALUES;

import dev.jetblast.internal.operation.Decomposition;
import dev.jetblast.internal.operation.Slot.Size;

/** Solutions from the QR or the SVD of A, for the system of A or for that of its adjoint. */
final class LeastSquares {
  private LeastSquares() {}

  /** Scales the columns of A and B. */
  static void begin(Writer code, boolean adjoint) {
    Cells units = code.reals(COLUMN_UNITS);
    code.parallel(
        code.start(),
        adjoint ? code.n() : code.width(),
        j -> Scaling.scaleColumn(code, j, code.m()));
    if (adjoint) {
      // A column of A is an equation, whose right side must be scaled with it.
      code.parallel(
          code.n(),
          code.width(),
          j -> {
            Line b = code.column(A, j);
            code.update(code.start(), code.n(), i -> b.setting(i, b.get(i).over(units.get(i))));
            Scaling.scaleColumn(code, j, code.n());
          });
    }
  }

  /** Reports the first column that lies in the span of those before it, but for rounding errors. */
  static void findStatus(Writer code) {
    Real units = code.ordinal(code.m()).max(code.constant(Decomposition.LEAST_RANK_UNITS));
    Real tolerance = units.times(code.constant(code.epsilon() / 2));
    Cells dependent = code.reals(DEPENDENT);
    code.parallel(
        code.start(),
        code.n(),
        k -> {
          Line r = code.column(A, k);
          Real least = code.squares(r::get, code.start(), k.plus(1)).sqrt().times(tolerance);
          Real diagonal = r.real().get(k).abs();
          Real unlessNan = diagonal.ifEqual(diagonal, code.one(), code.zero());
          dependent.set(k, least.ifLess(diagonal, code.zero(), unlessNan));
        });
    Real status = Scaling.statusOfColumns(code, code.start(), code.width()).variable();
    code.backwards(
        code.start(),
        code.n(),
        k -> status.set(dependent.get(k).ifEqual(code.zero(), status, code.ordinal(k.plus(1)))));
    code.once(() -> code.set(STATUS, status));
  }

  /** NaN if the rank is deficient. What is not finite spreads by itself. */
  private static Real poison(Writer code) {
    return Scaling.poison(code, code.get(STATUS).max(code.zero()));
  }

  /** Solves with R. B has been multiplied by the adjoint of Q. */
  static void solve(Writer code) {
    Cells units = code.reals(COLUMN_UNITS);
    code.parallel(
        code.n(),
        code.width(),
        j -> {
          Line b = code.column(A, j);
          Real unit = units.get(j).plus(poison(code));
          code.backwards(
              code.start(),
              code.n(),
              k -> {
                Line r = code.column(A, k);
                Element x = b.get(k).overNormal(r.real().get(k));
                code.subtractMultiple(b, x, r, code.start(), k);
                b.set(k, x);
              });
          code.update(
              code.start(),
              code.n(),
              k -> b.setting(k, Scaling.timesRatio(code, b.get(k), unit, units.get(k))));
          code.map(b, code.n(), code.m(), element -> element.times(unit));
        });
  }

  /** Solves with the adjoint of R, and multiplies by Q. */
  static void solveAdjoint(Writer code) {
    code.parallel(
        code.n(),
        code.width(),
        j -> {
          Line b = code.column(A, j);
          code.loop(
              code.start(),
              code.n(),
              k -> {
                Line r = code.column(A, k);
                Element known = code.dot(r, b, code.start(), k);
                b.set(k, b.get(k).minus(known).overNormal(r.real().get(k)));
              });
        });
    Householder.storeHeads(code);
    code.parallel(
        code.n(),
        code.width(),
        j -> {
          Line b = code.column(A, j);
          code.clear(b, code.n(), code.m());
          Householder.multiply(code, false, b);
          Real unit = code.reals(COLUMN_UNITS).get(j).plus(poison(code));
          code.map(b, code.start(), code.m(), element -> element.times(unit));
        });
  }

  /**
   * Finds the rank, and the coefficients of the solution in the singular vectors. A holds the left
   * ones times their singular values.
   */
  static void project(Writer code, boolean adjoint) {
    Cells values = code.reals(VALUES);
    Real least =
        code.greatest(VALUES).times(code.parameter()).max(code.constant(Scaling.negligible(code)));
    Real rank = code.zero().variable();
    code.loop(
        code.start(),
        code.n(),
        k -> rank.set(least.ifLess(values.get(k), rank.plus(code.one()), rank)));
    code.once(() -> code.set(RANK, rank));
    Index rows = adjoint ? code.n() : code.m();
    code.parallel(
        code.start(),
        code.size(Size.K),
        j -> {
          Scaling.scaleColumn(code, code.n().plus(j), rows);
          Line b = code.column(B, j);
          Line coefficients = code.column(COEFFICIENTS, j);
          code.loop(
              code.start(),
              code.n(),
              k -> {
                Element dot = code.dot(code.column(adjoint ? V : A, k), b, code.start(), rows);
                Real value = values.get(k);
                coefficients.set(
                    k,
                    dot.over(value.times(value))
                        .map(part -> least.ifLess(value, part, code.zero())));
              });
        });
  }

  /** Sums the singular vectors of the other side with their coefficients. */
  static void combine(Writer code, boolean adjoint) {
    Index rows = adjoint ? code.m() : code.n();
    code.parallel(
        code.start(),
        code.size(Size.K),
        j -> {
          Line x = code.column(B, j);
          Line coefficients = code.column(COEFFICIENTS, j);
          code.clear(x, code.start(), code.m());
          code.loop(
              code.start(),
              code.n(),
              k ->
                  code.subtractMultiple(
                      x, coefficients.get(k), code.column(adjoint ? A : V, k), code.start(), rows));
          Real unit = code.reals(COLUMN_UNITS).get(code.n().plus(j));
          Real divisor = code.get(UNIT);
          Real negatedBoost = code.zero().minus(code.get(BOOST));
          Real poison = Scaling.poison(code, code.get(STATUS));
          code.map(
              x,
              code.start(),
              rows,
              element ->
                  Scaling.timesRatio(code, element.times(negatedBoost), unit, divisor)
                      .map(poison::plus));
        });
    Real status = code.get(STATUS).min(Scaling.statusOfColumns(code, code.n(), code.width()));
    code.once(() -> code.set(STATUS, status));
  }
}
