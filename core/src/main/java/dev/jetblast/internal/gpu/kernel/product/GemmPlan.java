package dev.jetblast.internal.gpu.kernel.product;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.gpu.kernel.product.TileSchedule.Tile;
import dev.jetblast.internal.operation.Gemm;
import dev.jetblast.internal.operation.Precision;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The fastest way to run a product, by one cost model over all families, tiles and splits. It
 * depends on the problem alone, so the same call always sums in the same order.
 *
 * @param tensorCores whether the general kernel is {@link TensorGemm}
 * @param schedule that of the general kernel, which also runs until an exact shape has its own
 * @param splitDepth the depth of each part if {@link SplitGemm} is faster still, else 0
 * @param time the estimate, in microseconds
 */
record GemmPlan(
    GemmProblem problem,
    Method method,
    boolean tensorCores,
    TileSchedule schedule,
    @Nullable HopperTile hopper,
    long splitDepth,
    double time) {

  /** The kind of kernel that runs the product if it is not split. */
  enum Method {
    EXACT_SHAPE,
    GRAM,
    HOPPER,
    TILES
  }

  private static final int MAX_KEPT = 4096;
  private static final Map<GemmProblem, GemmPlan> KEPT = new ConcurrentHashMap<>();

  /** Parts start at multiples of this, and so at a slice and a pack of every kernel. */
  private static final int SPLIT_MULTIPLE = 64;

  /** The parts should give each compute unit up to so many groups. */
  private static final int[] GROUPS_PER_UNIT = {1, 2, 3, 4, 6, 8};

  /** On a CPU, the speed hardly depends on the tile, and each one would cost a compile. */
  private static final List<Tile> CPU_TILES = List.of(new Tile(32, 32, 1, 1, false));

  /**
   * Each family asks for a call's plan, and loops repeat calls, so the last answer is kept, without
   * its buffers.
   */
  private record Asked(WeakReference<Gemm> operation, GemmPlan plan) {}

  private static volatile @Nullable Asked last;

  /** The parts of a split product are asked for within its call, and must not displace it. */
  private static volatile @Nullable Asked lastParts;

  @SuppressWarnings("ReferenceEquality") // Within one call, identity spares comparing the views.
  static GemmPlan of(Gemm operation, DeviceTraits device) {
    Asked asked = operation.isSplit() ? lastParts : last;
    if (asked != null && asked.plan.problem.device().equals(device)) {
      Gemm before = asked.operation.get();
      if (operation == before) {
        return asked.plan;
      } else if (operation.equals(before)) {
        return remember(operation, asked.plan);
      }
    }
    return remember(operation, of(GemmProblem.of(operation, device)));
  }

  private static GemmPlan remember(Gemm operation, GemmPlan plan) {
    Asked asked = new Asked(new WeakReference<>(operation), plan);
    if (operation.isSplit()) {
      lastParts = asked;
    } else {
      last = asked;
    }
    return plan;
  }

  private static GemmPlan of(GemmProblem problem) {
    GemmPlan plan = KEPT.get(problem);
    if (plan == null) {
      if (KEPT.size() >= MAX_KEPT) {
        KEPT.clear();
      }
      plan = splitIfFaster(inOneLaunch(problem));
      KEPT.put(problem, plan);
    }
    return plan;
  }

  Speeds speeds() {
    return Speeds.of(problem, tensorCores);
  }

  private static GemmPlan inOneLaunch(GemmProblem problem) {
    boolean tensorCores = TensorGemm.suits(problem);
    TileSchedule tiles = bestTiles(problem, tensorCores, TileSchedule.canSplit(problem));
    HopperTile hopper = problem.suitsHopper() ? HopperTile.best(problem) : null;
    double tilesTime = problem.afterRepacking(tiles.time());
    double hopperTime =
        hopper == null
            ? Double.POSITIVE_INFINITY
            : Math.max(
                HopperGemm.HOST_TIME, problem.afterCopying(new HopperCost(hopper, problem).time()));
    double gramTime = GramGemm.time(problem);
    if (gramTime < tilesTime) {
      return new GemmPlan(problem, Method.GRAM, tensorCores, tiles, hopper, 0, gramTime);
    }
    double exactTime = BatchGemm.time(problem);
    if (exactTime < Math.min(tilesTime, hopperTime)) {
      // The general kernel has to round alike. Of the tensor cores, only those for F64 round as
      // fused multiply-adds do.
      boolean alike =
          problem.precision() == Precision.F64 ? tensorCores : BatchGemm.usesTensorCores(problem);
      return new GemmPlan(
          problem,
          Method.EXACT_SHAPE,
          alike,
          bestTiles(problem, alike, false),
          hopper,
          0,
          exactTime);
    }
    Method method = hopperTime < tilesTime ? Method.HOPPER : Method.TILES;
    return new GemmPlan(
        problem, method, tensorCores, tiles, hopper, 0, Math.min(tilesTime, hopperTime));
  }

  private static TileSchedule bestTiles(
      GemmProblem problem, boolean tensorCores, boolean maySplit) {
    List<Tile> tiles = tiles(problem, tensorCores);
    Speeds speeds = Speeds.of(problem, tensorCores);
    TileSchedule best = TileSchedule.of(problem, tiles.getFirst(), speeds, maySplit);
    for (Tile tile : tiles.subList(1, tiles.size())) {
      TileSchedule schedule = TileSchedule.of(problem, tile, speeds, maySplit);
      best = schedule.time() < best.time() ? schedule : best;
    }
    return best;
  }

  private static GemmPlan splitIfFaster(GemmPlan whole) {
    GemmProblem problem = whole.problem;
    int units = problem.device().computeUnits();
    GemmPlan best = whole;
    if (!problem.isSingle() || !problem.device().gpu() || problem.tiles(128, 128) > 2L * units) {
      return best;
    }
    for (long depth : splitDepths(problem)) {
      GemmProblem split = problem.parts(depth);
      double time = Speeds.launching(2, inOneLaunch(split).time + SplitGemm.time(split));
      if (time < best.time) {
        best =
            new GemmPlan(
                problem,
                whole.method,
                whole.tensorCores,
                whole.schedule,
                whole.hopper,
                depth,
                time);
      }
    }
    return best;
  }

  /** The depths of parts that fill the device with tiles of each size. */
  private static long[] splitDepths(GemmProblem problem) {
    LongStream.Builder parts = LongStream.builder();
    for (Tile tile : tiles(problem, TensorGemm.suits(problem))) {
      for (long groups : GROUPS_PER_UNIT) {
        parts.add(
            groups * problem.device().computeUnits() / problem.tiles(tile.rows(), tile.columns()));
      }
    }
    if (GramGemm.suits(problem)) {
      parts.add(GramGemm.parts(problem));
    }
    return parts
        .build()
        .map(
            count ->
                Math.ceilDiv(problem.depth(), Math.max(1, count) * SPLIT_MULTIPLE) * SPLIT_MULTIPLE)
        .filter(depth -> depth < problem.depth())
        .distinct()
        .toArray();
  }

  private static List<Tile> tiles(GemmProblem problem, boolean tensorCores) {
    return !problem.device().gpu()
        ? CPU_TILES
        : tensorCores ? TensorGemm.tiles(problem) : TiledGemm.tiles(problem.precision());
  }
}
