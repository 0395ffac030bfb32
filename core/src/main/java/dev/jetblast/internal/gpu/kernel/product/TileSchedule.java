package dev.jetblast.internal.gpu.kernel.product;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.gpu.kernel.Launcher;
import dev.jetblast.internal.operation.Gemm;
import dev.jetblast.internal.operation.Gemm.Multiplication;
import dev.jetblast.internal.operation.Memory;

/**
 * How the tiles of a product are spread over the compute units. They run in waves of one tile for
 * each unit. If the last wave would leave units idle, each of its tiles may be split along k among
 * several groups; see {@code split_k.h}.
 *
 * @param wholeTiles the tiles that one group computes alone
 * @param splitTiles the tiles of the last wave, if they are split
 * @param splits the groups for each of those
 * @param time the estimated time of the busiest unit, counted in multiplications
 */
record TileSchedule(long wholeTiles, int splitTiles, int splits, double time) {

  // The costs are fitted to an H100's times for square products from 512 to 4097.

  /** Loading one element of an input, in multiplications. */
  private static final int LOAD_COST = 8;

  /** The fixed overhead of one step along k, in multiplications. */
  private static final int STEP_COST = 128;

  /** Starting a split and writing its partial sums, in steps along k. */
  private static final int SPLIT_COST = 40;

  /** Reading the partial sums of one split, in steps along k. */
  private static final int REDUCE_COST = 16;

  /**
   * The fraction by which a group is slower when it is alone on its unit, with no other to hide its
   * latencies.
   */
  private static final double ALONE_COST = 0.1;

  private static final int MAX_SPLITS = 8;
  private static final int MIN_SPLIT_DEPTH = 64;

  /**
   * Whether tiles may be split. That needs CUDA: only NVIDIA's GPUs are known to let groups
   * exchange data within a launch, and their OpenCL cannot cap registers, so the few more that
   * splitting takes would halve the occupancy. Batches are not split, so that all items round
   * alike. Nor are 16-bit and TF32 products, which are too fast to repay the partial sums.
   */
  static boolean canSplit(Gemm operation, DeviceTraits device) {
    return device.language() == DeviceTraits.Language.CUDA
        && device.computeCapability() >= 70
        && operation.c().count() == 1
        && operation.c().structure().isDense()
        && !operation.a().precision().isNarrow()
        && operation.multiplication() == Multiplication.IN_FULL
        && !SmallGemm.covers(operation, device);
  }

  /** The fastest schedule for tiles of this size. */
  static TileSchedule of(
      Gemm operation, int rows, int columns, boolean maySplit, DeviceTraits device) {
    long tiles = GemmTraits.tiles(operation.c(), rows, columns);
    int units = device.computeUnits();
    double step = rows * columns + LOAD_COST * (rows + columns) + STEP_COST;
    double tile = step * Math.max(1, operation.depth());
    long waves = Math.ceilDiv(tiles, units);
    TileSchedule best = new TileSchedule(tiles, 0, 1, (waves == 1 ? 1 + ALONE_COST : waves) * tile);
    int last = (int) (tiles % units);
    long maxSplits =
        maySplit && last > 0 ? Math.min(MAX_SPLITS, operation.depth() / MIN_SPLIT_DEPTH) : 1;
    for (int splits = 2; splits <= maxSplits; splits++) {
      int rounds = Math.ceilDiv(last * splits, units);
      double lone = waves == 2 ? 1 : waves == 1 && rounds == 1 ? 1.0 / splits : 0;
      double time =
          (waves - 1 + (double) rounds / splits + lone * ALONE_COST) * tile
              + (rounds * SPLIT_COST + splits * REDUCE_COST) * step;
      if (time < best.time) {
        best = new TileSchedule(tiles - last, last, splits, time);
      }
    }
    return best;
  }

  /** Launches a kernel that has the parameters of {@code gemm_common.h} and {@code split_k.h}. */
  static void launch(
      Gemm operation, GemmTraits product, int rows, int columns, int sumBytes, Launcher launcher) {
    if (!product.splitK()) {
      launcher.launch(GemmTraits.addParameters(operation, rows, columns, launcher));
      return;
    }
    TileSchedule schedule = of(operation, rows, columns, true, launcher.device());
    long bytes = (long) schedule.splitTiles * schedule.splits * rows * columns * sumBytes;
    if (bytes > launcher.executor().workspaceShare()) {
      schedule = of(operation, rows, columns, false, launcher.device());
    }
    try (Memory partials = schedule.splits > 1 ? launcher.executor().workspace(bytes) : null) {
      GemmTraits.addParameters(operation, rows, columns, launcher);
      launcher
          .int64("whole_tiles", schedule.wholeTiles)
          .int32("split_tiles", schedule.splitTiles)
          .int32("splits", schedule.splits)
          .pointer("partials", partials)
          .counters("counters")
          .launch(schedule.wholeTiles + (long) schedule.splitTiles * schedule.splits);
    }
  }
}
