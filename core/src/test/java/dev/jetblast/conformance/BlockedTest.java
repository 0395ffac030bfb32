package dev.jetblast.conformance;

import static dev.jetblast.Layout.ROW_MAJOR;
import static dev.jetblast.Triangle.LOWER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.jetblast.ElementType;
import dev.jetblast.conformance.Decomposer.Result;
import dev.jetblast.conformance.DecompositionTest.Case;
import dev.jetblast.conformance.Targets.Target;
import dev.jetblast.internal.trial.Call;
import dev.jetblast.internal.trial.Call.Form;
import dev.jetblast.internal.trial.Routine;
import dev.jetblast.internal.trial.Trial;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The blocked methods, on both sides of each change of kernel or method. {@link DecompositionTest}
 * has their hard matrices. They take dozens of kernels, so a slow compiler must be asked for them.
 */
class BlockedTest {
  @Retention(RetentionPolicy.RUNTIME)
  @ParameterizedTest(name = "{displayName} {0}", allowZeroInvocations = true)
  @MethodSource("dev.jetblast.conformance.BlockedTest#targets")
  @interface WhereAffordable {}

  static Stream<Target> targets() {
    return DecompositionTest.targets().filter(BlockedTest::isAffordable);
  }

  static boolean isAffordable(Target target) {
    return !target.compilesSlowly() || DecompositionTest.ALL_TYPES;
  }

  private static Dense random(Rig rig, int m, int n) {
    return Dense.random(m, n, rig.type.isComplex(), rig.data).map(rig.format::round);
  }

  /**
   * Shapes at the heights where a panel narrows, spreads over a cluster, or leaves the registers or
   * the cache; and then around the widths of panels.
   */
  private static List<int[]> panelShapes(Target target) {
    List<int[]> shapes = new ArrayList<>();
    int[] columnBytes =
        target.device().isGpu()
            ? new int[] {4 << 10, 32 << 10, 128 << 10}
            : target.compilesSlowly() ? new int[] {} : new int[] {1 << 10, 64 << 10};
    for (int bytes : columnBytes) {
      int rows = bytes / target.type().bytes();
      shapes.add(new int[] {rows, bytes > 32 << 10 ? 9 : 35});
      shapes.add(new int[] {rows + 1, bytes > 32 << 10 ? 9 : 35});
    }
    Collections.addAll(
        shapes, new int[][] {{32, 32}, {33, 33}, {128, 65}, {129, 129}, {257, 33}, {40, 150}});
    // A GPU's panel leaves shared memory, and the host goes from one operation to panels.
    int side = target.device().isGpu() ? 1024 : 56;
    Collections.addAll(shapes, new int[][] {{side, 35}, {side + 1, 35}});
    return shapes;
  }

  @WhereAffordable
  void luHasNoSeams(Target target) {
    try (Rig rig = new Rig(target)) {
      Decomposer decomposer = new Decomposer(rig.blas, rig.type);
      List<int[]> shapes = panelShapes(target);
      if (target.device().isGpu()) {
        // Where an H100 can no longer hold an item, and one of its warps no longer eight columns.
        int bytes = target.type().bytes();
        int side = bytes == 4 ? 232 : bytes == 8 ? 168 : 112;
        int height = Math.min(256, 1536 / bytes);
        Collections.addAll(
            shapes,
            new int[][] {
              {side, side, 140}, {side + 1, side + 1, 140}, {height, 19, 140}, {height + 1, 19, 140}
            });
      }
      for (int[] shape : shapes) {
        Dense a = random(rig, shape[0], shape[1]);
        int steps = Math.min(shape[0], shape[1]);
        Dense singular =
            a.times(Dense.diagonal(a.columns(), a.columns(), j -> j < steps - 2 ? 1 : 0));
        // A GPU shapes its groups otherwise where the items fill it.
        int count = shape.length > 2 ? shape[2] : shape[0] == 33 ? 301 : 2;
        List<Dense> items = new ArrayList<>(Collections.nCopies(count, a));
        items.set(0, singular);
        var own = decomposer.upload(items);
        var stored =
            shape[0] % 2 == 0
                ? own
                : rig.blas.allocateBatch(rig.type, ROW_MAJOR, count, shape[0], shape[1]);
        var pivots = rig.blas.allocateIndices((long) count * steps);
        var status = rig.blas.allocateIndices(count);
        rig.blas.omatcopy(1, own, stored);
        rig.blas.getrf(stored, pivots, status);
        rig.blas.omatcopy(1, stored, own);
        assertThat(status.toArray()).startsWith(steps - 1, 0).endsWith(0);
        long[] last = pivots.slice((count - 1L) * steps, steps).toArray();
        DecompositionCasesTest.isLu(rig, a, Decomposer.download(own).getLast(), last);
      }
    }
  }

  /** A GPU first tries each eight columns with a rough choice of pivots and without scaling. */
  @WhereAffordable
  void tiedAndExtremePivotsAreChosenAndDividedByLikeOthers(Target target) {
    try (Rig rig = new Rig(target)) {
      int n = 67;
      Dense tied = random(rig, n, n);
      tied.imaginary()[5] = tied.imaginary()[37] = 0;
      tied.real()[5] = 3;
      tied.real()[37] = -3;
      Dense nearly = tied.map(x -> x);
      nearly.real()[37] -= 4 * rig.format.unitRoundoff();
      int far = -rig.format.smallestExponent() * 9 / 10;
      int[] exponents = {0, 0, far, -far};
      List<Dense> items = List.of(tied, nearly, nearly.scaled(far), nearly.scaled(-far));
      var stored = new Decomposer(rig.blas, rig.type).upload(items);
      var pivots = rig.blas.allocateIndices(4L * n);
      var status = rig.blas.allocateIndices(4);
      rig.blas.getrf(stored, pivots, status);
      assertThat(status.toArray()).containsOnly(0);
      for (int item = 0; item < items.size(); item++) {
        long[] own = pivots.slice((long) item * n, n).toArray();
        assertThat(own[0]).isEqualTo(item == 0 ? 5 : 37);
        Dense factors = Decomposer.download(stored).get(item);
        Dense upper = factors.part(n, n, 0);
        Dense unscaled = factors.minus(upper).minus(upper.scaled(-exponents[item]).map(x -> -x));
        DecompositionCasesTest.isLu(rig, items.get(item).scaled(-exponents[item]), unscaled, own);
      }
    }
  }

  @WhereAffordable
  void choleskyHasNoSeams(Target target) {
    try (Rig rig = new Rig(target)) {
      Decomposer decomposer = new Decomposer(rig.blas, rig.type);
      for (int[] batch :
          new int[][] {
            {13, 2}, {14, 2}, {32, 2}, {33, 301}, {64, 2}, {65, 2}, {112, 2}, {113, 2}, {128, 2},
            {129, 2}, {200, 2}
          }) {
        int n = batch[0];
        Dense half = random(rig, n, n);
        Dense a =
            half.minus(half.adjoint().map(x -> -x))
                .minus(Dense.diagonal(n, n, _ -> -6 * Math.sqrt(n)))
                .map(rig.format::round);
        List<Dense> items = new ArrayList<>(Collections.nCopies(batch[1], a));
        items.set(0, a.minus(Dense.diagonal(n, n, j -> j == n - 3 ? 1000 : 0)));
        var stored = decomposer.upload(items);
        var status = rig.blas.allocateIndices(items.size());
        rig.blas.potrf(stored.triangular(LOWER), status);
        assertThat(status.toArray()).startsWith(n - 2, 0).endsWith(0);
        Dense both = Decomposer.download(stored).getLast();
        assertThat(both.part(n, n, -1).minus(a.part(n, n, -1)).largest()).isZero();
        Dense lower = both.minus(both.part(n, n, -1));
        assertThat(lower.times(lower.adjoint()).minus(a).largest())
            .isLessThan(n * rig.format.unitRoundoff() * a.largest());
      }
    }
  }

  @WhereAffordable
  void qrHasNoSeams(Target target) {
    try (Rig rig = new Rig(target)) {
      for (int[] shape : panelShapes(target)) {
        Dense a = random(rig, shape[0], shape[1]);
        Result qr = new Decomposer(rig.blas, rig.type).qr(List.of(a)).getFirst();
        Dense q = qr.get(0);
        double most = 8 * Math.sqrt(shape[0] + shape[1]) * rig.format.unitRoundoff();
        assertThat(q.adjoint().times(q).minus(Dense.identity(q.columns())).largest())
            .isLessThan(most);
        assertThat(q.times(qr.get(1).part(q.columns(), shape[1], 0)).minus(a).norm())
            .isLessThan(most * a.norm());
      }
    }
  }

  /** Those take other kernels than a few items do, on both sides of the limit of small ones. */
  @WhereAffordable
  void batchesThatFillTheDeviceHaveNoSeams(Target target) {
    try (Rig rig = new Rig(target)) {
      int count = target.device().isGpu() ? 301 : 16;
      for (int n : new int[] {64, 65}) {
        rig.check("gels", 2L * n, n, 1, count);
        rig.check("inverse", n, 1, 1, count);
        rig.check("syev", n, 1, 1, count);
      }
      rig.check("gels", 1025, 2, 1, count);
    }
  }

  /** The last sides that a GPU keeps in registers, or in shared memory, and the next ones. */
  @WhereAffordable
  void batchesAreRightOnBothSidesOfAGpusKernels(Target target) {
    if (!target.device().isGpu() || target.type().isComplex()) {
      return;
    }
    boolean single = target.type().bytes() == 4;
    try (Rig rig = new Rig(target)) {
      for (long past = 0; past < 2; past++) {
        rig.check("inverse", (single ? 88 : 60) + past, 1, 1, 140);
        rig.check("inverse", (single ? 128 : 90) + past, 1, 1, 140);
        for (long side : new long[] {(single ? 48 : 33) + past, 80 + past}) {
          rig.check("orgqr", side, side, 1, 140);
        }
        rig.check("gels", single ? 176 : 128, (single ? 44 : 32) + past, 1, 140);
        rig.check("gels", 255 + past, 24, 11, 140);
        rig.check("syev", 8 + past, 1, 1, 10_000);
        rig.check("gesvd", 10 + past, 10 + past, 1, 10_000);
        rig.check("gesvd", 16 + past, 16 + past, 1, 140);
      }
    }
  }

  /** The last sides that fit in a Hopper GPU's shared memory in F64, and the next ones. */
  @WhereAffordable
  void batchesAreRightWhereTheHostTakesOverTheirSpectra(Target target) {
    if (!target.device().isGpu() || target.type() != ElementType.F64) {
      return;
    }
    try (Rig rig = new Rig(target)) {
      for (long past = 0; past < 2; past++) {
        rig.check("syev", 165 + past, 1, 1, 150);
        rig.check("gesvd", 117 + past, 117 + past, 1, 150);
      }
    }
  }

  /** Below four leaves, at four, and with rows left over. */
  @WhereAffordable
  void aTreeOfQrsSolvesAndKeepsTheResidual(Target target) {
    try (Rig rig = new Rig(target)) {
      Decomposer decomposer = new Decomposer(rig.blas, rig.type);
      int leaf = 4096 / rig.type.bytes();
      for (int[] shape : new int[][] {{4 * leaf - 1, 4}, {4 * leaf, 4}, {9 * leaf + 900, 5}}) {
        List<Dense> a = List.of(random(rig, shape[0], shape[1]), random(rig, shape[0], shape[1]));
        List<Dense> b = Collections.nCopies(2, random(rig, shape[0], shape[0] % 2 == 0 ? 2 : 7));
        Dense both = decomposer.gels(a, b).getLast().get(0);
        Dense x = both.top(shape[1]);
        Dense residual = b.getLast().minus(a.getLast().times(x));
        double most = 50 * rig.format.unitRoundoff() * b.getLast().norm();
        assertThat(a.getLast().adjoint().times(residual).norm())
            .isLessThan(most * a.getLast().norm());
        assertThat(Math.sqrt(both.norm() * both.norm() - x.norm() * x.norm()))
            .isCloseTo(residual.norm(), within(most));
        Dense bySvd = decomposer.gelss(a, b, 0).getLast().get(0).top(shape[1]);
        assertThat(a.getLast().times(bySvd.minus(x)).norm()).isLessThan(most);
        assertThat(decomposer.gesvd(a, false).getLast().get(0).norm())
            .isCloseTo(
                a.getLast().norm(), within(200 * rig.format.unitRoundoff() * a.getLast().norm()));
      }
    }
  }

  /** Wilkinson's matrices have pairs of all but equal values, and a chain of them has clusters. */
  @WhereAffordable
  void gluedClustersHaveOrthonormalVectors(Target target) {
    try (Rig rig = new Rig(target)) {
      int n = 7 * 21;
      Dense a = Dense.diagonal(n, n, index -> Math.abs(index % 21 - 10));
      for (int index = 1; index < n; index++) {
        double beside = index % 21 == 0 ? 64 * rig.format.unitRoundoff() : 1;
        a.real()[a.at(index, index - 1)] = a.real()[a.at(index - 1, index)] = beside;
      }
      Decomposer decomposer = new Decomposer(rig.blas, rig.type);
      Result eigen = decomposer.syev(List.of(a), true).getFirst();
      Result svd = decomposer.gesvd(List.of(a), true).getFirst();
      for (Result result : List.of(eigen, svd)) {
        Dense left = result.get(1);
        Dense right = result.matrices().getLast();
        Dense values = Dense.diagonal(n, n, index -> result.get(0).real()[index]);
        double most = n * rig.format.unitRoundoff();
        assertThat(left.adjoint().times(left).minus(Dense.identity(n)).largest()).isLessThan(most);
        assertThat(left.times(values).times(right.adjoint()).minus(a).norm())
            .isLessThan(most * a.norm());
      }
    }
  }

  @WhereAffordable
  void aFaultStaysInItsItem(Target target) {
    try (Rig rig = new Rig(target)) {
      List<Case> cases = DecompositionTest.cases(rig, 65, 65, true);
      Dense sound = cases.getFirst().input();
      for (double fault : new double[] {Double.NaN, Double.POSITIVE_INFINITY}) {
        Dense faulty = sound.map(x -> x);
        faulty.real()[2] = fault;
        for (var routine : DecompositionTest.routines(new Decomposer(rig.blas, rig.type))) {
          List<Result> results = routine.apply(List.of(sound, faulty, sound));
          Double[] bits = DecompositionTest.bits(results.getFirst());
          assertThat(DecompositionTest.bits(results.getLast())).isEqualTo(bits);
          assertThat(bits).doesNotContain(Double.NaN);
          assertThat(results.get(1).get(0).real()).containsOnly(Double.NaN);
          assertThat(results.get(1).indices().length == 0 || results.get(1).status() == -1)
              .isTrue();
        }
      }
    }
  }

  /** A table without columns takes the blocked methods if it is long. */
  @WhereAffordable
  void aLongEmptyMatrixHasItsResults(Target target) {
    try (Rig rig = new Rig(target)) {
      Decomposer decomposer = new Decomposer(rig.blas, rig.type);
      List<Dense> b = List.of(random(rig, 1025, 1));
      Result tall = decomposer.gelss(List.of(new Dense(1025, 0)), b, 0).getFirst();
      assertThat(tall.indices()).containsExactly(0, 0);
      Result wide = decomposer.gels(List.of(new Dense(0, 1025)), b).getFirst();
      assertThat(wide.get(0).largest()).isZero();
    }
  }

  /** Then blocks of reflectors narrow, leaves grow, and batches and right sides go in pieces. */
  @WhereAffordable
  void resultsAreRightUnderASmallCapOnWorkspace(Target target) {
    for (Call call :
        List.of(
            call(target, "orgqr", 1030, 20, 1, 3, Form.ROW_MAJOR),
            call(target, "ormqr", 66, 65, 40, 1),
            call(target, "gels", 9000, 2, 1, 1),
            call(target, "gelss", 20, 1030, 2, 3, Form.LISTED),
            call(target, "slogdet", 67, 1, 1, 3, Form.LISTED))) {
      try (Rig rig = new Rig(target);
          Trial trial = rig.trial(call, false)) {
        rig.blas.limitWorkspace(1 << 16);
        rig.check(trial);
      }
    }
  }

  private static Call call(
      Target target, String routine, long m, long n, long k, long batch, Form... forms) {
    return new Call(Routine.named(routine), target.type(), m, n, k, batch, forms);
  }
}
