package dev.jetblast.internal.cpu;

import dev.jetblast.internal.operation.Patches;
import dev.jetblast.internal.operation.Window;
import dev.jetblast.internal.operation.Window.Axis;

/** Cuts patches from images, or adds them back, one channel of one image at a time. */
final class CpuPatches {
  private final Window window;
  private final Axis down;
  private final Axis across;
  private final Operand images;
  private final Operand patches;

  private CpuPatches(Patches operation) {
    window = operation.window();
    down = window.down();
    across = window.across();
    images = new Operand(operation.images());
    patches = new Operand(operation.patches());
  }

  static void run(Patches operation) {
    CpuPatches loops = new CpuPatches(operation);
    Window window = operation.window();
    long channels = window.channels();
    Workers.split(
        operation.count() * channels,
        4.0 * window.patchLength() / channels * window.positions(),
        (from, to) -> {
          for (long unit = from; unit < to; unit++) {
            if (operation.adding()) {
              loops.add(unit / channels, unit % channels);
            } else {
              loops.cut(unit / channels, unit % channels);
            }
          }
        });
  }

  private void cut(long item, long channel) {
    Value value = new Value();
    long positionsDown = down.positions();
    long positionsAcross = across.positions();
    for (long tap = 0; tap < down.window() * across.window(); tap++) {
      for (long top = 0; top < positionsDown; top++) {
        long row = down.pixel(top, tap / across.window());
        for (long left = 0; left < positionsAcross; left++) {
          long column = across.pixel(left, tap % across.window());
          if (row >= 0 && row < down.size() && column >= 0 && column < across.size()) {
            images.load(pixelAt(item, channel, row, column), value);
          } else {
            value.set(0, 0);
          }
          patches.store(tapAt(item, channel, tap, top * positionsAcross + left), value);
        }
      }
    }
  }

  /** Gathers for each pixel, so that a 16-bit type is rounded once. */
  private void add(long item, long channel) {
    Value sum = new Value();
    Value value = new Value();
    long positionsAcross = across.positions();
    for (long pixel = 0; pixel < down.size() * across.size(); pixel++) {
      long row = pixel / across.size();
      long column = pixel % across.size();
      images.load(pixelAt(item, channel, row, column), sum);
      for (long tapRow = 0; tapRow < down.window(); tapRow++) {
        long top = positionOver(down, row, tapRow);
        for (long tapColumn = 0; top >= 0 && tapColumn < across.window(); tapColumn++) {
          long left = positionOver(across, column, tapColumn);
          if (left >= 0) {
            sum.add(
                patches.load(
                    tapAt(
                        item,
                        channel,
                        tapRow * across.window() + tapColumn,
                        top * positionsAcross + left),
                    value));
          }
        }
      }
      images.store(pixelAt(item, channel, row, column), sum);
    }
  }

  /** The position of the window that puts a tap over a pixel, or -1. */
  private static long positionOver(Axis axis, long pixel, long tap) {
    long distance = pixel - axis.pixel(0, tap);
    long position = distance / axis.stride();
    return distance >= 0 && position * axis.stride() == distance && position < axis.positions()
        ? position
        : -1;
  }

  private long pixelAt(long item, long channel, long row, long column) {
    return images.start(item)
        + ((channel * down.size() + row) * across.size() + column) * images.view().rowStride();
  }

  private long tapAt(long item, long channel, long tap, long position) {
    long taps = down.window() * across.window();
    return patches.view().batch().start(item)
        + patches
            .view()
            .position(channel * taps + (window.flipped() ? taps - 1 - tap : tap), position);
  }
}
