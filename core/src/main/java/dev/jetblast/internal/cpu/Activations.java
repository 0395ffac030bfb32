package dev.jetblast.internal.cpu;

import dev.jetblast.internal.operation.Fusion;

/** The activations, in double. They use StrictMath, whose bits do not change with the JIT. */
final class Activations {
  /**
   * Past this distance from 0 every tail is 0; stopping there keeps an infinity from meeting it.
   */
  private static final double FARTHEST = 800;

  /** Where the series, which ends in a subtraction, gives way to the continued fraction. */
  private static final double SERIES_LIMIT = 3;

  private static final int FRACTION_DEPTH = 50;
  private static final double DENSITY_AT_ZERO = 1 / Math.sqrt(2 * Math.PI);

  private Activations() {}

  static double apply(Fusion.Function function, double value) {
    double positive = value < 0 ? 0 : value;
    return switch (function) {
      case NONE -> value;
      case RELU -> positive;
      case GELU -> {
        double distance = Math.min(Math.abs(value), FARTHEST);
        yield positive - distance * normalTail(distance);
      }
      case SILU -> Math.max(value, -FARTHEST) / (1 + StrictMath.exp(-value));
    };
  }

  /** The chance that a standard normal variable exceeds the distance. */
  private static double normalTail(double distance) {
    double square = distance * distance;
    double density = DENSITY_AT_ZERO * StrictMath.exp(-square / 2);
    if (distance < SERIES_LIMIT) {
      double sum = distance;
      double term = distance;
      for (int odd = 3; term > 0x1p-55 * sum; odd += 2) {
        term *= square / odd;
        sum += term;
      }
      return 0.5 - density * sum;
    }
    double fraction = distance;
    for (int level = FRACTION_DEPTH; level > 0; level--) {
      fraction = distance + level / fraction;
    }
    return density / fraction;
  }
}
