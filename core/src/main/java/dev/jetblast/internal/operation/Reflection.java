package dev.jetblast.internal.operation;

/**
 * The range that large matrices are scaled to before reflectors are made from them. Within it a
 * plain sum of squares serves as a norm, so that one pass gives that and all dot products.
 */
public final class Reflection {
  private Reflection() {}

  /** The largest part of a column is at least 2 to this power, unless it was subnormal. */
  public static int leastExponent(Precision precision) {
    return precision.isDouble() ? -64 : -8;
  }

  /** The largest part of a column is less than 2 to this power. */
  public static int endExponent(Precision precision) {
    return precision.isDouble() ? 256 : 32;
  }

  /**
   * A smaller sum of squares may have lost digits to underflow. It is far below the rounding errors
   * of its column, so those elements count as zeros.
   */
  public static double negligibleSquares(Precision precision) {
    return precision.isDouble() ? 0x1p-880 : 0x1p-110;
  }
}
