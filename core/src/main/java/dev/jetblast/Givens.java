package dev.jetblast;

/**
 * Makes the plane rotations that {@link Blas#rot} and {@link Blas#rotm} apply. This is host
 * arithmetic in double, with the conventions of the reference BLAS.
 *
 * {@snippet :
 * Givens.Rotation rotation = Givens.rotg(3, 4);
 * assert rotation.r() == 5;
 * }
 */
public final class Givens {
  /** The factor by which {@link #rotmg} keeps its weights in range. */
  private static final double RESCALING = 4096;

  /**
   * A rotation that turns (a, b) into (r, 0).
   *
   * @param c the cosine
   * @param s the sine
   * @param r the remaining entry
   * @param z one number from which c and s can be rebuilt
   */
  public record Rotation(double c, double s, double r, double z) {}

  /**
   * A rotation that turns a complex (a, b) into (r, 0).
   *
   * @param c the cosine
   * @param s the sine
   * @param r the remaining entry
   */
  public record ComplexRotation(double c, Complex s, Complex r) {}

  /**
   * The matrix of a modified rotation, in the order of the reference's parameter array.
   *
   * @param flag -2 for the identity, -1 for a full matrix, 0 if the diagonal is ones, 1 if {@code
   *     h12} is 1 and {@code h21} is -1; {@link Blas#rotm} ignores the entries that it implies
   * @param h11 the top left entry
   * @param h21 the bottom left entry
   * @param h12 the top right entry
   * @param h22 the bottom right entry
   */
  public record ModifiedRotation(int flag, double h11, double h21, double h12, double h22) {
    /**
     * Makes the matrix from its entries.
     *
     * @param flag the form of the matrix, from -2 to 1
     * @param h11 the top left entry
     * @param h21 the bottom left entry
     * @param h12 the top right entry
     * @param h22 the bottom right entry
     * @throws IllegalArgumentException if the flag is out of range
     */
    public ModifiedRotation {
      if (flag < -2 || flag > 1) {
        throw new IllegalArgumentException(
            "the flag of a modified rotation is " + flag + ", not -2, -1, 0 or 1");
      }
    }
  }

  /**
   * A modified rotation, and what it leaves of its inputs.
   *
   * @param rotation the matrix, with the entries that its flag implies filled in
   * @param d1 the new first weight
   * @param d2 the new second weight
   * @param x1 the remaining entry
   */
  public record WeightedRotation(ModifiedRotation rotation, double d1, double d2, double x1) {}

  private Givens() {}

  /**
   * Makes the rotation that turns (a, b) into (r, 0).
   *
   * @param a the entry that remains
   * @param b the entry to zero
   * @return the rotation; r has the sign of the input of larger magnitude
   */
  public static Rotation rotg(double a, double b) {
    if (b == 0) {
      return new Rotation(1, 0, a, 0);
    }
    if (a == 0) {
      return new Rotation(0, 1, b, 1);
    }
    boolean aLeads = Math.abs(a) > Math.abs(b);
    double scale = scaleFor(aLeads ? a : b);
    double length = Math.copySign(Math.hypot(a * scale, b * scale), aLeads ? a : b);
    double c = a * scale / length;
    double s = b * scale / length;
    return new Rotation(c, s, length / scale, aLeads ? s : c != 0 ? 1 / c : 1);
  }

  /**
   * Makes the rotation that turns a complex (a, b) into (r, 0).
   *
   * @param a the entry that remains
   * @param b the entry to zero
   * @return the rotation; r has the phase of a
   */
  public static ComplexRotation rotg(Complex a, Complex b) {
    if (largestPart(b) == 0) {
      return new ComplexRotation(1, new Complex(0, 0), a);
    }
    double scale = scaleFor(Math.max(largestPart(a), largestPart(b)));
    double aSize = Math.hypot(a.real() * scale, a.imaginary() * scale);
    double length = Math.hypot(aSize, Math.hypot(b.real() * scale, b.imaginary() * scale));
    Complex phase = largestPart(a) == 0 ? new Complex(1, 0) : direction(a);
    double bReal = b.real() * scale / length;
    double bImaginary = b.imaginary() * scale / length;
    return new ComplexRotation(
        aSize / length,
        new Complex(
            phase.real() * bReal + phase.imaginary() * bImaginary,
            phase.imaginary() * bReal - phase.real() * bImaginary),
        new Complex(phase.real() * length / scale, phase.imaginary() * length / scale));
  }

  private static double largestPart(Complex value) {
    return Math.max(Math.abs(value.real()), Math.abs(value.imaginary()));
  }

  private static Complex direction(Complex value) {
    double scale = scaleFor(largestPart(value));
    double size = Math.hypot(value.real() * scale, value.imaginary() * scale);
    return new Complex(value.real() * scale / size, value.imaginary() * scale / size);
  }

  /** A power of two that brings the value near 1. */
  private static double scaleFor(double value) {
    return Math.scalb(1.0, -Math.clamp(Math.getExponent(value), -1000, 1000));
  }

  /**
   * Makes the modified rotation that zeroes the second entry of (sqrt(d1) x1, sqrt(d2) y1).
   *
   * @param d1 the first weight
   * @param d2 the second weight
   * @param x1 the entry that remains
   * @param y1 the entry to zero
   * @return the rotation with the new weights; all zeros if there is no such rotation
   */
  public static WeightedRotation rotmg(double d1, double d2, double x1, double y1) {
    double first = d1 * x1;
    double second = d2 * y1;
    if (d1 >= 0 && second == 0) {
      return new WeightedRotation(new ModifiedRotation(-2, 1, 0, 0, 1), d1, d2, x1);
    }
    if (d1 >= 0 && Math.abs(first * x1) > Math.abs(second * y1)) {
      var rotation = new ModifiedRotation(0, 1, -y1 / x1, second / first, 1);
      double determinant = 1 - rotation.h12 * rotation.h21;
      if (determinant > 0) {
        return rescaled(rotation, d1 / determinant, d2 / determinant, x1 * determinant);
      }
    } else if (d1 >= 0 && second * y1 >= 0) {
      var rotation = new ModifiedRotation(1, first / second, -1, 1, x1 / y1);
      double determinant = 1 + rotation.h11 * rotation.h22;
      return rescaled(rotation, d2 / determinant, d1 / determinant, y1 * determinant);
    }
    return new WeightedRotation(new ModifiedRotation(-1, 0, 0, 0, 0), 0, 0, 0);
  }

  /** Moves powers of the rescaling factor from each weight into its row of the matrix. */
  private static WeightedRotation rescaled(
      ModifiedRotation rotation, double d1, double d2, double x1) {
    double top = rowFactor(d1);
    double bottom = rowFactor(d2);
    if (top == 1 && bottom == 1) {
      return new WeightedRotation(rotation, d1, d2, x1);
    }
    return new WeightedRotation(
        new ModifiedRotation(
            -1,
            rotation.h11 * top,
            rotation.h21 * bottom,
            rotation.h12 * top,
            rotation.h22 * bottom),
        d1 / top / top,
        d2 / bottom / bottom,
        x1 * top);
  }

  private static double rowFactor(double weight) {
    double limit = RESCALING * RESCALING;
    double factor = 1;
    double size = Math.abs(weight);
    while (size != 0 && Double.isFinite(size) && (size <= 1 / limit || size >= limit)) {
      factor = size < 1 ? factor / RESCALING : factor * RESCALING;
      size = Math.abs(weight) / factor / factor;
    }
    return factor;
  }
}
