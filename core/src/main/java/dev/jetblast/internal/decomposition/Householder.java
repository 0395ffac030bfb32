package dev.jetblast.internal.decomposition;

import static dev.jetblast.internal.operation.Slot.A;
import static dev.jetblast.internal.operation.Slot.B;
import static dev.jetblast.internal.operation.Slot.COLUMN_UNITS;
import static dev.jetblast.internal.operation.Slot.TAU;

import dev.jetblast.internal.operation.Slot;
import dev.jetblast.internal.operation.Slot.Size;
import java.util.function.Consumer;

/**
 * QR by reflectors, in LAPACK's convention. Reflector k is {@code I - tau[k] v adjoint(v)}. Its v
 * has a 1 as its head, which is stored only while it is applied, and the rest of it in column k of
 * A. Q is their product, the first on the left.
 */
final class Householder {
  private Householder() {}

  /** The factor of a reflector, and what it leaves of its own column. */
  record Reflector(Element tau, Real beta) {}

  /**
   * Makes the reflector whose adjoint takes column k, from the head on, to a real multiple of its
   * first unit vector, as {@code larfg} does. It stores the head too. The column has been scaled,
   * so a part whose squares underflow is far below its rounding errors.
   */
  static Reflector generate(Writer code, Slot slot, Index k, Index head) {
    Line x = code.column(slot, k);
    Index rows = code.size(slot.rows());
    Real tail = code.squares(x::get, head.plus(1), rows);
    Element alpha = x.get(head);
    Real imaginary = alpha.imaginary();
    Real rest = imaginary == null ? tail : tail.plusProduct(imaginary, imaginary);
    Real norm = rest.plusProduct(alpha.real(), alpha.real()).sqrt();
    // With nothing to take away, the reflector is the identity.
    Real zero = code.zero();
    Real least = code.constant(code.leastNormal() / code.epsilon());
    Real beta = rest.ifLess(least, alpha.real(), alpha.real().ifLess(zero, norm, zero.minus(norm)));
    Element gap = new Element(alpha.real().minus(beta), imaginary);
    Element tau = gap.overNormal(zero.minus(beta)).map(part -> rest.ifLess(least, zero, part));
    Element factor =
        (imaginary == null
                ? code.element(gap.real().reciprocal())
                : gap.times(true, code.element(gap.square().reciprocal())))
            .map(part -> rest.ifLess(least, zero, part));
    code.parallelRows(head.plus(1), rows, row -> x.set(row, factor.times(false, x.get(row))));
    code.once(
        () -> {
          code.vector(TAU).set(k, tau);
          x.set(head, code.element(code.one()));
        });
    return new Reflector(tau, beta);
  }

  /** Applies reflector k of a slot, whose head is stored, or its adjoint, to a column. */
  private static void reflect(
      Writer code, Slot slot, Index k, Index head, Element tau, boolean adjoint, Line y) {
    Line v = code.column(slot, k);
    Index rows = code.size(slot.rows());
    code.subtractMultiple(y, tau.times(adjoint, code.dot(v, y, head, rows)), v, head, rows);
  }

  /** Replaces the diagonal of R by the heads of the reflectors. */
  static void storeHeads(Writer code) {
    code.parallel(code.start(), code.n(), k -> code.column(A, k).set(k, code.element(code.one())));
  }

  static void factor(Writer code) {
    factor(code, code.n());
  }

  /** Factors A, and applies the adjoint of Q to all columns up to an end, which may lie in B. */
  static void factor(Writer code, Index end) {
    code.descend(
        end,
        k -> {
          Reflector own = generate(code, A, k, k);
          code.parallel(
              k.plus(1), end, j -> reflect(code, A, k, k, own.tau, true, code.column(A, j)));
          code.once(() -> code.column(A, k).set(k, code.element(own.beta)));
        });
  }

  /** Scaling a column of A scales that of R, and leaves the reflectors as they are. */
  static void unscaleTriangle(Writer code) {
    Index steps = code.size(Size.STEPS);
    code.parallel(code.start(), steps, j -> unscale(code, j, j.plus(1)));
    code.parallel(steps, code.n(), j -> unscale(code, j, code.m()));
  }

  private static void unscale(Writer code, Index column, Index rows) {
    Real unit = code.reals(COLUMN_UNITS).get(column);
    code.map(code.column(A, column), code.start(), rows, element -> element.times(unit));
  }

  /** Multiplies a column by Q or by its adjoint, after {@link #storeHeads}. */
  static void multiply(Writer code, boolean adjoint, Line y) {
    Consumer<Index> step = k -> reflect(code, A, k, k, code.vector(TAU).get(k), adjoint, y);
    if (adjoint) {
      code.loop(code.start(), code.n(), step);
    } else {
      code.backwards(code.start(), code.n(), step);
    }
  }

  /** Multiplies B by Q or by its adjoint. */
  static void multiply(Writer code, boolean adjoint) {
    storeHeads(code);
    code.parallel(
        code.n(),
        code.width(),
        j -> {
          Scaling.scaleColumn(code, j, code.m());
          multiply(code, adjoint, code.column(A, j));
          unscale(code, j, code.m());
        });
  }

  /** Sets B to columns of Q. */
  static void formColumns(Writer code) {
    storeHeads(code);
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
  static void formInPlace(Writer code, Slot slot, int shift) {
    Index rows = code.size(slot.rows());
    code.backwards(
        code.start(),
        code.n().plus(-shift),
        k -> {
          Index head = k.plus(shift);
          Line v = code.column(slot, k);
          Element tau = code.vector(TAU).get(k);
          code.once(() -> v.set(head, code.element(code.one())));
          code.parallel(
              head.plus(1),
              code.n(),
              j -> reflect(code, slot, k, head, tau, false, code.column(slot, j)));
          Line q = code.column(slot, head);
          Element negated = code.element(code.zero()).minus(tau);
          code.parallelRows(head.plus(1), rows, i -> q.set(i, negated.times(false, v.get(i))));
          code.parallelRows(code.start(), head, i -> q.set(i, code.element(code.zero())));
          code.once(
              () -> q.set(head, new Element(negated.real().plus(code.one()), negated.imaginary())));
        });
  }
}
