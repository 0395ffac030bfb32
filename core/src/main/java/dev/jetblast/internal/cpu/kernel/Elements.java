package dev.jetblast.internal.cpu.kernel;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Int;
import dev.jetblast.internal.cpu.code.Pointer;
import dev.jetblast.internal.cpu.code.Vec;
import java.util.function.UnaryOperator;

/** Steps on the real or complex elements of vectors that several loops share. */
public final class Elements {
  private Elements() {}

  /** One element in every place of a vector. */
  public static Vec broadcast(Code code, Pointer element) {
    return broadcast(code, element, code.integer(0));
  }

  /** The same for the element at a distance from a pointer. */
  public static Vec broadcast(Code code, Pointer start, Int index) {
    Vec real = start.broadcast(index);
    return code.isComplex() ? real.blended(1, start.broadcast(index.plus(1))) : real;
  }

  public static Vec conjugated(Vec x, boolean conjugate) {
    return conjugate && x.code().isComplex() ? x.times(x.code().constant(1, -1)) : x;
  }

  /** The sum of the absolute values of each element's parts, in both of its lanes. */
  public static Vec size(Vec x) {
    Vec absolute = x.abs();
    return x.code().isComplex() ? absolute.plus(absolute.exchanged(1)) : absolute;
  }

  /** Adds up all lanes that are a multiple of a power of two apart, into each of them. */
  public static Vec sum(Vec x, int spacing) {
    Vec sum = x;
    for (int distance = x.code().lanes() / 2; distance >= spacing; distance /= 2) {
      sum = sum.plus(sum.exchanged(distance));
    }
    return sum;
  }

  /** The greatest lane, in all lanes. None may be NaN. */
  public static Vec greatest(Vec x) {
    Vec greatest = x;
    for (int distance = x.code().lanes() / 2; distance >= 1; distance /= 2) {
      greatest = greatest.max(greatest.exchanged(distance));
    }
    return greatest;
  }

  /**
   * Adds lanes that are a distance apart, in two vectors at once. The sums of the first land in the
   * lower lane of each pair, and those of the second in the upper.
   */
  static Vec pairSums(Vec first, Vec second, int distance) {
    if (first.code().target().permutesPairs()) {
      return first.lowerLanes(distance, second).plus(first.upperLanes(distance, second));
    }
    Vec own = first.blended(distance, second);
    return own.plus(second.blended(distance, first).exchanged(distance));
  }

  /** The sum of the elements of each vector, in the first elements of one. It uses the array up. */
  public static Vec totals(Vec[] terms) {
    int components = terms[0].code().components();
    for (int gap = 1; gap < terms.length; gap *= 2) {
      for (int index = 0; index < terms.length; index += 2 * gap) {
        terms[index] = pairSums(terms[index], terms[index + gap], gap * components);
      }
    }
    return sum(terms[0], terms.length * components);
  }

  /** Prepares to divide by the elements of a vector. */
  public static UnaryOperator<Vec> dividingBy(Vec divisor) {
    Code code = divisor.code();
    if (!code.isComplex()) {
      return x -> x.over(divisor);
    }
    // Smith's method: both sides are multiplied by the divisor's conjugate over its larger part.
    Vec scale = safeScale(divisor);
    Vec scaled = divisor.times(scale);
    Vec swapped = scaled.exchanged(1);
    Vec real = scaled.blended(1, swapped);
    Vec imaginary = swapped.blended(1, scaled);
    Vec realSize = real.abs();
    Vec imaginarySize = imaginary.abs();
    Vec smaller = realSize.ifLess(imaginarySize, real, imaginary);
    Vec quotient = smaller.over(realSize.ifLess(imaginarySize, imaginary, real));
    Vec ratio = smaller.ifEqual(code.zero(), smaller, quotient);
    Vec one = code.constant(1);
    Vec forReal = realSize.ifLess(imaginarySize, ratio, one);
    Vec forImaginary = realSize.ifLess(imaginarySize, one, ratio);
    Vec denominator = real.timesPlus(forReal, imaginary.times(forImaginary));
    Multiplier turn = new Multiplier(forReal, forImaginary.times(code.constant(1, -1)));
    return x -> {
      Vec ownScale = safeScale(x);
      return turn.times(x.times(ownScale)).over(denominator).times(scale.over(ownScale));
    };
  }

  /**
   * Divides the first element of x by that of the divisor, where the next step waits for it. The
   * plain formula has half the latency of Smith's, which is kept for numbers near the ends of the
   * range.
   */
  public static Vec quotient(Vec x, Vec divisor) {
    Code code = x.code();
    if (!code.isComplex() || !code.target().isMachineCode()) {
      return dividingBy(divisor).apply(x);
    }
    Vec squares = divisor.times(divisor);
    Vec norm = squares.plus(squares.exchanged(1));
    Vec result = Multiplier.of(conjugated(divisor, true)).times(x).over(norm);
    // Between the inverse of this and itself, no product leaves the normal range.
    double limit = code.isDouble() ? 0x1p500 : 0x1p60;
    Vec zero = code.zero();
    Vec one = code.constant(1);
    Vec size = size(x);
    Vec least = norm.min(size.ifEqual(zero, one, size));
    Vec unlessSmall = code.constant(1 / limit).ifLess(least, one, zero);
    Int inRange = norm.plus(size).ifLess(code.constant(limit), unlessSmall, zero).toInteger();
    code.ifLess(inRange, code.integer(1), () -> result.set(dividingBy(divisor).apply(x)));
    return result;
  }

  /** A power of two after which the sum of an element's parts is finite and not subnormal. */
  private static Vec safeScale(Vec x) {
    Code code = x.code();
    double large = code.isDouble() ? 0x1p900 : 0x1p100;
    Vec size = size(x);
    Vec unlessLarge =
        size.ifLess(code.constant(1 / large), code.constant(0x1p100), code.constant(1));
    return code.constant(large).ifLess(size, code.constant(0.25), unlessLarge);
  }
}
