package dev.jetblast.internal.cpu.formula;

import static java.util.Objects.requireNonNull;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Vec;
import dev.jetblast.internal.cpu.kernel.Elements;
import dev.jetblast.internal.cpu.kernel.Multiplier;
import dev.jetblast.internal.operation.Expression.Step;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The vectors that hold the steps of a formula, and the arithmetic on them. In complex code a real
 * value fills both lanes of its element.
 */
final class StepValues {
  private final Code code;
  private final List<Step> steps;
  private final boolean[] complex;
  private final @Nullable Vec[] values;

  /** For complex values that are the same throughout a loop. */
  private final @Nullable Multiplier[] multipliers;

  StepValues(Code code, FormulaSignature signature) {
    this.code = code;
    steps = signature.expression.steps();
    complex = signature.complexSteps();
    values = new Vec[steps.size()];
    multipliers = new Multiplier[steps.size()];
  }

  /** Starts from the values of an enclosing loop. */
  StepValues(StepValues outer) {
    code = outer.code;
    steps = outer.steps;
    complex = outer.complex;
    values = outer.values.clone();
    multipliers = outer.multipliers.clone();
  }

  boolean has(int step) {
    return values[step] != null;
  }

  Vec of(int step) {
    return requireNonNull(values[step]);
  }

  void set(int step, Vec value) {
    values[step] = value;
  }

  /** Sets a value that many turns of a loop will use. */
  void keep(int step, Vec value) {
    set(step, value);
    multipliers[step] = complex[step] ? Multiplier.of(value) : null;
  }

  /** The value with an imaginary part, which is 0 if it is real. */
  Vec asComplex(int step) {
    return complex[step] ? of(step) : of(step).blended(1, code.zero());
  }

  /** Computes a step whose operands are there. */
  void compute(int index) {
    List<Integer> at = steps.get(index).operands();
    int first = at.getFirst();
    int last = at.getLast();
    Vec a = of(first);
    Vec z = of(last);
    values[index] =
        switch (steps.get(index).operator()) {
          case ADD -> withLoneImaginary(a.plus(z), first, last, false);
          case SUBTRACT -> withLoneImaginary(a.minus(z), first, last, true);
          case MULTIPLY ->
              complex[first] && complex[last] ? multiplier(first).times(z) : a.times(z);
          case MULTIPLY_ADD -> productPlus(first, at.get(1), like(index, last));
          case DIVIDE -> complex[last] ? Elements.dividingBy(z).apply(asComplex(first)) : a.over(z);
          case NEGATE -> negated(a);
          case CONJUGATE -> Elements.conjugated(a, complex[first]);
          case ABS -> complex[first] ? modulus(a) : a.abs();
          case REAL -> complex[first] ? a.blended(1, a.exchanged(1)) : a;
          case IMAGINARY -> complex[first] ? a.exchanged(1).blended(1, a) : code.zero();
          case COMPLEX -> a.blended(1, z);
          case IF_LESS -> a.ifLess(of(at.get(1)), like(index, at.get(2)), like(index, last));
          case IF_EQUAL -> a.ifEqual(of(at.get(1)), like(index, at.get(2)), like(index, last));
          case SQRT -> a.sqrt();
          default -> throw new UnsupportedOperationException("the host has no " + steps.get(index));
        };
  }

  /** An operand as a complex number, if the step that uses it is one. */
  private Vec like(int user, int operand) {
    return complex[user] ? asComplex(operand) : of(operand);
  }

  private Multiplier multiplier(int step) {
    Multiplier kept = multipliers[step];
    return kept != null ? kept : Multiplier.of(of(step));
  }

  /** Puts the imaginary parts right where only one of two terms has any. */
  private Vec withLoneImaginary(Vec sum, int a, int b, boolean subtracts) {
    if (complex[a] == complex[b]) {
      return sum;
    }
    return sum.blended(1, complex[a] ? of(a) : subtracts ? negated(of(b)) : of(b));
  }

  private Vec productPlus(int a, int b, Vec term) {
    if (complex[a] && complex[b]) {
      return multiplier(a).timesPlus(of(b), term);
    }
    boolean onlyTermIsComplex = code.isComplex() && !complex[a] && !complex[b];
    return of(b).timesPlus(onlyTermIsComplex ? asComplex(a) : of(a), term);
  }

  /** The sign bit is the highest, so adding it flips it. */
  private Vec negated(Vec x) {
    return x.plusBits(code.constant(-0.0));
  }

  /** The larger part times {@code sqrt(1 + ratio^2)}, which squares nothing large or small. */
  private Vec modulus(Vec x) {
    Vec one = x.abs();
    Vec other = one.exchanged(1);
    Vec larger = one.max(other);
    Vec smaller = other.min(one);
    Vec ratio = smaller.over(larger);
    Vec size = larger.times(ratio.timesPlus(ratio, code.constant(1)).sqrt());
    Vec unlessZero = one.plus(other).ifEqual(code.zero(), code.zero(), size);
    Vec infinity = code.constant(Double.POSITIVE_INFINITY);
    return one.ifEqual(infinity, infinity, other.ifEqual(infinity, infinity, unlessZero));
  }
}
