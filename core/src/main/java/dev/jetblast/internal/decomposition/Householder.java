package dev.jetblast.internal.decomposition;

import static dev.jetblast.internal.operation.Slot.A;
import static dev.jetblast.internal.operation.Slot.B;
import static dev.jetblast.internal.operation.Slot.COLUMN_UNITS;
import static dev.jetblast.internal.operation.Slot.TAU;

import dev.jetblast.internal.operation.Slot.Size;
import java.util.function.Consumer;

/**
 * QR by reflectors, in LAPACK's convention. Reflector k is {@code I - tau[k] v adjoint(v)}. Its v
 * has a 1 as its head, which is not stored, and the rest of it in column k of A. Q is their
 * product, the first on the left.
 */
final class Householder {
  private Householder() {}

  /**
   * Makes the reflector whose adjoint takes column k, from the head on, to a real multiple of its
   * first unit vector, as {@code larfg} does.
   *
   * @param keep stores that multiple
   */
  static void generate(Writer code, Index k, Index head, Consumer<Real> keep) {
    Line x = code.column(A, k);
    Real unit = Scaling.unitOf(code, x, head, code.m());
    Real reciprocal = code.one().over(unit);
    Real tail = Scaling.squares(code, x, head.plus(1), code.m(), reciprocal);
    Element alpha = x.get(head).times(reciprocal);
    Real imaginary = alpha.imaginary();
    Real rest = imaginary == null ? tail : tail.plusProduct(imaginary, imaginary);
    Real norm = rest.plusProduct(alpha.real(), alpha.real()).sqrt();
    // With nothing to take away, the reflector is the identity.
    Real zero = code.zero();
    Real beta = rest.ifEqual(zero, alpha.real(), alpha.real().ifLess(zero, norm, zero.minus(norm)));
    Element gap = new Element(alpha.real().minus(beta), imaginary);
    Element tau = gap.over(zero.minus(beta)).map(part -> rest.ifEqual(zero, zero, part));
    Element factor =
        (imaginary == null
                ? code.element(code.one().over(gap.real()))
                : gap.times(true, code.element(code.one().over(gap.square()))))
            .map(part -> rest.ifEqual(zero, zero, part));
    code.parallel(
        head.plus(1),
        code.m(),
        row -> x.set(row, factor.times(false, x.get(row).times(reciprocal))));
    code.once(
        () -> {
          code.vector(TAU).set(k, tau);
          keep.accept(beta.times(unit));
        });
  }

  /** Applies reflector k, or its adjoint, to a column. */
  private static void reflect(Writer code, Index k, Index head, boolean adjoint, Line y) {
    Line v = code.column(A, k);
    Element dot = y.get(head).variable();
    code.addDot(dot, v, y, head.plus(1), code.m());
    Element multiple = code.vector(TAU).get(k).times(adjoint, dot);
    y.set(head, y.get(head).minus(multiple));
    code.subtractMultiple(y, multiple, v, head.plus(1), code.m());
  }

  static void factor(Writer code) {
    factor(code, code.n());
  }

  /** Factors A, and applies the adjoint of Q to all columns up to an end, which may lie in B. */
  static void factor(Writer code, Index end) {
    code.loop(
        code.start(),
        code.size(Size.STEPS),
        k -> {
          generate(code, k, k, beta -> code.column(A, k).set(k, code.element(beta)));
          code.parallel(k.plus(1), end, j -> reflect(code, k, k, true, code.column(A, j)));
        });
  }

  /** Scaling a column of A scales that of R, and leaves the reflectors as they are. */
  static void unscaleTriangle(Writer code) {
    Cells units = code.reals(COLUMN_UNITS);
    code.parallel(
        code.start(),
        code.size(Size.STEPS),
        index -> {
          Line row = code.row(A, index);
          code.update(index, code.n(), j -> row.setting(j, row.get(j).times(units.get(j))));
        });
  }

  /** Multiplies a column by Q or by its adjoint. */
  static void multiply(Writer code, boolean adjoint, Line y) {
    Consumer<Index> step = k -> reflect(code, k, k, adjoint, y);
    if (adjoint) {
      code.loop(code.start(), code.n(), step);
    } else {
      code.backwards(code.start(), code.n(), step);
    }
  }

  /** Multiplies B by Q or by its adjoint. */
  static void multiply(Writer code, boolean adjoint) {
    code.parallel(
        code.n(),
        code.width(),
        j -> {
          Real unit = Scaling.scaleColumn(code, j, code.m());
          Line y = code.column(A, j);
          multiply(code, adjoint, y);
          code.map(y, code.start(), code.m(), element -> element.times(unit));
        });
  }

  /** Sets B to columns of Q. */
  static void formColumns(Writer code) {
    code.parallel(
        code.start(),
        code.size(Size.K),
        j -> {
          Line y = code.column(B, j);
          code.setUnitVector(y, code.m(), code.ordinal(j).plus(code.parameter()));
          multiply(code, false, y);
        });
  }

  /**
   * Replaces the reflectors by columns of their product.
   *
   * @param shift how far below the diagonal their heads lie; so many first columns are left alone
   */
  static void formInPlace(Writer code, int shift) {
    code.backwards(
        code.start(),
        code.n().plus(-shift),
        k -> {
          Index head = k.plus(shift);
          code.parallel(
              head.plus(1), code.n(), j -> reflect(code, k, head, false, code.column(A, j)));
          Line v = code.column(A, k);
          Line q = code.column(A, head);
          Element negated = code.element(code.zero()).minus(code.vector(TAU).get(k));
          code.parallel(head.plus(1), code.m(), i -> q.set(i, negated.times(false, v.get(i))));
          code.parallel(code.start(), head, i -> q.set(i, code.element(code.zero())));
          code.once(
              () -> q.set(head, new Element(negated.real().plus(code.one()), negated.imaginary())));
        });
  }
}
