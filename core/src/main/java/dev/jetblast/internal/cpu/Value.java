package dev.jetblast.internal.cpu;

/**
 * A number of any element type, for the loops that serve all types. It is mutable so that those
 * loops allocate nothing, and computes in double.
 */
final class Value {
  double real;
  double imaginary;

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
      return set(factor.real * real, imaginary == 0 ? imaginary : factor.real * imaginary);
    }
    return set(
        factor.real * real - factor.imaginary * imaginary,
        factor.real * imaginary + factor.imaginary * real);
  }

  /** Real numbers stay real: an infinite one must not meet the zero of an imaginary part. */
  Value addProduct(Value a, Value b) {
    if (a.imaginary == 0 && b.imaginary == 0) {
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

  /** Smith's method, which squares nothing and so does not overflow on the way. */
  Value divide(Value by) {
    if (by.imaginary == 0) {
      return set(real / by.real, imaginary == 0 ? imaginary : imaginary / by.real);
    }
    if (Math.abs(by.real) >= Math.abs(by.imaginary)) {
      double ratio = by.imaginary / by.real;
      double size = by.real + by.imaginary * ratio;
      return set((real + imaginary * ratio) / size, (imaginary - real * ratio) / size);
    }
    double ratio = by.real / by.imaginary;
    double size = by.imaginary + by.real * ratio;
    return set((real * ratio + imaginary) / size, (imaginary * ratio - real) / size);
  }
}
