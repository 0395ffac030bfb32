package dev.jetblast.conformance;

import static dev.jetblast.ElementType.C64;
import static dev.jetblast.ElementType.F16;
import static dev.jetblast.ElementType.F32;
import static dev.jetblast.ElementType.F64;
import static dev.jetblast.Layout.ROW_MAJOR;
import static dev.jetblast.Triangle.LOWER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.jetblast.Blas;
import dev.jetblast.Device;
import dev.jetblast.conformance.Decomposer.Result;
import dev.jetblast.conformance.DecompositionTest.OnEveryWideType;
import dev.jetblast.conformance.Targets.Target;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/**
 * Inputs on which decompositions are known to go wrong, in other libraries or in simple methods.
 */
class DecompositionCasesTest {
  private interface Body {
    void run(Rig rig, Decomposer decomposer);
  }

  private static void on(Target target, Body body) {
    try (Rig rig = DecompositionTest.rig(target)) {
      body.run(rig, new Decomposer(rig.blas, rig.type));
    }
  }

  /** Within a few units of roundoff of the largest element. */
  private static void isNear(Rig rig, Dense actual, Dense wanted) {
    assertThat(actual.minus(wanted).largest())
        .isLessThanOrEqualTo(8 * rig.format.unitRoundoff() * wanted.largest());
  }

  private static void isOrthonormal(Rig rig, Dense q) {
    isNear(rig, q.adjoint().times(q), Dense.identity(q.columns()));
  }

  @OnEveryWideType
  void reflectorsDoNotOverflow(Target target) {
    on(
        target,
        (rig, decomposer) -> {
          int top = -rig.format.smallestExponent() - 1;
          Result column = decomposer.qr(List.of(Dense.of(1, 3, 4).scaled(top))).getFirst();
          isNear(rig, column.get(0).map(Math::abs), Dense.of(1, 0.6, 0.8));
          isNear(rig, column.get(1).top(1).map(Math::abs), Dense.of(1, 5).scaled(top));
          for (int exponent : new int[] {70, top, -top - 10}) {
            Result square =
                decomposer.qr(List.of(Dense.of(2, 3, 0, 4, 5).scaled(exponent))).getFirst();
            Dense r = square.get(1).part(2, 2, 0).scaled(-exponent).map(Math::abs);
            isNear(rig, r, Dense.of(2, 5, 4, 0, 3));
          }
        });
  }

  @OnEveryWideType
  void aDeficientRankIsNeverSilent(Target target) {
    on(
        target,
        (rig, decomposer) -> {
          for (int count : new int[] {1, 19}) {
            List<Dense> a = Collections.nCopies(count, Dense.of(2, 1, 3, 3, 9, 7, 21));
            List<Dense> b = Collections.nCopies(count, Dense.of(1, 10, 30, 70));
            assertThat(decomposer.gels(a, b)).allMatch(result -> result.status() == 2);
            for (Result result : decomposer.gelss(a, b, 6 * rig.format.unitRoundoff())) {
              assertThat(result.indices()).containsExactly(1, 0);
              isNear(rig, result.get(0), Dense.of(1, 1, 3, 0));
            }
          }
        });
  }

  /** With m units of roundoff as the threshold, one in twenty of the 2x2 matrices would pass. */
  @OnEveryWideType
  void aMultipleOfAnotherColumnIsReported(Target target) {
    on(
        target,
        (rig, decomposer) -> {
          for (int m = 2; m <= 4; m++) {
            List<Dense> a = new ArrayList<>();
            while (a.size() < 300) {
              Dense column = Dense.random(m, 1, rig.type.isComplex(), rig.data);
              Dense factors = Dense.of(2, rig.data.nextInt(1, 99), rig.data.nextInt(1, 99));
              a.add(column.map(x -> Math.rint(900 * x + 1000)).times(factors));
            }
            assertThat(decomposer.gels(a, a)).allMatch(result -> result.status() == 2);
          }
        });
  }

  /** Normal equations are off by about 20 in the intercept. */
  @OnEveryWideType
  void aFitAvoidsNormalEquations(Target target) {
    if (target.type() != F64 && target.type() != C64) {
      return;
    }
    on(
        target,
        (_, decomposer) -> {
          double[] t = IntStream.range(0, 60).mapToDouble(i -> 2000 + i * 5 / 59.0).toArray();
          Dense a =
              Dense.of(
                  3, IntStream.range(0, 180).mapToDouble(i -> Math.pow(t[i / 3], i % 3)).toArray());
          Result fit =
              decomposer.gels(List.of(a), List.of(a.times(Dense.of(1, 5, 2, 3)))).getFirst();
          assertThat(fit.status()).isZero();
          assertThat(fit.get(0).real()[0]).isCloseTo(5, within(0.01));
          assertThat(fit.get(0).real()[1]).isCloseTo(2, within(1e-5));
          assertThat(fit.get(0).real()[2]).isCloseTo(3, within(1e-8));
        });
  }

  @OnEveryWideType
  void aSingularItemIsReportedInEveryBatch(Target target) {
    List<Dense> a =
        List.of(Dense.of(2, 0, 2, 4, 1), Dense.of(2, 2, 4, 1, 2), Dense.of(2, 2, 1, 1, 1));
    List<Dense> wanted =
        List.of(Dense.of(2, -0.125, 0.25, 0.5, 0), new Dense(2, 2), Dense.of(2, 1, -1, -1, 2));
    on(
        target,
        (rig, decomposer) -> {
          for (int first = 0; first < 3; first++) {
            for (int end = first + 1; end <= 3; end++) {
              List<Result> results = decomposer.inverse(a.subList(first, end));
              for (int item = first; item < end; item++) {
                Result result = results.get(item - first);
                assertThat(result.status()).isEqualTo(item == 1 ? 2 : 0);
                if (item != 1) {
                  isNear(rig, result.get(0), wanted.get(item));
                }
              }
            }
          }
        });
  }

  @OnEveryWideType
  void determinantsNeitherCancelNorOverflow(Target target) {
    on(
        target,
        (rig, decomposer) -> {
          int top = -rig.format.smallestExponent();
          Dense close = new Dense(3, 3).map(_ -> 20000).minus(Dense.diagonal(3, 3, _ -> -2));
          Dense exchange = Dense.of(3, 0, 1, 0, 1, 0, 0, 0, 0, 1);
          List<Result> results =
              decomposer.slogdet(
                  List.of(
                      close, exchange.scaled(top), exchange.scaled(-top - 9), close.map(_ -> 7)));
          assertThat(results)
              .extracting(each -> each.get(0).real()[0])
              .containsExactly(1., -1., -1., 0.);
          double[] logarithms =
              results.stream().mapToDouble(each -> each.get(1).real()[0]).toArray();
          assertThat(Math.exp(logarithms[0])).isCloseTo(240008, within(2400.0));
          isNear(rig, Dense.of(1, logarithms[1]), Dense.of(1, 3 * top * Math.log(2)));
          isNear(rig, Dense.of(1, logarithms[2]), Dense.of(1, -3 * (top + 9) * Math.log(2)));
          assertThat(logarithms[3]).isEqualTo(Double.NEGATIVE_INFINITY);
        });
  }

  @OnEveryWideType
  void eigenvaluesOfLowRankAndOfSolvedProblemsConverge(Target target) {
    on(
        target,
        (rig, decomposer) -> {
          Dense v = Dense.of(1, 1, 2, 2, 0);
          for (int exponent : new int[] {0, -80}) {
            Result result =
                decomposer.syev(List.of(v.times(v.adjoint()).scaled(exponent)), true).getFirst();
            isNear(rig, result.get(0).scaled(-exponent), Dense.of(1, 0, 0, 0, 9));
            isOrthonormal(rig, result.get(1));
          }
          Dense diagonal = Dense.diagonal(3, 3, index -> index == 2 ? 0.5 : 0);
          assertThat(decomposer.syev(List.of(diagonal), true).getFirst().get(0).real())
              .containsExactly(0, 0, 0.5);
          Result crossed = decomposer.syev(List.of(Dense.of(2, 0, 3, 3, 0)), true).getFirst();
          isNear(rig, crossed.get(0), Dense.of(1, -3, 3));
        });
  }

  @OnEveryWideType
  void anInfinityEndsTheSvdOfItsItemAlone(Target target) {
    Dense bad = Dense.of(3, Double.POSITIVE_INFINITY, 2, 1, 3, 1, 2, 1, 4, 2);
    on(
        target,
        (_, decomposer) -> {
          var results = decomposer.gesvd(List.of(Dense.identity(3), bad, Dense.identity(3)), true);
          assertThat(results).extracting(Result::status).containsExactly(0L, -1L, 0L);
          results
              .get(1)
              .matrices()
              .forEach(each -> assertThat(each.real()).containsOnly(Double.NaN));
          assertThat(results.get(0).get(0).real()).containsExactly(1, 1, 1);
          assertThat(results.get(2).get(0).real()).containsExactly(1, 1, 1);
        });
  }

  @OnEveryWideType
  void zeroAndTinySingularValuesHaveOrthonormalVectors(Target target) {
    List<Dense> a =
        List.of(
            new Dense(6, 4), Dense.of(2, 1, 2, 2, 4, 2, 4), Dense.of(2, 1, 1, 0x1p-20, -0x1p-20));
    List<Dense> wanted =
        List.of(
            new Dense(4, 1),
            Dense.of(1, Math.sqrt(45), 0),
            Dense.of(1, Math.sqrt(2), Math.sqrt(2) * 0x1p-20));
    on(
        target,
        (rig, decomposer) -> {
          for (int index = 0; index < a.size(); index++) {
            Result result = decomposer.gesvd(List.of(a.get(index)), true).getFirst();
            isNear(rig, result.get(0), wanted.get(index));
            isOrthonormal(rig, result.get(1));
            isOrthonormal(rig, result.get(2));
            if (index == 2) {
              isNear(rig, Dense.of(1, result.get(0).real()[1] * 0x1p20), Dense.of(1, Math.sqrt(2)));
            }
          }
        });
  }

  @OnEveryWideType
  void aFaultInOnePanelOfRightSidesKeepsItsStatus(Target target) {
    on(
        target,
        (rig, decomposer) -> {
          Dense b = Dense.random(2, 130, false, rig.data).map(rig.format::round);
          b.real()[3] = Double.NaN;
          Result result = decomposer.gels(List.of(Dense.identity(2)), List.of(b)).getFirst();
          assertThat(result.status()).isEqualTo(-1);
          b.real()[2] = Double.NaN;
          assertThat(result.get(0).real()).containsExactly(b.real());
        });
  }

  @OnEveryWideType
  void theLongestSidesWork(Target target) {
    on(
        target,
        (rig, decomposer) -> {
          Dense wide = Dense.random(3, 1024, rig.type.isComplex(), rig.data).map(rig.format::round);
          for (Dense a : List.of(wide, wide.adjoint())) {
            double most = 200 * rig.format.unitRoundoff();
            Result qr = decomposer.qr(List.of(a)).getFirst();
            assertThat(qr.get(0).times(qr.get(1).part(3, a.columns(), 0)).minus(a).largest())
                .isLessThan(most);
            Result svd = decomposer.gesvd(List.of(a), true).getFirst();
            Dense values = Dense.diagonal(3, 3, index -> svd.get(0).real()[index]);
            assertThat(svd.get(1).times(values).times(svd.get(2).adjoint()).minus(a).largest())
                .isLessThan(most);
          }
        });
  }

  private static void refused(String cause, ThrowingCallable call) {
    assertThatThrownBy(call)
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void badArgumentsAreRefusedBeforeAnythingIsWritten() {
    try (Blas blas = Device.of("cpu").open()) {
      var memory = blas.upload(F64, IntStream.range(0, 5000).asDoubleStream().toArray());
      var a = memory.asBatch(ROW_MAJOR, 2, 4, 3);
      var square = a.block(0, 0, 3, 3);
      var b = memory.asMatrix(ROW_MAJOR, 100, 4, 3, 3).batch(2, 12);
      var values = memory.asVector(200, 6, 1);
      var status = blas.allocateIndices(2);
      status.write(0, new long[] {7, 7});
      double[] before = memory.toDoubleArray();
      refused("tau has 1 vectors of 5", () -> blas.geqrf(a, values.slice(0, 5)));
      refused("tau, item 0 (3x1) shares", () -> blas.geqrf(a, a.row(0)));
      refused("increment 0", () -> blas.geqrf(a.item(0), memory.asVector(200, 3, 0)));
      refused("at most as many columns", () -> blas.orgqr(square, values, b.transposed()));
      refused("b is 3x4, but must be 4x4", () -> blas.ormqr(a, values, b.transposed()));
      refused("b has 3 rows, but needs 4", () -> blas.gels(a.transposed(), b.transposed(), status));
      refused("shares elements", () -> blas.gels(a, a, status));
      refused("status has 1 indices", () -> blas.gels(a, b, status.slice(1, 1)));
      refused("cutoff is NaN", () -> blas.gelss(a, b, Double.NaN, status, status));
      refused("shares elements", () -> blas.gelss(a, b, 0, status, status));
      refused("must be square", () -> blas.inverse(a, b, status));
      refused("shares elements", () -> blas.inverse(square, square.transposed(), status));
      refused(
          "conjugated",
          () -> {
            var complex = blas.allocateBatch(C64, ROW_MAJOR, 2, 3, 3);
            blas.inverse(complex, complex.conjugated(), status);
          });
      refused(
          "values is F32, but must be F64",
          () -> blas.gesvd(a, blas.allocate(F32, 6).asVector(), status));
      refused("v is 4x3, but must be 3x3", () -> blas.gesvd(a, values, a, b, status));
      var complex = blas.allocateBatch(C64, ROW_MAJOR, 2, 3, 3).symmetric(LOWER);
      refused("must be Hermitian", () -> blas.syev(complex, values, status));
      refused("must be Hermitian", () -> blas.potrf(complex, status));
      var packed = memory.asPacked(ROW_MAJOR, 0, 6, LOWER).symmetric();
      refused("packed", () -> blas.syev(packed, values, status.slice(0, 1)));
      refused(
          "too coarse", () -> blas.gesvd(blas.allocate(F16, 4).asRowMajor(2, 2), values, status));
      refused("does not give b", () -> blas.gesv(square, blas.allocateIndices(6), b, status));
      refused("does not give b", () -> blas.posv(square.symmetric(LOWER), b, status));
      refused("does not lie", () -> status.slice(1, 2));
      refused("does not lie", () -> status.write(1, new long[2]));
      assertThat(memory.toDoubleArray()).isEqualTo(before);
      assertThat(status.toArray()).containsExactly(7, 7);
    }
  }

  private static void fails(String message, ThrowingCallable call) {
    assertThatThrownBy(call).isInstanceOf(ArithmeticException.class).hasMessageContaining(message);
  }

  @OnEveryWideType
  void slicesOfOneBufferNameTheirOwnFailures(Target target) {
    on(
        target,
        (rig, decomposer) -> {
          Blas blas = rig.blas;
          List<Dense> a = List.of(Dense.identity(2), Dense.of(2, 1, 2, 2, 4));
          var all = blas.allocateIndices(13);
          all.write(0, new long[] {9});
          blas.getrf(decomposer.upload(a), all.slice(9, 4), all.slice(1, 2));
          blas.potrf(decomposer.upload(a).hermitian(LOWER), all.slice(3, 2));
          blas.gels(decomposer.upload(a), decomposer.upload(a), all.slice(5, 4).slice(0, 2));
          var bad = decomposer.upload(List.of(Dense.identity(2), Dense.of(2, 1, 2, 2, Double.NaN)));
          blas.inverse(bad, bad, all.slice(7, 2));
          all.slice(0, 1).close();
          assertThat(all.toArray()).containsExactly(9, 0, 2, 0, 2, 0, 2, 0, -1, 0, 1, 1, 1);
          fails("item 0 of 13 has failed (status 9)", all::requireSuccess);
          fails("item 1 of 8 is singular: its pivot 2", all.slice(1, 8)::requireSuccess);
          fails("item 1 of 2 is not positive definite", all.slice(3, 2)::requireSuccess);
          fails("item 0 of 1 has a deficient rank: its column 2", all.slice(6, 1)::requireSuccess);
          fails("item 1 of 2 holds a NaN", all.slice(7, 2)::requireSuccess);
          all.slice(1, 1).requireSuccess();
          var one = decomposer.upload(a.subList(0, 1));
          var other = decomposer.upload(a.subList(1, 2));
          blas.requireSuccess(status -> blas.inverse(one, one, status));
          fails(
              "is singular",
              () -> blas.requireSuccess(status -> blas.inverse(other, other, status)));
          blas.getrf(bad.block(0, 0, 0, 0), all.slice(0, 0), all.slice(1, 2));
          assertThat(all.slice(0, 5).toArray()).containsExactly(9, 0, 0, 0, 2);
        });
  }

  @OnEveryWideType
  void solversTakeVectorsWithAnyIncrement(Target target) {
    on(
        target,
        (rig, decomposer) -> {
          Blas blas = rig.blas;
          List<Dense> a = Collections.nCopies(2, Dense.of(2, 4, 2, 2, 5));
          var status = blas.allocateIndices(2);
          for (int increment : new int[] {1, 3, -2}) {
            for (int solver = 0; solver < 4; solver++) {
              var b = blas.allocate(rig.type, 20).asVector(1, 2, increment).batch(2, 9);
              blas.copy(
                  decomposer.upload(List.of(Dense.of(1, 8, 12), Dense.of(1, 2, -3))).column(0), b);
              var matrices = decomposer.upload(a);
              switch (solver) {
                case 0 -> blas.gesv(matrices, blas.allocateIndices(4), b, status);
                case 1 -> blas.posv(matrices.hermitian(LOWER), b, status);
                case 2 -> blas.gels(matrices.item(0), b, status);
                default -> blas.gelss(matrices, b, 0, blas.allocateIndices(2), status);
              }
              status.requireSuccess();
              var x = blas.allocateBatch(rig.type, ROW_MAJOR, 2, 2, 1);
              blas.copy(b, x.column(0));
              isNear(rig, Decomposer.download(x).get(0), Dense.of(1, 1, 2));
              isNear(rig, Decomposer.download(x).get(1), Dense.of(1, 1, -1));
            }
          }
        });
  }

  @OnEveryWideType
  void luTakesRectangles(Target target) {
    on(
        target,
        (rig, decomposer) -> {
          for (int[] shape : new int[][] {{1, 5}, {5, 1}, {3, 21}, {8, 19}, {31, 11}, {21, 32}}) {
            for (boolean byRows : new boolean[] {false, true}) {
              Dense a =
                  Dense.random(shape[0], shape[1], rig.type.isComplex(), rig.data)
                      .map(rig.format::round);
              int steps = Math.min(shape[0], shape[1]);
              var own = decomposer.upload(List.of(a, a));
              var stored =
                  byRows ? rig.blas.allocateBatch(rig.type, ROW_MAJOR, 2, shape[0], shape[1]) : own;
              var pivots = rig.blas.allocateIndices(2L * steps);
              var status = rig.blas.allocateIndices(2);
              rig.blas.omatcopy(1, own, stored);
              rig.blas.getrf(stored, pivots, status);
              rig.blas.omatcopy(1, stored, own);
              status.requireSuccess();
              isLu(rig, a, Decomposer.download(own).get(1), pivots.slice(steps, steps).toArray());
            }
          }
        });
  }

  static void isLu(Rig rig, Dense a, Dense factors, long[] pivots) {
    int m = a.rows();
    int steps = pivots.length;
    Dense lower =
        factors
            .part(m, steps, m)
            .minus(factors.part(m, steps, 0))
            .minus(Dense.diagonal(m, steps, _ -> -1));
    Dense permuted = a.map(x -> x);
    for (int step = 0; step < steps; step++) {
      for (int column = 0; column < a.columns(); column++) {
        for (double[] parts : List.of(permuted.real(), permuted.imaginary())) {
          double own = parts[a.at(step, column)];
          parts[a.at(step, column)] = parts[a.at((int) pivots[step], column)];
          parts[a.at((int) pivots[step], column)] = own;
        }
      }
    }
    assertThat(lower.largest()).isLessThanOrEqualTo(rig.type.isComplex() ? Math.sqrt(2) : 1);
    assertThat(lower.times(factors.part(steps, a.columns(), 0)).minus(permuted).largest())
        .isLessThan(4 * steps * rig.format.unitRoundoff() * factors.largest());
  }
}
