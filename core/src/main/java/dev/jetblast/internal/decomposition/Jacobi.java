package dev.jetblast.internal.decomposition;

import static dev.jetblast.internal.operation.Slot.A;
import static dev.jetblast.internal.operation.Slot.ROTATED;
import static dev.jetblast.internal.operation.Slot.SIGNS;
import static dev.jetblast.internal.operation.Slot.V;
import static dev.jetblast.internal.operation.Slot.VALUES;

import dev.jetblast.internal.decomposition.Program.Stage;
import dev.jetblast.internal.operation.Slot;

/**
 * The SVD by one-sided Jacobi: pairs of columns are rotated until all are orthogonal. A is then U
 * times the singular values, and V the product of the rotations.
 */
final class Jacobi {
  /** Random matrices take up to about 10, and those with graded rows several times as many. */
  private static final int MOST_SWEEPS = 60;

  private Jacobi() {}

  static void begin(Writer code, boolean vectors) {
    Scaling.scaleItem(code);
    code.parallel(
        code.start(),
        code.n(),
        j -> {
          code.reals(ROTATED).set(j, code.one());
          if (vectors) {
            code.setUnitVector(code.column(V, j), code.n(), code.ordinal(j));
          }
        });
  }

  static Stage sweeps(boolean vectors) {
    return new Stage(code -> sweep(code, vectors), MOST_SWEEPS, code -> code.greatest(ROTATED));
  }

  private static void sweep(Writer code, boolean vectors) {
    Cells rotated = code.reals(ROTATED);
    code.parallel(code.start(), code.n(), j -> rotated.set(j, code.zero()));
    code.pairs(
        (low, high) -> {
          Line x = code.column(A, low);
          Line y = code.column(A, high);
          Real xx = code.zero().variable();
          Real yy = code.zero().variable();
          Element xy = code.newSum();
          code.loop(
              code.start(),
              code.m(),
              row -> {
                Element left = x.get(row);
                Element right = y.get(row);
                xx.set(left.squarePlus(xx));
                yy.set(right.squarePlus(yy));
                xy.set(xy.plusProduct(left, true, right));
              });
          Real square = xy.square();
          Real needed = needsRotation(code, xx, yy, square);
          code.where(
              needed,
              () -> {
                rotated.set(low, rotated.get(low).max(needed));
                // The tangent is the smaller root, which keeps the angle within 45 degrees.
                Real half = yy.minus(xx).times(code.constant(0.5));
                Real root = square.plusProduct(half, half).sqrt();
                Real sum = half.ifLess(code.zero(), half.minus(root), half.plus(root));
                Element tangent =
                    xy.over(sum).map(part -> needed.ifEqual(code.zero(), code.zero(), part));
                Real secant = tangent.squarePlus(code.one()).sqrt();
                Real versine = tangent.square().over(secant.plusProduct(secant, secant));
                Element sine = tangent.minusProduct(versine, tangent);
                rotate(code, A, low, high, versine, sine);
                if (vectors) {
                  rotate(code, V, low, high, versine, sine);
                }
              });
        });
  }

  /**
   * 1 if the cosine between two columns is more than rounding explains, else 0. A negligible column
   * is left alone: where the rank is deficient, each sweep would only shrink it further.
   */
  private static Real needsRotation(Writer code, Real xx, Real yy, Real squaredDot) {
    double epsilon = code.epsilon();
    Real tolerance =
        code.ordinal(code.m()).plus(code.constant(2)).times(code.constant(epsilon * epsilon));
    Real needed = xx.times(yy).times(tolerance).ifLess(squaredDot, code.one(), code.zero());
    double negligible = Scaling.negligible(code);
    return code.constant(negligible * negligible).ifLess(xx.min(yy), needed, code.zero());
  }

  /**
   * Takes the cosine as its distance from 1. That of a small angle would round to 1, and hundreds
   * of such rotations would each lengthen the columns a little.
   */
  private static void rotate(
      Writer code, Slot slot, Index low, Index high, Real versine, Element sine) {
    Line x = code.column(slot, low);
    Line y = code.column(slot, high);
    code.update(
        code.start(),
        code.size(slot.rows()),
        row -> {
          Element left = x.get(row);
          Element right = y.get(row);
          Element first = left.minus(left.times(versine).plusProduct(sine, true, right));
          Element second = right.minus(right.times(versine).minusProduct(sine, false, left));
          return () -> {
            x.set(row, first);
            y.set(row, second);
          };
        });
  }

  /** Takes the norms of the columns for the singular values. */
  static void measure(Writer code) {
    Spectra.reportUnfinished(code, code.greatest(ROTATED));
    code.parallel(
        code.start(),
        code.n(),
        j -> {
          Line column = code.column(A, j);
          Real unit = Scaling.unitOf(code, column, code.start(), code.m());
          Real sum = Scaling.squares(code, column, code.start(), code.m(), code.one().over(unit));
          code.reals(VALUES).set(j, sum.sqrt().times(unit));
        });
  }

  /**
   * Finishes U and V, after a QR of the sorted columns. Its R is diagonal but for rounding errors,
   * and its Q is orthonormal even where columns are zero or mere noise.
   */
  static void formLeftVectors(Writer code) {
    Cells signs = code.reals(SIGNS);
    code.parallel(
        code.start(),
        code.n(),
        j -> {
          Real diagonal = code.column(A, j).real().get(j);
          signs.set(j, diagonal.ifLess(code.zero(), code.constant(-1), code.one()));
        });
    Householder.formInPlace(code, 0);
    code.parallel(
        code.start(),
        code.n(),
        j -> {
          Spectra.finishColumn(code, A, j, signs.get(j));
          Spectra.finishColumn(code, V, j, code.one());
        });
  }
}
