package dev.jetblast.cli.bench;

import dev.jetblast.Complex;
import dev.jetblast.DeviceMatrix;
import dev.jetblast.DeviceVector;
import dev.jetblast.ElementType;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import java.util.function.DoubleSupplier;
import java.util.stream.LongStream;

/** Checks sampled elements of a result against sums in double on the host. */
final class Probes {
  private static final int SAMPLES = 12;
  static final Complex ONE = new Complex(1, 0);
  static final Complex ZERO = new Complex(0, 0);

  private final ElementType type;
  private final SplittableRandom random = new SplittableRandom(2);
  private final List<BooleanSupplier> checks = new ArrayList<>();

  private OptionalDouble error = OptionalDouble.empty();

  Probes(ElementType type) {
    this.type = type;
  }

  /** The first index, the last, and random ones. */
  long[] indices(long count) {
    return LongStream.concat(LongStream.of(0, count - 1), random.longs(SAMPLES - 2, 0, count))
        .toArray();
  }

  long index(long count) {
    return random.nextLong(count);
  }

  /** The one element of a vector. */
  static Complex valueOf(DeviceVector<?> element) {
    double[] parts = element.toDoubleArray();
    return new Complex(parts[0], parts.length > 1 ? parts[1] : 0);
  }

  /** Expects one element of {@code alpha a b + beta c}. */
  void product(
      Complex alpha, DeviceMatrix<?> a, DeviceMatrix<?> b, Complex beta, DeviceMatrix<?> c) {
    long row = index(c.rows());
    long column = index(c.columns());
    dot(
        alpha,
        a.row(row).toDoubleArray(),
        b.column(column).toDoubleArray(),
        beta,
        c.row(row).slice(column, 1));
  }

  /** Expects an element to become {@code alpha x + beta} times what it is now. */
  void sum(Complex alpha, DeviceVector<?> x, Complex beta, DeviceVector<?> result) {
    dot(
        alpha,
        x.toDoubleArray(),
        type.isComplex() ? new double[] {1, 0} : new double[] {1},
        beta,
        result);
  }

  /** Expects an element to become {@code alpha (x . y) + beta} times what it is now. */
  void dot(Complex alpha, double[] x, double[] y, Complex beta, DeviceVector<?> result) {
    Sum dot = Sum.of(x, y, type.isComplex());
    Complex old = valueOf(result);
    Sum wanted =
        Sum.of(
            new double[] {alpha.real(), alpha.imaginary(), beta.real(), beta.imaginary()},
            new double[] {dot.real, dot.imaginary, old.real(), old.imaginary()},
            true);
    double magnitude =
        Math.hypot(alpha.real(), alpha.imaginary()) * dot.magnitude + wanted.magnitude;
    checks.add(() -> agrees(valueOf(result), wanted, magnitude, x.length));
  }

  /** Adds a check of the caller's own. */
  void add(BooleanSupplier check) {
    checks.add(check);
  }

  /** Adds a measure of the error, which must be under the limit and is reported. */
  void measure(DoubleSupplier measure, double limit) {
    add(
        () -> {
          error = OptionalDouble.of(measure.getAsDouble());
          return error.getAsDouble() < limit;
        });
  }

  /** What {@link #pass} has measured. */
  OptionalDouble error() {
    return error;
  }

  /** Rounding errors of random data grow with the root of the number of terms. */
  boolean agrees(Complex actual, Sum wanted, double magnitude, long terms) {
    int componentBytes = type.bytes() / (type.isComplex() ? 2 : 1);
    double arithmetic = componentBytes == 8 ? 0x1p-53 : 0x1p-24;
    double storage =
        type == ElementType.F16 ? 0x1p-11 : type == ElementType.BF16 ? 0x1p-8 : arithmetic;
    // The floor is the spacing of F16's subnormal numbers.
    double floor = type == ElementType.F16 ? 0x1p-24 : 0;
    double allowed =
        (4 + Math.sqrt((double) terms)) * arithmetic * magnitude
            + 2 * storage * Math.hypot(wanted.real, wanted.imaginary)
            + floor;
    return Math.hypot(actual.real() - wanted.real, actual.imaginary() - wanted.imaginary)
        <= allowed;
  }

  boolean pass() {
    return !checks.isEmpty() && checks.stream().allMatch(BooleanSupplier::getAsBoolean);
  }

  /** A sum of products, and the sum of their sizes. */
  record Sum(double real, double imaginary, double magnitude) {
    static Sum of(double[] x, double[] y, boolean complex) {
      double real = 0;
      double imaginary = 0;
      double magnitude = 0;
      for (int index = 0; index < x.length; index += complex ? 2 : 1) {
        double xImaginary = complex ? x[index + 1] : 0;
        double yImaginary = complex ? y[index + 1] : 0;
        real += x[index] * y[index] - xImaginary * yImaginary;
        imaginary += x[index] * yImaginary + xImaginary * y[index];
        magnitude +=
            (Math.abs(x[index]) + Math.abs(xImaginary))
                * (Math.abs(y[index]) + Math.abs(yImaginary));
      }
      return new Sum(real, imaginary, magnitude);
    }
  }
}
