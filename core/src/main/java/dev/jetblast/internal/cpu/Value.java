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

  /** A real factor scales the parts separately, so that an infinite part leaves the other intact. */
  Value scale(Value factor) {
    if (factor.imaginary == 0) {
      return set(factor.real * real, factor.real * imaginary);
    }
    return set(
        factor.real * real - factor.imaginary * imaginary, factor.real * imaginary + factor.imaginary * real);
  }

  /** For real types the imaginary part may become NaN here; it is never stored. */
  Value addProduct(Value a, Value b) {
    return set(
        real + (a.real * b.real - a.imaginary * b.imaginary),
        imaginary + (a.real * b.imaginary + a.imaginary * b.real));
  }

  Value add(Value other) {
    return set(real + other.real, imaginary + other.imaginary);
  }
}
