package dev.jetblast.conformance;

import static dev.jetblast.conformance.Arrangements.aligned;
import static dev.jetblast.conformance.Arrangements.input;
import static dev.jetblast.conformance.Arrangements.output;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jetblast.Backend;
import dev.jetblast.Blas;
import dev.jetblast.Internals;
import dev.jetblast.conformance.Targets.Target;
import dev.jetblast.internal.gpu.Selection;
import dev.jetblast.internal.gpu.kernel.Variant;
import dev.jetblast.internal.trial.Arrangement;
import dev.jetblast.internal.trial.Call;
import dev.jetblast.internal.trial.Trial;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Products whose last wave of tiles is shared by several groups each, on CUDA. */
class SharedTilesTest {
  /** Returns the variants that the queue will have used. */
  private static List<String> watch(Target target, Blas blas) {
    assumeTrue(
        target.device().backend() == Backend.CUDA
            && Internals.gpu(blas).context().driver().traits().computeCapability() >= 70);
    List<String> variants = new ArrayList<>();
    Internals.select(
        blas,
        new Selection() {
          @Override
          public boolean allows(String family) {
            return !family.equals("split-gemm") && !family.equals("gemm-hopper");
          }

          @Override
          public <C extends Record> Optional<C> configuration(Variant<?, C> variant) {
            variants.add(variant.toString());
            return Optional.empty();
          }
        });
    return variants;
  }

  @OnEveryTarget
  void fewTilesAreAllShared(Target target) {
    try (Rig rig = new Rig(target)) {
      List<String> variants = watch(target, rig.blas);
      rig.repeat(
          6,
          index -> {
            int m = index % 2 == 0 ? 72 : 67;
            int k = index % 2 == 0 ? 4104 : rig.oneOf(4097, 5119);
            Arrangement a = input(rig.random);
            Arrangement b = input(rig.random);
            Arrangement c = output(rig.random);
            variants.clear();
            if (index % 2 == 0) {
              GemmTest.realProduct(rig, 1, m, 40, k, aligned(a), aligned(b), aligned(c));
            } else {
              GemmTest.realProduct(rig, 1, m, 35, k, a, b, c);
            }
            assertThat(variants).anyMatch(variant -> variant.contains("splitK=true"));
          });
    }
  }

  @OnEveryTarget
  void sharedTilesFollowWholeOnes(Target target) {
    List<String> all = new ArrayList<>();
    for (String sizes : List.of("769x771x700", "1540x1528x2900", "4097x4097x4097")) {
      Blas blas = target.device().open();
      try (Trial trial =
          Trial.of(blas, Call.parse("gemm " + target.type() + " " + sizes + " adding"))) {
        List<String> variants = watch(target, blas);
        assertThat(trial.check()).as(sizes).isEmpty();
        all.addAll(variants);
      }
    }
    assertThat(all).anyMatch(variant -> variant.contains("splitK=true"));
  }

  @OnEveryTarget
  void theOrderInWhichGroupsEndDoesNotShow(Target target) {
    try (Rig rig = new Rig(target)) {
      List<String> variants = watch(target, rig.blas);
      int side = 200;
      int depth = 4000;
      double[] values =
          rig.random.doubles((rig.type.isComplex() ? 2L : 1L) * side * depth).toArray();
      var a = rig.blas.upload(rig.type, values).asColumnMajor(side, depth);
      var c = rig.blas.allocate(rig.type, (long) side * side);
      rig.blas.gemm(1, a, a.transposed(), 0, c.asColumnMajor(side, side));
      double[] first = c.toDoubleArray();
      for (int run = 0; run < 50; run++) {
        rig.blas.gemm(1, a, a.transposed(), 0, c.asColumnMajor(side, side));
        assertThat(c.toDoubleArray()).isEqualTo(first);
      }
      assertThat(variants).anyMatch(variant -> variant.contains("splitK=true"));
    }
  }
}
