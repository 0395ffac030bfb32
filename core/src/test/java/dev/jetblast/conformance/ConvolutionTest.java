package dev.jetblast.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jetblast.Blas;
import dev.jetblast.Convolution;
import dev.jetblast.Device;
import dev.jetblast.ElementType;
import java.util.stream.IntStream;

class ConvolutionTest {

  /** The patches of all images would take 150 MB, so they are made in two rounds. */
  @OnEveryDevice
  void aBatchWhosePatchesExceedTheWorkspace(Device device) {
    int count = 5;
    int side = 128;
    Convolution convolution = Convolution.of(1, side, side, 29, 29);
    try (Blas blas = device.open()) {
      double[] pixels =
          IntStream.range(0, count * side * side)
              .mapToDouble(index -> Math.floorDiv(index, side * side))
              .toArray();
      var images =
          blas.upload(ElementType.F32, pixels)
              .asVector(0, (long) side * side, 1)
              .batch(count, (long) side * side);
      var results =
          blas.allocate(ElementType.F32, count * 10_000L)
              .asRowMajor(1, 10_000)
              .batch(count, 10_000);
      blas.convgemm(
          convolution,
          images,
          blas.upload(KnownFaultsTest.filled(841, 1)).asRowMajor(1, 841),
          results);
      assertThat(convolution.outputHeight() * convolution.outputWidth()).isEqualTo(10_000);
      for (int item = 0; item < count; item++) {
        KnownFaultsTest.assertAll(results.item(item).toFloatArray(), 841 * item);
      }
    }
  }
}
