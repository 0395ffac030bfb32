package dev.jetblast.conformance;

import static dev.jetblast.ElementType.F32;
import static dev.jetblast.ElementType.F64;
import static dev.jetblast.conformance.Reference.sum;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jetblast.Blas;
import dev.jetblast.Complex;
import dev.jetblast.Device;
import dev.jetblast.DeviceVector;
import dev.jetblast.ElementType;
import dev.jetblast.conformance.Rig.Operand;
import dev.jetblast.conformance.Targets.Target;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;

class ReductionTest {
  /** Each kernel is compiled with and without wide loads; a slow compiler gets one of the two. */
  private static Operand<DeviceVector<ElementType>> vector(
      Rig rig, Target target, int index, int length) {
    boolean wide =
        target.compilesSlowly()
            ? target.type().bytes() == 4 || target.type() == ElementType.F16
            : index % 2 == 0;
    Arrangement arrangement =
        new Arrangement(
            null, false, rig.random.nextBoolean(), wide ? 0 : 1, 0, Arrangement.Spacing.SINGLE, 0);
    var vectors =
        rig.vectors(1, length, wide ? 1 : rig.oneOf(0, 1, 2, -1, -3), arrangement, rig.values());
    return new Operand<>((DeviceVector<ElementType>) vectors.view(), vectors.sample());
  }

  private static int length(Rig rig, int index) {
    return index == 2 || index == 3 ? 150_001 : rig.oneOf(VectorTest.LENGTHS);
  }

  /** Checks a value that was returned, and that the same one is written to the device. */
  private static void check(
      Rig rig,
      Complex value,
      Exact wanted,
      double error,
      boolean complex,
      Consumer<DeviceVector<?>> write) {
    assertThat(value.real()).as(rig::story).isCloseTo(wanted.real().high(), within(error));
    assertThat(value.imaginary())
        .as(rig::story)
        .isCloseTo(wanted.imaginary().high(), within(error));
    ElementType real = rig.format.significandBits() == 53 ? F64 : F32;
    ElementType type =
        complex || (rig.type.bytes() == 2 && Math.abs(value.real()) < 60_000) ? rig.type : real;
    try (var result = rig.blas.allocate(type, 3)) {
      write.accept(result.asVector(1, 1, 1));
      double stored = Format.of(type).round(value.real());
      assertThat(result.toDoubleArray())
          .as(rig::story)
          .containsExactly(
              complex
                  ? new double[] {0, 0, stored, value.imaginary(), 0, 0}
                  : new double[] {0, stored, 0},
              within(0.0));
    }
  }

  /** Random rounding errors grow with the root of the number of terms; integers have none. */
  private static double error(Rig rig, Exact wanted, int terms) {
    return rig.integers
        ? 0
        : (4 + Math.sqrt(terms)) * rig.format.arithmetic().unitRoundoff() * wanted.magnitude();
  }

  @OnEveryTarget
  void dots(Target target) {
    try (Rig rig = new Rig(target)) {
      rig.repeat(
          24,
          index -> {
            int length = length(rig, index);
            var x = vector(rig, target, index, length);
            var y = vector(rig, target, index, length);
            Exact plain = sum(length, at -> x.sample().get(at).times(y.sample().get(at)));
            Exact conjugate =
                sum(length, at -> x.sample().get(at).conjugated().times(y.sample().get(at)));
            double error = error(rig, plain, length);
            boolean complex = rig.type.isComplex();
            Blas blas = rig.blas;
            check(
                rig,
                blas.dotu(x.view(), y.view()),
                plain,
                error,
                complex,
                to -> blas.dotu(x.view(), y.view(), to));
            check(
                rig,
                blas.dotc(x.view(), y.view()),
                conjugate,
                error,
                complex,
                to -> blas.dotc(x.view(), y.view(), to));
            if (!complex) {
              check(
                  rig,
                  new Complex(blas.dot(x.view(), y.view()), 0),
                  plain,
                  error,
                  false,
                  to -> blas.dot(x.view(), y.view(), to));
            }
          });
    }
  }

  @OnEveryTarget
  void normsAndSums(Target target) {
    try (Rig rig = new Rig(target)) {
      rig.repeat(
          24,
          index -> {
            int length = length(rig, index);
            var x = vector(rig, target, index, length);
            Blas blas = rig.blas;
            Exact absolute = sum(length, at -> x.sample().get(at).sumOfParts(true));
            Exact signed = sum(length, at -> x.sample().get(at).sumOfParts(false));
            double squares =
                sum(length, at -> x.sample().get(at).conjugated().times(x.sample().get(at)))
                    .real()
                    .high();
            Exact norm = Exact.of(Math.sqrt(squares), 0);
            double error = error(rig, absolute, length);
            // OpenCL allows a square root in single precision three units in the last place.
            double normError =
                error(rig, norm, length) + 3 * rig.format.arithmetic().spacing(norm.magnitude());
            check(
                rig,
                new Complex(blas.asum(x.view()), 0),
                absolute,
                error,
                false,
                to -> blas.asum(x.view(), to));
            check(
                rig,
                new Complex(blas.sum(x.view()), 0),
                signed,
                error,
                false,
                to -> blas.sum(x.view(), to));
            check(
                rig,
                new Complex(blas.nrm2(x.view()), 0),
                norm,
                normError,
                false,
                to -> blas.nrm2(x.view(), to));
          });
    }
  }

  @OnEveryTarget
  void indicesAreTheFirstOfEquals(Target target) {
    try (Rig rig = new Rig(target)) {
      rig.repeat(
          24,
          index -> {
            var x = vector(rig, target, index, length(rig, index));
            ToDoubleFunction<Exact> size =
                value -> rig.format.arithmetic().round(value.magnitude());
            long[] wanted = {
              firstLargest(x.sample(), size),
              firstLargest(x.sample(), value -> -size.applyAsDouble(value)),
              firstLargest(x.sample(), value -> value.real().high()),
              firstLargest(x.sample(), value -> -value.real().high())
            };
            Blas blas = rig.blas;
            assertThat(
                    new long[] {
                      blas.iamax(x.view()),
                      blas.iamin(x.view()),
                      blas.imax(x.view()),
                      blas.imin(x.view())
                    })
                .as(rig::story)
                .isEqualTo(wanted);
            try (var indices = blas.allocateIndices(4)) {
              blas.iamax(x.view(), indices, 0);
              blas.iamin(x.view(), indices, 1);
              blas.imax(x.view(), indices, 2);
              blas.imin(x.view(), indices, 3);
              assertThat(indices.toArray()).as(rig::story).isEqualTo(wanted);
            }
          });
    }
  }

  private static long firstLargest(Sample x, ToDoubleFunction<Exact> key) {
    int best = x.rows == 0 ? -1 : 0;
    for (int index = 1; index < x.rows; index++) {
      best = key.applyAsDouble(x.get(index)) > key.applyAsDouble(x.get(best)) ? index : best;
    }
    return best;
  }

  @OnEveryDevice
  void indicesThatOthersGotWrong(Device device) {
    try (Blas blas = device.open()) {
      assertThat(blas.iamax(blas.upload(new float[] {99, 1, 50, 2, 50, 3}).asVector(1, 3, 2)))
          .isEqualTo(2);
      assertThat(blas.iamax(blas.upload(new float[] {1, -7, 7, 7}).asVector())).isEqualTo(1);
      assertThat(blas.iamin(blas.upload(new float[] {5, 3, 1, 4}).asVector())).isEqualTo(2);
      assertThat(blas.imax(blas.upload(new float[] {-5, -3, -4}).asVector())).isEqualTo(1);
      assertThat(blas.iamax(blas.upload(new float[] {1, Float.NaN, 2}).asVector())).isEqualTo(2);
      assertThat(blas.iamax(blas.upload(new float[] {Float.NaN, 5}).asVector())).isZero();
      assertThat(
              blas.imax(
                  blas.upload(KnownFaultsTest.filled(9000, Float.NEGATIVE_INFINITY)).asVector()))
          .isZero();
      var ties = blas.allocate(F32, 9_000_000);
      assertThat(blas.iamax(ties.asVector())).isZero();
      for (int index : new int[] {8_999_999, 4_325_376, 2_162_687}) {
        ties.write(index, new float[] {-7});
        assertThat(blas.iamax(ties.asVector())).isEqualTo(index);
      }
    }
  }

  @OnEveryDevice
  void theLargestIsFoundInEveryPlaceAmongNaNs(Device device) {
    try (Blas blas = device.open()) {
      int length = 203;
      for (int place = 0; place < length; place++) {
        float[] values = new float[length];
        for (int index = 0; index < length; index++) {
          values[index] = index % 5 == 4 ? Float.NaN : Math.floorDiv(index, 70);
        }
        values[length - 1] = 9;
        values[place] = -9;
        try (var x = blas.upload(values)) {
          assertThat(blas.iamax(x.asVector())).isEqualTo(place);
        }
      }
    }
  }

  @OnEveryDevice
  void normsNeitherOverflowNorUnderflow(Device device) {
    try (Blas blas = device.open()) {
      for (int exponent = -125; exponent <= 124; exponent += 3) {
        float unit = Math.scalb(1f, exponent);
        assertThat(blas.nrm2(blas.upload(new float[] {3 * unit, 4 * unit}).asVector()))
            .isCloseTo(5.0 * unit, withinPercentage(1e-4));
      }
      assertThat(blas.nrm2(blas.upload(new float[] {3e20f, 4e20f}).asVector()))
          .isCloseTo(5e20, withinPercentage(1e-4));
      assertThat(blas.nrm2(blas.upload(new float[] {3e-25f, 4e-25f}).asVector()))
          .isCloseTo(5e-25, withinPercentage(1e-4));
      assertThat(blas.nrm2(blas.upload(new float[] {3e30f, Float.NaN}).asVector())).isNaN();
      assumeTrue(device.supports(F64));
      for (int exponent = -1021; exponent <= 1020; exponent++) {
        double unit = Math.scalb(1.0, exponent);
        try (var x = blas.upload(new double[] {3 * unit, 4 * unit})) {
          assertThat(blas.nrm2(x.asVector())).isEqualTo(5 * unit);
        }
      }
      assertThat(blas.nrm2(blas.upload(new double[] {Double.NEGATIVE_INFINITY, 0, 0}).asVector()))
          .isEqualTo(Double.POSITIVE_INFINITY);
    }
  }

  @OnEveryDevice
  void mixedPrecisionDotsKeepWhatSinglePrecisionLoses(Device device) {
    assumeTrue(device.supports(F64));
    try (Blas blas = device.open()) {
      var x = blas.upload(new float[] {0x1p20f, 0, 3, 0, -0x1p20f}).asVector(0, 3, -2);
      var y = blas.upload(new float[] {0x1p20f, 4097 * 4095, 0x1p20f}).asVector();
      assertThat(blas.dsdot(x, y)).isEqualTo(3.0 * 4097 * 4095);
      assertThat(blas.sdsdot(-3 * 0x1p24f, x, y)).isEqualTo(-3);
      var wide = blas.allocate(F64, 1).asVector();
      var narrow = blas.allocate(F32, 1).asVector();
      blas.dsdot(x, y, wide);
      blas.sdsdot(-3 * 0x1p24f, x, y, narrow);
      assertThat(wide.toDoubleArray()).containsExactly(3.0 * 4097 * 4095);
      assertThat(narrow.toFloatArray()).containsExactly(-3);
      assertThat(blas.sdsdot(2.5f, x.slice(0, 0), y.slice(0, 0))).isEqualTo(2.5f);
    }
  }
}
