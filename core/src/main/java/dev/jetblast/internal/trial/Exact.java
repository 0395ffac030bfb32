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
    private final RealSum real = new RealSum();
    private final RealSum imaginary = new RealSum();
    private double magnitude;

    void add(Exact a, Exact b) {
      real.add(1, a.real, b.real);
      if (a.imaginary.high != 0 || b.imaginary.high != 0) {
        real.add(-1, a.imaginary, b.imaginary);
        imaginary.add(1, a.real, b.imaginary);
        imaginary.add(1, a.imaginary, b.real);
      }
      magnitude += a.magnitude * b.magnitude;
    }

    Exact value() {
      return new Exact(real.value(), imaginary.value(), magnitude);
    }
  }

  /** A compensated sum: the rounding errors of the products and additions are summed apart. */
  private static final class RealSum {
    private double sum;
    private double errors;

    void add(double sign, Part a, Part b) {
      double product = a.high * b.high;
      double error = Math.fma(a.high, b.high, -product) + a.high * b.low + a.low * b.high;
      double term = sign * product;
      double next = sum + term;
      double rounded = next - sum;
      errors += (sum - (next - rounded)) + (term - rounded) + sign * error;
      sum = next;
    }

    Part value() {
      return new Part(sum, 0).plus(new Part(errors, 0));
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
