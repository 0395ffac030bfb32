package dev.jetblast.internal.cpu;

/**
 * A number of any element type, for the loops that serve all types. It is mutable so that those
 * loops allocate nothing, and computes in double.
 */
final class Value {
  double real;
  double imaginary;

  /**
   * Set when a complex element is loaded, and passed on by arithmetic. Real types leave the
   * imaginary part alone, so that an infinity never meets its zero.
   */
  boolean complex;

  Value set(double newReal, double newImaginary) {
    real = newReal;
    imaginary = newImaginary;
    return this;
  }

  Value set(Value other) {
    return set(other.real, other.imaginary);
  }

  boolean isZero() {
    return real == 0 && imaginary == 0;
  }

  /**
   * A real factor scales the parts separately, so that an infinite part leaves the other intact.
   */
  Value scale(Value factor) {
    if (factor.imaginary == 0) {
      return set(factor.real * real, complex ? factor.real * imaginary : imaginary);
    }
    return multiply(factor);
  }

  Value multiply(Value factor) {
    complex |= factor.complex || factor.imaginary != 0;
    if (!complex) {
      return set(factor.real * real, 0);
    }
    return set(
        factor.real * real - factor.imaginary * imaginary,
        factor.real * imaginary + factor.imaginary * real);
  }

  Value addProduct(Value a, Value b) {
    complex |= a.complex || b.complex;
    if (!complex) {
      return set(real + a.real * b.real, imaginary);
    }
    return set(
        real + (a.real * b.real - a.imaginary * b.imaginary),
        imaginary + (a.real * b.imaginary + a.imaginary * b.real));
  }

  Value add(Value other) {
    return set(real + other.real, imaginary + other.imaginary);
  }

  Value negate() {
    return set(-real, -imaginary);
  }

  /** Smith's method, on operands that are first scaled away from the ends of the range. */
  Value divide(Value by) {
    complex |= by.complex;
    if (!complex) {
      return set(real / by.real, 0);
    }
    double ownScale = safeScale();
    double byScale = by.safeScale();
    double a = real * ownScale;
    double b = imaginary * ownScale;
    double c = by.real * byScale;
    double d = by.imaginary * byScale;
    double undo = byScale / ownScale;
    if (Math.abs(c) >= Math.abs(d)) {
      double ratio = d == 0 ? 0 : d / c;
      double size = c + d * ratio;
      return set((a + b * ratio) / size * undo, (b - a * ratio) / size * undo);
    }
    double ratio = c / d;
    double size = d + c * ratio;
    return set((a * ratio + b) / size * undo, (b * ratio - a) / size * undo);
  }

  /** A power of two after which the sum of the parts neither overflows nor is subnormal. */
  private double safeScale() {
    double larger = Math.max(Math.abs(real), Math.abs(imaginary));
    return larger > 0x1p900 ? 0.25 : larger < 0x1p-900 ? 0x1p200 : 1;
  }
}
