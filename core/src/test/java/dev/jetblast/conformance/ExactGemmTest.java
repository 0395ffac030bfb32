package dev.jetblast.conformance;

import static dev.jetblast.conformance.Arrangements.COMPACT;
import static dev.jetblast.conformance.Arrangements.inputBatch;
import static dev.jetblast.conformance.Arrangements.outputBatch;
import static dev.jetblast.conformance.Arrangements.transposedIf;
import static dev.jetblast.conformance.GemmTest.EDGES;
import static dev.jetblast.conformance.GemmTest.realProduct;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jetblast.Backend;
import dev.jetblast.ElementType;
import dev.jetblast.Internals;
import dev.jetblast.Layout;
import dev.jetblast.conformance.Targets.Target;
import dev.jetblast.internal.gpu.Selection;
import dev.jetblast.internal.gpu.kernel.Variant;
import dev.jetblast.internal.gpu.kernel.product.BatchGemm;
import java.util.Optional;

/** The kernels that are compiled for one shape of product. */
class ExactGemmTest {
  /** Allows or forbids the kernels for exact shapes, and counts their calls. */
  private static final class Specialising implements Selection {
    boolean allowed;
    int calls;

    @Override
    public boolean allows(String family) {
      return allowed || !family.equals("gemm-batch");
    }

    @Override
    public boolean alwaysSpecialises() {
      return true;
    }

    @Override
    public <C extends Record> Optional<C> configuration(Variant<?, C> variant) {
      calls += variant instanceof BatchGemm ? 1 : 0;
      return Optional.empty();
    }
  }

  private static void inAnyArrangement(Rig rig, int count, int m, int n, int k) {
    realProduct(
        rig,
        count,
        m,
        n,
        k,
        inputBatch(rig.random),
        inputBatch(rig.random),
        outputBatch(rig.random));
  }

  @OnEveryTarget
  void anyConfiguration(Target target) {
    try (Rig rig = new Rig(target)) {
      rig.repeat(
          target.cases(24),
          index -> {
            Forced.on(rig, "gemm-batch", index % 2 * rig.random.nextInt(100));
            int m = rig.oneOf(EDGES);
            int n = rig.oneOf(EDGES);
            int k = index % 8 == 7 ? rig.oneOf(100, 255, 256) : rig.oneOf(EDGES);
            int count = 2 + rig.random.nextInt(1 + Math.min(600, 200_000 / (m * n * k)));
            if (index % 3 == 1) {
              GemmTest.productWithItemScalars(rig, count, m, n, k);
            } else {
              inAnyArrangement(rig, count, m, n, k);
            }
          });
    }
  }

  /** Here wide loads cross from item to item, and the last one is cut by the end of the batch. */
  @OnEveryTarget
  void compactBatches(Target target) {
    int[] sizes = {3, 64, 2, 4, 5, 7, 8, 12, 16, 17, 24, 31, 32, 33, 42, 48, 49, 63};
    try (Rig rig = new Rig(target)) {
      rig.repeat(
          target.compilesSlowly() ? 1 : sizes.length,
          index -> {
            int n = sizes[index];
            Forced.on(rig, "gemm-batch", 0);
            int count = 3 + Math.min(1100, 100_000 / (n * n * n)) / 2 * 2;
            realProduct(
                rig,
                count,
                n,
                n,
                n,
                transposedIf(COMPACT, rig.random.nextBoolean()),
                transposedIf(COMPACT, rig.random.nextBoolean()),
                COMPACT);
          });
    }
  }

  /** A group takes one block of such an item, and its depth in slices. */
  @OnEveryTarget
  void largeItems(Target target) {
    assumeTrue(!target.compilesSlowly() || target.type() == ElementType.F32);
    try (Rig rig = new Rig(target)) {
      rig.repeat(
          target.device().isGpu() ? 10 : 1,
          index -> {
            Forced.on(rig, "gemm-batch", index % 2 * rig.random.nextInt(300));
            inAnyArrangement(
                rig,
                2,
                rig.oneOf(65, 96, 131, 160),
                rig.oneOf(3, 65, 129, 152),
                rig.oneOf(37, 96, 161));
          });
    }
  }

  /** An item of any sides is taken if it fits in shared memory. */
  @OnEveryTarget
  void longItems(Target target) {
    assumeTrue(!target.compilesSlowly() || target.type() == ElementType.F32);
    int[][] shapes = {{1001, 3, 2}, {2, 777, 5}, {1, 2, 4099}};
    try (Rig rig = new Rig(target)) {
      rig.repeat(
          target.device().isGpu() ? 2 * shapes.length : 1,
          index -> {
            Forced.on(rig, "gemm-batch", index % 2 * rig.random.nextInt(300));
            int[] shape = shapes[index % shapes.length];
            inAnyArrangement(rig, 5, shape[0], shape[1], shape[2]);
          });
    }
  }

  /** One product of any sides is taken if it is shallow. */
  @OnEveryTarget
  void largeShallowProducts(Target target) {
    assumeTrue(!target.compilesSlowly() || target.type() == ElementType.F32);
    try (Rig rig = new Rig(target)) {
      rig.repeat(
          target.device().isGpu() ? 6 : 1,
          index -> {
            Forced.on(rig, "gemm-batch", index % 2 * rig.random.nextInt(300));
            int longer = rig.oneOf(513, 640, 1027);
            int shorter = rig.oneOf(3, 70, 129);
            boolean tall = rig.random.nextBoolean();
            inAnyArrangement(
                rig, 1, tall ? longer : shorter, tall ? shorter : longer, rig.oneOf(2, 19, 128));
          });
    }
  }

  /** Whether a shape has earned its own kernel depends on earlier calls, so it must not show. */
  @OnEveryTarget
  void theGeneralKernelsGiveTheSameBits(Target target) {
    assumeTrue(target.device().backend() != Backend.CPU);
    int[][] shapes = {
      {7, 3, 3, 3},
      {300, 45, 37, 53},
      {300, 19, 21, 5},
      {150, 9, 107, 70},
      {1, 33, 18, 40},
      {1, 1501, 903, 22},
      {1, 21, 21, 70_001}
    };
    try (Rig rig = new Rig(target)) {
      rig.integers = false;
      Specialising selection = new Specialising();
      Internals.select(rig.blas, selection);
      for (int index = 0; index < (target.compilesSlowly() ? 1 : shapes.length); index++) {
        int[] shape = shapes[index];
        var a = rig.matrices(shape[0], shape[1], shape[3], COMPACT, rig.values()).view();
        var b = rig.matrices(shape[0], shape[3], shape[2], COMPACT, rig.values()).view();
        double[] old =
            rig.matrices(shape[0], shape[1], shape[2], COMPACT, rig.values())
                .view()
                .toDoubleArray();
        double[][] results = new double[2][];
        for (int run = 0; run < 2; run++) {
          selection.allowed = run == 1;
          var c =
              rig.blas
                  .upload(rig.type, old)
                  .asBatch(Layout.COLUMN_MAJOR, shape[0], shape[1], shape[2]);
          rig.blas.gemm(0.7, a, b, 1.3, c);
          results[run] = c.toDoubleArray();
        }
        assertThat(results[1]).as("shape %d", index).isEqualTo(results[0]).isNotEqualTo(old);
      }
      assertThat(selection.calls).isGreaterThanOrEqualTo(target.compilesSlowly() ? 1 : 3);
    }
  }
}
