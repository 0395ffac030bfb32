package dev.jetblast.conformance;

import static dev.jetblast.ElementType.BF16;
import static dev.jetblast.ElementType.F32;
import static dev.jetblast.Layout.COLUMN_MAJOR;
import static dev.jetblast.Layout.ROW_MAJOR;
import static dev.jetblast.conformance.ArgumentsTest.refused;
import static dev.jetblast.conformance.KnownFaultsTest.assertAll;
import static dev.jetblast.conformance.KnownFaultsTest.filled;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.jetblast.Blas;
import dev.jetblast.Complex;
import dev.jetblast.Device;
import dev.jetblast.DeviceMatrix;
import dev.jetblast.ElementType;
import dev.jetblast.F32;
import dev.jetblast.GemmGroup;
import dev.jetblast.conformance.Reference.Matrix;
import dev.jetblast.conformance.Targets.Target;
import dev.jetblast.internal.gpu.RecordingDriver;
import dev.jetblast.internal.trial.Arrangement;
import dev.jetblast.internal.trial.Exact;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class GroupedGemmTest {
  private static final int[] SIDES = {0, 1, 2, 3, 7, 15, 16, 17, 31, 32, 33, 64, 70};

  /** The matrices of one operand, which share a buffer. */
  private static final class Shelf {
    private record Place(int start, int rows, int columns, int leading, Arrangement arrangement) {
      int position(int row, int column) {
        return start
            + (arrangement.rowsAreLines() ? row * leading + column : row + column * leading);
      }
    }

    private final List<Place> places = new ArrayList<>();
    private int length;

    void add(int rows, int columns, Arrangement arrangement) {
      int leading = (arrangement.rowsAreLines() ? columns : rows) + arrangement.lineGap();
      Place place = new Place(length + arrangement.itemGap(), rows, columns, leading, arrangement);
      places.add(place);
      length = rows * columns == 0 ? length : place.position(rows - 1, columns - 1) + 1;
    }

    /** The whole buffer as one vector, with NaN wherever no matrix that is to be read lies. */
    Sample fill(Rig rig, IntFunction<Exact> factor) {
      boolean[] read = new boolean[length];
      for (int item = 0; item < places.size(); item++) {
        Place place = places.get(item);
        for (int index = 0; index < place.rows * place.columns; index++) {
          read[place.position(index % place.rows, index / place.rows)] =
              !factor.apply(item).isZero();
        }
      }
      return rig.sample(
          length,
          1,
          length,
          1,
          (_, row, _) -> row,
          false,
          (row, _, _) -> read[row] ? rig.value() : Double.NaN);
    }

    List<DeviceMatrix<ElementType>> views(Sample sample) {
      return places.stream()
          .map(
              place -> {
                var layout = place.arrangement.rowsAreLines() ? ROW_MAJOR : COLUMN_MAJOR;
                var view =
                    sample.buffer.asMatrix(
                        layout, place.start, place.rows, place.columns, place.leading);
                return place.arrangement.conjugate() ? view.conjugated() : view;
              })
          .toList();
    }

    Matrix item(Sample sample, int item) {
      Place place = places.get(item);
      return (row, column) -> {
        Exact stored = sample.get(place.position(row, column));
        return place.arrangement.conjugate() ? stored.conjugated() : stored;
      };
    }
  }

  static Stream<Target> targets() {
    return Targets.all().filter(target -> Batches.isAffordable(target, F32, BF16));
  }

  @ParameterizedTest(allowZeroInvocations = true)
  @MethodSource("targets")
  void eachItemHasItsOwnShapeLayoutAndFactors(Target target) {
    try (Rig rig = new Rig(target)) {
      rig.repeat(
          6,
          index -> {
            Forced.on(
                rig,
                "grouped-gemm",
                target.compilesSlowly() || index < 4 ? 0 : rig.random.nextInt(100));
            group(rig, 24, index % 2 == 0);
          });
    }
  }

  static void group(Rig rig, int count, boolean perItem) {
    Shelf a = new Shelf();
    Shelf b = new Shelf();
    Shelf c = new Shelf();
    for (int item = 0; item < count; item++) {
      int m = rig.oneOf(SIDES);
      int n = rig.oneOf(SIDES);
      int k = item == 3 ? 300 : rig.oneOf(SIDES);
      a.add(m, k, Arrangements.input(rig.random));
      b.add(k, n, Arrangements.input(rig.random));
      c.add(m, n, Arrangements.output(rig.random));
    }
    Complex alpha = rig.scalar();
    Complex beta = rig.scalar();
    var alphas =
        rig.vector(
            count,
            rig.increment(),
            rig.random.nextBoolean(),
            (row, _, _) -> row % 5 == 1 ? 0 : rig.value());
    var betas =
        rig.vector(count, rig.increment(), false, (row, _, _) -> row % 3 == 0 ? 0 : rig.value());
    IntFunction<Exact> alphaOf = item -> perItem ? alphas.sample().get(item) : Exact.of(alpha);
    IntFunction<Exact> betaOf = item -> perItem ? betas.sample().get(item) : Exact.of(beta);
    Sample as = a.fill(rig, alphaOf);
    Sample bs = b.fill(rig, alphaOf);
    Sample cs = c.fill(rig, betaOf);
    try (var products = rig.blas.group(a.views(as), b.views(bs), c.views(cs))) {
      if (perItem) {
        rig.blas.gemm(alphas.view(), products, betas.view());
      } else {
        rig.blas.gemm(alpha, products, beta);
      }
    }
    for (int item = 0; item < count; item++) {
      Shelf.Place place = c.places.get(item);
      int depth = a.places.get(item).columns;
      Matrix product = Batches.product(depth, a.item(as, item), b.item(bs, item));
      for (int index = 0; index < place.rows * place.columns; index++) {
        int row = index % place.rows;
        int column = index / place.rows;
        Exact kept = betaOf.apply(item).scaling(c.item(cs, item).get(row, column));
        Exact value = alphaOf.apply(item).scaling(product.get(row, column)).plus(kept);
        cs.expect(0, place.position(row, column), 0, value, depth);
      }
    }
  }

  @Test
  void anyNumberOfShapesTakesOneCompileAndOneLaunch() {
    RecordingDriver driver = new RecordingDriver(RecordingDriver.HOPPER);
    try (Blas blas = driver.open()) {
      var inputs = blas.allocate(F32, 1 << 20);
      var outputs = blas.allocate(F32, 1L << 30);
      List<DeviceMatrix<F32>> a = new ArrayList<>();
      List<DeviceMatrix<F32>> b = new ArrayList<>();
      List<DeviceMatrix<F32>> c = new ArrayList<>();
      for (int item = 0; item < 10_000; item++) {
        int m = 1 + item % 100;
        int n = 1 + item / 100;
        a.add(inputs.asRowMajor(m, item % 77));
        b.add(inputs.asRowMajor(item % 77, n));
        c.add(outputs.asMatrix(COLUMN_MAJOR, 10_000L * item, m, n, m));
      }
      driver.sources.clear();
      driver.launches.clear();
      blas.gemm(1, blas.group(a, b, c), 0);
    }
    assertThat(driver.sources).hasSize(1);
    assertThat(driver.launches).hasSize(1);
  }

  @OnEveryDevice
  void aGroupIsReusedAndMayInterleaveInOneMatrix(Device device) {
    try (Blas blas = device.open()) {
      var whole = blas.upload(filled(16, 1)).asColumnMajor(4, 4);
      var products =
          blas.group(
              List.of(whole.block(0, 0, 2, 2), whole.block(0, 0, 1, 0), whole.block(0, 0, 1, 2)),
              List.of(whole.block(0, 0, 2, 2), whole.block(0, 0, 0, 2), whole.block(0, 0, 2, 1)),
              List.of(whole.block(2, 0, 2, 2), whole.block(0, 2, 1, 2), whole.block(1, 2, 1, 1)));
      blas.gemm(1, products, 2);
      blas.gemm(1, products, 2);
      assertThat(products.count()).isEqualTo(3);
      assertThat(whole.toFloatArray())
          .containsExactly(1, 1, 10, 10, 1, 1, 10, 10, 4, 10, 1, 1, 4, 1, 1, 1);
      blas.gemm(Double.POSITIVE_INFINITY, products, 1);
      assertThat(whole.row(0).toFloatArray()).containsExactly(1, 1, 4, 4);
      blas.gemm(1, blas.<F32>group(List.of(), List.of(), List.of()), 0);
    }
  }

  @Test
  void aConfinedSegmentIsMultipliedByAllCores() {
    try (Arena arena = Arena.ofConfined();
        Blas blas = Device.of("cpu").open()) {
      var buffer = blas.wrap(F32, arena.allocate(4 * 400 * 2001, 4));
      buffer.write(0, filled(400, 1));
      var batch = buffer.asMatrix(ROW_MAJOR, 400, 20, 20, 20).batch(2000, 400);
      var ones = Collections.nCopies(2000, buffer.asRowMajor(20, 20));
      blas.gemm(
          1, blas.group(ones, ones, IntStream.range(0, 2000).mapToObj(batch::item).toList()), 0);
      assertAll(batch.toFloatArray(), 20);
    }
  }

  @OnEveryDevice
  void badGroupsAreRefused(Device device) {
    try (Blas blas = device.open()) {
      var whole = blas.upload(filled(36, 7)).asColumnMajor(6, 6);
      var input = whole.block(0, 0, 2, 2);
      var inputs = List.of(input, input);
      var first = whole.block(2, 2, 2, 2);
      var outputs = List.of(first, whole.block(4, 2, 2, 2));
      var stranger = blas.allocate(F32, 4).asRowMajor(2, 2);
      refused("a has 1 items, b 2 and c 2", () -> blas.group(List.of(input), inputs, outputs));
      refused(
          "item 1: a (2x2) times b (2x2) does not give c (1x2)",
          () -> blas.group(inputs, inputs, List.of(first, whole.block(5, 0, 1, 2))));
      refused(
          "item 1: b is not in the same buffer",
          () -> blas.group(inputs, List.of(input, stranger), outputs));
      refused(
          "c, item 0 shares elements with the output c, item 1",
          () -> blas.group(inputs, inputs, List.of(first, whole.block(3, 3, 2, 2))));
      refused(
          "a, item 1 shares elements with the output c, item 0",
          () -> blas.group(List.of(input, whole.block(1, 1, 2, 2).transposed()), inputs, outputs));
      GemmGroup<F32> products = blas.group(inputs, inputs, outputs);
      var two = stranger.row(0);
      refused("beta has 6 values, but c has 2 items", () -> blas.gemm(two, products, whole.row(0)));
      refused(
          "alpha shares elements with the output c, item 1",
          () -> blas.gemm(whole.row(5).slice(3, 2), products, two));
      refused("imaginary", () -> blas.gemm(new Complex(0, 1), products, new Complex(0, 0)));
      products.close();
      assertThatIllegalStateException().isThrownBy(() -> blas.gemm(1, products, 0));
      assertAll(whole.toFloatArray(), 7);
      var orphan = blas.group(inputs, inputs, outputs);
      whole.buffer().close();
      assertThatIllegalStateException().isThrownBy(() -> blas.gemm(1, orphan, 0));
    }
  }
}
