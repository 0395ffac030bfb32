package dev.jetblast.conformance;

import static dev.jetblast.conformance.Reference.sum;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jetblast.Blas;
import dev.jetblast.Convolution;
import dev.jetblast.Device;
import dev.jetblast.ElementType;
import dev.jetblast.conformance.Targets.Target;
import java.util.Random;
import java.util.stream.IntStream;

class ConvolutionTest {
  private record Axis(int size, int taps, int padding, int stride, int dilation) {
    static Axis any(Random random) {
      return new Axis(
          random.nextInt(1, 12),
          random.nextInt(1, 4),
          random.nextInt(3),
          random.nextInt(1, 4),
          random.nextInt(1, 3));
    }

    int outputs() {
      return (int)
          IntStream.range(0, size + 2 * padding)
              .filter(output -> pixel(output, taps - 1) < size + padding)
              .count();
    }

    int pixel(int output, int tap) {
      return output * stride - padding + tap * dilation;
    }
  }

  private record Geometry(int channels, Axis down, Axis across, boolean flipped) {
    static Geometry any(Rig rig) {
      Geometry geometry =
          new Geometry(
              rig.oneOf(1, 3),
              Axis.any(rig.random),
              Axis.any(rig.random),
              rig.random.nextBoolean());
      rig.note(geometry);
      return geometry;
    }

    Convolution convolution() {
      Convolution plain =
          Convolution.of(channels, down.size, across.size, down.taps, across.taps)
              .withPadding(down.padding, across.padding)
              .withStride(down.stride, across.stride)
              .withDilation(down.dilation, across.dilation);
      return flipped ? plain.flipped() : plain;
    }

    int pixels() {
      return channels * down.size * across.size;
    }

    int weights() {
      return channels * down.taps * across.taps;
    }

    int outputs() {
      return down.outputs() * across.outputs();
    }

    /** The pixel that a weight meets for an output, or -1 in the padding. */
    int pixel(int weight, int output) {
      int tapRow = weight / across.taps % down.taps;
      int tapColumn = weight % across.taps;
      int row = down.pixel(output / across.outputs(), flipped ? down.taps - 1 - tapRow : tapRow);
      int column =
          across.pixel(
              output % across.outputs(), flipped ? across.taps - 1 - tapColumn : tapColumn);
      boolean inside = row >= 0 && row < down.size && column >= 0 && column < across.size;
      return inside
          ? (weight / (down.taps * across.taps) * down.size + row) * across.size + column
          : -1;
    }

    Exact under(Sample images, int item, int weight, int output) {
      return pixel(weight, output) < 0 ? Exact.ZERO : images.get(item, pixel(weight, output), 0);
    }
  }

  @OnEveryTarget
  void im2col(Target target) {
    try (Rig rig = new Rig(target)) {
      rig.repeat(
          18,
          _ -> {
            Geometry geometry = Geometry.any(rig);
            var images =
                rig.vectors(
                    2,
                    geometry.pixels(),
                    rig.increment(),
                    Arrangement.inputBatch(rig.random),
                    rig.values());
            var patches =
                rig.matrices(
                    2,
                    geometry.weights(),
                    geometry.outputs(),
                    Arrangement.outputBatch(rig.random),
                    Rig.UNREAD);
            rig.blas.im2col(geometry.convolution(), images.view(), patches.view());
            patches
                .sample()
                .forEach(
                    (item, weight, output) ->
                        patches
                            .sample()
                            .expectWithin(
                                item,
                                weight,
                                output,
                                geometry.under(images.sample(), item, weight, output),
                                0));
          });
    }
  }

  @OnEveryTarget
  void col2im(Target target) {
    try (Rig rig = new Rig(target)) {
      rig.repeat(
          18,
          _ -> {
            Geometry geometry = Geometry.any(rig);
            var patches =
                rig.matrices(
                    2,
                    geometry.weights(),
                    geometry.outputs(),
                    Arrangement.inputBatch(rig.random),
                    rig.values());
            var images =
                rig.vectors(
                    2,
                    geometry.pixels(),
                    rig.increment(),
                    Arrangement.outputBatch(rig.random),
                    rig.values());
            rig.blas.col2im(geometry.convolution(), patches.view(), images.view());
            for (int item = 0; item < 2; item++) {
              Exact[] sums = new Exact[geometry.pixels()];
              for (int pixel = 0; pixel < sums.length; pixel++) {
                sums[pixel] = images.sample().get(item, pixel, 0);
              }
              for (int index = 0; index < geometry.weights() * geometry.outputs(); index++) {
                int weight = index % geometry.weights();
                int pixel = geometry.pixel(weight, index / geometry.weights());
                if (pixel >= 0) {
                  sums[pixel] =
                      sums[pixel].plus(
                          patches.sample().get(item, weight, index / geometry.weights()));
                }
              }
              for (int pixel = 0; pixel < sums.length; pixel++) {
                images.sample().expect(item, pixel, 0, sums[pixel], 9);
              }
            }
          });
    }
  }

  @OnEveryTarget
  void convgemm(Target target) {
    try (Rig rig = new Rig(target)) {
      rig.repeat(
          target.cases(16),
          _ -> {
            Geometry geometry = Geometry.any(rig);
            int count = rig.oneOf(1, 3);
            var images =
                rig.vectors(
                    count,
                    geometry.pixels(),
                    rig.increment(),
                    Arrangement.inputBatch(rig.random),
                    rig.values());
            var kernels =
                rig.matrix(
                    rig.oneOf(1, 5),
                    geometry.weights(),
                    Arrangement.input(rig.random),
                    rig.values());
            var results =
                rig.matrices(
                    count,
                    kernels.sample().rows,
                    geometry.outputs(),
                    Arrangement.outputBatch(rig.random),
                    Rig.UNREAD);
            rig.blas.convgemm(
                geometry.convolution(), images.view(), kernels.view(), results.view());
            results
                .sample()
                .forEach(
                    (item, kernel, output) -> {
                      Exact value =
                          sum(
                              geometry.weights(),
                              weight ->
                                  kernels
                                      .sample()
                                      .get(0, kernel, weight)
                                      .times(
                                          geometry.under(images.sample(), item, weight, output)));
                      results.sample().expect(item, kernel, output, value, geometry.weights());
                    });
          });
    }
  }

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
