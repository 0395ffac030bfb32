package dev.jetblast.conformance;

import static dev.jetblast.ElementType.F64;
import static dev.jetblast.Layout.ROW_MAJOR;
import static dev.jetblast.Triangle.LOWER;
import static dev.jetblast.conformance.ArgumentsTest.refused;
import static dev.jetblast.conformance.Arrangement.COMPACT;
import static dev.jetblast.conformance.Arrangement.inputBatch;
import static dev.jetblast.conformance.Arrangement.outputBatch;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jetblast.Blas;
import dev.jetblast.Complex;
import dev.jetblast.Device;
import dev.jetblast.conformance.Arrangement.Spacing;
import dev.jetblast.conformance.Reference.Matrix;
import dev.jetblast.conformance.Rig.Values;
import dev.jetblast.conformance.Targets.Target;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Batches of {@code gemv} and {@code trsm}. */
class BatchedLevelsTest {
  private static final int[] SIDES = {1, 2, 3, 4, 5, 7, 8, 9, 16, 17, 31, 32, 33};

  @OnEveryTarget
  void gemv(Target target) {
    try (Rig rig = new Rig(target)) {
      rig.repeat(
          target.compilesSlowly() ? 1 : 24, index -> gemv(rig, index + target.type().bytes() / 4));
    }
  }

  static void gemv(Rig rig, int index) {
    int rows = index % 8 == 3 ? 1100 : index % 8 == 5 ? 128 : rig.oneOf(SIDES);
    int columns = index % 8 == 4 ? 1100 : index == 9 ? 0 : rig.oneOf(SIDES);
    int count = rig.oneOf(1, 3, rows * columns < 300 ? 301 : 2);
    boolean perItem = index % 2 == 1;
    Complex alpha = rig.scalar();
    Complex beta = rig.scalar();
    var alphas = rig.vector(count, rig.increment(), false, someZeros(rig));
    var betas = rig.vector(count, rig.increment(), false, someZeros(rig));
    IntFunction<Exact> alphaOf = item -> perItem ? alphas.sample().get(item) : Exact.of(alpha);
    IntFunction<Exact> betaOf = item -> perItem ? betas.sample().get(item) : Exact.of(beta);
    Arrangement any = inputBatch(rig.random);
    boolean shared = any.spacing() == Spacing.SINGLE || any.spacing() == Spacing.STRIDE_ZERO;
    var a =
        rig.matrices(
            count,
            rows,
            columns,
            rig.random.nextBoolean() ? any.aligned() : any,
            shared ? rig.values() : unreadWhereZero(rig, count, alphaOf));
    var x = rig.vectors(count, columns, rig.increment(), inputBatch(rig.random), rig.values());
    var y =
        rig.vectors(
            count,
            rows,
            rig.increment(),
            outputBatch(rig.random),
            unreadWhereZero(rig, count, betaOf));
    if (perItem) {
      rig.blas.gemv(alphas.view(), a.view(), x.view(), betas.view(), y.view());
    } else {
      rig.blas.gemv(alpha, a.view(), x.view(), beta, y.view());
    }
    for (int item = 0; item < count && columns > 0; item++) {
      Matrix product =
          Batches.product(
              columns, Batches.before(a.sample(), item), Batches.before(x.sample(), item));
      for (int row = 0; row < rows; row++) {
        Exact kept = betaOf.apply(item).scaling(y.sample().get(item, row, 0));
        y.sample()
            .expect(
                item, row, 0, alphaOf.apply(item).scaling(product.get(row, 0)).plus(kept), columns);
      }
    }
  }

  static Values someZeros(Rig rig) {
    return (row, column, part) -> row % 5 == 1 ? 0 : rig.value();
  }

  private static Values unreadWhereZero(Rig rig, int count, IntFunction<Exact> factor) {
    return Values.byItem(count, item -> factor.apply(item).isZero() ? Rig.UNREAD : rig.values());
  }

  @OnEveryTarget
  void trsmInTheGeneralKernels(Target target) {
    try (Rig rig = new Rig(target)) {
      Batches.useGeneralKernels(rig);
      rig.repeat(
          target.cases(18),
          index ->
              trsm(
                  rig,
                  index == 5 ? 130 : index == 6 ? 65 : rig.oneOf(SIDES),
                  index == 7 ? 65 : rig.oneOf(0, 1, 2, 5, 33),
                  3));
    }
  }

  static Stream<Target> fewerTargets() {
    return Targets.all().filter(target -> Batches.isAffordable(target, F64));
  }

  @ParameterizedTest(allowZeroInvocations = true)
  @MethodSource("fewerTargets")
  void trsmInTheKernelsForExactShapes(Target target) {
    try (Rig rig = new Rig(target)) {
      rig.repeat(
          target.device().isGpu() ? 6 : 1,
          index -> {
            Forced.on(rig, "solve-small", index % 2 * rig.random.nextInt(100));
            int size = rig.oneOf(SIDES);
            trsm(rig, size, rig.oneOf(1, 3, size), size < 10 ? 131 : 11);
          });
    }
  }

  static void trsm(Rig rig, int size, int width, int count) {
    boolean onLeft = rig.random.nextBoolean();
    boolean lower = rig.random.nextBoolean();
    boolean unit = rig.random.nextInt(3) == 0;
    rig.note("left", onLeft, "lower", lower, "unit", unit);
    Complex alpha = rig.scalar();
    boolean zero = Exact.of(alpha).isZero();
    Values solvable = Half.solvable(rig, size);
    Arrangement any = inputBatch(rig.random);
    var a =
        rig.matrices(
            count,
            size,
            size,
            rig.random.nextBoolean() ? any.aligned() : any,
            (row, column, part) ->
                zero || (row == column ? unit : (row > column) != lower)
                    ? Double.NaN
                    : solvable.at(row, column, part));
    // The right side is the left side of the transposed equation.
    IntFunction<Matrix> triangles =
        item -> {
          Matrix triangle = Batches.triangle(Batches.before(a.sample(), item), lower, unit);
          return onLeft ? triangle : triangle.transposed();
        };
    IntFunction<Values> rightSides =
        item -> {
          Values values =
              zero ? Rig.UNREAD : Reference.rightSides(rig, size, width, triangles.apply(item));
          return (row, column, part) ->
              values.at(onLeft ? row : column, onLeft ? column : row, part);
        };
    Arrangement output = outputBatch(rig.random);
    var b =
        rig.matrices(
            count,
            onLeft ? size : width,
            onLeft ? width : size,
            rig.random.nextBoolean() ? output.aligned() : output,
            Values.byItem(count, rightSides));
    var view = Batches.triangular(a.view(), lower);
    if (onLeft) {
      rig.blas.trsm(alpha, unit ? view.unitDiagonal() : view, b.view());
    } else {
      rig.blas.trsm(alpha, b.view(), unit ? view.unitDiagonal() : view);
    }
    for (int unitOfWork = 0; unitOfWork < count * width; unitOfWork++) {
      int item = unitOfWork / width;
      int line = unitOfWork % width;
      Matrix given = Batches.before(b.sample(), item);
      Exact[] solution =
          Reference.solve(
              size,
              triangles.apply(item),
              row -> (onLeft ? given : given.transposed()).get(row, line));
      for (int place = 0; place < size; place++) {
        Exact value = Exact.of(alpha).scaling(solution[place]);
        b.sample().expect(item, onLeft ? place : line, onLeft ? line : place, value, size + 2);
      }
    }
  }

  @ParameterizedTest(allowZeroInvocations = true)
  @MethodSource("dev.jetblast.conformance.FactorizationTest#targets")
  void quotientsAreRightAtBothEndsOfTheRange(Target target) {
    try (Rig rig = new Rig(target)) {
      int top = -rig.format.smallestExponent();
      double[][] pairs = {
        {Math.scalb(3.0, top), Math.scalb(3.0, top - 4)},
        {Math.scalb(7.0, -top), Math.scalb(21.0, -top)},
        {Math.scalb(7.0, -top), 7},
        {Math.scalb(3.0, top), 12},
        {Double.POSITIVE_INFINITY, 5},
        {0, -5},
        {3, Double.POSITIVE_INFINITY},
        {Math.scalb(1.0, -top), 64}
      };
      IntFunction<Values> side =
          which ->
              Values.byItem(
                  pairs.length, item -> (_, _, part) -> part == 0 ? pairs[item][which] : 0);
      var a = rig.matrices(pairs.length, 1, 1, COMPACT, side.apply(0)).view();
      var b = rig.matrices(pairs.length, 1, 1, COMPACT, side.apply(1)).view();
      rig.blas.trsm(1, Batches.triangular(a, true), b);
      double[] quotients = b.toDoubleArray();
      for (int item = 0; item < pairs.length; item++) {
        double wanted = pairs[item][1] / pairs[item][0];
        assertThat(quotients[item * quotients.length / pairs.length])
            .isEqualTo(top < 1000 ? (float) wanted : wanted);
      }
    }
  }

  @OnEveryDevice
  void rowsColumnsAndDiagonalsOfABatchAreBatches(Device device) {
    try (Blas blas = device.open()) {
      var batch =
          blas.upload(new float[] {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12})
              .asBatch(ROW_MAJOR, 2, 2, 3);
      assertThat(batch.row(1).toFloatArray()).containsExactly(4, 5, 6, 10, 11, 12);
      assertThat(batch.column(2).toFloatArray()).containsExactly(3, 6, 9, 12);
      assertThat(batch.diagonal().toFloatArray()).containsExactly(1, 5, 7, 11);
      refused("not square", () -> batch.triangular(LOWER));
    }
  }
}
