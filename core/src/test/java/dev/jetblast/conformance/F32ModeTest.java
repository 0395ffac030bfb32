package dev.jetblast.conformance;

import static dev.jetblast.ElementType.F32;
import static dev.jetblast.conformance.Arrangements.alignedFor;
import static dev.jetblast.conformance.Arrangements.input;
import static dev.jetblast.conformance.Arrangements.inputBatch;
import static dev.jetblast.conformance.Arrangements.outputBatch;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jetblast.Activation;
import dev.jetblast.Backend;
import dev.jetblast.Complex;
import dev.jetblast.Epilogue;
import dev.jetblast.F32;
import dev.jetblast.F32Mode;
import dev.jetblast.Internals;
import dev.jetblast.MatrixOperand;
import dev.jetblast.conformance.Targets.Target;
import dev.jetblast.internal.trial.Arrangement;
import dev.jetblast.internal.trial.Exact;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleSupplier;

/** The opt-in modes. On a device without tensor cores they must simply be right. */
class F32ModeTest {
  private static final List<F32Mode> MODES = List.of(F32Mode.TF32, F32Mode.SPLIT);

  /** Large enough for Hopper's family. */
  private static final int SIDE = 768;

  private static List<String> families(Rig rig) {
    assumeTrue(rig.type == F32);
    if (!rig.blas.device().isGpu()) {
      return List.of("gemm-tiled");
    }
    var traits = Internals.gpu(rig.blas).context().driver().traits();
    if (traits.computeCapability() == 90 && rig.blas.device().backend() == Backend.CUDA) {
      return List.of("gemm-hopper", "gemm-tensor");
    }
    return List.of(traits.hasFastDoubleTensorCores() ? "gemm-tensor" : "gemm-tiled");
  }

  @SuppressWarnings("unchecked") // The rig is of F32.
  private static MatrixOperand<F32> floats(MatrixOperand<?> view) {
    return (MatrixOperand<F32>) view;
  }

  @OnEveryTarget
  void productsOfAnyArrangement(Target target) {
    try (Rig rig = new Rig(target)) {
      boolean gpu = target.device().isGpu();
      for (String family : families(rig)) {
        for (F32Mode mode : MODES) {
          rig.repeat(
              gpu ? 6 : 1,
              index -> {
                Forced.on(rig, family, index);
                product(rig, mode, gpu ? 12 : 2, gpu ? 256 : 30, index);
              });
        }
      }
    }
  }

  private static void product(Rig rig, F32Mode mode, int count, int side, int index) {
    rig.note(mode);
    int m = side + rig.oneOf(0, 1, 44);
    int n = side + rig.oneOf(0, 1);
    boolean ownInputs = index % 3 == 1;
    int k = index == 0 ? 230 : ownInputs ? 9 : rig.oneOf(1, 32, 33);
    Arrangement forA = ownInputs ? inputBatch(rig.random) : input(rig.random);
    Arrangement forB = ownInputs ? inputBatch(rig.random) : input(rig.random);
    Arrangement forC = outputBatch(rig.random);
    boolean aligned = index % 2 == 0;
    Complex beta = rig.scalar();
    var a = rig.matrices(count, m, k, aligned ? alignedFor(forA, m, k) : forA, rig.values());
    var b = rig.matrices(count, k, n, aligned ? alignedFor(forB, k, n) : forB, rig.values());
    var c = rig.matrices(count, m, n, aligned ? alignedFor(forC, m, n) : forC, rig.scaledBy(beta));
    boolean rectified = index == 4;
    if (rectified) {
      rig.blas.gemm(
          2,
          floats(a.view()),
          floats(b.view()),
          beta.real(),
          floats(c.view()),
          Epilogue.of(Activation.RELU),
          mode);
    } else {
      rig.blas.gemm(2, floats(a.view()), floats(b.view()), beta.real(), floats(c.view()), mode);
    }
    // Each factor is off by half a unit of TF32. A split loses the product of two such parts, and
    // half a unit of each rest.
    double perProduct = mode == F32Mode.TF32 ? 0x1p-10 + 0x1p-22 : 0x1p-21;
    ExactProduct sums = new ExactProduct(a.sample(), b.sample());
    c.sample()
        .forEach(
            (item, row, column) -> {
              Exact value =
                  Exact.of(2, 0)
                      .times(sums.get(item, row, column))
                      .plus(Exact.of(beta).scaling(c.sample().get(item, row, column)));
              double error =
                  rig.integers ? 0 : (perProduct + (k + 3) * 0x1p-24) * value.magnitude();
              c.sample()
                  .expectWithin(
                      item,
                      row,
                      column,
                      rectified && value.real().high() < 0 ? Exact.ZERO : value,
                      error);
            });
  }

  private static float[] multiply(Rig rig, float[] a, float[] b, int side, F32Mode mode) {
    int depth = a.length / side;
    var c = rig.blas.allocate(F32, (long) side * side).asColumnMajor(side, side);
    rig.blas.gemm(
        1,
        rig.blas.upload(a).asRowMajor(side, depth),
        rig.blas.upload(b).asColumnMajor(depth, side),
        0,
        c,
        mode);
    return c.toFloatArray();
  }

  /**
   * The root mean square of the errors on the diagonal, each relative to the sizes of its terms.
   */
  private static double error(float[] a, float[] b, float[] c, int side) {
    int depth = a.length / side;
    double squares = 0;
    for (int line = 0; line < side; line++) {
      double sum = 0;
      double sizes = 0;
      for (int at = line * depth; at < (line + 1) * depth; at++) {
        sum += (double) a[at] * b[at];
        sizes += Math.abs((double) a[at] * b[at]);
      }
      squares += Math.pow((c[line * side + line] - sum) / sizes, 2);
    }
    return Math.sqrt(squares / side);
  }

  private static float[] filled(int length, DoubleSupplier source) {
    float[] values = new float[length];
    for (int index = 0; index < length; index++) {
      values[index] = (float) source.getAsDouble();
    }
    return values;
  }

  /** Positive values show a bias in the rounding, which random signs would hide. */
  @OnEveryTarget
  void aSplitIsAsAccurateAsF32(Target target) {
    try (Rig rig = new Rig(target)) {
      assumeTrue(target.device().isGpu());
      List<DoubleSupplier> sources =
          List.of(
              () -> rig.random.nextDouble(-1, 1),
              () -> rig.random.nextDouble(0, 1),
              () -> Math.scalb(rig.random.nextDouble(-1, 1), rig.random.nextInt(-50, 50)));
      for (String family : families(rig)) {
        for (DoubleSupplier source : sources) {
          float[] a = filled(SIDE * 1000, source);
          float[] b = filled(SIDE * 1000, source);
          Forced.on(rig, "gemm-tiled", 0);
          double standard = error(a, b, multiply(rig, a, b, SIDE, F32Mode.STANDARD), SIDE);
          Forced.on(rig, family, 0);
          assertThat(error(a, b, multiply(rig, a, b, SIDE, F32Mode.SPLIT), SIDE))
              .as("%s, source %d", family, sources.indexOf(source))
              .isLessThan(2 * standard);
          // Inputs that were truncated, not rounded, would put positive sums off by 2^-10.5.
          assertThat(error(a, b, multiply(rig, a, b, SIDE, F32Mode.TF32), SIDE))
              .as("%s, source %d", family, sources.indexOf(source))
              .isLessThan(0x1p-11);
        }
      }
    }
  }

  @OnEveryTarget
  void specialValuesBehaveAsInF32(Target target) {
    float infinity = Float.POSITIVE_INFINITY;
    float everyBitSet = Float.intBitsToFloat(0x7fffffff);
    float[] special = {infinity, -infinity, Float.NaN, everyBitSet, 0, 1, -3, 0x1p-130f, 0x1p100f};
    try (Rig rig = new Rig(target)) {
      int side = target.device().isGpu() ? SIDE : 70;
      for (String family : families(rig)) {
        Forced.on(rig, family, 0);
        for (F32Mode mode : MODES) {
          float[] values = Arrays.copyOf(special, side);
          float[] lines = new float[side * 8];
          for (int line = 0; line < side; line++) {
            lines[8 * line + 5] = values[line];
          }
          float[] c = multiply(rig, lines, lines, side, mode);
          for (int index = 0; index < special.length * special.length; index++) {
            int row = index % special.length;
            int column = index / special.length;
            assertThat(Float.valueOf(c[row + column * side] + 0))
                .as("%s times %s in %s, %s", values[row], values[column], mode, family)
                .isEqualTo(Float.valueOf(values[row] * values[column] + 0));
          }
        }
      }
    }
  }

  /**
   * Rounding the leading piece up would overflow, and an inexact factor has a rest of either sign.
   */
  @OnEveryTarget
  void aSplitKeepsTheEndsOfTheRange(Target target) {
    try (Rig rig = new Rig(target)) {
      int side = target.device().isGpu() ? SIDE : 70;
      for (String family : families(rig)) {
        Forced.on(rig, family, 0);
        float[] a = new float[side];
        float[] b = new float[side];
        a[0] = Float.MAX_VALUE;
        a[1] = Float.POSITIVE_INFINITY;
        a[2] = 0x1.fffff8p-114f;
        b[0] = 0.5f;
        b[1] = Math.nextDown(1f);
        float[] c = multiply(rig, a, b, side, F32Mode.SPLIT);
        assertThat((double) c[0])
            .isBetween(
                Float.MAX_VALUE / 2.0 * (1 - 0x1p-21), Float.MAX_VALUE / 2.0 * (1 + 0x1p-21));
        assertThat(c[2]).isEqualTo(a[2] / 2);
        assertThat(c[1 + side]).isEqualTo(Float.POSITIVE_INFINITY);
      }
    }
  }
}
