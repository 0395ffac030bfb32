package dev.jetblast.conformance;

import static dev.jetblast.ElementType.F16;
import static dev.jetblast.ElementType.F32;
import static dev.jetblast.ElementType.F64;
import static dev.jetblast.Layout.COLUMN_MAJOR;
import static dev.jetblast.Triangle.LOWER;
import static dev.jetblast.Triangle.UPPER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jetblast.Blas;
import dev.jetblast.Device;
import dev.jetblast.Event;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Inputs that other BLAS libraries have got wrong. */
class KnownFaultsTest {
  static float[] filled(int length, float value) {
    float[] values = new float[length];
    Arrays.fill(values, value);
    return values;
  }

  /** Faster than an assertion for each of millions of elements. */
  static void assertAll(float[] values, float wanted) {
    int index = 0;
    while (index < values.length - 1 && values[index] == wanted) {
      index++;
    }
    assertThat(values[index]).as("element %d", index).isEqualTo(wanted);
  }

  /** Small integers make the product exact, so checking it against a random vector proves it. */
  @OnEveryDevice
  void gemmOnBothSidesOfAKernelSwitch(Device device) {
    try (Blas blas = device.open()) {
      for (int n : new int[] {1151, 1152}) {
        Random random = new Random(n);
        double[] a = random.ints((long) n * n, -8, 9).asDoubleStream().toArray();
        double[] b = random.ints((long) n * n, -8, 9).asDoubleStream().toArray();
        double[] probe = random.ints(n, 1, 1000).asDoubleStream().toArray();
        var c = blas.allocate(F32, (long) n * n).asColumnMajor(n, n);
        blas.gemm(
            1,
            blas.upload(F32, a).asColumnMajor(n, n),
            blas.upload(F32, b).asColumnMajor(n, n),
            0,
            c);
        assertThat(times(c.toDoubleArray(), probe)).isEqualTo(times(a, times(b, probe)));
      }
    }
  }

  static double[] times(double[] matrix, double[] vector) {
    double[] result = new double[matrix.length / vector.length];
    for (int index = 0; index < matrix.length; index++) {
      result[index % result.length] += matrix[index] * vector[index / result.length];
    }
    return result;
  }

  @OnEveryDevice
  void anEventCoversTheWholeCall(Device device) {
    assumeTrue(device.supports(F64));
    try (Blas reader = device.open();
        Blas worker = device.open()) {
      var c = reader.upload(numbered(4, 3)).asRowMajor(4, 3);
      var a = reader.upload(numbered(4, 5)).asRowMajor(4, 5);
      var b = reader.upload(numbered(5, 3)).asRowMajor(5, 3);
      reader.finish();
      // Compiles the kernel, which would otherwise give the queue time to run empty.
      worker.gemm(10, a, b, 20, worker.allocate(F64, 12).asRowMajor(4, 3));
      // The small product would be over before anybody looked, so it waits behind large ones.
      var large = worker.allocate(F32, 512 * 512).asColumnMajor(512, 512);
      var ignored = worker.allocate(F32, 512 * 512).asColumnMajor(512, 512);
      for (int call = 0; call < (device.isGpu() ? 2000 : 10); call++) {
        worker.gemm(1, large, large, 0, ignored);
      }
      worker.gemm(10, a, b, 20, c);
      try (Event done = worker.event()) {
        done.await();
        assertThat(done.isComplete()).isTrue();
      }
      assertThat(c.toDoubleArray()).startsWith(21370, 22040, 22710).endsWith(72810);
    }
  }

  private static double[] numbered(int rows, int columns) {
    double[] values = new double[rows * columns];
    Arrays.setAll(values, index -> 10 * (index / columns + 1) + index % columns + 1);
    return values;
  }

  @OnEveryDevice
  void zeroAlphaAndEmptySumsStillScale(Device device) {
    try (Blas blas = device.open()) {
      var nans = blas.upload(filled(9, Float.NaN));
      var c = blas.upload(filled(9, 3)).asColumnMajor(3, 3);
      blas.gemm(0, nans.asColumnMajor(3, 3), nans.asColumnMajor(3, 3), 2, c);
      assertAll(c.toFloatArray(), 6);
      blas.gemm(Double.POSITIVE_INFINITY, nans.asColumnMajor(3, 0), nans.asColumnMajor(0, 3), 2, c);
      assertAll(c.toFloatArray(), 12);
    }
  }

  @OnEveryDevice
  void overlappingOutputsAreRefusedWithNothingWritten(Device device) {
    try (Blas blas = device.open()) {
      var ones = blas.upload(filled(4, 1));
      var output = blas.upload(filled(16, 7));
      var repeated = blas.offsets(0, 8, 4, 8);
      var matrix = output.asColumnMajor(2, 2);
      for (var c : List.of(matrix.batch(2, 0), matrix.batch(2, 1), matrix.batch(repeated))) {
        assertThatIllegalArgumentException()
            .isThrownBy(
                () -> blas.gemm(1, ones.asColumnMajor(2, 2), ones.asColumnMajor(2, 2), 0, c))
            .withMessageContaining("of the output c (2x2) share elements");
      }
      var vector = output.asVector(0, 2, 1);
      for (var y : List.of(vector.batch(2, 0), vector.batch(2, 1), vector.batch(repeated))) {
        assertThatIllegalArgumentException()
            .isThrownBy(() -> blas.axpy(1, ones.asVector(0, 2, 1), y))
            .withMessageContaining(y.count() == 4 ? "items 1 and 3" : "items 0 and 1");
      }
      assertAll(output.toFloatArray(), 7);
    }
  }

  @OnEveryDevice
  void sixteenBitProductsAreSummedInSinglePrecision(Device device) {
    try (Blas blas = device.open()) {
      var c = blas.allocate(F16, 1).asColumnMajor(1, 1);
      // The terms that overflow F16 lie so far apart that no order or grouping cancels them at
      // once.
      float[] row = filled(64, 1);
      float[] column = filled(64, 1);
      row[0] = row[63] = column[0] = 512;
      column[63] = -511.5f;
      blas.gemm(
          1,
          blas.upload(F16, row).asColumnMajor(1, 64),
          blas.upload(F16, column).asColumnMajor(64, 1),
          0,
          c);
      assertThat(c.toFloatArray()).containsExactly(256 + 62);
    }
  }

  @OnEveryDevice
  void anInputIncrementOfZeroRepeatsOneElement(Device device) {
    assumeTrue(device.supports(F64));
    try (Blas blas = device.open()) {
      var y = blas.upload(new double[] {1, 2, 3}).asVector();
      blas.axpy(2, blas.upload(new double[] {5}).asVector(0, 3, 0), y);
      assertThat(y.toDoubleArray()).containsExactly(11, 12, 13);
    }
  }

  @OnEveryDevice
  void batchesAroundTheGridLimit(Device device) {
    try (Blas blas = device.open()) {
      var ones = blas.upload(filled(65_536 * 128, 1));
      // The last item differs, so that an index which wraps around reads the wrong one.
      ones.write(65_535 * 128, filled(128, 2));
      for (int count : new int[] {65_535, 65_536}) {
        var c = blas.allocate(F32, count * 256L).asBatch(COLUMN_MAJOR, count, 16, 16);
        blas.gemm(
            1,
            ones.asBatch(COLUMN_MAJOR, count, 16, 8),
            ones.asBatch(COLUMN_MAJOR, count, 8, 16),
            0,
            c);
        assertAll(c.buffer().asVector(0, 65_535 * 256, 1).toFloatArray(), 8);
        assertAll(c.item(count - 1).toFloatArray(), count == 65_536 ? 32 : 8);
      }
    }
  }

  @OnEveryDevice
  void sizesThatOverflowAreRefused(Device device) {
    try (Blas blas = device.open()) {
      var buffer = blas.allocate(F32, 4);
      long huge = 1L << 62;
      List<Runnable> views =
          List.of(
              () -> buffer.asVector(huge, 1, 1),
              () -> buffer.asVector(0, 5, huge),
              () -> buffer.asVector(0, 2, Long.MIN_VALUE),
              () -> buffer.asMatrix(COLUMN_MAJOR, huge, 1, 1, 1),
              () -> buffer.asMatrix(COLUMN_MAJOR, 0, 1, 5, huge),
              () -> buffer.asColumnMajor(1L << 32, 1L << 32),
              () -> buffer.asColumnMajor(1, 1).batch(5, huge),
              () -> buffer.asColumnMajor(1, 2).batch(blas.offsets(0, Long.MAX_VALUE)),
              () -> blas.allocate(F32, huge));
      for (Runnable view : views) {
        assertThatIllegalArgumentException().isThrownBy(view::run);
      }
    }
  }

  @OnEveryDevice
  void twoThreadsOnTwoQueues(Device device) throws Exception {
    try (var threads = Executors.newFixedThreadPool(2)) {
      List<Future<float[]>> results =
          threads.invokeAll(List.of(accumulating(device, 1), accumulating(device, 2)));
      assertAll(results.get(0).get(), 20_000);
      assertAll(results.get(1).get(), 80_000);
    }
  }

  private static Callable<float[]> accumulating(Device device, float value) {
    return () -> {
      try (Blas blas = device.open()) {
        var a = blas.upload(filled(10_000, value)).asColumnMajor(100, 100);
        var c = blas.allocate(F32, 10_000).asColumnMajor(100, 100);
        for (int call = 0; call < 200; call++) {
          blas.gemm(1, a, a, 1, c);
        }
        return c.toFloatArray();
      }
    };
  }

  @OnEveryDevice
  void gemvDoesNotReadItsOutputOrNeedAlignment(Device device) {
    try (Blas blas = device.open()) {
      var y = blas.upload(filled(2, Float.NaN)).asVector();
      blas.gemv(
          1,
          blas.upload(new float[] {1, 2, 3, 4}).asRowMajor(2, 2),
          blas.upload(filled(2, 1)).asVector(),
          0,
          y);
      assertThat(y.toFloatArray()).containsExactly(3, 7);
      var ones = blas.upload(F16, filled(258, 1));
      var halves = blas.allocate(F16, 2).asVector();
      blas.gemv(1, ones.asRowMajor(2, 129), ones.asVector(0, 129, 1), 0, halves);
      assertThat(halves.toFloatArray()).containsExactly(129, 129);
    }
  }

  @OnEveryDevice
  void aMinimalBufferIsAccepted(Device device) {
    try (Blas blas = device.open()) {
      var x = blas.upload(new float[] {1, 9, 1});
      blas.trmv(
          blas.upload(new float[] {1, 2, 0, 3}).asRowMajor(2, 2).triangular(UPPER),
          x.asVector(0, 2, 2));
      assertThat(x.toFloatArray()).containsExactly(3, 9, 3);
    }
  }

  /** Multiplying by the zeros outside a triangle would turn the other rows into NaN. */
  @OnEveryDevice
  void anInfinityReachesOnlyTheRowsThatDependOnIt(Device device) {
    int size = 70;
    try (Blas blas = device.open()) {
      var lower = blas.upload(filled(size * size, 1)).asColumnMajor(size, size).triangular(LOWER);
      for (int routine = 0; routine < 4; routine++) {
        var b = blas.allocate(F32, size);
        b.write(37, new float[] {Float.POSITIVE_INFINITY});
        switch (routine) {
          case 0 -> blas.trmv(lower, b.asVector());
          case 1 -> blas.trsv(lower, b.asVector());
          case 2 -> blas.trmm(1, lower, b.asColumnMajor(size, 1));
          default -> blas.trsm(1, lower, b.asColumnMajor(size, 1));
        }
        assertAll(b.asVector(0, 37, 1).toFloatArray(), 0);
        assertThat(b.asVector(37, 2, 1).toFloatArray())
            .containsExactly(
                Float.POSITIVE_INFINITY,
                routine % 2 == 0 ? Float.POSITIVE_INFINITY : Float.NEGATIVE_INFINITY);
      }
    }
  }
}
