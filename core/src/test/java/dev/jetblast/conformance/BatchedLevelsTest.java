package dev.jetblast.conformance;

import static dev.jetblast.ElementType.F64;
import static dev.jetblast.Layout.ROW_MAJOR;
import static dev.jetblast.Triangle.LOWER;
import static dev.jetblast.conformance.ArgumentsTest.refused;
import static dev.jetblast.conformance.Arrangements.COMPACT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jetblast.Blas;
import dev.jetblast.Device;
import dev.jetblast.conformance.Rig.Values;
import dev.jetblast.conformance.Targets.Target;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Batches of {@code trsm} in the kernels for exact shapes, and the views of batches. */
class BatchedLevelsTest {
  private static final int[] SIDES = {1, 2, 3, 4, 5, 7, 8, 9, 16, 17, 31, 32, 33};

  static Stream<Target> fewerTargets() {
    return Targets.all().filter(target -> Batches.isAffordable(target, F64));
  }

  @ParameterizedTest(allowZeroInvocations = true)
  @MethodSource("fewerTargets")
  void trsmInTheKernelsForExactShapes(Target target) {
    try (Rig rig = new Rig(target)) {
      rig.repeat(
          target.device().isGpu() ? 6 : 1,
          index -> {
            Forced.on(rig, "solve-small", index % 2 * rig.random.nextInt(100));
            int size = rig.oneOf(SIDES);
            rig.check("trsm", size, rig.oneOf(1, 3, size), 1, size < 10 ? 131 : 11);
          });
    }
  }

  @ParameterizedTest(allowZeroInvocations = true)
  @MethodSource("dev.jetblast.conformance.FactorizationTest#targets")
  void quotientsAreRightAtBothEndsOfTheRange(Target target) {
    try (Rig rig = new Rig(target)) {
      int top = -rig.format.smallestExponent();
      double[][] pairs = {
        {Math.scalb(3.0, top), Math.scalb(3.0, top - 4)},
        {Math.scalb(7.0, -top), Math.scalb(21.0, -top)},
        {Math.scalb(7.0, -top), 7},
        {Math.scalb(3.0, top), 12},
        {Double.POSITIVE_INFINITY, 5},
        {0, -5},
        {3, Double.POSITIVE_INFINITY},
        {Math.scalb(1.0, -top), 64}
      };
      IntFunction<Values> side =
          which ->
              Values.byItem(
                  pairs.length, item -> (_, _, part) -> part == 0 ? pairs[item][which] : 0);
      var a = rig.matrices(pairs.length, 1, 1, COMPACT, side.apply(0)).view();
      var b = rig.matrices(pairs.length, 1, 1, COMPACT, side.apply(1)).view();
      rig.blas.trsm(1, Batches.triangular(a, true), b);
      double[] quotients = b.toDoubleArray();
      for (int item = 0; item < pairs.length; item++) {
        double wanted = pairs[item][1] / pairs[item][0];
        assertThat(quotients[item * quotients.length / pairs.length])
            .isEqualTo(top < 1000 ? (float) wanted : wanted);
      }
    }
  }

  @OnEveryDevice
  void rowsColumnsAndDiagonalsOfABatchAreBatches(Device device) {
    try (Blas blas = device.open()) {
      var batch =
          blas.upload(new float[] {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12})
              .asBatch(ROW_MAJOR, 2, 2, 3);
      assertThat(batch.row(1).toFloatArray()).containsExactly(4, 5, 6, 10, 11, 12);
      assertThat(batch.column(2).toFloatArray()).containsExactly(3, 6, 9, 12);
      assertThat(batch.diagonal().toFloatArray()).containsExactly(1, 5, 7, 11);
      refused("not square", () -> batch.triangular(LOWER));
    }
  }
}
