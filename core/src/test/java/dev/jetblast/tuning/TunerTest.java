package dev.jetblast.tuning;

import static dev.jetblast.ElementType.F32;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import dev.jetblast.Blas;
import dev.jetblast.Device;
import dev.jetblast.conformance.Targets;
import java.time.Duration;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** Runs alone, since an override changes the bits of other tests' results. */
@Isolated
class TunerTest {
  private static final Device CPU = Device.of("cpu");
  private static final Tuner PRODUCTS =
      Tuner.of(CPU).types(F32).shapes(new Shape(200, 100, 700, 1));

  private static float[] fractions(int count) {
    Random random = new Random(1);
    float[] values = new float[count];
    for (int index = 0; index < count; index++) {
      values[index] = random.nextFloat(-1, 1);
    }
    return values;
  }

  private static float[] product() {
    try (Blas blas = CPU.open()) {
      var input = blas.upload(fractions(200 * 700));
      var c = blas.allocate(F32, 200 * 100).asColumnMajor(200, 100);
      blas.gemm(1, input.asColumnMajor(200, 700), input.asColumnMajor(700, 100), 0, c);
      return c.toFloatArray();
    }
  }

  /** The depth of a block sets the order of the sums, so the bits show which one ran. */
  @Test
  void anOverrideReachesTheNextCallUntilItIsReset() {
    Kernel kernel = PRODUCTS.kernels().getFirst();
    Map<String, String> before = kernel.parameters();
    float[] usual = product();
    try {
      kernel.override(
          kernel.legalParameters().stream()
              .filter(set -> !set.get("depth").equals(before.get("depth")))
              .findFirst()
              .orElseThrow());
      assertThat(kernel.origin()).isEqualTo("override");
      assertThat(kernel.parameters()).isNotEqualTo(before);
      assertThat(product()).isNotEqualTo(usual).containsExactly(usual, within(1e-3f));
    } finally {
      kernel.reset();
    }
    assertThat(kernel.parameters()).isEqualTo(before);
    assertThat(product()).isEqualTo(usual);
  }

  @Test
  void anOverrideReachesAQueueThatHasAlreadyRunTheKernel() {
    for (Device device : Targets.accelerators()) {
      Kernel kernel =
          Tuner.of(device)
              .routines("sum")
              .types(F32)
              .shapes(new Shape(100_000, 1, 1, 1))
              .kernels()
              .getFirst();
      try (Blas blas = device.open()) {
        var x = blas.upload(fractions(100_000)).asVector();
        double usual = blas.sum(x);
        kernel.override(Map.of("groupThreads", 2));
        assertThat(blas.sum(x)).isNotEqualTo(usual).isBetween(usual - 0.1, usual + 0.1);
        kernel.reset();
        assertThat(blas.sum(x)).isEqualTo(usual);
      } finally {
        kernel.reset();
      }
    }
  }

  @Test
  void illegalParametersAreRefusedWithTheReason() {
    Kernel kernel = PRODUCTS.kernels().getFirst();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> kernel.override(Map.of("MWG", 64)))
        .withMessageContainingAll("no parameter MWG", "depth");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> kernel.override(Map.of("depth", 7)))
        .withMessageContainingAll("cannot have depth=7", kernel.parameters().get("depth"));
    assertThat(kernel.origin()).isNotEqualTo("override");
    for (Device device : Targets.accelerators()) {
      Kernel small =
          Tuner.of(device).types(F32).shapes(new Shape(16, 16, 16, 1000)).kernels().getFirst();
      assertThatIllegalArgumentException()
          .isThrownBy(
              () ->
                  small.override(
                      Map.of("groupThreads", 256, "items", 1, "tileRows", 4, "tileColumns", 4)))
          .withMessageContainingAll("cannot combine", "the nearest legal set is");
    }
  }

  @Test
  void badSelectionsAreRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> PRODUCTS.routines("sgemm"))
        .withMessageContaining("use one of gemm");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> PRODUCTS.routines("hemm").kernels())
        .withMessageContaining("F32");
    assertThatIllegalArgumentException().isThrownBy(() -> PRODUCTS.tune(Duration.ZERO));
    assertThatIllegalArgumentException().isThrownBy(() -> Shape.parse("16x16"));
    assertThatIllegalArgumentException().isThrownBy(() -> Shape.parse("16x0x16"));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> PRODUCTS.shapes(new Shape(1L << 40, 1L << 40, 1, 1)).kernels());
    assertThat(Shape.parse(" 2X3x4x5")).isEqualTo(new Shape(2, 3, 4, 5)).hasToString("2x3x4x5");
  }

  @Test
  void anInterruptEndsTheRunWithAReport() {
    TuningReport report =
        PRODUCTS.tune(Duration.ofDays(1_000_000), (_, _) -> Thread.currentThread().interrupt());
    assertThat(Thread.interrupted()).isTrue();
    assertThat(report.isComplete()).isFalse();
    assertThat(report.toString()).contains("goes on from here");
  }

  @Test
  void aSelfTestThatReachedNothingHasNotPassed() {
    SelfTest outcome = SelfTest.run(CPU, Duration.ofMillis(1));
    assertThat(outcome.passed()).isFalse();
    assertThat(outcome.toString())
        .contains("0 passed, 0 failed", "not run", System.getProperty("java.runtime.version"));
  }
}
