package dev.jetblast.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jetblast.Backend;
import dev.jetblast.ElementType;
import dev.jetblast.Internals;
import dev.jetblast.conformance.Decomposer.Result;
import dev.jetblast.conformance.Targets.Target;
import dev.jetblast.internal.gpu.Selection;
import dev.jetblast.internal.trial.Format;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Residuals and orthogonality on graded, clustered, rank-deficient and extreme matrices, which
 * share one batch. Errors are counted in units of roundoff for each row, as in LAPACK's tests.
 */
class DecompositionTest {
  private static final boolean LONG = Boolean.getBoolean("jetblast.long");

  /** Whether a slow compiler gets more than one type. */
  static final boolean ALL_TYPES = LONG || System.getProperty("jetblast.types") != null;

  /** LAPACK's own tests allow 30 to 50. */
  private static final double MOST_UNITS = 6;

  private static final int[][] SHAPES = {
    {1, 1}, {2, 2}, {3, 3}, {7, 4}, {3, 8}, {19, 19}, {64, 64}
  };

  /** Just past each limit of the methods for small matrices. The last two are slow to make. */
  private static final int[][] BLOCKED_SHAPES = {{65, 65}, {80, 67}, {1025, 2}, {3, 1025}};

  @Retention(RetentionPolicy.RUNTIME)
  @ParameterizedTest(name = "{displayName} {0}", allowZeroInvocations = true)
  @MethodSource("dev.jetblast.conformance.DecompositionTest#targets")
  @interface OnEveryWideType {}

  static Stream<Target> targets() {
    return Targets.all()
        .filter(target -> !Format.isNarrow(target.type()))
        .filter(
            target -> ALL_TYPES || !target.compilesSlowly() || target.type() == ElementType.F32);
  }

  /** A rig on which a slow compiler makes only the kernels for any size. */
  static Rig rig(Target target) {
    Rig rig = new Rig(target);
    Internals.select(
        rig.blas,
        new Selection() {
          @Override
          public boolean allows(String family) {
            return !target.compilesSlowly() || !family.endsWith("-small");
          }
        });
    return rig;
  }

  /** A matrix, and the power of two that takes it to an end of the type's range. */
  record Case(String name, Dense matrix, int exponent) {
    Dense input() {
      return matrix.scaled(exponent);
    }
  }

  static List<Case> cases(Rig rig, int m, int n, boolean hermitian) {
    boolean complex = rig.type.isComplex();
    int bits = rig.format.significandBits();
    int least = rig.format.smallestExponent();
    int count = Math.min(m, n);
    IntToDoubleFunction graded = index -> Math.scalb(1.0, -index * (bits + 10) / Math.max(m, n));
    Function<IntToDoubleFunction, Dense> withValues =
        values -> {
          Dense u = Dense.unitary(m, complex, rig.data);
          Dense v = hermitian ? u : Dense.unitary(n, complex, rig.data);
          return u.times(Dense.diagonal(m, n, values)).times(v.adjoint());
        };
    Dense random = Dense.random(m, n, complex, rig.data);
    Dense byRows = Dense.diagonal(m, m, graded);
    Dense upwards = Dense.diagonal(n, n, index -> graded.applyAsDouble(n - 1 - index));
    Dense integers = Dense.random(m, 1, complex, rig.data).map(x -> Math.rint(3 * x));
    Dense ones = new Dense(m, n).map(_ -> 1);
    Dense outer = integers.times(hermitian ? integers.adjoint() : ones.top(1));
    double unit = rig.format.unitRoundoff();
    return Stream.of(
            new Case("random", random, 0),
            new Case("huge", random, -least - 7),
            new Case("tiny", random, least + bits),
            new Case("zero", new Dense(m, n), 0),
            new Case("identity", Dense.diagonal(m, n, _ -> 1), 0),
            new Case("ones", ones, 0),
            new Case("rank one", outer, 0),
            new Case("sparse", random.map(x -> Math.abs(x) < 0.8 ? 0 : Math.signum(x)), 0),
            new Case("graded rows", byRows.times(hermitian ? random.times(byRows) : random), 0),
            new Case(
                "graded columns", (hermitian ? upwards.times(random) : random).times(upwards), 0),
            new Case("scattered", random.map(x -> Math.scalb(x, rig.data.nextInt(least, 1))), 20),
            new Case("graded values", withValues.apply(graded), 0),
            new Case("clustered", withValues.apply(index -> 1 + index % 3 * 4 * unit), 0),
            new Case("opposite", withValues.apply(index -> index % 2 == 0 ? 1 : -1), 0),
            new Case("half the rank", withValues.apply(index -> 2 * index < count ? 1 : 0), 0))
        .map(
            each -> {
              Dense a = each.matrix;
              Dense own = hermitian ? a.minus(a.adjoint().map(x -> -x)).scaled(-1) : a;
              Dense stored = own.scaled(each.exponent).map(rig.format::round);
              int exponent = stored.largest() == 0 ? 0 : Math.getExponent(stored.largest());
              return new Case(each.name + " " + m + "x" + n, stored.scaled(-exponent), exponent);
            })
        .toList();
  }

  private interface Judge {
    void check(Case each, Result result);
  }

  private static List<int[]> shapes(Rig rig, boolean square) {
    List<int[]> shapes = new ArrayList<>(List.of(SHAPES));
    if (BlockedTest.isAffordable(new Target(rig.blas.device(), rig.type))) {
      shapes.addAll(List.of(BLOCKED_SHAPES).subList(0, square ? 1 : LONG ? 4 : 2));
    }
    return shapes;
  }

  private static void onAllShapes(
      Rig rig,
      boolean square,
      boolean hermitian,
      Function<List<Dense>, List<Result>> call,
      Judge judge) {
    for (int round = 0; round < (LONG ? 20 : 1); round++) {
      for (int[] shape : shapes(rig, square)) {
        int m = round == 0 ? shape[0] : rig.random.nextInt(1, shape[0] + 3);
        int n = square || round == 0 ? shape[1] : rig.random.nextInt(1, shape[1] + 3);
        List<Case> cases = cases(rig, square ? n : m, n, hermitian);
        List<Dense> inputs = cases.stream().map(Case::input).toList();
        // The host would keep a batch of these in its vector lanes.
        boolean singly = Math.min(m, n) > 64 && rig.blas.device().backend() == Backend.CPU;
        List<Result> results =
            singly
                ? inputs.stream().map(one -> call.apply(List.of(one)).getFirst()).toList()
                : call.apply(inputs);
        for (int item = 0; item < cases.size(); item++) {
          judge.check(cases.get(item), results.get(item));
        }
      }
    }
  }

  private static void isSmall(Rig rig, Case each, String what, double error, double size) {
    double side = Math.max(each.matrix.rows(), each.matrix.columns()) + 2;
    // Results at the bottom of the range are rounded to the spacing of subnormal numbers.
    double spacing = Math.scalb(rig.format.spacing(0), -each.exponent);
    assertThat(error)
        .as("%s of %s, -Djetblast.seed=%s", what, each.name, Rig.SEED)
        .isLessThanOrEqualTo(MOST_UNITS * side * (rig.format.unitRoundoff() * size + spacing));
  }

  private static void isOrthonormal(Rig rig, Case each, Dense q) {
    double error = q.adjoint().times(q).minus(Dense.identity(q.columns())).largest();
    isSmall(rig, new Case(each.name, each.matrix, 0), "orthogonality", error, 1);
  }

  private static void isProduct(Rig rig, Case each, Dense product) {
    isSmall(rig, each, "residual", each.matrix.minus(product).norm(), each.matrix.norm());
  }

  private static Dense diagonalOf(Case each, Dense values) {
    return Dense.diagonal(values.rows(), values.rows(), index -> values.real()[index])
        .scaled(-each.exponent);
  }

  @OnEveryWideType
  void qrIsAccurate(Target target) {
    try (Rig rig = rig(target)) {
      onAllShapes(
          rig,
          false,
          false,
          new Decomposer(rig.blas, rig.type)::qr,
          (each, result) -> {
            Dense q = result.get(0);
            Dense r = result.get(1).part(q.columns(), each.matrix.columns(), 0);
            isOrthonormal(rig, each, q);
            isProduct(rig, each, q.times(r.scaled(-each.exponent)));
          });
    }
  }

  @OnEveryWideType
  void eigenvectorsAreAccurate(Target target) {
    try (Rig rig = rig(target)) {
      Decomposer decomposer = new Decomposer(rig.blas, rig.type);
      onAllShapes(
          rig,
          true,
          true,
          a -> withTheSameValues(rig, a, decomposer.syev(a, true), decomposer.syev(a, false)),
          (each, result) -> {
            assertThat(result.status()).as(each.name).isZero();
            assertThat(result.get(0).map(x -> x + 0).real()).as(each.name).isSorted();
            Dense v = result.get(1);
            isOrthonormal(rig, each, v);
            isProduct(rig, each, v.times(diagonalOf(each, result.get(0))).times(v.adjoint()));
          });
    }
  }

  @OnEveryWideType
  void singularVectorsAreAccurate(Target target) {
    try (Rig rig = rig(target)) {
      Decomposer decomposer = new Decomposer(rig.blas, rig.type);
      onAllShapes(
          rig,
          false,
          false,
          a -> withTheSameValues(rig, a, decomposer.gesvd(a, true), decomposer.gesvd(a, false)),
          (each, result) -> {
            assertThat(result.status()).as(each.name).isZero();
            double[] negated = result.get(0).map(x -> 0 - x).real();
            assertThat(negated).as(each.name).isSorted();
            assertThat(negated[negated.length - 1]).as(each.name).isNotPositive();
            Dense u = result.get(1);
            Dense v = result.get(2);
            isOrthonormal(rig, each, u);
            isOrthonormal(rig, each, v);
            isProduct(rig, each, u.times(diagonalOf(each, result.get(0))).times(v.adjoint()));
          });
    }
  }

  /** The values alone of a long table come from a tree of QRs, which rounds in its own way. */
  private static List<Result> withTheSameValues(
      Rig rig, List<Dense> a, List<Result> withVectors, List<Result> without) {
    int side = Math.max(a.getFirst().rows(), a.getFirst().columns());
    for (int item = 0; item < without.size(); item++) {
      Dense values = withVectors.get(item).get(0);
      if (side < 1024) {
        assertThat(without.get(item).get(0).real()).isEqualTo(values.real());
      } else {
        assertThat(without.get(item).get(0).minus(values).largest())
            .isLessThanOrEqualTo(
                side * (rig.format.unitRoundoff() * values.largest() + rig.format.spacing(0)));
      }
    }
    return withVectors;
  }

  @OnEveryWideType
  void inversesHaveSmallResiduals(Target target) {
    try (Rig rig = rig(target)) {
      onAllShapes(
          rig,
          true,
          false,
          new Decomposer(rig.blas, rig.type)::inverse,
          (each, result) -> {
            Dense x = result.get(0).scaled(each.exponent);
            if (result.status() != 0) {
              assertThat(each.name).doesNotContain("random", "huge", "tiny", "clustered");
              assertThat(x.real()).containsOnly(Double.NaN);
            } else if (Double.isFinite(x.norm()) || !each.name.matches("(scattered|rank one).*")) {
              Dense residual = x.times(each.matrix).minus(Dense.identity(x.rows()));
              isSmall(rig, each, "residual", residual.norm(), x.norm() * each.matrix.norm());
            }
          });
    }
  }

  /** The right side, and as the last rows of a result, what it was. */
  private static List<Result> solved(
      Rig rig, List<Dense> a, Function<List<Dense>, List<Result>> solver) {
    List<Dense> b = new ArrayList<>();
    for (Dense item : a) {
      int rows = Math.max(item.rows(), item.columns());
      int exponent = item.largest() == 0 ? 0 : Math.getExponent(item.largest());
      Dense random = Dense.random(rows, 2, rig.type.isComplex(), rig.data);
      b.add(random.scaled(exponent).map(rig.format::round));
    }
    List<Result> results = new ArrayList<>(solver.apply(b));
    for (int item = 0; item < a.size(); item++) {
      Result own = results.get(item);
      results.set(item, new Result(List.of(own.get(0), b.get(item)), own.indices()));
    }
    return results;
  }

  /** The residual of a backward stable solution is orthogonal to the columns of a nearby matrix. */
  private static void isLeastSquares(Rig rig, Case each, Result result) {
    Dense a = each.matrix;
    Dense x = result.get(0).top(a.columns());
    Dense b = result.get(1).top(a.rows()).scaled(-each.exponent);
    double error = a.adjoint().times(b.minus(a.times(x))).norm();
    isSmall(rig, each, "gradient", error, a.norm() * (a.norm() * x.norm() + b.norm()));
  }

  @OnEveryWideType
  void leastSquaresAreStableOrReportTheRank(Target target) {
    try (Rig rig = rig(target)) {
      Decomposer decomposer = new Decomposer(rig.blas, rig.type);
      onAllShapes(
          rig,
          false,
          false,
          a -> solved(rig, a, b -> decomposer.gels(a, b)),
          (each, result) -> {
            Dense a = each.matrix;
            if (each.name.matches("(zero|ones|rank one).*")
                && Math.min(a.rows(), a.columns()) > 1) {
              assertThat(result.status()).as(each.name).isBetween(1L, 2L);
            }
            if (result.status() != 0) {
              assertThat(each.name).doesNotContain("random", "huge", "tiny", "clustered");
              assertThat(result.get(0).real()).containsOnly(Double.NaN);
            } else if (!each.name.startsWith("scattered")) {
              isLeastSquares(rig, each, result);
            }
          });
    }
  }

  @OnEveryWideType
  void shortestSolutionsAreThoseOfThePseudoinverse(Target target) {
    try (Rig rig = rig(target)) {
      Decomposer decomposer = new Decomposer(rig.blas, rig.type);
      onAllShapes(
          rig,
          false,
          false,
          a -> solved(rig, a, b -> decomposer.gelss(a, b, 64 * rig.format.unitRoundoff())),
          (each, result) -> {
            assertThat(result.status()).as(each.name).isZero();
            Dense a = each.matrix;
            if (each.name.matches("(random|huge|tiny|zero|ones|rank one).*")) {
              isLeastSquares(rig, each, result);
            }
            if (each.name.startsWith("half the rank")) {
              // The values that are not 0 are equal, so the pseudoinverse is a scaled adjoint.
              int rank = Math.ceilDiv(Math.min(a.rows(), a.columns()), 2);
              assertThat(result.indices()[0]).as(each.name).isEqualTo(rank);
              Dense b = result.get(1).top(a.rows());
              double square = Math.pow(each.input().norm(), 2) / rank;
              Dense wanted = each.input().adjoint().times(b).map(x -> x / square);
              double error = wanted.minus(result.get(0).top(a.columns())).norm();
              isSmall(rig, each, "solution", error, b.norm());
            }
          });
    }
  }

  /** How many of the first {@link #routines} need no square matrix. */
  static final int OF_ANY_SHAPE = 4;

  /** Every routine, on a batch whose first item is also the right side. */
  static List<Function<List<Dense>, List<Result>>> routines(Decomposer decomposer) {
    return List.of(
        decomposer::qr,
        a -> decomposer.gels(a, a),
        a -> decomposer.gelss(a, a, 1e-5),
        a -> decomposer.gesvd(a, true),
        decomposer::inverse,
        decomposer::slogdet,
        a -> decomposer.syev(a, true));
  }

  /** All numbers of a result. Equal arrays have equal bits, but for those of a NaN. */
  static Double[] bits(Result result) {
    return DoubleStream.concat(
            Arrays.stream(result.indices()).asDoubleStream(),
            result.matrices().stream()
                .flatMap(each -> Stream.of(each.real(), each.imaginary()))
                .flatMapToDouble(Arrays::stream))
        .boxed()
        .toArray(Double[]::new);
  }

  @OnEveryWideType
  void anItemIsUnaffectedByItsPlaceAndItsNeighbours(Target target) {
    try (Rig rig = rig(target)) {
      List<Dense> items = new ArrayList<>();
      for (double fault : new double[] {Double.NaN, Double.POSITIVE_INFINITY, 1}) {
        cases(rig, 5, 5, true).forEach(each -> items.add(each.input()));
        items.getLast().real()[2] = fault;
      }
      for (var routine : routines(new Decomposer(rig.blas, rig.type))) {
        List<Result> together = routine.apply(items);
        for (int item = 0; item < items.size(); item++) {
          Result alone = routine.apply(List.of(items.get(item))).getFirst();
          assertThat(bits(together.get(item))).isEqualTo(bits(alone));
          if (!Double.isFinite(items.get(item).largest())) {
            assertThat(alone.get(0).real()).contains(Double.NaN);
            assertThat(alone.indices().length == 0 || alone.status() == -1).isTrue();
          }
        }
      }
    }
  }
}
