package dev.jetblast.internal.trial;

import dev.jetblast.Complex;

/**
 * A complex number with about 106 bits in each part, and the magnitude of the terms it was made
 * from, which bounds the rounding error of any way to compute it.
 */
public record Exact(Part real, Part imaginary, double magnitude) {
  public static final Exact ZERO = of(0, 0);
  public static final Exact ONE = of(1, 0);

  /** For elements that must not be read. */
  static final Exact NAN = of(Double.NaN, Double.NaN);

  /** An unevaluated sum of two doubles. */
  public record Part(double high, double low) {
    public Part plus(Part other) {
      double sum = high + other.high;
      double rounded = sum - high;
      return normal(sum, (high - (sum - rounded)) + (other.high - rounded) + low + other.low);
    }

    public Part times(Part other) {
      double product = high * other.high;
      return normal(
          product, Math.fma(high, other.high, -product) + high * other.low + low * other.high);
    }

    public Part over(Part divisor) {
      Part estimate = new Part(high / divisor.high, 0);
      return normal(estimate.high, plus(estimate.times(divisor).negated()).high / divisor.high);
    }

    public Part negated() {
      return new Part(-high, -low);
    }

    private static Part normal(double high, double low) {
      double sum = high + low;
      return new Part(sum, low - (sum - high));
    }
  }

  /** A running sum of products, which allocates nothing for each term. */
  static final class Sum {
    private double real;
    private double realLow;
    private double imaginary;
    private double imaginaryLow;
    private double magnitude;

    void add(Exact a, Exact b) {
      addReal(a.real.times(b.real));
      if (a.imaginary.high != 0 || b.imaginary.high != 0) {
        addReal(a.imaginary.times(b.imaginary).negated());
        addImaginary(a.real.times(b.imaginary).plus(a.imaginary.times(b.real)));
      }
      magnitude += a.magnitude * b.magnitude;
    }

    private void addReal(Part term) {
      Part sum = new Part(real, realLow).plus(term);
      real = sum.high;
      realLow = sum.low;
    }

    private void addImaginary(Part term) {
      Part sum = new Part(imaginary, imaginaryLow).plus(term);
      imaginary = sum.high;
      imaginaryLow = sum.low;
    }

    Exact value() {
      return new Exact(new Part(real, realLow), new Part(imaginary, imaginaryLow), magnitude);
    }
  }

  public static Exact of(double real, double imaginary) {
    return new Exact(
        new Part(real, 0), new Part(imaginary, 0), Math.abs(real) + Math.abs(imaginary));
  }

  public static Exact of(Complex value) {
    return of(value.real(), value.imaginary());
  }

  public Complex toComplex() {
    return new Complex(real.high, imaginary.high);
  }

  public boolean isZero() {
    return real.high == 0 && imaginary.high == 0;
  }

  public Exact plus(Exact other) {
    return new Exact(
        real.plus(other.real), imaginary.plus(other.imaginary), magnitude + other.magnitude);
  }

  public Exact negated() {
    return new Exact(real.negated(), imaginary.negated(), magnitude);
  }

  public double distance(Exact other) {
    Exact difference = plus(other.negated());
    return Math.hypot(difference.real.high, difference.imaginary.high);
  }

  /** The product with this as a BLAS factor: if it is zero, a NaN in the other does not count. */
  public Exact scaling(Exact other) {
    return isZero() ? ZERO : times(other);
  }

  public Exact times(Exact other) {
    if (imaginary.high == 0 && other.imaginary.high == 0) {
      return new Exact(real.times(other.real), imaginary, magnitude * other.magnitude);
    }
    return new Exact(
        real.times(other.real).plus(imaginary.times(other.imaginary).negated()),
        real.times(other.imaginary).plus(imaginary.times(other.real)),
        magnitude * other.magnitude);
  }

  public Exact conjugated() {
    return new Exact(real, imaginary.negated(), magnitude);
  }

  public Exact realPart() {
    return new Exact(
        real, new Part(0, 0), Double.isNaN(magnitude) ? Math.abs(real.high) : magnitude);
  }

  /** The square root of the real part, in double precision. */
  Exact root() {
    return of(Math.sqrt(real.high), 0);
  }

  public Exact sumOfParts(boolean absolute) {
    return of(absolute ? Math.abs(real.high) : real.high, 0)
        .plus(of(absolute ? Math.abs(imaginary.high) : imaginary.high, 0));
  }

  public Exact over(Exact divisor) {
    Exact top = times(divisor.conjugated());
    Part size = divisor.times(divisor.conjugated()).real;
    return new Exact(top.real.over(size), top.imaginary.over(size), top.magnitude / size.high);
  }
}
