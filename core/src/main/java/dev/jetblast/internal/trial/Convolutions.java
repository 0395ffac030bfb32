package dev.jetblast.internal.trial;

import static dev.jetblast.internal.trial.Operand.Role.IN;
import static dev.jetblast.internal.trial.Operand.Role.INOUT;
import static dev.jetblast.internal.trial.Operand.Role.OUT;
import static dev.jetblast.internal.trial.Operand.Role.SHARED;

import dev.jetblast.Convolution;
import dev.jetblast.internal.trial.Routine.Level;
import java.util.List;
import java.util.function.BiConsumer;

/** Convolutions of images of m by n pixels with k channels, usually by 3 by 3 kernels. */
final class Convolutions {
  private record Axis(long size, int taps, int padding, int stride, int dilation) {
    static Axis of(Trial t, long size) {
      return new Axis(
          Math.max(size, 1),
          t.option("taps", 3, 1, 2),
          t.option("padding", 1, 0, 2),
          t.option("stride", 1, 2, 3),
          t.option("dilation", 1, 2));
    }

    long outputs() {
      return Math.max(
          0, Math.floorDiv(size + 2L * padding - (taps - 1L) * dilation - 1, stride) + 1);
    }

    /** The pixel that a tap meets for an output, or -1 in the padding. */
    long pixel(long output, long tap) {
      long pixel = output * stride - padding + tap * dilation;
      return pixel < size ? Math.max(pixel, -1) : -1;
    }

    /** The output for which a tap meets a pixel, or -1 if there is none. */
    long output(long pixel, long tap) {
      long steps = pixel + padding - tap * dilation;
      return steps >= 0 && steps % stride == 0 && steps / stride < outputs() ? steps / stride : -1;
    }
  }

  private final Axis down;
  private final Axis across;
  private final boolean flipped;
  private final long taps;
  private final long weights;
  private final long pixels;
  private final long outputs;
  private final Convolution convolution;

  private Convolutions(Trial t) {
    down = Axis.of(t, t.m);
    across = Axis.of(t, t.n);
    flipped = t.option("flipped", false, true);
    long channels = Math.max(t.k, 1);
    taps = (long) down.taps * across.taps;
    weights = channels * taps;
    pixels = channels * down.size * across.size;
    outputs = down.outputs() * across.outputs();
    Convolution plain =
        Convolution.of(channels, down.size, across.size, down.taps, across.taps)
            .withPadding(down.padding, across.padding)
            .withStride(down.stride, across.stride)
            .withDilation(down.dilation, across.dilation);
    convolution = flipped ? plain.flipped() : plain;
  }

  static List<Routine> routines() {
    return List.of(
        routine("im2col", Level.MATRICES, Convolutions::im2col),
        routine("col2im", Level.MATRICES, Convolutions::col2im),
        routine("convgemm", Level.PRODUCTS, Convolutions::convgemm));
  }

  private static Routine routine(String name, Level level, BiConsumer<Convolutions, Trial> body) {
    return new Routine(name, level, "mnkb", t -> body.accept(new Convolutions(t), t))
        .timedOn(all -> all.add(1, all.side / 16, all.side / 16, 32, 1));
  }

  /** The place in the window, row by row, that a weight is applied to. */
  private long tap(long weight) {
    return flipped ? taps - 1 - weight % taps : weight % taps;
  }

  private Values patchesOf(Values images) {
    return (item, weight, output) -> {
      long row = down.pixel(output / across.outputs(), tap(weight) / across.taps);
      long column = across.pixel(output % across.outputs(), tap(weight) % across.taps);
      return row < 0 || column < 0
          ? Exact.ZERO
          : images.at(item, (weight / taps * down.size + row) * across.size + column, 0);
    };
  }

  private void im2col(Trial t) {
    Operand images = t.vector("images", pixels, IN);
    Operand patches = t.matrix("patches", weights, outputs, OUT);
    t.runs(() -> t.blas.im2col(convolution, images.vectors(), patches.matrices()));
    patches.becomes(patchesOf(images), Bound.EXACT);
  }

  private void col2im(Trial t) {
    Operand patches = t.matrix("patches", weights, outputs, IN);
    Operand images = t.vector("images", pixels, INOUT);
    t.runs(() -> t.blas.col2im(convolution, patches.matrices(), images.vectors()));
    images.becomes(
        (item, pixel, _) -> {
          Exact sum = images.at(item, pixel, 0);
          long first = pixel / across.size / down.size * taps;
          for (long weight = first; weight < first + taps; weight++) {
            long row = down.output(pixel / across.size % down.size, tap(weight) / across.taps);
            long column = across.output(pixel % across.size, tap(weight) % across.taps);
            if (row >= 0 && column >= 0) {
              sum = sum.plus(patches.at(item, weight, row * across.outputs() + column));
            }
          }
          return sum;
        },
        Bound.sum(taps));
  }

  private void convgemm(Trial t) {
    int count = t.option("kernels", 7, 1, 5);
    Operand images = t.vector("images", pixels, IN);
    Operand kernels = t.matrix("kernels", count, weights, SHARED);
    Operand results = t.matrix("results", count, outputs, OUT);
    t.runs(
        () -> t.blas.convgemm(convolution, images.vectors(), kernels.matrix(), results.matrices()));
    results.becomes(kernels.times(patchesOf(images), weights), Bound.sum(weights));
    t.multiplyAdds((double) count * weights * outputs);
  }
}
