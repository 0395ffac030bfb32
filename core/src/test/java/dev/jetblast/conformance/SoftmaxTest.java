package dev.jetblast.conformance;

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
