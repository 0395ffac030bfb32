package dev.jetblast.internal.cpu.formula;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Vec;

/** The transcendental functions, to a few units of roundoff. */
public final class Functions {
  /** Up to here, {@link #sine} knows pi well enough. */
  static final double LARGEST_ANGLE = 0x1p20;

  /** Half of pi in three parts. The first two times any integer up to 2^20 are exact. */
  private static final double[] RIGHT_ANGLE = {
    0x1.921fb544p0, 0x1.0b4611a6p-34, 0x1.3198a2e037073p-69
  };

  // The logarithm of 2 in two parts, of which the first times any exponent is exact.
  private static final double[] LOG_TWO_FLOAT = {0x1.62ep-1, 3.194618329871446e-5};
  private static final double[] LOG_TWO_DOUBLE = {0x1.62e42feep-1, 1.9082149292705877e-10};

  /**
   * The chance that a standard normal variable exceeds d is {@code exp(-d d / 2) p(d / (d + 4))}.
   * These are the coefficients of p from the constant term on. The later ones interpolate {@code
   * (p(t) - 1/2) / t} at Chebyshev points, for d up to 14 in floats and up to 38 in doubles.
   */
  private static final double[] TAIL_FLOAT = {
    0.5,
    -1.5957691267473135,
    2.404231959944069,
    -2.106576695067142,
    0.8724841247459214,
    0.10100051068330101,
    -0.19119695114666702,
    -0.07070698458467889,
    0.12477027549834982,
    -0.03827495005976794
  };

  private static final double[] TAIL_DOUBLE = {
    0.5,
    -1.5957691216057308,
    2.40423087839426,
    -2.106537770167998,
    0.8719249325869675,
    0.10515931595857705,
    -0.2090874181392724,
    -0.02438597062180201,
    0.05396212828204528,
    0.01823868274390877,
    -0.012218033365475162,
    -0.0059375359543229304,
    -0.014851852447939864,
    0.045476381887348226,
    -0.09513626683394313,
    0.17583358173359973,
    -0.25150955917630613,
    0.27597056008670945,
    -0.2303059645077346,
    0.13955792983923643,
    -0.056997281104467536,
    0.013910240607315176,
    -0.0015278581976669427
  };

  private Functions() {}

  /** {@code 2^n exp(r)}, where n is the integer nearest to {@code x / log(2)}. */
  static Vec exp(Vec x) {
    Code code = x.code();
    double farthest = code.isDouble() ? 746 : 104;
    // A product that underflows is slow, so what is going to be 0 is computed as exp(0).
    Vec rest = x.ifLess(code.constant(-farthest), code.zero(), x).min(code.constant(farthest));
    Vec exponent = nearestInteger(rest, 1 / Math.log(2));
    subtractLogarithms(rest, exponent);
    double[] taylor = inverseFactorials(0, 1, code.isDouble() ? 14 : 8, 1);
    // Each half of the exponent is that of a normal number, even if the result is not.
    Vec half = nearestInteger(exponent, 0.5);
    Vec result =
        polynomial(taylor, rest).times(powerOfTwo(half)).times(powerOfTwo(exponent.minus(half)));
    return x.ifLess(code.constant(-farthest), code.zero(), result);
  }

  private static void subtractLogarithms(Vec x, Vec exponent) {
    for (double part : x.code().isDouble() ? LOG_TWO_DOUBLE : LOG_TWO_FLOAT) {
      x.subtractProduct(exponent, x.code().constant(part));
    }
  }

  /** {@code sign^k / (first + k step)!} for so many k. */
  private static double[] inverseFactorials(int first, int step, int count, int sign) {
    double[] terms = new double[count];
    double factorial = 1;
    for (int index = 0, n = 1; index < count; index++) {
      for (; n <= first + index * step; n++) {
        factorial *= n;
      }
      terms[index] = (index % 2 == 0 ? 1 : sign) / factorial;
    }
    return terms;
  }

  /** {@code n log(2) + 2 artanh(f / (2 + f))}, where {@code x = 2^n (1 + f)} with the least f. */
  public static Vec log(Vec x) {
    Code code = x.code();
    boolean isDouble = code.isDouble();
    int fraction = (isDouble ? Double.PRECISION : Float.PRECISION) - 1;
    Vec leastNormal = code.constant(isDouble ? Double.MIN_NORMAL : Float.MIN_NORMAL);
    Vec normal = x.ifLess(leastNormal, x.times(code.constant(0x1p60)), x);
    // This sum carries into the exponent from the root of 2 on.
    long lowest = bitsOf(code, Math.sqrt(0.5));
    Vec shifted = normal.plusBits(x.bitsLike(bitsOf(code, 1) - lowest));
    Vec f = shifted.and(x.bitsLike((1L << fraction) - 1)).plusBits(x.bitsLike(lowest));
    f = f.minus(code.constant(1));
    double zero = rounder(code) + (isDouble ? Double.MAX_EXPONENT : Float.MAX_EXPONENT);
    Vec negatedExponent =
        x.ifLess(leastNormal, code.constant(zero + 60), code.constant(zero))
            .minus(shifted.shiftedRight(fraction).or(code.constant(rounder(code))));
    Vec ratio = f.over(f.plus(code.constant(2)));
    Vec square = ratio.times(ratio);
    double[] series = new double[isDouble ? 10 : 4];
    for (int order = 0; order < series.length; order++) {
      series[order] = 2.0 / (2 * order + 3);
    }
    // Twice the ratio is f - ratio f, in which the larger term is exact.
    f.subtractProduct(ratio, f.minus(square.times(polynomial(series, square))));
    double[] logTwo = isDouble ? LOG_TWO_DOUBLE : LOG_TWO_FLOAT;
    f.subtractProduct(negatedExponent, code.constant(logTwo[1]));
    f.subtractProduct(negatedExponent, code.constant(logTwo[0]));
    Vec positive = x.ifEqual(code.constant(Double.POSITIVE_INFINITY), x, f);
    Vec other =
        x.ifEqual(code.zero(), code.constant(Double.NEGATIVE_INFINITY), code.constant(Double.NaN));
    return code.zero().ifLess(x, positive, other);
  }

  private static long bitsOf(Code code, double value) {
    return code.isDouble() ? Double.doubleToLongBits(value) : Float.floatToIntBits((float) value);
  }

  /** {@code t / (t + 2)} for {@code t = exp(2 x) - 1}, which is found without cancellation. */
  static Vec tanh(Vec x) {
    Code code = x.code();
    Vec rest = x.abs().min(code.constant(20)).times(code.constant(2));
    Vec exponent = nearestInteger(rest, 1 / Math.log(2));
    subtractLogarithms(rest, exponent);
    Vec higher = polynomial(inverseFactorials(2, 1, code.isDouble() ? 13 : 7, 1), rest);
    Vec power = powerOfTwo(exponent);
    Vec t =
        rest.times(rest).timesPlus(higher, rest).timesPlus(power, power.minus(code.constant(1)));
    return withSignOf(x, t.over(t.plus(code.constant(2))));
  }

  /** Taylor's series up to 1, and from there on the tail of the normal distribution. */
  static Vec erf(Vec x) {
    Code code = x.code();
    Vec size = x.abs().min(code.constant(6));
    double[] series = inverseFactorials(0, 1, code.isDouble() ? 18 : 11, -1);
    for (int order = 0; order < series.length; order++) {
      series[order] *= 2 / Math.sqrt(Math.PI) / (2 * order + 1);
    }
    Vec near = size.times(polynomial(series, size.times(size)));
    Vec tail = normalTail(size.times(code.constant(Math.sqrt(2))));
    Vec far = tail.timesPlus(code.constant(-2), code.constant(1));
    return withSignOf(x, size.ifLess(code.constant(1), near, far));
  }

  private static Vec withSignOf(Vec x, Vec positive) {
    return positive.or(x.and(x.code().constant(-0.0)));
  }

  /**
   * The sine of x and so many right angles, in code for doubles.
   *
   * @param precise whether the result is needed to more than single precision
   */
  static Vec sine(Vec x, int rightAngles, boolean precise) {
    Code code = x.code();
    Vec turns = nearestInteger(x, 2 / Math.PI);
    Vec rest = x.minus(turns.times(code.constant(RIGHT_ANGLE[0])));
    rest.subtractProduct(turns, code.constant(RIGHT_ANGLE[1]));
    rest.subtractProduct(turns, code.constant(RIGHT_ANGLE[2]));
    Vec square = rest.times(rest);
    int terms = precise ? 10 : 6;
    Vec sine = rest.times(polynomial(inverseFactorials(1, 2, terms, -1), square));
    Vec cosine = polynomial(inverseFactorials(0, 2, terms, -1), square);
    // Of the number of right angles, the last bit picks the function and the one before the sign.
    Vec quadrant = turns.plus(code.constant(rounder(code) + rightAngles));
    Vec odd = quadrant.shiftedLeft(Long.SIZE - 1).shiftedRight(1);
    Vec sign = quadrant.shiftedLeft(Long.SIZE - 2).and(code.constant(-0.0));
    return odd.ifEqual(code.zero(), sine, cosine).plusBits(sign);
  }

  static Vec normalTail(Vec distance) {
    Code code = distance.code();
    Vec density = exp(distance.times(distance).times(code.constant(-0.5)));
    Vec ratio = distance.over(distance.plus(code.constant(4)));
    return density.times(polynomial(code.isDouble() ? TAIL_DOUBLE : TAIL_FLOAT, ratio));
  }

  private static Vec polynomial(double[] coefficients, Vec x) {
    Vec value = x.code().constant(coefficients[coefficients.length - 1]);
    for (int order = coefficients.length - 2; order >= 0; order--) {
      value = value.timesPlus(x, x.code().constant(coefficients[order]));
    }
    return value;
  }

  /** A sum with this number is rounded to an integer, which then fills its low bits. */
  private static double rounder(Code code) {
    return code.isDouble() ? 0x1.8p52 : 0x1.8p23;
  }

  private static Vec nearestInteger(Vec x, double factor) {
    Vec rounder = x.code().constant(rounder(x.code()));
    return x.timesPlus(x.code().constant(factor), rounder).minus(rounder);
  }

  private static Vec powerOfTwo(Vec exponent) {
    Code code = exponent.code();
    int bias = code.isDouble() ? Double.MAX_EXPONENT : Float.MAX_EXPONENT;
    int precision = code.isDouble() ? Double.PRECISION : Float.PRECISION;
    return exponent.plus(code.constant(rounder(code) + bias)).shiftedLeft(precision - 1);
  }
}
