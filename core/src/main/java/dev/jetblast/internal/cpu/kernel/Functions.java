package dev.jetblast.internal.cpu.kernel;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Vec;
import dev.jetblast.internal.operation.Fusion;

/** The exponential and the activations, to a few units of roundoff. */
final class Functions {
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

  static Vec activate(Fusion.Function function, Vec x) {
    Code code = x.code();
    return switch (function) {
      case NONE -> x;
      case RELU -> x.max(code.zero());
      case GELU -> {
        // The tail is 0 from here on, and an infinity must not meet it.
        Vec distance = x.abs().min(code.constant(code.isDouble() ? 39 : 15));
        Vec tail = normalTail(distance);
        Vec result = x.max(code.zero());
        result.subtractProduct(distance, tail);
        yield result;
      }
      case SILU -> {
        Vec decay = exp(code.zero().minus(x.abs()));
        Vec negative = x.max(code.constant(-1000)).times(decay);
        yield x.ifLess(code.zero(), negative, x).over(decay.plus(code.constant(1)));
      }
    };
  }

  /** {@code 2^n exp(r)}, where n is the integer nearest to {@code x / log(2)}. */
  static Vec exp(Vec x) {
    Code code = x.code();
    double farthest = code.isDouble() ? 746 : 104;
    double[] logTwo = code.isDouble() ? LOG_TWO_DOUBLE : LOG_TWO_FLOAT;
    // A product that underflows is slow, so what is going to be 0 is computed as exp(0).
    Vec rest = x.ifLess(code.constant(-farthest), code.zero(), x).min(code.constant(farthest));
    Vec exponent = nearestInteger(rest, 1 / Math.log(2));
    rest.subtractProduct(exponent, code.constant(logTwo[0]));
    rest.subtractProduct(exponent, code.constant(logTwo[1]));
    double[] taylor = new double[code.isDouble() ? 14 : 8];
    taylor[0] = 1;
    for (int order = 1; order < taylor.length; order++) {
      taylor[order] = taylor[order - 1] / order;
    }
    // Each half of the exponent is that of a normal number, even if the result is not.
    Vec half = nearestInteger(exponent, 0.5);
    Vec result =
        polynomial(taylor, rest).times(powerOfTwo(half)).times(powerOfTwo(exponent.minus(half)));
    return x.ifLess(code.constant(-farthest), code.zero(), result);
  }

  private static Vec normalTail(Vec distance) {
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
