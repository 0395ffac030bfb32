package dev.jetblast.internal.gpu.kernel.product;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.gpu.kernel.Launcher;
import dev.jetblast.internal.operation.Gemm;
import dev.jetblast.internal.operation.Memory;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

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
  /**
   * The part of c that one group computes.
   *
   * @param residentGroups how many such groups a compute unit runs at once
   * @param crowdsL1 whether they copy through the L1 cache, and their shared memory leaves little
   *     of it
   */
  record Tile(int rows, int columns, int warps, int residentGroups, boolean crowdsL1) {
    /**
     * An untuned kernel takes the first tile that fits within the plan's, so no other is planned.
     */
    static List<Tile> reachable(Stream<Tile> tiles) {
      List<Tile> kept = new ArrayList<>();
      for (Tile tile : tiles.toList()) {
        if (kept.stream()
            .noneMatch(earlier -> earlier.rows <= tile.rows && earlier.columns <= tile.columns)) {
          kept.add(tile);
        }
      }
      return kept;
    }

    int elements() {
      return rows * columns;
    }

    Tile resized(int newRows, int newColumns) {
      return new Tile(newRows, newColumns, warps, residentGroups, crowdsL1);
    }
  }

  // The constants are fitted to a Hopper GPU. Times are in microseconds.

  /** The fixed overhead of one step along k, in real multiply-adds. */
  private static final double STEP_COST = 100;

  /** Starting a group and ending it. */
  private static final double GROUP_TIME = 0.236;

  /** Storing one real number of a tile. */
  private static final double STORE_TIME = 1.73e-4;

  /** The share of a group's work that lies on its critical path, with a warp for each scheduler. */
  private static final double SERIAL_SHARE = 0.9;

  /** How much longer a group waits for its start and its stores than they keep the unit busy. */
  private static final double ENDS_WAIT = 2.24;

  /** Adding up a split tile: the wait for its groups, and for each one, the wait and each byte. */
  private static final double ARRIVAL_TIME = 1.65;

  private static final double REDUCE_LATENCY = 0.04;
  private static final double REDUCE_TIME = 2.65e-5;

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
    int components = problem.precision().components();
    double step =
        (Speeds.overlapped(tile.elements(), speeds.loads(problem, tile))
                + STEP_COST / components / components)
            / speeds.multiplyAdds();
    double ends = GROUP_TIME + STORE_TIME * tile.elements() * components;
    double work =
        (waves + splitWaves / splits) * problem.depth() * step + (waves + splitWaves) * ends;
    // The groups that are resident together take as long as the deepest of them.
    int resident = tile.residentGroups;
    double serialStep =
        SERIAL_SHARE * step * BatchStaging.SCHEDULERS / tile.warps + speeds.stepLatency();
    double wholeRounds = Math.ceil(waves / resident);
    double splitRounds = Math.ceil((waves + splitWaves) / resident) - wholeRounds;
    double latency =
        (wholeRounds + splitRounds / splits) * problem.depth() * serialStep
            + (wholeRounds + splitRounds) * ENDS_WAIT * ends;
    boolean straddles = problem.a().straddlesCacheLines() || problem.b().straddlesCacheLines();
    double memory = problem.tiledMemoryTime() * (tile.crowdsL1 && straddles ? Speeds.CROWDING : 1);
    int sumBytes = tile.elements() * speeds.sumBytes();
    double reducing =
        splits == 1 ? 0 : ARRIVAL_TIME + splits * (REDUCE_LATENCY + sumBytes * REDUCE_TIME);
    double time = Speeds.LAUNCH + Speeds.overlapped(work, latency, memory) + reducing;
    return new TileSchedule(tile, wholeTiles, splitTiles, splits, time);
  }

  /** Launches a kernel that has the parameters of {@code gemm_common.h} and {@code split_k.h}. */
  static void launch(
      Gemm operation, GemmTraits product, int rows, int columns, int sumBytes, Launcher launcher) {
    if (!product.splitK()) {
      launcher.launch(GemmTraits.addParameters(operation, rows, columns, launcher));
      return;
    }
    GemmPlan plan = GemmPlan.of(operation, launcher.device());
    TileSchedule schedule = plan.schedule();
    Tile tile = schedule.tile.resized(rows, columns);
    // A profile may have chosen another tile than the plan's.
    if (!schedule.tile.equals(tile)) {
      schedule = of(plan.problem(), tile, plan.speeds(), true);
    }
    long bytes = (long) schedule.splitTiles * schedule.splits * tile.elements() * sumBytes;
    if (bytes > launcher.executor().workspaceShare()) {
      schedule = of(plan.problem(), tile, plan.speeds(), false);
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
