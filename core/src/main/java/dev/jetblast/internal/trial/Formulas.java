package dev.jetblast.internal.trial;

import static dev.jetblast.ElementType.C32;
import static dev.jetblast.ElementType.F32;
import static dev.jetblast.internal.trial.Call.Form.A_TRANSPOSED;
import static dev.jetblast.internal.trial.Operand.Role.IN;
import static dev.jetblast.internal.trial.Operand.Role.INOUT;
import static dev.jetblast.internal.trial.Operand.Role.OUT;

import dev.jetblast.BoundFormula;
import dev.jetblast.ElementType;
import dev.jetblast.Formula;
import dev.jetblast.Term;
import dev.jetblast.internal.trial.Routine.Level;
import java.util.ArrayList;
import java.util.List;

/** Users' formulas: a chain of sums and products on matrices, and a step of Adam on vectors. */
final class Formulas {
  private static final double FIRST_DECAY = 0.875;
  private static final double SECOND_DECAY = 0.96875;
  private static final double EPSILON = 0x1p-7;
  private static final double RATE = 0x1p-10;

  private Formulas() {}

  static List<Routine> routines() {
    return List.of(
        new Routine("map", Level.MATRICES, "mnb", Formulas::chain),
        new Routine("map-adam", Level.VECTORS, "mb", Formulas::adam)
            .only(type -> !type.isComplex()));
  }

  /** {@code (alpha a + x) y + z}, as far as there are inputs. The last one may be broadcast. */
  private static void chain(Trial t) {
    int count = t.option("inputs", 2, 1, 3, 4);
    String broadcast = t.option("broadcast", "nothing", "row", "column", "value");
    boolean mixed = t.option("mixed types", false, false, true);
    Factor alpha = t.alpha();
    Operand a = t.matrix("a", t.m, t.n, A_TRANSPOSED);
    List<Object> arguments = new ArrayList<>();
    arguments.add(t.type.isComplex() ? alpha.scalar() : (Object) alpha.real());
    arguments.add(a.matrices());
    Values wanted = alpha.combined(a, Exact::times);
    for (int index = 1; index < count; index++) {
      // F32 is narrower than some types and real beside others, but never changes the arithmetic.
      ElementType type = mixed && index == 1 ? F32 : mixed && t.type.isComplex() ? C32 : t.type;
      Values next =
          input(t, "x" + index, type, index == count - 1 ? broadcast : "nothing", arguments);
      wanted = wanted.combined(next, index == 2 ? Exact::times : Exact::plus);
    }
    Operand result = t.matrix("result", t.m, t.n, OUT);
    BoundFormula formula = Formula.of(count + 1, Formulas::chain).on(arguments.toArray());
    t.runs(() -> t.blas.map(formula, result.matrices()));
    result.becomes(wanted, Bound.sum(count));
  }

  private static List<Term> chain(List<Term> inputs) {
    Term value = inputs.getFirst();
    for (int index = 1; index < inputs.size(); index++) {
      value = index % 2 == 1 ? value.times(inputs.get(index)) : value.plus(inputs.get(index));
    }
    return List.of(value);
  }

  /** Adds an argument, and returns its value at each element. */
  private static Values input(
      Trial t, String name, ElementType type, String broadcast, List<Object> arguments) {
    if (broadcast.equals("nothing")) {
      Operand matrix = t.operand(name, type, MatrixShape.general(t.m, t.n), IN, null);
      arguments.add(matrix.matrices());
      return matrix;
    }
    boolean isRow = broadcast.equals("row");
    boolean isColumn = broadcast.equals("column");
    long length = isRow ? t.n : isColumn ? t.m : 1;
    Operand vector = t.operand(name, type, MatrixShape.vector(length), IN, null);
    arguments.add(
        isRow
            ? vector.vectors().inEveryRow()
            : isColumn ? vector.vectors().inEveryColumn() : vector.vectors());
    return Values.of(
        vector.repeats(),
        (item, row, column) -> vector.at(item, isRow ? column : isColumn ? row : 0, 0));
  }

  /** The second moment is taken by its absolute value, so that it may start as any numbers. */
  private static void adam(Trial t) {
    Operand w = t.vector("w", t.m, INOUT);
    Operand m = t.vector("m", t.m, INOUT);
    Operand v = t.vector("v", t.m, INOUT);
    Operand g = t.vector("g", t.m, IN);
    BoundFormula step =
        Formula.of(5, Formulas::adam).on(w.vectors(), m.vectors(), v.vectors(), g.vectors(), RATE);
    t.runs(() -> t.blas.map(step, w.vectors(), m.vectors(), v.vectors()));
    Values first = decayed(m, FIRST_DECAY, g);
    Values second =
        decayed(v.map(old -> old.sumOfParts(true)), SECOND_DECAY, g.combined(g, Exact::times));
    Values change =
        first.combined(
            second,
            (mean, square) ->
                mean.times(Exact.of(-RATE / (Math.sqrt(square.real().high()) + EPSILON), 0)));
    m.becomes(first, Bound.sum(2));
    v.becomes(second, Bound.sum(3));
    // OpenCL lets a square root and a quotient be off by about three units in the last place each.
    w.becomes(w.plus(change), Bound.sum(6).plusUlps(12));
  }

  private static List<Term> adam(List<Term> inputs) {
    Term gradient = inputs.get(3);
    Term first = inputs.get(1).times(FIRST_DECAY).plus(gradient.times(1 - FIRST_DECAY));
    Term second =
        inputs.get(2).abs().times(SECOND_DECAY).plus(gradient.pow(2).times(1 - SECOND_DECAY));
    Term change = inputs.get(4).times(first).div(second.sqrt().plus(EPSILON));
    return List.of(inputs.get(0).minus(change), first, second);
  }

  private static Values decayed(Values old, double decay, Values latest) {
    return old.combined(
        latest,
        (before, now) -> before.times(Exact.of(decay, 0)).plus(now.times(Exact.of(1 - decay, 0))));
  }
}
