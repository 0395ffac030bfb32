package dev.jetblast.conformance;

import static dev.jetblast.ElementType.F16;
import static dev.jetblast.ElementType.F32;
import static dev.jetblast.Triangle.LOWER;
import static dev.jetblast.Triangle.UPPER;
import static dev.jetblast.conformance.KnownFaultsTest.assertAll;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jetblast.Blas;
import dev.jetblast.Device;
import dev.jetblast.DeviceBuffer;
import dev.jetblast.ElementType;
import dev.jetblast.Layout;

/**
 * Cases that need gigabytes or a fast device. They run on GPUs, and anywhere with -Djetblast.large.
 */
class LargeInputsTest {
  private static Blas open(Device device) {
    assumeTrue(
        Boolean.getBoolean("jetblast.large")
            || (device.isGpu() && device.memoryBytes() > 24L << 30),
        "needs a GPU of over 24 GiB, or -Djetblast.large=true");
    return device.open();
  }

  private static <T extends ElementType> DeviceBuffer<T> ones(Blas blas, T type, long length) {
    var buffer = blas.allocate(type, length);
    blas.copy(blas.upload(type, new float[] {1}).asVector(0, length, 0), buffer.asVector());
    return buffer;
  }

  @OnEveryDevice
  void reductionsPastTwoToThe31(Device device) {
    try (Blas blas = open(device)) {
      long length = (1L << 31) + 12_345;
      var x = ones(blas, F16, length);
      x.write(length - 2, new float[] {-60_000});
      assertThat(blas.nrm2(x.asVector()))
          .isCloseTo(Math.sqrt(length - 1 + 36e8), withinPercentage(1e-4));
      assertThat(blas.iamax(x.asVector())).isEqualTo(length - 2);
    }
  }

  @OnEveryDevice
  void offsetsPastTwoToThe32(Device device) {
    try (Blas blas = open(device)) {
      long far = (1L << 32) + 8;
      var buffer = blas.allocate(F16, far + 4);
      var items = buffer.asColumnMajor(2, 2).batch(blas.offsets(far, 16));
      var ones = ones(blas, F16, 4).asColumnMajor(2, 2);
      blas.gemm(1, ones, ones, 0, items);
      assertAll(buffer.asVector(far, 4, 1).toFloatArray(), 2);
      assertAll(buffer.asVector(0, 16, 1).toFloatArray(), 0);
    }
  }

  @OnEveryDevice
  void aProductOfMoreThanTwoToThe31Terms(Device device) {
    try (Blas blas = open(device)) {
      var a = ones(blas, F32, 2048 * 2048).asColumnMajor(2048, 2048);
      var c = blas.allocate(F32, 2048 * 2048).asColumnMajor(2048, 2048);
      blas.gemm(1, a, a, 0, c);
      assertAll(c.toFloatArray(), 2048);
    }
  }

  @OnEveryDevice
  void aDeepProductQueuedManyTimes(Device device) {
    try (Blas blas = open(device)) {
      var a = ones(blas, F32, 512 * 500_000L).asColumnMajor(500_000, 512).transposed();
      var b = ones(blas, F32, 8 * 500_000L).asColumnMajor(500_000, 8);
      var c = blas.allocate(F32, 512 * 8).asColumnMajor(512, 8);
      for (int call = 0; call < 200; call++) {
        blas.gemm(1, a, b, 0, c);
      }
      assertAll(c.toFloatArray(), 500_000);
    }
  }

  /** More groups than can be resident wait on each other, and the symmetric matrix needs panels. */
  @OnEveryDevice
  void largeStructuredMatrices(Device device) {
    try (Blas blas = open(device)) {
      int size = 100_000;
      var band =
          ones(blas, F32, 2L * size)
              .asBand(Layout.COLUMN_MAJOR, 0, size, size, 1, 0, 2)
              .triangular(LOWER);
      var x = ones(blas, F32, size).asVector();
      blas.trmv(band, x);
      blas.trsv(band, x);
      assertAll(x.toFloatArray(), 1);

      long side = 6000;
      var whole = blas.allocate(F32, side * side).asColumnMajor(side, side);
      blas.pad(1, ones(blas, F32, side * 5000).asColumnMajor(5000, side), whole);
      var c = blas.allocate(F32, side).asColumnMajor(side, 1);
      blas.symm(1, whole.symmetric(UPPER), ones(blas, F32, side).asColumnMajor(side, 1), 0, c);
      assertAll(c.block(0, 0, 5000, 1).toFloatArray(), 6000);
      assertAll(c.block(5000, 0, 1000, 1).toFloatArray(), 5000);
    }
  }
}
