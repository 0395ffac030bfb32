package dev.jetblast.internal.cpu.copy;

import dev.jetblast.internal.cpu.kernel.Block;
import dev.jetblast.internal.cpu.kernel.Mapping;
import dev.jetblast.internal.cpu.runtime.Call;
import dev.jetblast.internal.cpu.runtime.Operand;
import dev.jetblast.internal.cpu.runtime.Pieces;
import dev.jetblast.internal.cpu.runtime.Scratch;
import dev.jetblast.internal.cpu.runtime.Workers;
import dev.jetblast.internal.operation.Patches;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Window;
import dev.jetblast.internal.operation.Window.Axis;

/**
 * im2col and col2im. Each tap of the window is one strided matrix copy between the image and the
 * patches.
 */
public final class CpuPatches {
  private final Call call;
  private final Window window;
  private final Axis down;
  private final Axis across;

  /** The positions of the window at which a tap lies within the image. */
  private record Inside(long first, long count) {
    static Inside of(Axis axis, long tap) {
      long offset = axis.pixel(0, tap);
      long first = Math.clamp(Math.ceilDiv(-offset, axis.stride()), 0, axis.positions());
      long end = Math.ceilDiv(axis.size() - offset, axis.stride());
      return new Inside(first, Math.clamp(end, first, axis.positions()) - first);
    }
  }

  private CpuPatches(Window window, Call call) {
    this.call = call;
    this.window = window;
    down = window.down();
    across = window.across();
  }

  public static void run(Patches operation, Call call) {
    Window window = operation.window();
    CpuPatches loops = new CpuPatches(window, call);
    Operand images = call.operand(operation.images());
    Operand patches = call.operand(operation.patches());
    long pixels = loops.down.size() * loops.across.size();
    long cost = Math.max(1, Math.max(pixels, window.positions()));
    // The rows of the pieces are channels.
    new Pieces(window.channels(), 1, operation.count(), Math.max(1, Pieces.SIZE / cost), false)
        .withWeight(cost * loops.taps())
        .forEach(
            call.workers(),
            1,
            (channel, _, item, channels, _, _) -> {
              Block image = loops.asChannels(images.block(item).at(channel * pixels, 0));
              Block rows = patches.block(item).at(channel * loops.taps(), 0);
              if (operation.adding()) {
                loops.add(rows, image, channels);
              } else {
                loops.cut(image, rows, channels);
              }
            });
  }

  private long taps() {
    return down.window() * across.window();
  }

  /** An image's channels as the items of a block. */
  private Block asChannels(Block vector) {
    long step = vector.rowStride();
    return vector.withStrides(step, step * across.size(), step * across.size() * down.size());
  }

  private void cut(Block image, Block patches, long channels) {
    for (long tap = 0; tap < taps(); tap++) {
      Inside rows = Inside.of(across, tap % across.window());
      Inside columns = Inside.of(down, tap / across.window());
      Block target = ofTap(patches, tap);
      if (rows.count < across.positions() || columns.count < down.positions()) {
        map(Mapping.CLEAR, target, target, across.positions(), down.positions(), channels);
      }
      Block source = underTap(image, tap).at(rows.first, columns.first);
      map(
          Mapping.MOVE,
          source,
          target.at(rows.first, columns.first),
          rows.count,
          columns.count,
          channels);
    }
  }

  private void add(Block patches, Block image, long channels) {
    Precision precision = image.precision();
    if (precision.isNarrow()) {
      // The sums are rounded to 16 bits once.
      try (Scratch scratch =
          Scratch.take(call, precision, across.size() * down.size() * channels)) {
        Block sums = asChannels(scratch.vector(precision));
        map(Mapping.MOVE, image, sums, across.size(), down.size(), channels);
        add(patches, sums, channels);
        map(Mapping.MOVE, sums, image, across.size(), down.size(), channels);
      }
      return;
    }
    for (long tap = 0; tap < taps(); tap++) {
      Inside rows = Inside.of(across, tap % across.window());
      Inside columns = Inside.of(down, tap / across.window());
      Block source = ofTap(patches, tap).at(rows.first, columns.first);
      Block target = underTap(image, tap).at(rows.first, columns.first);
      map(Mapping.ADD, source, target, rows.count, columns.count, channels);
    }
  }

  private Block ofTap(Block patches, long tap) {
    long step = patches.columnStride();
    return patches
        .at(window.flipped() ? taps() - 1 - tap : tap, 0)
        .withStrides(step, step * across.positions(), patches.rowStride() * taps());
  }

  private Block underTap(Block image, long tap) {
    return image
        .at(across.pixel(0, tap % across.window()), down.pixel(0, tap / across.window()))
        .withStrides(
            image.rowStride() * across.stride(),
            image.columnStride() * down.stride(),
            image.itemStride());
  }

  private static void map(Mapping mapping, Block x, Block y, long rows, long columns, long items) {
    if (rows > 0 && columns > 0) {
      new Pieces(rows, columns, items, Pieces.SIZE, true)
          .forEach(
              Workers.ALONE,
              0,
              (row, column, item, height, width, count) ->
                  mapping.apply(
                      x.at(row, column, item), y.at(row, column, item), height, width, count));
    }
  }
}
