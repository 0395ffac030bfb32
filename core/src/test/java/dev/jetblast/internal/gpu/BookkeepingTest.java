package dev.jetblast.internal.gpu;

import static dev.jetblast.ElementType.F32;
import static dev.jetblast.Layout.COLUMN_MAJOR;
import static dev.jetblast.Triangle.LOWER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.jetblast.Blas;
import dev.jetblast.DeviceBuffer;
import dev.jetblast.DriverException;
import dev.jetblast.F32;
import dev.jetblast.Internals;
import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.gpu.RecordingDriver.Launch;
import org.junit.jupiter.api.Test;

/** What calls cost in compiles, launches and memory. */
class BookkeepingTest {
  private final RecordingDriver driver = new RecordingDriver(RecordingDriver.HOPPER);

  private static void multiply(
      Blas blas, DeviceBuffer<F32> input, DeviceBuffer<F32> output, long count, int shape) {
    long m = 1L + shape % 25;
    long n = 1L + shape / 25 % 20;
    long k = 1L + shape / 500;
    blas.gemm(
        1,
        input.asBatch(COLUMN_MAJOR, count, m, k),
        input.asBatch(COLUMN_MAJOR, count, k, n),
        0,
        output.asBatch(COLUMN_MAJOR, count, m, n));
  }

  @Test
  void tenThousandShapesDoNotCauseTenThousandCompiles() {
    try (Blas blas = driver.open()) {
      var input = blas.allocate(F32, 1 << 26);
      var output = blas.allocate(F32, 1 << 26);
      for (int shape = 0; shape < 10_000; shape++) {
        multiply(blas, input, output, 100_000, shape);
      }
      assertThat(driver.sources.size())
          .isBetween(CompileBudget.EARLY_GRANTS, CompileBudget.EARLY_GRANTS + 16);
      assertThat(driver.launches).hasSize(10_000);

      // A shape that keeps coming earns its kernel all the same.
      for (int call = 0; call < 100; call++) {
        multiply(blas, input, output, 100_000, 9999);
        Internals.gpu(blas).context().kernels.compiler.await();
      }
      assertThat(driver.launches.getLast().file()).isEqualTo("gemm_batch.cl");
    }
  }

  @Test
  void aLittleWorkGetsTheGeneralKernel() {
    try (Blas blas = driver.open()) {
      multiply(blas, blas.allocate(F32, 1000), blas.allocate(F32, 1000), 3, 1234);
      assertThat(driver.launches).extracting(Launch::file).containsExactly("gemm_tiled.cl");
    }
  }

  @Test
  void shapesInRotationCompileOnce() {
    try (Blas blas = driver.open()) {
      var input = blas.allocate(F32, 1 << 26);
      var output = blas.allocate(F32, 1 << 26);
      for (int call = 0; call < 1000; call++) {
        multiply(blas, input, output, 100_000, 777 * (call % 10));
      }
      assertThat(driver.sources).hasSize(10);
    }
  }

  @Test
  void theCacheIsBounded() {
    try (Blas blas = driver.open()) {
      Internals.select(
          blas,
          new Selection() {
            @Override
            public boolean alwaysSpecialises() {
              return true;
            }
          });
      var input = blas.allocate(F32, 1000);
      var output = blas.allocate(F32, 1000);
      for (int shape = 0; shape < KernelCache.CAPACITY + 50; shape++) {
        // Tiny sides have few configurations to rank.
        multiply(blas, input, output, 1, shape % 3 + 25 * (shape / 3 % 2) + 500 * (shape / 6));
      }
    }
    assertThat(driver.live).hasSize(KernelCache.CAPACITY);
  }

  @Test
  void queuedCallsReuseTheirWorkspace() {
    try (Blas blas = driver.open()) {
      var a = blas.allocate(F32, 4096 * 4096).asColumnMajor(4096, 4096);
      var c = blas.allocate(F32, 4096 * 4096).asColumnMajor(4096, 4096);
      long afterOneRound = 0;
      for (int round = 0; round < 200; round++) {
        blas.symm(1, a.symmetric(LOWER), a, 0, c);
        blas.gemv(1, a, a.column(0), 0, c.column(0));
        try (var offsets = blas.offsets(0, 4096)) {
          blas.copy(a.column(0), c.column(0).batch(offsets));
        }
        afterOneRound = round == 0 ? driver.peakBytes : afterOneRound;
      }
      assertThat(driver.peakBytes).isEqualTo(afterOneRound);
    }
  }

  @Test
  void closingLeavesNothingButTheContextsKernels() {
    GpuContext context = Internals.untuned(driver);
    for (int cycle = 0; cycle < 100; cycle++) {
      try (Blas blas = Internals.open(GpuExecutor.create(context))) {
        multiply(blas, blas.upload(new float[1000]), blas.allocate(F32, 1 << 24), 2, 1234);
        var _ = blas.event();
      }
      assertThat(driver.live).hasSize(1);
    }
    context.close();
    assertThat(driver.live).isEmpty();
    assertThat(driver.sources).hasSize(1);
  }

  @Test
  void closedBuffersMakeRoomEvenWhileTheDeviceIsBusy() {
    try (Blas blas = driver.open()) {
      long quarter = RecordingDriver.HOPPER.memoryBytes() / 4 / Float.BYTES;
      blas.allocate(F32, 1000).close();
      blas.allocate(F32, 3 * quarter).close();
      var all = blas.allocate(F32, 4 * quarter);
      assertThatExceptionOfType(DriverException.class).isThrownBy(() -> blas.allocate(F32, 1));
      all.close();
      assertThat(blas.allocate(F32, 1).length()).isEqualTo(1);
    }
  }

  @Test
  void roundingUpStopsAtTheLargestAllocation() {
    long largest = 5_000_000;
    RecordingDriver limited =
        new RecordingDriver(
            new DeviceTraits(
                DeviceTraits.Language.OPENCL,
                "",
                "",
                "",
                true,
                1L << 30,
                1,
                0,
                256,
                32 << 10,
                1 << 20,
                true,
                largest,
                false));
    try (GpuExecutor executor = GpuExecutor.create(Internals.untuned(limited))) {
      executor.allocate(largest - 4).close();
      executor.workspace(largest).close();
      assertThat(limited.peakBytes).isEqualTo(largest);
    }
  }
}
