package dev.jetblast.conformance;

import static dev.jetblast.conformance.Arrangement.COMPACT;
import static dev.jetblast.conformance.Arrangement.inputBatch;
import static dev.jetblast.conformance.Arrangement.outputBatch;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.jetblast.Blas;
import dev.jetblast.Device;
import dev.jetblast.ElementType;
import dev.jetblast.conformance.Targets.Target;
import org.junit.jupiter.api.Test;

class SoftmaxTest {
  @OnEveryTarget
  void rowsOfAnyArrangement(Target target) {
    assumeFalse(target.type().isComplex());
    int[][] shapes = {
      {3, 5, 1}, {2, 9, 7}, {3, 33, 65}, {1, 2, 2500}, {40, 900, 3}, {2, 0, 4}, {2, 4, 0}
    };
    try (Rig rig = new Rig(target)) {
      rig.repeat(
          2 * shapes.length,
          index -> {
            int count = shapes[index / 2][0];
            int rows = shapes[index / 2][1];
            int columns = shapes[index / 2][2];
            boolean inPlace = index % 2 == 0;
            var b =
                rig.matrices(
                    count,
                    rows,
                    columns,
                    rows > 100 ? COMPACT : outputBatch(rig.random),
                    inPlace ? rig.values() : Rig.UNREAD);
            var a =
                inPlace
                    ? b
                    : rig.matrices(count, rows, columns, inputBatch(rig.random), rig.values());
            rig.blas.softmax(a.view(), b.view());
            double[][] sums = new double[count][rows];
            b.sample()
                .forEach(
                    (item, row, column) ->
                        sums[item][row] +=
                            Math.exp(a.sample().get(item, row, column).real().high()));
            // The sum's bound, and a few units for each exponential, its argument and the division.
            double relative = (columns + 24) * rig.format.arithmetic().unitRoundoff();
            b.sample()
                .forEach(
                    (item, row, column) -> {
                      double share =
                          Math.exp(a.sample().get(item, row, column).real().high())
                              / sums[item][row];
                      b.sample()
                          .expectWithin(item, row, column, Exact.of(share, 0), relative * share);
                    });
          });
    }
  }

  @OnEveryTarget
  void largeValuesDoNotOverflowAndMasksGiveZero(Target target) {
    assumeFalse(target.type().isComplex());
    double masked = Double.NEGATIVE_INFINITY;
    double nan = Double.NaN;
    try (Blas blas = target.device().open()) {
      double[] rows = {8192, 8192, -8192, masked, -8192, masked, 1, nan, 2, masked, masked, masked};
      var a = blas.upload(target.type(), rows).asRowMajor(4, 3);
      blas.softmax(a, a);
      assertThat(a.toDoubleArray())
          .isEqualTo(new double[] {0.5, 0.5, 0, 0, 1, 0, nan, nan, nan, nan, nan, nan});
    }
  }

  @Test
  void badArgumentsAreNamed() {
    try (Blas blas = Device.of("cpu").open()) {
      var a = blas.allocate(ElementType.F32, 6).asRowMajor(2, 3);
      assertThatIllegalArgumentException()
          .isThrownBy(() -> blas.softmax(a, a.transposed()))
          .withMessage("softmax: a is 2x3, but b is 3x2");
      assertThatIllegalArgumentException()
          .isThrownBy(() -> blas.softmax(a.block(0, 0, 2, 2), a.block(0, 1, 2, 2)))
          .withMessageContaining("shares elements");
      var complex = blas.allocate(ElementType.C32, 1).asRowMajor(1, 1);
      assertThatIllegalArgumentException()
          .isThrownBy(() -> blas.softmax(complex, complex))
          .withMessageContaining("needs a real type");
    }
  }
}
