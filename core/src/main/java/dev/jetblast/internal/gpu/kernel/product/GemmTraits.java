package dev.jetblast.internal.gpu.kernel.product;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.gpu.kernel.Alignment;
import dev.jetblast.internal.gpu.kernel.Launcher;
import dev.jetblast.internal.gpu.kernel.Source.Constant;
import dev.jetblast.internal.gpu.kernel.formula.KernelEpilogue;
import dev.jetblast.internal.operation.Gemm;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.View;

/**
 * What the tiled GEMM families know of a product at compile time.
 *
 * @param widened whether c is F32 while the inputs have 16 bits
 * @param maxBlockRows the rows of the largest tile that suits the product's size
 * @param maxBlockColumns its columns
 * @param splitK whether the tiles of the last wave may be split along k; see {@link TileSchedule}
 */
record GemmTraits(
    Precision precision,
    boolean widened,
    KernelEpilogue epilogue,
    boolean aKMajor,
    boolean bKMajor,
    int maxBlockRows,
    int maxBlockColumns,
    boolean splitK) {
  private static final int MIN_SIDE = 16;
  private static final int MAX_SIDE = 128;

  static GemmTraits of(Gemm operation, DeviceTraits device) {
    View c = operation.c();
    Precision precision = operation.a().precision();
    int rows = device.gpu() ? sideFor(c.rows(), precision) : 32;
    int columns = device.gpu() ? sideFor(c.columns(), precision) : 32;
    // Smaller tiles load more, but waste less at the edges and in the last wave.
    boolean maySplit = TileSchedule.canSplit(operation, device);
    TileSchedule best = TileSchedule.of(operation, rows, columns, maySplit, device);
    int bestRows = rows;
    int bestColumns = columns;
    while (Math.max(rows, columns) > 32) {
      if (rows > columns) {
        rows = Integer.highestOneBit(rows - 1);
      } else {
        columns = Integer.highestOneBit(columns - 1);
      }
      TileSchedule schedule = TileSchedule.of(operation, rows, columns, maySplit, device);
      boolean leavesUnitsIdle =
          !maySplit && 4 * tiles(c, bestRows, bestColumns) < 3L * device.computeUnits();
      // 16-bit products are bound by their loads, so they take smaller tiles only to fill idle
      // units.
      if (leavesUnitsIdle || (!precision.isNarrow() && schedule.time() < best.time())) {
        best = schedule;
        bestRows = rows;
        bestColumns = columns;
      }
    }
    return new GemmTraits(
        precision,
        operation.isWidened(),
        KernelEpilogue.of(operation),
        operation.a().rowStride() != 1,
        operation.b().rowStride() == 1,
        bestRows,
        bestColumns,
        best.splits() > 1);
  }

  private static int sideFor(long size, Precision precision) {
    // In 16 bits, a half-empty tile of 64 would be bound by instructions instead of memory.
    if (precision.isNarrow() && size > 32 && size <= 48) {
      return 48;
    }
    return 1 << Alignment.ceilLog2(Math.clamp(size, MIN_SIDE, MAX_SIDE));
  }

  static long tiles(View c, int rows, int columns) {
    return Math.ceilDiv(c.rows(), rows) * Math.ceilDiv(c.columns(), columns) * c.count();
  }

  /** The type of c, as {@code epilogue.h} takes it. */
  static Constant resultType(Precision input, boolean widened) {
    return new Constant("resultPrecision", widened ? input.arithmetic() : input);
  }

  boolean admits(int blockRows, int blockColumns) {
    return blockRows <= maxBlockRows && blockColumns <= maxBlockColumns;
  }

  /** Adds the parameters of {@code gemm_common.h}, and returns the number of tiles. */
  static long addParameters(Gemm operation, int blockRows, int blockColumns, Launcher launcher) {
    View c = operation.c();
    launcher
        .int64("m", c.rows())
        .int64("n", c.columns())
        .int64("k", operation.depth())
        .int64("tiles_down", Math.ceilDiv(c.rows(), blockRows))
        .int64("tiles_across", Math.ceilDiv(c.columns(), blockColumns))
        .scalar("alpha", operation.alpha(), c.precision())
        .view("a", operation.a())
        .view("b", operation.b())
        .scalar("beta", operation.beta(), c.precision())
        .structuredView("c", c);
    KernelEpilogue.addArguments(operation, launcher);
    return tiles(c, blockRows, blockColumns);
  }
}
