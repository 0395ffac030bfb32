package dev.jetblast.conformance;

import static dev.jetblast.ElementType.BF16;
import static dev.jetblast.ElementType.C32;
import static dev.jetblast.ElementType.F16;
import static dev.jetblast.ElementType.F32;
import static dev.jetblast.ElementType.F64;
import static dev.jetblast.Layout.ROW_MAJOR;
import static dev.jetblast.conformance.ArgumentsTest.refused;
import static dev.jetblast.conformance.Arrangements.COMPACT;
import static dev.jetblast.conformance.Arrangements.inputBatch;
import static dev.jetblast.conformance.Arrangements.outputBatch;
import static dev.jetblast.conformance.Arrangements.transposedIf;
import static dev.jetblast.conformance.KnownFaultsTest.assertAll;
import static dev.jetblast.conformance.KnownFaultsTest.filled;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jetblast.Blas;
import dev.jetblast.Device;
import dev.jetblast.ElementType;
import dev.jetblast.F32;
import dev.jetblast.F64;
import dev.jetblast.conformance.Targets.Target;
import dev.jetblast.internal.trial.Arrangement;
import dev.jetblast.internal.trial.Format;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;

class ConversionTest {
  @OnEveryTarget
  void everyTypeIsRoundedOnceIntoThisOne(Target target) {
    List<ElementType> sources =
        ElementType.all().stream()
            .filter(target.device()::supports)
            .filter(source -> target.type().isComplex() || !source.isComplex())
            .toList();
    int next = (sources.indexOf(target.type()) + 1) % sources.size();
    for (ElementType source : target.compilesSlowly() ? List.of(sources.get(next)) : sources) {
      try (Rig to = new Rig(target);
          Rig from = new Rig(new Target(target.device(), source))) {
        from.integers = false;
        for (int index = 0; index < (target.compilesSlowly() ? 1 : 2); index++) {
          int rows = to.oneOf(1, 3, 33, 70);
          int columns = to.oneOf(1, 4, 35);
          Arrangement packed = transposedIf(COMPACT, to.random.nextBoolean());
          var a =
              from.matrices(
                  3, rows, columns, index == 0 ? packed : inputBatch(to.random), from.values());
          var b =
              to.matrices(
                  3, rows, columns, index == 0 ? packed : outputBatch(to.random), Rig.UNREAD);
          var x = from.vectors(2, 50, to.increment(), inputBatch(to.random), from.values());
          var y = to.vectors(2, 50, to.increment(), outputBatch(to.random), Rig.UNREAD);
          to.note("from", from.story());
          from.blas.finish();
          to.blas.convert(a.view(), b.view());
          to.blas.convert(x.view(), y.view());
          expectRounded(a.sample(), b.sample());
          expectRounded(x.sample(), y.sample());
          to.verify();
          from.verify();
        }
      }
    }
  }

  private static void expectRounded(Sample source, Sample target) {
    target.forEach(
        (item, row, column) ->
            target.expectWithin(item, row, column, source.get(item, row, column), 0));
  }

  @OnEveryDevice
  void aDoubleNearATieIsNotRoundedByWayOfTheTie(Device device) {
    assumeTrue(device.supports(F64));
    double infinity = Double.POSITIVE_INFINITY;
    for (ElementType type : List.of(F16, BF16)) {
      double half = Format.of(type).unitRoundoff();
      double hair = 0x1p-40;
      double[] values = {
        1 + half,
        1 + half + hair,
        -1 - half - hair,
        1 + 3 * half,
        1 + 3 * half - hair,
        1e300,
        -infinity,
        -1e-300,
        Double.NaN
      };
      try (Blas blas = device.open()) {
        var rounded = blas.allocate(type, values.length);
        blas.convert(blas.upload(values).asVector(), rounded.asVector());
        assertThat(rounded.toDoubleArray())
            .isEqualTo(
                new double[] {
                  1,
                  1 + 2 * half,
                  -1 - 2 * half,
                  1 + 4 * half,
                  1 + 2 * half,
                  infinity,
                  -infinity,
                  -0.0,
                  Double.NaN
                });
      }
    }
  }

  @OnEveryDevice
  void uploadsAndWritesRoundOnce(Device device) {
    try (Blas blas = device.open()) {
      assertThat(blas.upload(F16, new double[] {65519.999, 1 + 0x1p-11 + 0x1p-30}).toDoubleArray())
          .containsExactly(65504, 1 + 0x1p-10);
      for (ElementType type : ElementType.all().stream().filter(device::supports).toList()) {
        Format format = Format.of(type);
        // Ties of each type, and their neighbours in float and in double, subnormal ones too.
        Random random = new Random(1);
        double[] doubles =
            DoubleStream.of(0x1p-8, 0x1p-11, 0x1p-24)
                .flatMap(half -> random.ints(20, 0, 128).mapToDouble(i -> 1 + (2 * i + 1) * half))
                .flatMap(tie -> DoubleStream.of(tie, -tie * 0x1p15, tie * 0x1p-15, tie * 0x1p-127))
                .flatMap(
                    tie -> DoubleStream.of(0, 0x1p-23, 0x1p-45, -0x1p-45).map(e -> tie + tie * e))
                .toArray();
        float[] floats = new float[doubles.length];
        double[] widened = new double[doubles.length];
        for (int index = 0; index < doubles.length; index++) {
          floats[index] = (float) doubles[index];
          widened[index] = floats[index];
        }
        double[] fromDoubles = DoubleStream.of(doubles).map(format::round).toArray();
        double[] fromFloats = DoubleStream.of(widened).map(format::round).toArray();
        var first = blas.upload(type, doubles);
        var second = blas.upload(type, floats);
        assertThat(first.toDoubleArray()).as("%s", type).isEqualTo(fromDoubles);
        assertThat(second.toDoubleArray()).as("%s", type).isEqualTo(fromFloats);
        first.write(0, floats);
        second.write(0, doubles);
        assertThat(first.toDoubleArray()).as("%s", type).isEqualTo(fromFloats);
        assertThat(second.toDoubleArray()).as("%s", type).isEqualTo(fromDoubles);
      }
    }
  }

  @OnEveryDevice
  void badConversionsAreRefused(Device device) {
    try (Blas blas = device.open()) {
      var floats = blas.upload(filled(4, 7));
      var halves = blas.allocate(F16, 6);
      refused(
          "no room for imaginary parts",
          () -> blas.convert(blas.allocate(C32, 4).asVector(), floats.asVector()));
      refused(
          "a is 2x3, but b is 2x2",
          () -> blas.convert(halves.asRowMajor(2, 3), floats.asRowMajor(2, 2)));
      refused("y has increment 0", () -> blas.convert(halves.asVector(), floats.asVector(0, 6, 0)));
      refused(
          "a has 3 items, but b has 2",
          () ->
              blas.convert(halves.asBatch(ROW_MAJOR, 3, 1, 2), floats.asBatch(ROW_MAJOR, 2, 1, 2)));
      assertAll(floats.toFloatArray(), 7);
    }
  }

  @Test
  void twoTypesOverTheSameBytesAreRefused() {
    try (Blas blas = Device.of("cpu").open()) {
      MemorySegment bytes = MemorySegment.ofArray(new float[4]);
      refused(
          "shares elements",
          () ->
              blas.convert(
                  blas.wrap(F16, bytes).asVector(0, 4, 1), blas.wrap(F32, bytes).asVector()));
    }
  }
}
