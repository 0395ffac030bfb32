package dev.jetblast.internal.decomposition;

import static dev.jetblast.internal.operation.Slot.A;
import static dev.jetblast.internal.operation.Slot.ROTATED;
import static dev.jetblast.internal.operation.Slot.SIGNS;
import static dev.jetblast.internal.operation.Slot.V;
import static dev.jetblast.internal.operation.Slot.VALUES;
import static dev.jetblast.internal.operation.Slot.VECTOR;

import dev.jetblast.internal.decomposition.Program.Stage;
import dev.jetblast.internal.operation.Slot;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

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

  /**
   * Stages that start V as the eigenvectors of {@code adjoint(A) A}, and multiply A by it. Squaring
   * loses the vectors of small values, but V is unitary all the same, and the sweeps mend what is
   * left. Most matrices then need two or three in place of ten.
   */
  static List<Consumer<Writer>> preconditioning() {
    return List.of(
        Jacobi::formGram,
        code -> Tridiagonal.reduce(code, V),
        code -> Tridiagonal.formQ(code, V),
        code -> Tridiagonal.diagonalise(code, V, true),
        Jacobi::multiplyByV);
  }

  private static void formGram(Writer code) {
    code.parallel(
        code.start(),
        code.n(),
        j ->
            code.loop(
                code.start(),
                j.plus(1),
                i -> {
                  Element dot =
                      code.dot(code.column(A, j), code.column(A, i), code.start(), code.m());
                  code.column(V, i).set(j, dot.times(code.constant(1 / Scaling.ITEM_SIZE)));
                }));
    Tridiagonal.mirror(code, V);
  }

  private static void multiplyByV(Writer code) {
    Line product = code.vector(VECTOR);
    code.loop(
        code.start(),
        code.m(),
        i -> {
          Line row = code.row(A, i);
          code.parallel(
              code.start(),
              code.n(),
              j -> {
                Line v = code.column(V, j);
                Element sum = code.newSum();
                code.sum(
                    code.start(),
                    code.n(),
                    sum.parts(),
                    k -> sum.set(sum.plusProduct(row.get(k), false, v.get(k))));
                product.set(j, sum);
              });
          code.parallel(code.start(), code.n(), j -> row.set(j, product.get(j)));
        });
  }

  static Stage sweeps(boolean vectors) {
    return new Stage(code -> sweep(code, vectors), MOST_SWEEPS, code -> code.greatest(ROTATED));
  }

  private static void sweep(Writer code, boolean vectors) {
    Cells rotated = code.reals(ROTATED);
    code.parallelRows(code.start(), code.n(), j -> rotated.set(j, code.zero()));
    code.pairs(
        (low, high) -> {
          Line x = code.column(A, low);
          Line y = code.column(A, high);
          Real xx = code.zero().variable();
          Real yy = code.zero().variable();
          Element xy = code.newSum();
          code.sum(
              code.start(),
              code.m(),
              Stream.concat(Stream.of(xx, yy), xy.parts().stream()).toList(),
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
                // The tangent, xy / side, is the smaller root, so the angle is within 45 degrees.
                Real half = yy.minus(xx).times(code.constant(0.5));
                Real side = half.abs().plus(square.plusProduct(half, half).sqrt());
                Real squaredHypotenuse = square.plusProduct(side, side);
                Real ofSine = squaredHypotenuse.reciprocalRoot();
                Real ofShear = side.plusProduct(squaredHypotenuse, ofSine).reciprocal();
                Element opposite =
                    xy.times(half.ifLess(code.zero(), code.constant(-1), code.one()));
                Element sine = opposite.times(needed.ifEqual(code.zero(), code.zero(), ofSine));
                Element shear = opposite.times(needed.ifEqual(code.zero(), code.zero(), ofShear));
                rotate(code, A, low, high, shear, sine);
                if (vectors) {
                  rotate(code, V, low, high, shear, sine);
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
   * Rotates by three shears, the outer ones by the tangent of half the angle. That needs no cosine:
   * that of a small angle would round to 1, and each such rotation lengthen the columns a little.
   */
  private static void rotate(
      Writer code, Slot slot, Index low, Index high, Element shear, Element sine) {
    Line x = code.column(slot, low);
    Line y = code.column(slot, high);
    code.update(
        code.start(),
        code.size(slot.rows()),
        row -> {
          Element right = y.get(row);
          Element between = x.get(row).minusProduct(shear, true, right);
          Element second = right.plusProduct(sine, false, between);
          Element first = between.minusProduct(shear, true, second);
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
          Real unit = Scaling.unitOf(code, column, code.m());
          Real reciprocal = unit.reciprocal();
          Real sum = code.squares(row -> column.get(row).times(reciprocal), code.start(), code.m());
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
    Householder.formInPlace(code, A, 0);
    code.parallel(
        code.start(),
        code.n(),
        j -> {
          Spectra.finishColumn(code, A, j, signs.get(j));
          Spectra.finishColumn(code, V, j, code.one());
        });
  }
}
