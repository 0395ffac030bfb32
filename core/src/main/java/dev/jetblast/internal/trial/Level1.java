package dev.jetblast.internal.trial;

import static dev.jetblast.ElementType.F16;
import static dev.jetblast.ElementType.F32;
import static dev.jetblast.internal.trial.Operand.Role.IN;
import static dev.jetblast.internal.trial.Operand.Role.INOUT;
import static dev.jetblast.internal.trial.Operand.Role.OUT;

import dev.jetblast.Givens;
import dev.jetblast.internal.trial.Routine.Level;
import java.util.List;
import java.util.function.Consumer;

/** The routines that map vectors of m elements to vectors. */
final class Level1 {
  private Level1() {}

  static List<Routine> routines() {
    return List.of(
        routine("axpy", Level1::axpy),
        routine("scal", Level1::scal),
        routine("copy", Level1::copy),
        routine("convert", Level1::convert),
        routine("swap", Level1::swap),
        routine("rot", Level1::rot),
        routine("rotm", Level1::rotm),
        routine("had", Level1::had));
  }

  private static Routine routine(String name, Consumer<Trial> description) {
    return new Routine(name, Level.VECTORS, "mb", description);
  }

  private static void axpy(Trial t) {
    t.takesFactorsPerItem();
    Factor alpha = t.alpha();
    Operand x = t.vector("x", t.m, IN).unreadWhereZero(alpha);
    Operand y = t.vector("y", t.m, INOUT);
    t.runs(
        switch (t.overload()) {
          case REAL -> () -> t.blas.axpy(alpha.real(), x.vectors(), y.vectors());
          case COMPLEX -> () -> t.blas.axpy(alpha.scalar(), x.vectors(), y.vectors());
          case PER_ITEM -> () -> t.blas.axpy(alpha.vector(), x.vectors(), y.vectors());
        });
    y.becomes(x.scaled(alpha).plus(y), Bound.sum(1));
  }

  private static void scal(Trial t) {
    Factor alpha = t.factor("alpha", -1, 0);
    Operand x = t.vector("x", t.m, INOUT).unreadWhereZero(alpha);
    t.runs(
        t.overload() == Trial.Overload.REAL
            ? () -> t.blas.scal(alpha.real(), x.vectors())
            : () -> t.blas.scal(alpha.scalar(), x.vectors()));
    x.becomes(x.scaled(alpha), Bound.sum(1));
  }

  private static void copy(Trial t) {
    Operand x = t.vector("x", t.m, IN);
    Operand y = t.vector("y", t.m, OUT);
    t.runs(() -> t.blas.copy(x.vectors(), y.vectors()));
    y.becomes(x, Bound.EXACT);
  }

  private static void convert(Trial t) {
    Operand x = t.operand("x", t.type == F32 ? F16 : F32, MatrixShape.vector(t.m), IN, null);
    Operand y = t.vector("y", t.m, OUT);
    t.runs(() -> t.blas.convert(x.vectors(), y.vectors()));
    y.becomes(x, Bound.EXACT);
  }

  private static void swap(Trial t) {
    Operand x = t.vector("x", t.m, INOUT);
    Operand y = t.vector("y", t.m, INOUT);
    t.runs(() -> t.blas.swap(x.vectors(), y.vectors()));
    x.becomes(y, Bound.EXACT);
    y.becomes(x, Bound.EXACT);
  }

  private static void rot(Trial t) {
    Factor c = Trial.real(t.factor("c", 2, 0));
    Factor s = t.factor("s", 3, 0);
    Operand x = t.vector("x", t.m, INOUT);
    Operand y = t.vector("y", t.m, INOUT);
    t.runs(
        t.overload() == Trial.Overload.REAL
            ? () -> t.blas.rot(x.vectors(), y.vectors(), c.real(), s.real())
            : () -> t.blas.rot(x.vectors(), y.vectors(), c.real(), s.scalar()));
    transform(x, y, c, s, s.map(sine -> sine.conjugated().negated()), c);
  }

  /** The flag says which elements of the matrix are given, and which are implied. */
  private static void rotm(Trial t) {
    int flag = t.option("flag", -1, -2, 0, 1);
    Factor h11 = Trial.real(t.factor("h11", 2, 0));
    Factor h21 = Trial.real(t.factor("h21", -3, 0));
    Factor h12 = Trial.real(t.factor("h12", 3, 0));
    Factor h22 = Trial.real(t.factor("h22", 2, 0));
    Operand x = t.vector("x", t.m, INOUT);
    Operand y = t.vector("y", t.m, INOUT);
    var h = new Givens.ModifiedRotation(flag, h11.real(), h21.real(), h12.real(), h22.real());
    t.runs(() -> t.blas.rotm(x.vectors(), y.vectors(), h));
    Values one = Values.constant(Exact.ONE);
    switch (flag) {
      case -1 -> transform(x, y, h11, h12, h21, h22);
      case 0 -> transform(x, y, one, h12, h21, one);
      case 1 -> transform(x, y, h11, one, one.map(Exact::negated), h22);
      default -> {}
    }
  }

  private static void transform(
      Operand x, Operand y, Values h11, Values h12, Values h21, Values h22) {
    x.becomes(x.scaled(h11).plus(y.scaled(h12)), Bound.sum(2));
    y.becomes(x.scaled(h21).plus(y.scaled(h22)), Bound.sum(2));
  }

  private static void had(Trial t) {
    Factor alpha = t.alpha();
    Factor beta = t.beta();
    Operand x = t.vector("x", t.m, IN).unreadWhereZero(alpha);
    Operand y = t.vector("y", t.m, IN).unreadWhereZero(alpha);
    Operand z = t.vector("z", t.m, INOUT).unreadWhereZero(beta);
    t.runs(() -> t.blas.had(alpha.scalar(), x.vectors(), y.vectors(), beta.scalar(), z.vectors()));
    z.becomes(x.combined(y, Exact::times).scaled(alpha).plus(z.scaled(beta)), Bound.sum(2));
  }
}
