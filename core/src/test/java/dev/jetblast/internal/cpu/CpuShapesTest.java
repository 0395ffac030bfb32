package dev.jetblast.internal.cpu;

import static dev.jetblast.ElementType.BF16;
import static dev.jetblast.ElementType.F32;
import static dev.jetblast.ElementType.F64;
import static dev.jetblast.Layout.COLUMN_MAJOR;
import static dev.jetblast.Layout.ROW_MAJOR;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jetblast.Blas;
import dev.jetblast.Device;
import dev.jetblast.DeviceBuffer;
import dev.jetblast.ElementType;
import dev.jetblast.Formula;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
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
    long bytes = (long) values.length * type.bytes();
    var buffer = blas.wrap(type, GuardedMemory.allocate(bytes, random.nextInt(4) > 0));
    buffer.write(0, values);
    return buffer;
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

  @Test
  void fewRowsWithSeveralStepsInAVector() {
    for (int turn = 0; turn < TURNS; turn++) {
      multiply(
          random.nextInt(2, 9), random.nextInt(1, 40), random.nextInt(30, 700), 1, false, false);
    }
  }

  @Test
  void thinProductsAsDotProducts() {
    for (int turn = 0; turn < TURNS; turn++) {
      multiply(
          random.nextInt(1, 90),
          random.nextInt(2, 20),
          random.nextInt(64, 900),
          1,
          true,
          random.nextBoolean());
    }
  }

  private void multiply(int m, int n, int k, int items, boolean aByRows, boolean bByRows) {
    ElementType type = random.nextBoolean() ? F32 : F64;
    double[] a = integers(items * m * k);
    double[] b = integers(items * k * n);
    double[] wanted = integers(items * m * n);
    int alpha = random.nextInt(1, 3);
    int beta = random.nextInt(3);
    var c = guarded(type, wanted);
    blas.gemm(
        alpha,
        guarded(type, a).asBatch(aByRows ? ROW_MAJOR : COLUMN_MAJOR, items, m, k),
        guarded(type, b).asBatch(bByRows ? ROW_MAJOR : COLUMN_MAJOR, items, k, n),
        beta,
        c.asBatch(COLUMN_MAJOR, items, m, n));
    for (int at = 0; at < wanted.length; at++) {
      int item = at / (m * n);
      int row = at % m;
      int column = at / m % n;
      wanted[at] *= beta;
      for (int step = 0; step < k; step++) {
        wanted[at] +=
            alpha
                * a[item * m * k + (aByRows ? row * k + step : step * m + row)]
                * b[item * k * n + (bByRows ? step * n + column : column * k + step)];
      }
    }
    assertSame(c.toDoubleArray(), wanted, "%s %s of %sx%sx%s".formatted(type, items, m, n, k));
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
