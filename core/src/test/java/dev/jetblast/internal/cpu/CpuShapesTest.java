package dev.jetblast.internal.cpu;

import static dev.jetblast.ElementType.BF16;
import static dev.jetblast.ElementType.C32;
import static dev.jetblast.ElementType.C64;
import static dev.jetblast.ElementType.F32;
import static dev.jetblast.ElementType.F64;
import static dev.jetblast.Layout.COLUMN_MAJOR;
import static dev.jetblast.Layout.ROW_MAJOR;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jetblast.Blas;
import dev.jetblast.Device;
import dev.jetblast.DeviceBuffer;
import dev.jetblast.DeviceMatrix;
import dev.jetblast.ElementType;
import dev.jetblast.Formula;
import dev.jetblast.Layout;
import dev.jetblast.MatrixBatch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/**
 * Shapes for which the host fills its lanes in another way. Operands touch protected pages, and
 * hold small integers, so that every order of a sum gives the same.
 */
@EnabledOnOs(OS.LINUX)
class CpuShapesTest {
  private static final int TURNS = Boolean.getBoolean("jetblast.long") ? 2000 : 40;

  private final Blas blas = Device.of("cpu").open();
  private final Random random = new Random(1);

  @AfterEach
  void close() {
    blas.close();
  }

  private double[] integers(int count) {
    return random.ints(count, -4, 5).asDoubleStream().toArray();
  }

  private DeviceBuffer<ElementType> guarded(ElementType type, double[] values) {
    long bytes = (long) values.length * type.bytes() / (type.isComplex() ? 2 : 1);
    var buffer = blas.wrap(type, GuardedMemory.allocate(bytes, random.nextInt(4) > 0));
    buffer.write(0, values);
    return buffer;
  }

  @Test
  void emptyVectorsAreNotRead() {
    for (ElementType type : ElementType.all()) {
      var x = blas.wrap(type, GuardedMemory.allocate(64, false)).asVector(64 / type.bytes(), 0, 1);
      var none = blas.wrap(type, GuardedMemory.allocate(0, true)).asVector();
      for (var empty : List.of(x, none)) {
        assertThat(blas.nrm2(empty)).isZero();
        assertThat(blas.asum(empty)).isZero();
        assertThat(blas.iamax(empty)).isEqualTo(-1);
      }
    }
  }

  @Test
  void batchesWithSeveralItemsInAVector() {
    for (int turn = 0; turn < TURNS; turn++) {
      int most = random.nextInt(3, 6);
      multiply(
          random.nextInt(1, most),
          random.nextInt(1, most),
          random.nextInt(1, 4),
          random.nextInt(256, 400),
          random.nextBoolean(),
          random.nextBoolean());
    }
  }

  /** The batches are long enough to earn a kernel for their shape, part of the way through. */
  @Test
  void listedBatchesGiveWhatStridedOnesDo() {
    int items = 12_000;
    List<Integer> order = new ArrayList<>(IntStream.range(0, items).boxed().toList());
    Collections.shuffle(order, random);
    for (int turn = 0; turn < TURNS / 5; turn++) {
      ElementType type = List.of(F32, F64, C32, C64).get(turn % 4);
      int m = random.nextInt(2, 8);
      int n = random.nextInt(1, 5);
      int k = random.nextInt(1, 5);
      int parts = items * (type.isComplex() ? 2 : 1);
      double[] before = integers(parts * m * n);
      var a = guarded(type, integers(parts * m * k)).asBatch(anyLayout(), items, m, k);
      var b = guarded(type, integers(parts * k * n)).asBatch(anyLayout(), items, k, n);
      var strided = guarded(type, before);
      var listed = guarded(type, before);
      blas.gemm(2, a, b, turn % 3, strided.asBatch(COLUMN_MAJOR, items, m, n));
      blas.gemm(
          2,
          reordered(a.item(0), order),
          reordered(b.item(0), order),
          turn % 3,
          reordered(listed.asColumnMajor(m, n), order));
      assertThat(Arrays.mismatch(listed.toDoubleArray(), strided.toDoubleArray()))
          .as("%s %dx%dx%d", type, m, n, k)
          .isEqualTo(-1);
    }
  }

  private Layout anyLayout() {
    return random.nextBoolean() ? COLUMN_MAJOR : ROW_MAJOR;
  }

  private MatrixBatch<ElementType> reordered(DeviceMatrix<ElementType> first, List<Integer> order) {
    long length = first.rows() * first.columns();
    return first.batch(blas.offsets(order.stream().mapToLong(item -> item * length).toArray()));
  }

  @Test
  void fewRowsWithSeveralStepsInAVector() {
    for (int turn = 0; turn < TURNS; turn++) {
      multiply(
          random.nextInt(2, 9),
          random.nextInt(1, 40),
          random.nextInt(30, 700),
          1,
          random.nextBoolean(),
          false);
    }
  }

  @Test
  void fewRowsThatAreTransposedInRegisters() {
    for (int turn = 0; turn < TURNS; turn++) {
      multiply(
          random.nextInt(2, 13),
          random.nextInt(2, 200),
          random.nextInt(8, 200),
          1,
          random.nextBoolean(),
          true);
    }
  }

  @Test
  void thinProductsAsDotProducts() {
    for (int turn = 0; turn < TURNS; turn++) {
      multiply(
          random.nextInt(1, 60),
          random.nextInt(2, 30),
          random.nextInt(16, 700),
          1,
          true,
          random.nextBoolean());
    }
  }

  private void multiply(int m, int n, int k, int items, boolean aByRows, boolean bByRows) {
    ElementType type = List.of(F32, F64, F32, F64, C32, C64).get(random.nextInt(6));
    int parts = type.isComplex() ? 2 : 1;
    double[] a = integers(parts * items * m * k);
    double[] b = integers(parts * items * k * n);
    double[] wanted = integers(parts * items * m * n);
    int alpha = random.nextInt(1, 3);
    int beta = random.nextInt(3);
    int aSign = random.nextBoolean() ? 1 : -1;
    int bSign = random.nextBoolean() ? 1 : -1;
    var left = guarded(type, a).asBatch(aByRows ? ROW_MAJOR : COLUMN_MAJOR, items, m, k);
    var right = guarded(type, b).asBatch(bByRows ? ROW_MAJOR : COLUMN_MAJOR, items, k, n);
    var c = guarded(type, wanted);
    blas.gemm(
        alpha,
        aSign < 0 ? left.conjugated() : left,
        bSign < 0 ? right.conjugated() : right,
        beta,
        c.asBatch(COLUMN_MAJOR, items, m, n));
    Arrays.setAll(wanted, at -> beta * wanted[at]);
    for (int at = 0; at < items * m * n; at++) {
      int item = at / (m * n);
      int row = at % m;
      int column = at / m % n;
      for (int step = 0; step < k; step++) {
        int x = parts * (item * m * k + (aByRows ? row * k + step : step * m + row));
        int y = parts * (item * k * n + (bByRows ? step * n + column : column * k + step));
        wanted[parts * at] += alpha * a[x] * b[y];
        if (type.isComplex()) {
          wanted[2 * at] -= alpha * aSign * a[x + 1] * bSign * b[y + 1];
          wanted[2 * at + 1] += alpha * (a[x] * bSign * b[y + 1] + aSign * a[x + 1] * b[y]);
        }
      }
    }
    assertSame(c.toDoubleArray(), wanted, "%s %s of %sx%sx%s".formatted(type, items, m, n, k));
  }

  /** A NaN counts only as the first element, and not as the first of a later chunk. */
  @Test
  void aSearchFindsTheFirstOfEqualsInAnyTurnAndChunk() {
    for (int turn = 0; turn < TURNS; turn++) {
      ElementType type = List.of(F32, F64, BF16, C32).get(turn % 4);
      int parts = type.isComplex() ? 2 : 1;
      int increment = random.nextInt(1, 3);
      int length = random.nextInt(2, 4 << random.nextInt(15));
      double[] x = integers(parts * ((length - 1) * increment + 1));
      for (int index = 256; index < length; index += 256) {
        x[parts * index * increment] = Double.NaN;
      }
      int first = random.nextInt(length);
      x[parts * random.nextInt(first, length) * increment] = 16;
      x[parts * first * increment] = -16;
      for (int at = 1; type.isComplex() && at < x.length; at += 2) {
        x[at] = 1;
      }
      assertThat(blas.iamax(guarded(type, x).asVector(0, length, increment)))
          .as("%s %s by %s", type, length, increment)
          .isEqualTo(first);
    }
  }

  @Test
  void formulasOfShortColumnsWithBroadcastOperands() {
    Formula formula = Formula.of((x, column, row) -> x.times(column).plus(row));
    for (int turn = 0; turn < TURNS; turn++) {
      ElementType type = List.of(F32, F64, BF16).get(turn % 3);
      int m = random.nextInt(2, 18);
      int n = random.nextInt(256, 300);
      double[] x = integers(m * n);
      double[] column = integers(m);
      double[] row = integers(n);
      var result = guarded(type, x);
      blas.map(
          formula.on(
              result.asColumnMajor(m, n),
              guarded(type, column).asColumnMajor(m, 1),
              guarded(type, row).asColumnMajor(1, n)),
          result.asColumnMajor(m, n));
      Arrays.setAll(x, at -> x[at] * column[at % m] + row[at / m]);
      assertSame(result.toDoubleArray(), x, "%s %sx%s".formatted(type, m, n));
    }
  }

  /** A zero may have either sign. */
  private static void assertSame(double[] actual, double[] wanted, String call) {
    Arrays.setAll(actual, at -> actual[at] - wanted[at] + 0.0);
    assertThat(Arrays.mismatch(actual, new double[actual.length])).as(call).isEqualTo(-1);
  }
}
