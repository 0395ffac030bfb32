package dev.jetblast.conformance;

import static dev.jetblast.Layout.COLUMN_MAJOR;
import static dev.jetblast.Triangle.LOWER;
import static java.lang.Double.NaN;
import static java.lang.Double.POSITIVE_INFINITY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.SoftAssertions.assertSoftly;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jetblast.Blas;
import dev.jetblast.Complex;
import dev.jetblast.DeviceBuffer;
import dev.jetblast.ElementType;
import dev.jetblast.conformance.Targets.Target;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Arithmetic on NaN, on infinities, and at both ends of the exponent range. */
class SpecialValuesTest {
  /** Enough items for the kernels that are compiled for one exact shape. */
  private static final int ITEMS = 1 << 16;

  private static final Complex ZERO = new Complex(0, 0);
  private static final Complex ONE = new Complex(1, 0);
  private static final Complex TWO = new Complex(2, 0);
  private static final Complex REAL_NAN = new Complex(NaN, 0);

  /** Operands of one type. A real type drops the imaginary parts. */
  private record Operands(Blas blas, ElementType type) {
    DeviceBuffer<ElementType> of(Complex... values) {
      return repeated(1, values);
    }

    DeviceBuffer<ElementType> repeated(int times, Complex... values) {
      int parts = type.isComplex() ? 2 : 1;
      double[] all = new double[times * values.length * parts];
      Arrays.setAll(
          all,
          index -> {
            Complex value = values[index / parts % values.length];
            return index % parts == 0 ? value.real() : value.imaginary();
          });
      return blas.upload(type, all);
    }

    /** Adding zero drops the sign of a zero, which the contract leaves open. */
    Complex at(DeviceBuffer<ElementType> buffer, int index) {
      double[] parts = buffer.asVector(index, 1, 1).toDoubleArray();
      return new Complex(parts[0] + 0.0, type.isComplex() ? parts[1] + 0.0 : 0);
    }

    boolean isDouble() {
      return type == ElementType.F64 || type == ElementType.C64;
    }
  }

  static Stream<Target> complexTargets() {
    return Targets.all().filter(target -> target.type().isComplex());
  }

  static Stream<Target> solverTargets() {
    return Targets.all().filter(target -> target.type().bytes() > 2);
  }

  /** What each routine that multiplies makes of {@code left * right}. */
  private static Map<String, Complex> products(Operands make, Complex left, Complex right) {
    Blas blas = make.blas;
    var a = make.of(left).asColumnMajor(1, 1);
    var b = make.of(right).asColumnMajor(1, 1);
    var out = make.of(ZERO, ZERO, ZERO, ZERO, ZERO, ZERO, right, right, right, ZERO);
    var c = out.asColumnMajor(1, 10);
    blas.gemm(1, a, b, 0, c.block(0, 0, 1, 1));
    blas.gemv(1, a, b.column(0), 0, c.column(1));
    blas.axpy(left, b.column(0), c.column(2));
    blas.dotu(a.column(0), b.column(0), c.column(3));
    blas.had(1, a.column(0), b.column(0), 0, c.column(4));
    blas.geru(ONE, a.column(0), b.column(0), c.block(0, 5, 1, 1));
    blas.trmv(a.triangular(LOWER), c.column(6));
    blas.trmm(1, a.triangular(LOWER), c.block(0, 7, 1, 1));
    blas.symv(1, a.symmetric(LOWER), b.column(0), 0, c.column(8));
    blas.gemm(1, blas.group(List.of(a), List.of(b), List.of(c.block(0, 9, 1, 1))), 0);
    Map<String, Complex> results = new LinkedHashMap<>();
    for (String name : "gemm gemv axpy dotu had geru trmv trmm symv group".split(" ", -1)) {
      results.put(name, make.at(out, results.size()));
    }
    return results;
  }

  /** What each routine that divides makes of {@code dividend / divisor}. */
  private static Map<String, Complex> quotients(Operands make, Complex dividend, Complex divisor) {
    Blas blas = make.blas;
    Map<String, Complex> results = new LinkedHashMap<>();
    var x = make.of(dividend);
    blas.trsv(make.of(divisor).asColumnMajor(1, 1).triangular(LOWER), x.asVector());
    results.put("trsv", make.at(x, 0));
    for (int count : new int[] {1, ITEMS}) {
      try (var a = make.repeated(count, divisor, ZERO, ZERO, ONE);
          var b = make.repeated(count, dividend, ZERO)) {
        blas.trsm(
            1,
            a.asBatch(COLUMN_MAJOR, count, 2, 2).triangular(LOWER),
            b.asBatch(COLUMN_MAJOR, count, 2, 1));
        results.put("trsm of " + count, make.at(b, 0));
      }
      // The first of two rows stays the pivot unless the second is larger.
      if (size(dividend) <= size(divisor)) {
        try (var a = make.repeated(count, divisor, dividend, ZERO, ONE);
            var pivots = blas.allocateIndices(2L * count);
            var status = blas.allocateIndices(count)) {
          blas.getrf(a.asBatch(COLUMN_MAJOR, count, 2, 2), pivots, status);
          results.put("getrf of " + count, make.at(a, 1));
        }
      }
    }
    return results;
  }

  private static double size(Complex value) {
    return Math.abs(value.real()) + Math.abs(value.imaginary());
  }

  private static void assertAll(Map<String, Complex> results, Complex wanted, String input) {
    assertSoftly(
        softly ->
            results.forEach(
                (routine, result) ->
                    softly.assertThat(result).as("%s, %s", routine, input).isEqualTo(wanted)));
  }

  private static void assertQuotient(
      Operands make, Complex dividend, Complex divisor, Complex wanted) {
    assertAll(quotients(make, dividend, divisor), wanted, dividend + " / " + divisor);
  }

  @ParameterizedTest(name = "{displayName} {0}", allowZeroInvocations = true)
  @MethodSource("complexTargets")
  void aZeroImaginaryPartStillMeetsANaN(Target target) {
    try (Blas blas = target.device().open()) {
      Operands make = new Operands(blas, target.type());
      Complex both = new Complex(NaN, NaN);
      assertAll(products(make, REAL_NAN, TWO), both, "NaN * 2");
      assertAll(products(make, TWO, REAL_NAN), both, "2 * NaN");
      assertQuotient(make, REAL_NAN, TWO, both);
      assertQuotient(make, TWO, REAL_NAN, both);
    }
  }

  @ParameterizedTest(name = "{displayName} {0}", allowZeroInvocations = true)
  @MethodSource("complexTargets")
  void aRealFactorScalesThePartsSeparately(Target target) {
    try (Blas blas = target.device().open()) {
      Operands make = new Operands(blas, target.type());
      Complex infinite = new Complex(POSITIVE_INFINITY, 3);
      var out = make.of(infinite, infinite, ZERO, infinite, infinite, ZERO, TWO);
      var c = out.asColumnMajor(1, 7);
      var zero = make.of(ZERO).asColumnMajor(1, 1);
      blas.scal(TWO, c.column(0));
      blas.gemm(ONE, zero, zero, TWO, c.block(0, 1, 1, 1));
      blas.omatcopy(TWO, make.of(infinite).asColumnMajor(1, 1), c.block(0, 2, 1, 1));
      blas.trsm(TWO, zero.triangular(LOWER).unitDiagonal(), c.block(0, 3, 1, 1));
      blas.rot(c.column(4), c.column(5), 2, 0);
      blas.scal(REAL_NAN, c.column(6));
      for (int index = 0; index < 5; index++) {
        assertThat(make.at(out, index))
            .as("call %d", index)
            .isEqualTo(new Complex(POSITIVE_INFINITY, 6));
      }
      assertThat(make.at(out, 6)).isEqualTo(new Complex(NaN, NaN));
    }
  }

  @ParameterizedTest(name = "{displayName} {0}", allowZeroInvocations = true)
  @MethodSource("solverTargets")
  void divisionDoesNotOverflowOnTheWay(Target target) {
    try (Blas blas = target.device().open()) {
      Operands make = new Operands(blas, target.type());
      double huge = make.isDouble() ? 0x1p1023 : 0x1p127;
      assertQuotientsAt(make, huge / 4);
      if (target.type().isComplex()) {
        Complex both = new Complex(huge, huge);
        assertQuotient(make, new Complex(huge / 2, 0), both, new Complex(0.25, -0.25));
        assertQuotient(make, both, both, ONE);
        assertQuotient(make, both, new Complex(1, 1), new Complex(huge, 0));
        assertQuotient(make, both, new Complex(-1, 1), new Complex(0, -huge));
      }
    }
  }

  @ParameterizedTest(name = "{displayName} {0}", allowZeroInvocations = true)
  @MethodSource("solverTargets")
  void divisionDoesNotUnderflowOnTheWay(Target target) {
    try (Blas blas = target.device().open()) {
      Operands make = new Operands(blas, target.type());
      assertQuotientsAt(make, make.isDouble() ? Double.MIN_NORMAL : Float.MIN_NORMAL);
      double least = make.isDouble() ? Double.MIN_VALUE : Float.MIN_VALUE;
      var probe = make.of(new Complex(least, 0));
      blas.scal(2, probe.asVector());
      assumeTrue(make.at(probe, 0).real() != 0, "the device flushes subnormal numbers to zero");
      assertQuotientsAt(make, least);
      // The reciprocals of these divisors round, so the first estimate of a quotient can be off.
      double unit = make.isDouble() ? 0x1p-800 : 0x1p-90;
      for (int divisor : new int[] {41, 47, 49, 55}) {
        assertQuotient(
            make,
            new Complex(divisor * least, 0),
            new Complex(divisor * unit, 0),
            new Complex(least / unit, 0));
      }
    }
  }

  /** Small multiples of a power of two, whose quotients are exact. */
  private static void assertQuotientsAt(Operands make, double unit) {
    assertQuotient(make, new Complex(3 * unit, 0), new Complex(4 * unit, 0), new Complex(0.75, 0));
    if (make.type.isComplex()) {
      assertQuotient(
          make, new Complex(unit, 3 * unit), new Complex(2 * unit, unit), new Complex(1, 1));
      assertQuotient(
          make,
          new Complex(3 * unit, unit),
          new Complex(2 * unit, 4 * unit),
          new Complex(0.5, -0.5));
    }
  }

  @ParameterizedTest(name = "{displayName} {0}", allowZeroInvocations = true)
  @MethodSource("solverTargets")
  void getrfTakesANaNForTheLargestPivot(Target target) {
    try (Blas blas = target.device().open()) {
      Operands make = new Operands(blas, target.type());
      for (int count : new int[] {1, ITEMS}) {
        var a = make.repeated(count, TWO, REAL_NAN, ONE, ONE);
        var pivots = blas.allocateIndices(2L * count);
        blas.getrf(a.asBatch(COLUMN_MAJOR, count, 2, 2), pivots, blas.allocateIndices(count));
        assertThat(pivots.toArray()[0]).isEqualTo(1);
        assertThat(make.at(a, 0).real()).isNaN();
      }
    }
  }
}
