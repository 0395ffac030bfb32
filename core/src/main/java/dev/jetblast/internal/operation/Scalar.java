package dev.jetblast.internal.operation;

import org.jspecify.annotations.Nullable;

/** A factor: one value for the whole call, or a vector on the device with one for each item. */
public record Scalar(double real, double imaginary, @Nullable View perItem) {
  public static final Scalar ZERO = of(0, 0);
  public static final Scalar ONE = of(1, 0);
  public static final Scalar MINUS_ONE = of(-1, 0);

  public static Scalar of(double real, double imaginary) {
    return new Scalar(real, imaginary, null);
  }

  public static Scalar perItem(View values) {
    return new Scalar(0, 0, values);
  }

  /** Whether the factor is known on the host to be zero. */
  public boolean isZero() {
    return perItem == null && real == 0 && imaginary == 0;
  }

  public boolean isOne() {
    return perItem == null && real == 1 && imaginary == 0;
  }

  /** Rounds to the precision of the arithmetic, so that host and device agree on what is zero. */
  public Scalar roundedFor(Precision precision) {
    return precision.isDouble() || ((float) real == real && (float) imaginary == imaginary)
        ? this
        : new Scalar((float) real, (float) imaginary, perItem);
  }

  /** The conjugate of a factor that is known on the host. */
  public Scalar conjugated() {
    return of(real, -imaginary);
  }
}
