package dev.jetblast.conformance;

import dev.jetblast.Complex;

/**
 * A complex number with about 106 bits in each part, and the magnitude of the terms it was made
 * from, which bounds the rounding error of any way to compute it.
 */
record Exact(Part real, Part imaginary, double magnitude) {
  static final Exact ZERO = of(0, 0);
  static final Exact ONE = of(1, 0);

  /** An unevaluated sum of two doubles. */
  record Part(double high, double low) {
    Part plus(Part other) {
      double sum = high + other.high;
      double rounded = sum - high;
      return normal(sum, (high - (sum - rounded)) + (other.high - rounded) + low + other.low);
    }

    Part times(Part other) {
      double product = high * other.high;
      return normal(
          product, Math.fma(high, other.high, -product) + high * other.low + low * other.high);
    }

    Part over(Part divisor) {
      Part estimate = new Part(high / divisor.high, 0);
      return normal(estimate.high, plus(estimate.times(divisor).negated()).high / divisor.high);
    }

    Part negated() {
      return new Part(-high, -low);
    }

    private static Part normal(double high, double low) {
      double sum = high + low;
      return new Part(sum, low - (sum - high));
    }
  }

  static Exact of(double real, double imaginary) {
    return new Exact(
        new Part(real, 0), new Part(imaginary, 0), Math.abs(real) + Math.abs(imaginary));
  }

  static Exact of(Complex value) {
    return of(value.real(), value.imaginary());
  }

  Complex toComplex() {
    return new Complex(real.high, imaginary.high);
  }

  boolean isZero() {
    return real.high == 0 && imaginary.high == 0;
  }

  Exact plus(Exact other) {
    return new Exact(
        real.plus(other.real), imaginary.plus(other.imaginary), magnitude + other.magnitude);
  }

  /** The product; by the contract, zero as this factor hides whatever the other holds. */
  Exact scaling(Exact other) {
    return isZero() ? ZERO : times(other);
  }

  Exact times(Exact other) {
    return new Exact(
        real.times(other.real).plus(imaginary.times(other.imaginary).negated()),
        real.times(other.imaginary).plus(imaginary.times(other.real)),
        magnitude * other.magnitude);
  }

  Exact conjugated() {
    return new Exact(real, imaginary.negated(), magnitude);
  }

  Exact realPart() {
    return new Exact(
        real, new Part(0, 0), Double.isNaN(magnitude) ? Math.abs(real.high) : magnitude);
  }

  Exact sumOfParts(boolean absolute) {
    return of(absolute ? Math.abs(real.high) : real.high, 0)
        .plus(of(absolute ? Math.abs(imaginary.high) : imaginary.high, 0));
  }

  Exact over(Exact divisor) {
    Exact top = times(divisor.conjugated());
    Part size = divisor.times(divisor.conjugated()).real;
    return new Exact(top.real.over(size), top.imaginary.over(size), top.magnitude / size.high);
  }
}
