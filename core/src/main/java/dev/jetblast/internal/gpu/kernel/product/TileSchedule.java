package dev.jetblast.internal.gpu.kernel.product;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.gpu.kernel.Launcher;
import dev.jetblast.internal.operation.Gemm;
import dev.jetblast.internal.operation.Memory;

/**
 * How the tiles of a product are spread over the compute units. They run in waves of one tile for
 * each unit. If the last wave would leave units idle, each of its tiles may be split along k among
 * several groups; see {@code split_k.h}.
 *
 * @param wholeTiles the tiles that one group computes alone
 * @param splitTiles the tiles of the last wave, if they are split
 * @param splits the groups for each of those
 * @param time the estimate, in microseconds
 */
record TileSchedule(Tile tile, long wholeTiles, int splitTiles, int splits, double time) {
  /** The part of c that one group computes. */
  record Tile(int rows, int columns) {
    int elements() {
      return rows * columns;
    }
  }

  /** The fixed overhead of one step along k, in multiply-adds. */
  private static final int STEP_COST = 128;

  /** Starting a group and ending it, in microseconds. */
  private static final double GROUP_LATENCY = 1.5;

  /** The fraction by which a group is slower when no other on its unit hides its barriers. */
  private static final double ALONE_COST = 0.1;

  /** Storing one element of a tile, in microseconds. A partial sum costs twice that. */
  private static final double STORE_TIME = 1.2e-4;

  /** The last group's reading of one split's partial sums: the wait, and each element. */
  private static final double REDUCE_LATENCY = 0.2;

  private static final double REDUCE_TIME = 7.5e-5;

  /** The sums that a compute unit holds in registers, in bytes. */
  private static final int RESIDENT_SUM_BYTES = 128 << 10;

  private static final int MAX_RESIDENT_GROUPS = 6;
  private static final int MAX_SPLITS = 8;
  private static final int MIN_SPLIT_DEPTH = 64;

  /**
   * Whether tiles may be split. That needs CUDA: only NVIDIA's GPUs are known to let groups
   * exchange data within a launch, and their OpenCL cannot cap registers, so the few more that
   * splitting takes would halve the occupancy. Batches are not split, so that all items round
   * alike.
   */
  static boolean canSplit(GemmProblem problem) {
    return problem.device().language() == DeviceTraits.Language.CUDA
        && problem.device().computeCapability() >= 70
        && problem.count() == 1
        && !problem.triangular()
        && !problem.isPart();
  }

  /** The fastest schedule for tiles of this size. */
  static TileSchedule of(GemmProblem problem, Tile tile, Speeds speeds, boolean maySplit) {
    long tiles = problem.tiles(tile.rows, tile.columns);
    TileSchedule best = estimate(problem, tile, speeds, tiles, 0, 1);
    int last = (int) (tiles % problem.device().computeUnits());
    long maxSplits =
        maySplit && last > 0 ? Math.min(MAX_SPLITS, problem.depth() / MIN_SPLIT_DEPTH) : 1;
    for (int splits = 2; splits <= maxSplits; splits++) {
      TileSchedule split = estimate(problem, tile, speeds, tiles - last, last, splits);
      best = split.time < best.time ? split : best;
    }
    return best;
  }

  /** The busiest unit is bound by its arithmetic, by the latency of its groups, or by memory. */
  private static TileSchedule estimate(
      GemmProblem problem, Tile tile, Speeds speeds, long wholeTiles, int splitTiles, int splits) {
    int units = problem.device().computeUnits();
    double waves = Math.ceilDiv(wholeTiles, units);
    double splitWaves = Math.ceilDiv(splitTiles * splits, units);
    double groups = waves + splitWaves;
    double steps = (waves + splitWaves / splits) * problem.depth();
    int sides = tile.rows + tile.columns;
    double loads =
        speeds.loadCost(problem.a()) * tile.rows + speeds.loadCost(problem.b()) * tile.columns;
    double work =
        steps * (tile.elements() + loads + STEP_COST) / speeds.multiplyAdds()
            + (waves + 2 * splitWaves) * tile.elements() * STORE_TIME;
    work *= groups == 1 ? 1 + ALONE_COST : 1;
    int sumBytes = tile.elements() * problem.precision().arithmetic().bytes();
    int resident = Math.clamp(RESIDENT_SUM_BYTES / sumBytes, 1, MAX_RESIDENT_GROUPS);
    double latency =
        Math.ceil(groups / resident) * (steps / groups * speeds.stepLatency() + GROUP_LATENCY);
    double loaded =
        (double) (wholeTiles + splitTiles) * problem.depth() * sides * problem.precision().bytes();
    double memory =
        Math.max(Speeds.memoryTime(problem.bytes(), problem), Speeds.cacheTime(loaded, problem));
    double reducing = splits == 1 ? 0 : splits * (REDUCE_LATENCY + tile.elements() * REDUCE_TIME);
    double time = Speeds.LAUNCH + Speeds.overlapped(work, latency, memory) + reducing;
    return new TileSchedule(tile, wholeTiles, splitTiles, splits, time);
  }

  /** Launches a kernel that has the parameters of {@code gemm_common.h} and {@code split_k.h}. */
  static void launch(
      Gemm operation, GemmTraits product, Tile tile, int sumBytes, Launcher launcher) {
    if (!product.splitK()) {
      launcher.launch(GemmTraits.addParameters(operation, tile.rows, tile.columns, launcher));
      return;
    }
    GemmPlan plan = GemmPlan.of(operation, launcher.device());
    TileSchedule schedule = plan.schedule();
    // A profile may have chosen another tile than the plan's.
    if (!schedule.tile.equals(tile)) {
      schedule = of(plan.problem(), tile, plan.speeds(), true);
    }
    long bytes = (long) schedule.splitTiles * schedule.splits * tile.elements() * sumBytes;
    if (bytes > launcher.executor().workspaceShare()) {
      schedule = of(plan.problem(), tile, plan.speeds(), false);
    }
    try (Memory partials = schedule.splits > 1 ? launcher.executor().workspace(bytes) : null) {
      GemmTraits.addParameters(operation, tile.rows, tile.columns, launcher);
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
