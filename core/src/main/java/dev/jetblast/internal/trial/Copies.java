package dev.jetblast.internal.trial;

import static dev.jetblast.internal.trial.Call.Form.A_TRANSPOSED;
import static dev.jetblast.internal.trial.Operand.Role.IN;
import static dev.jetblast.internal.trial.Operand.Role.INOUT;
import static dev.jetblast.internal.trial.Operand.Role.OUT;

import dev.jetblast.internal.trial.Call.Form;
import dev.jetblast.internal.trial.Routine.Level;
import java.util.List;

/** The routines that map a matrix of m by n to another. */
final class Copies {
  private Copies() {}

  static List<Routine> routines() {
    return List.of(
        new Routine("omatcopy", Level.MATRICES, "mnb", Copies::omatcopy)
            .timedOn(Shapes::addTransposes),
        new Routine("pad", Level.MATRICES, "mnb", Copies::pad),
        new Routine("softmax", Level.MATRICES, "mnb", Copies::softmax)
            .only(type -> !type.isComplex())
            .timedOn(Copies::rows));
  }

  private static void omatcopy(Trial t) {
    t.takesFactorsPerItem();
    Factor alpha = t.alpha();
    Operand a = t.matrix("a", t.m, t.n, A_TRANSPOSED).unreadWhereZero(alpha);
    Operand b = t.matrix("b", t.m, t.n, OUT);
    t.runs(
        switch (t.overload()) {
          case REAL -> () -> t.blas.omatcopy(alpha.real(), a.matrices(), b.matrices());
          case COMPLEX -> () -> t.blas.omatcopy(alpha.scalar(), a.matrices(), b.matrices());
          case PER_ITEM -> () -> t.blas.omatcopy(alpha.vector(), a.matrices(), b.matrices());
        });
    b.becomes(a.scaled(alpha), Bound.sum(1));
  }

  private static void pad(Trial t) {
    Factor alpha = t.alpha();
    Operand a = t.matrix("a", t.m, t.n, A_TRANSPOSED).unreadWhereZero(alpha);
    long rows = t.m + t.option("more rows", 3, 0, 1, 16, 33, 65);
    Operand b = t.matrix("b", rows, t.n + t.option("more columns", 3, 0, 1, 16, 33, 65), OUT);
    t.runs(() -> t.blas.pad(alpha.scalar(), a.matrices(), b.matrices()));
    b.becomes(a.scaled(alpha).within((row, column) -> row < t.m && column < t.n), Bound.sum(1));
  }

  private static void rows(Shapes all) {
    all.add(1, all.elements / 128, 128, 1, 1, Form.ROW_MAJOR);
    all.add(1, all.elements / 2048, 2048, 1, 1, Form.ROW_MAJOR);
  }

  private static void softmax(Trial t) {
    boolean inPlace = t.option("in place", false, true);
    Operand a = t.matrix("a", t.m, t.n, inPlace ? INOUT : IN);
    Operand b = inPlace ? a : t.matrix("b", t.m, t.n, OUT);
    t.runs(() -> t.blas.softmax(a.matrices(), b.matrices()));
    if (t.exact()) {
      // A row has a power of two of equal peaks, and the rest is too far below them to count.
      long peaks = Long.highestOneBit(Math.min(t.n, 1024));
      a.holds(
          (item, row, column) ->
              Exact.of(
                  (item % PeriodicIntegers.ITEM_PERIOD + 7 * row + column) % t.n < peaks
                      ? 100.0 * (row % 3)
                      : -1024,
                  0));
    }
    Values powers = a.map(x -> Exact.of(Math.exp(x.real().high()), 0));
    Values sums = powers.times(Values.constant(Exact.ONE), t.n);
    // Beyond the sum's bound, a few units for each exponential, its argument and the division.
    b.becomes(
        (item, row, column) -> powers.at(item, row, column).over(sums.at(item, row, 0)),
        Bound.sum(t.n).plusUnits(21));
  }
}
