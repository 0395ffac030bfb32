package dev.jetblast.conformance;

import static dev.jetblast.ElementType.C32;
import static dev.jetblast.ElementType.F64;
import static dev.jetblast.conformance.Arrangements.COMPACT;
import static dev.jetblast.conformance.Arrangements.aligned;
import static dev.jetblast.conformance.Arrangements.outputBatch;
import static dev.jetblast.conformance.Arrangements.transposedIf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jetblast.Blas;
import dev.jetblast.Device;
import dev.jetblast.ElementType;
import dev.jetblast.IndexBuffer;
import dev.jetblast.MatrixOperand;
import dev.jetblast.conformance.Reference.Matrix;
import dev.jetblast.conformance.Rig.Values;
import dev.jetblast.conformance.Targets.Target;
import dev.jetblast.internal.trial.Arrangement;
import dev.jetblast.internal.trial.Exact;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class FactorizationTest {
  private static final int[] SMALL = {1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32};
  private static final int[] ANY = {1, 2, 7, 8, 9, 16, 17, 33, 41, 65};

  static Stream<Target> targets() {
    return Targets.all().filter(target -> target.type().bytes() > 2);
  }

  static Stream<Target> fewerTargets() {
    return targets().filter(target -> Batches.isAffordable(target, F64));
  }

  private static Exact random(Rig rig, double scale) {
    return Exact.of(scale * rig.value(), rig.type.isComplex() ? scale * rig.value() : 0);
  }

  private static Arrangement arrangement(Rig rig, int count) {
    Arrangement any = count == 1 ? Arrangements.output(rig.random) : outputBatch(rig.random);
    return switch (rig.random.nextInt(3)) {
      case 0 -> any;
      case 1 -> aligned(any);
      default -> transposedIf(COMPACT, rig.random.nextBoolean());
    };
  }

  /** Runs the general kernels on sizes up to the largest given, then those for exact sizes. */
  private static void inAllKernels(Target target, int largest, Case body) {
    try (Rig rig = new Rig(target)) {
      Batches.useGeneralKernels(rig);
      rig.repeat(
          target.compilesSlowly() ? 1 : 7,
          index -> body.run(rig, index == 0 ? largest : rig.oneOf(ANY), index == 4 ? 1 : 2));
      rig.repeat(
          target.device().isGpu() ? 4 : Batches.isAffordable(target, F64) ? 1 : 0,
          index -> {
            Forced.on(rig, "factor-small", index % 2 * rig.random.nextInt(100));
            int size = index == 2 ? 33 : rig.oneOf(SMALL);
            body.run(rig, size, size < 10 ? 139 : size < 33 ? 9 : 3);
          });
    }
  }

  private interface Case {
    void run(Rig rig, int size, int count);
  }

  @ParameterizedTest(allowZeroInvocations = true)
  @MethodSource("fewerTargets")
  void luAndItsSolveLeaveSmallResiduals(Target target) {
    inAllKernels(target, 131, FactorizationTest::lu);
  }

  @ParameterizedTest(allowZeroInvocations = true)
  @MethodSource("fewerTargets")
  void choleskyAndItsSolveLeaveSmallResiduals(Target target) {
    inAllKernels(target, 131, FactorizationTest::cholesky);
  }

  /** Item 1 has a column of zeros. */
  static void lu(Rig rig, int size, int count) {
    rig.integers = false;
    int broken = rig.random.nextInt(size);
    IntFunction<Values> values =
        item -> (row, column, part) -> item == 1 && column == broken ? 0 : rig.value();
    var a = rig.matrices(count, size, size, arrangement(rig, count), Values.byItem(count, values));
    IndexBuffer pivots = rig.blas.allocateIndices((long) count * size);
    IndexBuffer status = rig.blas.allocateIndices(count);
    rig.blas.getrf(a.view(), pivots, status);
    a.sample().adopt((_, _) -> true);
    requireStatus(rig, status, broken);

    boolean onLeft = rig.random.nextBoolean();
    boolean conjugate = rig.random.nextBoolean();
    var b = rightSides(rig, count, size, onLeft);
    var factors = conjugate ? a.view().conjugated() : a.view();
    rig.note("left", onLeft, "conjugate", conjugate);
    if (onLeft) {
      rig.blas.getrs(factors, pivots, b.view());
    } else {
      rig.blas.getrs(b.view(), factors, pivots);
    }
    b.sample().adopt((_, _) -> true);

    long[] swaps = pivots.toArray();
    for (int item = 0; item < count; item++) {
      List<Integer> order = new ArrayList<>(IntStream.range(0, size).boxed().toList());
      for (int step = 0; step < size; step++) {
        assertThat(swaps[item * size + step]).isBetween((long) step, size - 1L);
        Collections.swap(order, step, (int) swaps[item * size + step]);
      }
      Matrix lower = Batches.triangle(Batches.after(a.sample(), item), true, true);
      Matrix upper = Batches.triangle(Batches.after(a.sample(), item), false, false);
      Matrix product = Batches.product(size, lower, upper);
      Matrix restored =
          Batches.drawn(size, (row, column) -> product.get(order.indexOf(row), column));
      for (int index = 0; index < size * size; index++) {
        int row = index % size;
        int column = index / size;
        Batches.requireResidual(
            rig, restored.get(row, column), a.sample().get(item, row, column), size);
        // Pivoting by abs(re) + abs(im) bounds a complex multiplier by the root of 2.
        assertThat(lower.get(row, column).distance(Exact.ZERO))
            .isLessThanOrEqualTo(rig.type.isComplex() ? 1.4143 : 1);
      }
      requireSolved(
          rig,
          conjugate ? Batches.adjoint(restored.transposed()) : restored,
          onLeft,
          b.sample(),
          item);
    }
  }

  /** Item 1 has a negative element on its diagonal. */
  static void cholesky(Rig rig, int size, int count) {
    rig.integers = false;
    boolean lower = rig.random.nextBoolean();
    BiPredicate<Integer, Integer> stored = (row, column) -> lower ? row >= column : row <= column;
    int broken = rig.random.nextInt(size);
    double unused = rig.random.nextBoolean() ? Double.NaN : 96;
    IntFunction<Values> values =
        item ->
            (row, column, part) -> {
              if (!stored.test(row, column) || (row == column && part == 1)) {
                return unused;
              }
              double diagonal =
                  item == 1 && row == broken ? -1 : 4 * Math.sqrt(size) + 2 * rig.value();
              return row == column ? rig.format.round(diagonal) : rig.value();
            };
    var a = rig.matrices(count, size, size, arrangement(rig, count), Values.byItem(count, values));
    var factor = Batches.triangular(a.view(), lower);
    IndexBuffer status = rig.blas.allocateIndices(count);
    boolean onLeft = rig.random.nextBoolean();
    rig.note("lower", lower, "left", onLeft);
    rig.blas.potrf(factor, status);
    a.sample().adopt(stored);
    requireStatus(rig, status, broken);

    var b = rightSides(rig, count, size, onLeft);
    if (onLeft) {
      rig.blas.potrs(factor, b.view());
    } else {
      rig.blas.potrs(b.view(), factor);
    }
    b.sample().adopt((_, _) -> true);

    for (int item = 0; item < count; item++) {
      Matrix found = Batches.triangle(Batches.after(a.sample(), item), lower, false);
      Matrix left = lower ? found : Batches.adjoint(found);
      Matrix given = Batches.before(a.sample(), item);
      int sound = item == 1 ? broken : size;
      Matrix restored = Batches.drawn(size, Batches.product(sound, left, Batches.adjoint(left)));
      for (int column = 0; column < size; column++) {
        for (int row = column; row < size; row++) {
          Exact wanted = (lower ? given : Batches.adjoint(given)).get(row, column);
          if (column < sound) {
            Batches.requireResidual(
                rig, restored.get(row, column), row == column ? wanted.realPart() : wanted, size);
          } else {
            assertThat(left.get(row, column).toComplex().real()).isNaN();
          }
        }
      }
      requireSolved(rig, restored, onLeft, b.sample(), item);
    }
  }

  private static void requireStatus(Rig rig, IndexBuffer status, int broken) {
    long[] wanted = new long[(int) status.length()];
    Arrays.setAll(wanted, item -> item == 1 ? broken + 1 : 0);
    assertThat(status.toArray()).as(rig.story()).isEqualTo(wanted);
  }

  private static Rig.Operand<MatrixOperand<ElementType>> rightSides(
      Rig rig, int count, int size, boolean onLeft) {
    int width = rig.oneOf(1, 2, 5);
    // Further kernels for exact shapes would only test trsm again.
    Batches.useGeneralKernels(rig);
    return rig.matrices(
        count, onLeft ? size : width, onLeft ? width : size, arrangement(rig, count), rig.values());
  }

  /** The matrix is the product of its factors, whose sizes bound the error of two substitutions. */
  private static void requireSolved(Rig rig, Matrix matrix, boolean onLeft, Sample b, int item) {
    int size = onLeft ? b.rows : b.columns;
    Matrix x = Batches.after(b, item);
    Matrix product = onLeft ? Batches.product(size, matrix, x) : Batches.product(size, x, matrix);
    boolean finite = true;
    for (int index = 0; index < b.rows * b.columns; index++) {
      int row = index % b.rows;
      int column = index / b.rows;
      finite &= Double.isFinite(x.get(row, column).magnitude());
      if (item != 1) {
        Batches.requireResidual(rig, product.get(row, column), b.get(item, row, column), 2 * size);
      }
    }
    assertThat(finite).as(rig.story()).isEqualTo(item != 1);
  }

  /**
   * A product of triangles whose every step is exact, however it is arranged: small integers and
   * eighths, with powers of two on the diagonal.
   */
  private static Matrix exactTriangle(
      Rig rig, int size, double scale, IntFunction<Exact> diagonal) {
    return Batches.drawn(
        size,
        (row, column) ->
            row == column ? diagonal.apply(row) : row > column ? random(rig, scale) : Exact.ZERO);
  }

  @ParameterizedTest(allowZeroInvocations = true)
  @MethodSource("fewerTargets")
  void luAgreesWithLapack(Target target) {
    Lapack lapack = new Lapack();
    inAllKernels(
        target,
        70,
        (rig, size, count) -> {
          rig.integers = true;
          int broken = rig.random.nextInt(size);
          IntFunction<Values> values =
              item -> {
                Matrix lower = exactTriangle(rig, size, 0.125, _ -> Exact.ONE);
                IntFunction<Exact> diagonal =
                    row -> Exact.of(item == 1 && row == broken ? 0 : rig.oneOf(-4, -1, 1, 2), 0);
                Matrix upper = exactTriangle(rig, size, 1, diagonal).transposed();
                List<Integer> order = new ArrayList<>(IntStream.range(0, size).boxed().toList());
                Collections.shuffle(order, rig.random);
                Matrix product = Batches.product(size, lower, upper);
                return Batches.valuesOf(rig, (row, column) -> product.get(order.get(row), column));
              };
          var a =
              rig.matrices(
                  count, size, size, arrangement(rig, count), Values.byItem(count, values));
          IndexBuffer pivots = rig.blas.allocateIndices((long) count * size);
          IndexBuffer status = rig.blas.allocateIndices(count);
          rig.blas.getrf(a.view(), pivots, status);
          a.sample().adopt((_, _) -> true);
          long[] swaps = pivots.toArray();
          long[] statuses = status.toArray();
          for (int item = 0; item < count; item++) {
            Lapack.Outcome theirs = lapack.getrf(size, Batches.before(a.sample(), item));
            assertThat(statuses[item]).as(rig.story()).isEqualTo(theirs.status());
            // Past a zero pivot the steps are no longer exact.
            int exact = item == 1 ? broken + 1 : size;
            for (int row = 0; row < exact; row++) {
              assertThat(swaps[item * size + row])
                  .as(rig.story())
                  .isEqualTo((long) theirs.pivots().get(row));
              for (int column = 0; column < size; column++) {
                a.sample().expect(item, row, column, theirs.factors().get(row, column), 0);
              }
            }
          }
        });
  }

  @ParameterizedTest(allowZeroInvocations = true)
  @MethodSource("fewerTargets")
  void choleskyAgreesWithLapack(Target target) {
    Lapack lapack = new Lapack();
    inAllKernels(
        target,
        70,
        (rig, size, count) -> {
          rig.integers = true;
          int broken = rig.random.nextInt(size);
          boolean lower = rig.random.nextBoolean();
          IntFunction<Values> values =
              item -> {
                IntFunction<Exact> diagonal =
                    row -> Exact.of(item == 1 && row == broken ? 0 : rig.oneOf(1, 2, 4), 0);
                Matrix factor = exactTriangle(rig, size, 1, diagonal);
                return Batches.valuesOf(
                    rig, Batches.product(size, factor, Batches.adjoint(factor)));
              };
          var a =
              rig.matrices(
                  count, size, size, arrangement(rig, count), Values.byItem(count, values));
          IndexBuffer status = rig.blas.allocateIndices(count);
          rig.blas.potrf(Batches.triangular(a.view(), lower), status);
          a.sample().adopt((row, column) -> lower ? row >= column : row <= column);
          long[] statuses = status.toArray();
          for (int item = 0; item < count; item++) {
            Lapack.Outcome theirs = lapack.potrf(size, lower, Batches.before(a.sample(), item));
            assertThat(statuses[item]).as(rig.story()).isEqualTo(theirs.status());
            int sound = item == 1 ? broken : size;
            for (int index = 0; index < sound * sound; index++) {
              int row = index % sound;
              int column = index / sound;
              a.sample().expect(item, row, column, theirs.factors().get(row, column), 0);
            }
          }
        });
  }

  @OnEveryAccelerator
  void theKernelsForExactShapesGiveTheSameBitsAsTheGeneralOnes(Device device) {
    boolean slow = new Target(device, C32).compilesSlowly();
    for (Target target : targets().filter(any -> any.device().equals(device)).toList()) {
      if (!slow || target.type() == C32) {
        assertThat(factorAndSolve(target, true)).isEqualTo(factorAndSolve(target, false));
      }
    }
  }

  private static double[] factorAndSolve(Target target, boolean exact) {
    try (Rig rig = new Rig(target)) {
      rig.integers = false;
      if (exact) {
        Forced.on(rig, "factor-small", 0);
      } else {
        Batches.useGeneralKernels(rig);
      }
      int size = 19;
      Values dominant = (row, column, part) -> rig.value() + (row == column ? size : 0);
      var general = rig.matrices(5, size, size, COMPACT, rig.values()).view();
      var definite = rig.matrices(5, size, size, COMPACT, dominant).view();
      var b = rig.matrices(5, size, 3, COMPACT, rig.values()).view();
      IndexBuffer pivots = rig.blas.allocateIndices(5L * size);
      IndexBuffer status = rig.blas.allocateIndices(5);
      rig.blas.getrf(general, pivots, status);
      rig.blas.potrf(Batches.triangular(definite, true), status);
      rig.blas.trsm(0.3, Batches.triangular(definite, true).adjoint(), b);
      return Stream.of(general, definite, b)
          .flatMapToDouble(view -> Arrays.stream(view.toDoubleArray()))
          .toArray();
    }
  }

  /** There the threads of an item agree through barriers alone, as on any GPU but NVIDIA's. */
  @OnEveryAccelerator
  void theBatchKernelsFitASmallDevice(Device device) {
    try (Blas real = device.open();
        Rig rig = new Rig(new Target(device, C32), SmallDeviceTest.diminished(real))) {
      GroupedGemmTest.group(rig, 6, true);
      rig.check("gemv", 128, 17, 1, 3);
      Forced.on(rig, "solve-small", 0);
      rig.check("trsm", 5, 3, 1, 50);
      for (Case factorization : List.<Case>of(FactorizationTest::lu, FactorizationTest::cholesky)) {
        Forced.on(rig, "factor-small", 0);
        factorization.run(rig, 7, 37);
        Batches.useGeneralKernels(rig);
        factorization.run(rig, 37, 4);
      }
      rig.verify();
    }
  }
}
