package dev.jetblast.internal.trial;

import static dev.jetblast.internal.trial.Call.Form.A_TRANSPOSED;
import static dev.jetblast.internal.trial.Operand.Role.IN;
import static dev.jetblast.internal.trial.Operand.Role.INOUT;

import dev.jetblast.ElementType;
import dev.jetblast.internal.trial.MatrixShape.Kind;
import dev.jetblast.internal.trial.MatrixShape.Storage;
import dev.jetblast.internal.trial.Routine.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Level 2, on a matrix of m by n, or a square one of side m. */
final class Level2 {
  private Level2() {}

  static List<Routine> routines() {
    List<Routine> all = new ArrayList<>();
    all.add(routine("gemv", "mnb", Level2::gemv).timedOn(Level2::gemvShapes));
    all.add(routine("gbmv", "mn", Level2::gbmv));
    all.add(routine("ger", "mn", t -> ger(t, true, false)).distinctFor(type -> !type.isComplex()));
    all.add(routine("geru", "mn", t -> ger(t, false, false)).distinctFor(ElementType::isComplex));
    all.add(routine("gerc", "mn", t -> ger(t, false, true)).distinctFor(ElementType::isComplex));
    addStructured(all, Storage.FULL, "sy", "he", "tr");
    addStructured(all, Storage.BAND, "sb", "hb", "tb");
    addStructured(all, Storage.PACKED, "sp", "hp", "tp");
    return all;
  }

  private static void addStructured(
      List<Routine> all, Storage storage, String symmetric, String hermitian, String triangular) {
    for (Kind kind : List.of(Kind.SYMMETRIC, Kind.HERMITIAN)) {
      String prefix = kind == Kind.SYMMETRIC ? symmetric : hermitian;
      Predicate<ElementType> distinct = type -> kind == Kind.SYMMETRIC || type.isComplex();
      all.add(routine(prefix + "mv", "m", t -> symv(t, storage, kind)).distinctFor(distinct));
      if (storage != Storage.BAND) {
        all.add(routine(prefix + "r", "m", t -> syr(t, storage, kind)).distinctFor(distinct));
        all.add(routine(prefix + "r2", "m", t -> syr2(t, storage, kind)).distinctFor(distinct));
      }
    }
    Consumer<Shapes> shapes = some -> some.add(1, some.side / 2, 1, 1, 1);
    Consumer<Shapes> transposed = some -> some.add(1, some.side / 2, 1, 1, 1, A_TRANSPOSED);
    all.add(
        routine(triangular + "mv", "m", t -> trmv(t, storage)).timedOn(shapes.andThen(transposed)));
    all.add(routine(triangular + "sv", "m", t -> trsv(t, storage)).timedOn(shapes));
  }

  private static Routine routine(String name, String sizes, Consumer<Trial> description) {
    return new Routine(name, Level.MATRICES, sizes, description);
  }

  private static void gemvShapes(Shapes shapes) {
    shapes.addTransposes();
    shapes.add(1, shapes.elements / 31, 31, 1, 1, A_TRANSPOSED);
  }

  private static void gemv(Trial t) {
    t.takesFactorsPerItem();
    Factor alpha = t.alpha();
    Factor beta = t.beta();
    Operand a = t.matrix("a", t.m, t.n, A_TRANSPOSED).unreadWhereZero(alpha);
    Operand x = t.vector("x", t.n, IN).unreadWhereZero(alpha);
    Operand y = t.vector("y", t.m, INOUT).unreadWhereZero(beta);
    t.runs(
        switch (t.overload()) {
          case REAL ->
              () -> t.blas.gemv(alpha.real(), a.matrices(), x.vectors(), beta.real(), y.vectors());
          case COMPLEX ->
              () ->
                  t.blas.gemv(
                      alpha.scalar(), a.matrices(), x.vectors(), beta.scalar(), y.vectors());
          case PER_ITEM ->
              () ->
                  t.blas.gemv(
                      alpha.vector(), a.matrices(), x.vectors(), beta.vector(), y.vectors());
        });
    multiplies(alpha, a, x, beta, y, t.n);
  }

  /** As in the reference BLAS, an empty x leaves y alone, whatever beta is. */
  private static void multiplies(
      Factor alpha, Operand a, Operand x, Factor beta, Operand y, long length) {
    if (length > 0) {
      y.becomes(a.times(x, length).scaled(alpha).plus(y.scaled(beta)), Bound.sum(length));
    }
  }

  private static void gbmv(Trial t) {
    Factor alpha = t.alpha();
    Factor beta = t.beta();
    int below = t.option("diagonals below", 37, 0, 1, 3, 40, 200);
    int above = t.option("diagonals above", 5, 0, 1, 8, 40, 200);
    var band = new MatrixShape(t.m, t.n, Storage.BAND, Kind.GENERAL, below, above, false);
    Operand a = t.operand("a", t.type, band, IN, A_TRANSPOSED).unreadWhereZero(alpha);
    Operand x = t.vector("x", t.n, IN).unreadWhereZero(alpha);
    Operand y = t.vector("y", t.m, INOUT).unreadWhereZero(beta);
    t.runs(() -> t.blas.gbmv(alpha.scalar(), a.band(), x.vector(), beta.scalar(), y.vector()));
    multiplies(alpha, a, x, beta, y, t.n);
  }

  private static void ger(Trial t, boolean real, boolean conjugate) {
    Factor alpha = real ? Trial.real(t.alpha()) : t.alpha();
    Operand x = t.vector("x", t.m, IN).unreadWhereZero(alpha);
    Operand y = t.vector("y", t.n, IN).unreadWhereZero(alpha);
    Operand a = t.matrix("a", t.m, t.n, INOUT);
    if (real) {
      t.runs(() -> t.blas.ger(alpha.real(), x.vector(), y.vector(), a.matrix()));
    } else if (conjugate) {
      t.runs(() -> t.blas.gerc(alpha.scalar(), x.vector(), y.vector(), a.matrix()));
    } else {
      t.runs(() -> t.blas.geru(alpha.scalar(), x.vector(), y.vector(), a.matrix()));
    }
    a.becomes(x.times(y.transposed(conjugate), 1).scaled(alpha).plus(a), Bound.sum(2));
  }

  private static void symv(Trial t, Storage storage, Kind kind) {
    Factor alpha = t.alpha();
    Factor beta = t.beta();
    Operand a = t.triangle("a", storage, kind, IN).unreadWhereZero(alpha);
    Operand x = t.vector("x", t.m, IN).unreadWhereZero(alpha);
    Operand y = t.vector("y", t.m, INOUT).unreadWhereZero(beta);
    t.runs(
        kind == Kind.HERMITIAN
            ? () ->
                t.blas.hemv(alpha.scalar(), a.hermitian(), x.vector(), beta.scalar(), y.vector())
            : () ->
                t.blas.symv(alpha.scalar(), a.symmetric(), x.vector(), beta.scalar(), y.vector()));
    multiplies(alpha, a, x, beta, y, t.m);
  }

  private static void syr(Trial t, Storage storage, Kind kind) {
    boolean hermitian = kind == Kind.HERMITIAN;
    Factor alpha = hermitian ? Trial.real(t.alpha()) : t.alpha();
    Operand x = t.vector("x", t.m, IN).unreadWhereZero(alpha);
    Operand a = t.triangle("a", storage, kind, INOUT);
    t.runs(
        hermitian
            ? () -> t.blas.her(alpha.real(), x.vector(), a.hermitian())
            : () -> t.blas.syr(alpha.scalar(), x.vector(), a.symmetric()));
    if (!alpha.isZero()) {
      a.becomes(x.times(x.transposed(hermitian), 1).scaled(alpha).plus(a), Bound.sum(3));
    }
  }

  private static void syr2(Trial t, Storage storage, Kind kind) {
    boolean hermitian = kind == Kind.HERMITIAN;
    Factor alpha = t.alpha();
    Operand x = t.vector("x", t.m, IN).unreadWhereZero(alpha);
    Operand y = t.vector("y", t.m, IN).unreadWhereZero(alpha);
    Operand a = t.triangle("a", storage, kind, INOUT);
    t.runs(
        hermitian
            ? () -> t.blas.her2(alpha.scalar(), x.vector(), y.vector(), a.hermitian())
            : () -> t.blas.syr2(alpha.scalar(), x.vector(), y.vector(), a.symmetric()));
    if (!alpha.isZero()) {
      Values half = x.times(y.transposed(hermitian), 1).scaled(alpha);
      a.becomes(half.plusTranspose(hermitian).plus(a), Bound.sum(3));
    }
  }

  private static void trmv(Trial t, Storage storage) {
    Operand a = Triangles.toMultiply(t, storage);
    Operand x = t.vector("x", t.m, INOUT);
    t.runsInPlace(() -> t.blas.trmv(a.triangle(), x.vector()));
    x.becomes(a.times(x, t.m), Bound.sum(t.m));
  }

  private static void trsv(Trial t, Storage storage) {
    Operand a = Triangles.toSolve(t, storage);
    Operand x = t.vector("x", t.m, INOUT);
    t.runsInPlace(() -> t.blas.trsv(a.triangle(), x.vector()));
    Triangles.solves(t, Values.constant(Exact.ONE), a, x, true);
  }
}
