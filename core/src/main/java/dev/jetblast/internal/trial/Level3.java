package dev.jetblast.internal.trial;

import static dev.jetblast.internal.trial.Call.Form.A_TRANSPOSED;
import static dev.jetblast.internal.trial.Call.Form.B_TRANSPOSED;
import static dev.jetblast.internal.trial.Operand.Role.IN;
import static dev.jetblast.internal.trial.Operand.Role.INOUT;

import dev.jetblast.Complex;
import dev.jetblast.ElementType;
import dev.jetblast.internal.trial.MatrixShape.Kind;
import dev.jetblast.internal.trial.MatrixShape.Storage;
import dev.jetblast.internal.trial.Operand.Role;
import dev.jetblast.internal.trial.Routine.Level;
import java.util.List;
import java.util.function.Consumer;

/** Level 3 with a triangle of side m. The other operands have n vectors, or a depth of k. */
final class Level3 {
  private Level3() {}

  static List<Routine> routines() {
    return List.of(
        routine("gemmt", "mk", Level3::gemmt),
        routine("symm", "mn", t -> symm(t, Kind.SYMMETRIC)),
        routine("hemm", "mn", t -> symm(t, Kind.HERMITIAN)).distinctFor(ElementType::isComplex),
        routine("syrk", "mk", t -> syrk(t, Kind.SYMMETRIC)).timedOn(Level3::gramMatrices),
        routine("herk", "mk", t -> syrk(t, Kind.HERMITIAN)).distinctFor(ElementType::isComplex),
        routine("syr2k", "mk", t -> syr2k(t, Kind.SYMMETRIC)),
        routine("her2k", "mk", t -> syr2k(t, Kind.HERMITIAN)).distinctFor(ElementType::isComplex),
        routine("trmm", "mn", Level3::trmm).timedOn(Level3::triangles),
        routine("trsm", "mnb", Level3::trsm).timedOn(Level3::triangles));
  }

  private static Routine routine(String name, String sizes, Consumer<Trial> description) {
    return new Routine(name, Level.PRODUCTS, sizes, description);
  }

  private static void gramMatrices(Shapes shapes) {
    shapes.addUsual(Level.PRODUCTS);
    shapes.add(2, 50, 1, shapes.elements / 200, 1);
  }

  private static void triangles(Shapes shapes) {
    shapes.add(0, 64, shapes.side, 1, 1);
    shapes.add(1, 16, 16, 1, shapes.elements / 1024);
    shapes.add(3, shapes.side / 2, shapes.side / 2, 1, 1);
  }

  private static void gemmt(Trial t) {
    Factor alpha = t.alpha();
    Factor beta = t.beta();
    Operand a = t.matrix("a", t.m, t.k, A_TRANSPOSED).unreadWhereZero(alpha);
    Operand b = t.matrix("b", t.k, t.m, B_TRANSPOSED).unreadWhereZero(alpha);
    Operand c = t.triangle("c", Storage.FULL, Kind.TRIANGULAR, INOUT).unreadWhereZero(beta);
    t.runs(() -> t.blas.gemmt(alpha.scalar(), a.matrix(), b.matrix(), beta.scalar(), c.triangle()));
    updates(t, alpha, a.times(b, t.k).scaled(alpha), beta, c, t.k);
  }

  private static void syrk(Trial t, Kind kind) {
    boolean hermitian = kind == Kind.HERMITIAN;
    Factor alpha = hermitian ? Trial.real(t.alpha()) : t.alpha();
    Factor beta = hermitian ? Trial.real(t.beta()) : t.beta();
    Operand a = t.matrix("a", t.m, t.k, A_TRANSPOSED).unreadWhereZero(alpha);
    Operand c = t.triangle("c", Storage.FULL, kind, INOUT).unreadWhereZero(beta);
    t.runs(
        hermitian
            ? () -> t.blas.herk(alpha.real(), a.matrix(), beta.real(), c.hermitian())
            : () -> t.blas.syrk(alpha.scalar(), a.matrix(), beta.scalar(), c.symmetric()));
    updates(t, alpha, a.times(a.transposed(hermitian), t.k).scaled(alpha), beta, c, t.k);
  }

  private static void syr2k(Trial t, Kind kind) {
    boolean hermitian = kind == Kind.HERMITIAN;
    Factor alpha = t.alpha();
    Factor beta = hermitian ? Trial.real(t.beta()) : t.beta();
    Operand a = t.matrix("a", t.m, t.k, IN).unreadWhereZero(alpha);
    Operand b = t.matrix("b", t.m, t.k, IN).unreadWhereZero(alpha);
    Operand c = t.triangle("c", Storage.FULL, kind, INOUT).unreadWhereZero(beta);
    t.runs(
        hermitian
            ? () -> t.blas.her2k(alpha.scalar(), a.matrix(), b.matrix(), beta.real(), c.hermitian())
            : () ->
                t.blas.syr2k(alpha.scalar(), a.matrix(), b.matrix(), beta.scalar(), c.symmetric()));
    Values half = a.times(b.transposed(hermitian), t.k).scaled(alpha);
    updates(t, alpha, half.plusTranspose(hermitian), beta, c, 2 * t.k);
  }

  /** With nothing to add and a beta of 1, not even a Hermitian diagonal is written. */
  private static void updates(
      Trial t, Factor alpha, Values term, Factor beta, Operand c, long depth) {
    t.multiplyAdds(0.5 * t.m * t.m * depth);
    if (!((depth == 0 || alpha.isZero()) && beta.scalar().equals(new Complex(1, 0)))) {
      c.becomes(term.plus(c.scaled(beta)), Bound.sum(depth));
    }
  }

  /** A matrix that the triangle multiplies from the left or from the right. */
  private static Operand beside(Trial t, String name, boolean left, Role role) {
    return t.matrix(name, left ? t.m : t.n, left ? t.n : t.m, role);
  }

  private static void symm(Trial t, Kind kind) {
    boolean left = t.option("left", true, false);
    Factor alpha = t.alpha();
    Factor beta = t.beta();
    Operand a = t.triangle("a", Storage.FULL, kind, IN).unreadWhereZero(alpha);
    Operand b = beside(t, "b", left, IN).unreadWhereZero(alpha);
    Operand c = beside(t, "c", left, INOUT).unreadWhereZero(beta);
    if (kind == Kind.HERMITIAN && left) {
      t.runs(
          () -> t.blas.hemm(alpha.scalar(), a.hermitian(), b.matrix(), beta.scalar(), c.matrix()));
    } else if (kind == Kind.HERMITIAN) {
      t.runs(
          () -> t.blas.hemm(alpha.scalar(), b.matrix(), a.hermitian(), beta.scalar(), c.matrix()));
    } else if (left) {
      t.runs(
          () -> t.blas.symm(alpha.scalar(), a.symmetric(), b.matrix(), beta.scalar(), c.matrix()));
    } else {
      t.runs(
          () -> t.blas.symm(alpha.scalar(), b.matrix(), a.symmetric(), beta.scalar(), c.matrix()));
    }
    c.becomes(Triangles.product(t, a, b, left).scaled(alpha).plus(c.scaled(beta)), Bound.sum(t.m));
    t.multiplyAdds((double) t.m * t.m * t.n);
  }

  private static void trmm(Trial t) {
    boolean left = t.option("left", true, false);
    Factor alpha = t.alpha();
    Operand a = Triangles.toMultiply(t, Storage.FULL).unreadWhereZero(alpha);
    Operand b = beside(t, "b", left, INOUT).unreadWhereZero(alpha);
    t.runsInPlace(
        left
            ? () -> t.blas.trmm(alpha.scalar(), a.triangle(), b.matrix())
            : () -> t.blas.trmm(alpha.scalar(), b.matrix(), a.triangle()));
    b.becomes(Triangles.product(t, a, b, left).scaled(alpha), Bound.sum(t.m + 2));
    t.multiplyAdds(0.5 * t.m * t.m * t.n);
  }

  private static void trsm(Trial t) {
    boolean left = t.option("left", true, false);
    Factor alpha = t.alpha();
    Operand a = Triangles.toSolve(t, Storage.FULL).unreadWhereZero(alpha);
    Operand b = beside(t, "b", left, INOUT).unreadWhereZero(alpha);
    t.runsInPlace(
        left
            ? () -> t.blas.trsm(alpha.scalar(), a.triangles(), b.matrices())
            : () -> t.blas.trsm(alpha.scalar(), b.matrices(), a.triangles()));
    Triangles.solves(t, alpha, a, b, left);
    t.multiplyAdds(0.5 * t.m * t.m * t.n);
  }
}
