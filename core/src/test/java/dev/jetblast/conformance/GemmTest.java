package dev.jetblast.conformance;

import static dev.jetblast.conformance.Arrangements.COMPACT;
import static dev.jetblast.conformance.Arrangements.aligned;
import static dev.jetblast.conformance.Arrangements.input;
import static dev.jetblast.conformance.Arrangements.inputBatch;
import static dev.jetblast.conformance.Arrangements.output;
import static dev.jetblast.conformance.Arrangements.outputBatch;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jetblast.Complex;
import dev.jetblast.Internals;
import dev.jetblast.conformance.Targets.Target;
import dev.jetblast.internal.trial.Arrangement;
import dev.jetblast.internal.trial.Exact;
import java.util.function.IntFunction;

class GemmTest {
  /** Tile sizes and the switches between kernels, and one either side. */
  static final int[] EDGES = {1, 2, 3, 4, 7, 8, 9, 15, 16, 17, 31, 32, 33, 40, 41, 63, 64, 65};

  static void product(
      Rig rig,
      int count,
      int m,
      int n,
      int k,
      Arrangement forA,
      Arrangement forB,
      Arrangement forC) {
    Complex alpha = rig.scalar();
    product(rig, count, m, n, k, forA, forB, forC, alpha, rig.scalar());
  }

  /** A product whose alpha is not zero, so that the kernel under test runs. */
  static void realProduct(
      Rig rig,
      int count,
      int m,
      int n,
      int k,
      Arrangement forA,
      Arrangement forB,
      Arrangement forC) {
    product(
        rig,
        count,
        m,
        n,
        k,
        forA,
        forB,
        forC,
        new Complex(2, rig.type.isComplex() ? -1 : 0),
        rig.scalar());
  }

  static void product(
      Rig rig,
      int count,
      int m,
      int n,
      int k,
      Arrangement forA,
      Arrangement forB,
      Arrangement forC,
      Complex alpha,
      Complex beta) {
    var a = rig.matrices(count, m, k, forA, rig.scaledBy(alpha));
    var b = rig.matrices(count, k, n, forB, rig.scaledBy(alpha));
    var c = rig.matrices(count, m, n, forC, rig.scaledBy(beta));
    if (alpha.imaginary() == 0 && beta.imaginary() == 0) {
      rig.blas.gemm(alpha.real(), a.view(), b.view(), beta.real(), c.view());
    } else {
      rig.blas.gemm(alpha, a.view(), b.view(), beta, c.view());
    }
    expectProduct(
        item -> Exact.of(alpha), a.sample(), b.sample(), item -> Exact.of(beta), c.sample());
  }

  static void productWithItemScalars(Rig rig, int count, int m, int n, int k) {
    var alphas = rig.vector(count, rig.increment(), rig.random.nextBoolean(), rig.values());
    var betas = rig.vector(count, rig.increment(), false, rig.values());
    var a = rig.matrices(count, m, k, inputBatch(rig.random), rig.values());
    var b = rig.matrices(count, k, n, inputBatch(rig.random), rig.values());
    var c = rig.matrices(count, m, n, outputBatch(rig.random), rig.values());
    rig.blas.gemm(alphas.view(), a.view(), b.view(), betas.view(), c.view());
    expectProduct(alphas.sample()::get, a.sample(), b.sample(), betas.sample()::get, c.sample());
  }

  private static void expectProduct(
      IntFunction<Exact> alpha, Sample a, Sample b, IntFunction<Exact> beta, Sample c) {
    ExactProduct sums = new ExactProduct(a, b);
    c.forEach(
        (item, row, column) -> {
          Exact sum = sums.get(item, row, column);
          Exact kept = beta.apply(item).scaling(c.get(item, row, column));
          c.expect(item, row, column, alpha.apply(item).scaling(sum).plus(kept), a.columns);
        });
  }

  @OnEveryTarget
  void emptyProducts(Target target) {
    try (Rig rig = new Rig(target)) {
      rig.repeat(
          12,
          index ->
              product(
                  rig,
                  2,
                  index % 3 == 0 ? 0 : 19,
                  index % 4 == 0 ? 0 : 9,
                  0,
                  COMPACT,
                  COMPACT,
                  COMPACT));
    }
  }

  @OnEveryTarget
  void batchesOfAnyArrangement(Target target) {
    try (Rig rig = new Rig(target)) {
      Forced.on(rig, "gemm-tiled", 0);
      rig.repeat(
          target.cases(24),
          index -> {
            int count = rig.oneOf(1, 2, 5, 9);
            if (index % 2 == 0) {
              productWithItemScalars(
                  rig, count, rig.oneOf(EDGES), rig.oneOf(EDGES), rig.oneOf(EDGES));
            } else {
              product(
                  rig,
                  count,
                  rig.oneOf(EDGES),
                  rig.oneOf(EDGES),
                  rig.oneOf(EDGES),
                  inputBatch(rig.random),
                  inputBatch(rig.random),
                  outputBatch(rig.random));
            }
          });
    }
  }

  /** Such an item skips every barrier of its sums, after which some compilers lose threads. */
  @OnEveryTarget
  void tilesWhoseOwnAlphaIsZero(Target target) {
    try (Rig rig = new Rig(target)) {
      rig.repeat(
          target.cases(8),
          index -> {
            Forced.on(rig, "gemm-tiled", index * rig.random.nextInt(100));
            int m = rig.oneOf(EDGES);
            int n = rig.oneOf(EDGES);
            var alphas = rig.vector(3, 1, false, (row, _, _) -> row == 1 ? rig.value() : 0);
            var betas = rig.vector(3, 1, false, (row, _, _) -> row == 0 ? 0 : rig.value());
            var a = rig.matrices(3, m, 9, inputBatch(rig.random), rig.values());
            var b = rig.matrices(3, 9, n, inputBatch(rig.random), rig.values());
            var c = rig.matrices(3, m, n, outputBatch(rig.random), rig.values());
            rig.blas.gemm(alphas.view(), a.view(), b.view(), betas.view(), c.view());
            expectProduct(
                alphas.sample()::get, a.sample(), b.sample(), betas.sample()::get, c.sample());
          });
    }
  }

  /** Large enough to go to the kernels of gemv. */
  @OnEveryTarget
  void productsWithOneRowOrColumn(Target target) {
    try (Rig rig = new Rig(target)) {
      rig.repeat(
          target.cases(8),
          index ->
              realProduct(
                  rig,
                  1,
                  index % 2 == 0 ? 1 : 515,
                  index % 2 == 0 ? 515 : 1,
                  513,
                  input(rig.random),
                  input(rig.random),
                  output(rig.random)));
    }
  }

  /** Enough items that a GPU takes its largest tiles, in each of their configurations. */
  @OnEveryTarget
  void largeTiles(Target target) {
    try (Rig rig = new Rig(target)) {
      boolean gpu = target.device().isGpu();
      int count = gpu ? Internals.gpu(rig.blas).context().driver().traits().computeUnits() / 4 : 1;
      rig.repeat(
          target.cases(16),
          index -> {
            Forced.on(rig, "gemm-tiled", index / 2);
            boolean wide = index % 2 == 0;
            int m = wide ? 248 : rig.oneOf(241, 255);
            int n = !gpu ? 136 : wide ? rig.oneOf(248, 256) : 249;
            int k = wide ? 24 : 19;
            Arrangement a = input(rig.random);
            Arrangement b = input(rig.random);
            Arrangement c = outputBatch(rig.random);
            realProduct(
                rig,
                count,
                m,
                n,
                k,
                wide ? aligned(a) : a,
                wide ? aligned(b) : b,
                wide ? aligned(c) : c);
          });
    }
  }

  /** Past a tile and a slice in each direction, with each width of vector. */
  @OnEveryTarget
  void tilesOfOneThread(Target target) {
    assumeTrue(target.compilesSlowly() && !target.type().isComplex());
    try (Rig rig = new Rig(target)) {
      rig.repeat(
          3,
          index -> {
            Forced.on(rig, "gemm-serial", index == 0 ? 0 : rig.random.nextInt(100));
            realProduct(
                rig,
                index == 0 ? 1 : 2,
                index == 0 ? 520 : 70,
                index == 0 ? 389 : 49,
                index == 0 ? 5 : 257,
                input(rig.random),
                inputBatch(rig.random),
                outputBatch(rig.random));
          });
    }
  }

  /** Past one tile and one slice on the host, and deep enough for a GPU to split the sum. */
  @OnEveryTarget
  void longSides(Target target) {
    int[][] shapes = {{513, 9, 257}, {7, 1030, 33}, {66, 35, 600}, {9, 70, 1024}, {33, 8, 2500}};
    try (Rig rig = new Rig(target)) {
      rig.repeat(
          shapes.length,
          index ->
              realProduct(
                  rig,
                  1,
                  shapes[index][0],
                  shapes[index][1],
                  shapes[index][2],
                  COMPACT,
                  COMPACT,
                  COMPACT));
    }
  }

  @OnEveryTarget
  void aZeroFactorOfOneItemHidesItsNans(Target target) {
    try (Rig rig = new Rig(target)) {
      for (String family : new String[] {"gemm-batch", "gemm-tiled"}) {
        Forced.on(rig, family, 0);
        var alphas = rig.vector(2, 1, false, (row, column, part) -> row == 1 && part == 0 ? 1 : 0);
        var betas = rig.vector(2, 1, false, (row, column, part) -> row == 0 && part == 0 ? 2 : 0);
        int size = 64 * (target.type().isComplex() ? 2 : 1);
        int[] seen = new int[2];
        var a =
            rig.matrices(
                2,
                8,
                8,
                COMPACT,
                (row, column, part) -> seen[0]++ < size ? Double.NaN : rig.value());
        var c =
            rig.matrices(
                2,
                8,
                8,
                COMPACT,
                (row, column, part) -> seen[1]++ < size ? rig.value() : Double.NaN);
        rig.blas.gemm(alphas.view(), a.view(), a.view(), betas.view(), c.view());
        expectProduct(
            alphas.sample()::get, a.sample(), a.sample(), betas.sample()::get, c.sample());
        rig.verify();
      }
    }
  }
}
