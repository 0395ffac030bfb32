package dev.jetblast.conformance;

import static dev.jetblast.conformance.Arrangements.COMPACT;
import static dev.jetblast.conformance.Arrangements.alignedFor;
import static dev.jetblast.conformance.Arrangements.input;
import static dev.jetblast.conformance.Arrangements.inputBatch;
import static dev.jetblast.conformance.Arrangements.outputBatch;
import static dev.jetblast.conformance.Arrangements.transposedIf;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jetblast.Backend;
import dev.jetblast.Complex;
import dev.jetblast.Internals;
import dev.jetblast.Layout;
import dev.jetblast.conformance.Targets.Target;
import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.trial.Arrangement;
import dev.jetblast.internal.trial.Arrangement.Spacing;

/** The families that need NVIDIA's tensor cores, each forced in its configurations. */
class TensorGemmTest {
  private static final int WARP_CONFIGURATIONS = 29;
  private static final int HOPPER_CONFIGURATIONS = 42;

  private static DeviceTraits traits(Rig rig) {
    assumeTrue(rig.blas.device().isGpu());
    return Internals.gpu(rig.blas).context().driver().traits();
  }

  private static void assumeTensorCores(Rig rig) {
    assumeTrue(
        rig.type.bytes() == 2
            ? traits(rig).computeCapability() >= 80
            : traits(rig).hasFastDoubleTensorCores());
  }

  private static void product(
      Rig rig, boolean aligned, int count, int m, int n, int k, boolean ownInputs) {
    Arrangement a = ownInputs ? inputBatch(rig.random) : input(rig.random);
    Arrangement b = ownInputs ? inputBatch(rig.random) : input(rig.random);
    Arrangement c = outputBatch(rig.random);
    GemmTest.realProduct(
        rig,
        count,
        m,
        n,
        k,
        aligned ? alignedFor(a, m, k) : a,
        aligned ? alignedFor(b, k, n) : b,
        aligned ? alignedFor(c, m, n) : c);
  }

  @OnEveryTarget
  void warpProducts(Target target) {
    try (Rig rig = new Rig(target)) {
      assumeTensorCores(rig);
      rig.repeat(
          rig.type.isComplex() ? 13 : WARP_CONFIGURATIONS,
          index -> {
            Forced.on(rig, "gemm-tensor", index);
            product(
                rig,
                index % 3 == 0,
                traits(rig).computeUnits() / 4,
                rig.oneOf(249, 252, 256),
                rig.oneOf(241, 248),
                rig.oneOf(1, 32, 65, 203),
                false);
          });
    }
  }

  /**
   * Each leading dimension and offset shifts the lines of an input otherwise, or narrows its
   * copies.
   */
  @OnEveryTarget
  void inputsWhoseLinesStartAnywhere(Target target) {
    try (Rig rig = new Rig(target)) {
      assumeTensorCores(rig);
      rig.repeat(
          rig.type.bytes() == 2 ? 32 : 12,
          index -> {
            Forced.on(rig, "gemm-tensor", index / 4);
            Arrangement a = transposedIf(shifted(rig), index % 2 == 0);
            Arrangement b = transposedIf(shifted(rig), index % 4 < 2);
            int m = rig.oneOf(1, 47, 128, 129, 135);
            int n = rig.oneOf(1, 16, 121, 131);
            int k = rig.oneOf(1, 57, 64, 263);
            GemmTest.realProduct(rig, 3, m, n, k, a, b, outputBatch(rig.random));
          });
    }
  }

  private static Arrangement shifted(Rig rig) {
    int[] gaps = rig.random.ints(3, 0, 8).toArray();
    return new Arrangement(
        Layout.COLUMN_MAJOR, false, false, gaps[0], gaps[1], Spacing.STRIDED, gaps[2]);
  }

  /** Thin products that go round the ring, with one input so small that it is repacked. */
  @OnEveryTarget
  void thinWarpgroupProducts(Target target) {
    try (Rig rig = new Rig(target)) {
      assumeHopper(rig);
      rig.repeat(
          8,
          index -> {
            Forced.on(rig, "gemm-hopper", index / 2);
            int side = 29 * traits(rig).computeUnits() + 1;
            int m = index % 2 == 1 ? side : index == 0 ? 33 : 3;
            int n = index % 2 == 1 ? 2 + index : side;
            int k = 1100;
            Arrangement plain = COMPACT.with(Spacing.SINGLE);
            GemmTest.realProduct(
                rig,
                1,
                m,
                n,
                k,
                index == 0 ? plain : alignedFor(transposedIf(plain, index != 1), m, k),
                alignedFor(plain, k, n),
                plain);
          });
    }
  }

  /** The last box of each input is cut short, and some blocks of a cluster have no columns. */
  @OnEveryTarget
  void warpgroupProductsEndAnywhereInABox(Target target) {
    try (Rig rig = new Rig(target)) {
      assumeHopper(rig);
      rig.repeat(
          HOPPER_CONFIGURATIONS,
          index -> {
            Forced.on(rig, "gemm-hopper", index);
            int m = 2 + rig.random.nextInt(index % 3 == 0 ? 40 : 330);
            int n = 2 + rig.random.nextInt(index % 3 == 1 ? 40 : 330);
            product(rig, true, rig.oneOf(1, 3), m, n, rig.oneOf(40, 200, 330), false);
          });
    }
  }

  @OnEveryTarget
  void warpgroupProductsOfASingleRowOrColumn(Target target) {
    try (Rig rig = new Rig(target)) {
      assumeHopper(rig);
      Forced.on(rig, "gemm-hopper", 0);
      rig.repeat(
          12,
          index -> {
            boolean row = index % 2 == 0;
            product(rig, true, 3, row ? 1 : 200, row ? 200 : 1, 136, false);
          });
    }
  }

  /** Enough work that copying either input, or both, repays. */
  @OnEveryTarget
  void unalignedInputsAreRepacked(Target target) {
    try (Rig rig = new Rig(target)) {
      assumeTrue(rig.type.bytes() == 2 && traits(rig).computeCapability() >= 80);
      Arrangement shared = COMPACT.with(Spacing.SINGLE);
      rig.repeat(
          3,
          index -> {
            Forced.on(rig, "gemm-tensor", 0);
            int m = index == 0 ? 257 : 513;
            int n = index == 1 ? 259 : 515;
            GemmTest.realProduct(
                rig, 21, m, n, 401, transposedIf(shared, index == 1), shared, COMPACT);
          });
    }
  }

  /** Both strides of such an input are 1, so that its lines could run either way. */
  @OnEveryTarget
  void largeProductsOfASingleRow(Target target) {
    try (Rig rig = new Rig(target)) {
      assumeTrue(rig.type.bytes() == 2 && traits(rig).computeCapability() >= 80);
      Forced.on(rig, "gemm-tensor", 0);
      Arrangement plain = COMPACT;
      GemmTest.realProduct(rig, 2, 1, 2100, 600, plain, plain, plain);
      GemmTest.realProduct(rig, 2, 2104, 1, 601, plain, plain, plain);
      rig.verify();
    }
  }

  private static void assumeHopper(Rig rig) {
    assumeTrue(
        rig.type.bytes() == 2
            && rig.blas.device().backend() == Backend.CUDA
            && traits(rig).computeCapability() == 90);
  }

  /** Many items make a block come round to further tiles; a long depth goes round the ring. */
  @OnEveryTarget
  void warpgroupProducts(Target target) {
    try (Rig rig = new Rig(target)) {
      assumeHopper(rig);
      rig.repeat(
          HOPPER_CONFIGURATIONS,
          index -> {
            Forced.on(rig, "gemm-hopper", index);
            boolean ownInputs = index % 3 == 1;
            int depth = index == 0 ? 470 : ownInputs ? 9 : rig.oneOf(1, 64, 65);
            product(
                rig,
                index % 2 == 0,
                index == 3 ? 40 : 9,
                rig.oneOf(256, 257, 300),
                rig.oneOf(256, 257),
                depth,
                ownInputs);
          });
    }
  }

  /** An aligned c that is overwritten leaves through TMA. */
  @OnEveryTarget
  void warpgroupProductsThatOverwrite(Target target) {
    try (Rig rig = new Rig(target)) {
      assumeHopper(rig);
      rig.repeat(
          HOPPER_CONFIGURATIONS + 6,
          index -> {
            Forced.on(rig, "gemm-hopper", index);
            boolean few = index < HOPPER_CONFIGURATIONS;
            int count = few ? 9 : 300;
            int m = few ? 264 : 96;
            int n = few ? 259 : 97;
            int k = few ? 130 : 8;
            Arrangement c =
                new Arrangement(Layout.COLUMN_MAJOR, false, false, 8, 8, Spacing.STRIDED, 8);
            GemmTest.product(
                rig,
                count,
                m,
                n,
                k,
                alignedFor(transposedIf(COMPACT, index % 2 == 0).with(Spacing.SINGLE), m, k),
                alignedFor(transposedIf(COMPACT, index % 4 < 2).with(Spacing.SINGLE), k, n),
                c,
                new Complex(-2, 0),
                new Complex(0, 0));
          });
    }
  }

  /** The parts of the depth are a batch whose items interleave, and whose results are F32. */
  @OnEveryTarget
  void aSplitWarpgroupProduct(Target target) {
    try (Rig rig = new Rig(target)) {
      assumeHopper(rig);
      product(rig, true, 1, 130, 129, 4200, false);
      rig.verify();
    }
  }

  /** Large enough for the largest tiles, of which those outside the triangle are skipped. */
  @OnEveryTarget
  void aLargeTriangle(Target target) {
    try (Rig rig = new Rig(target)) {
      assumeTrue(traits(rig).gpu());
      rig.check("syrk", 1400, 1, 3, 1);
    }
  }
}
