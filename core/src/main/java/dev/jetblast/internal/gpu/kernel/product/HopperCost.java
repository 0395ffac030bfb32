package dev.jetblast.internal.gpu.kernel.product;

import static dev.jetblast.internal.gpu.kernel.product.HopperTile.BOX;
import static dev.jetblast.internal.gpu.kernel.product.HopperTile.LINE_BYTES;

import dev.jetblast.internal.operation.Gemm.Multiplication;

/** The cost model of one configuration of {@link HopperGemm}, fitted to timed products. */
record HopperCost(HopperTile tile, GemmProblem problem) {
  /** The microseconds in one unit of the costs below. */
  private static final double COST_UNIT = 2.3e-3;

  /** Setting up the barriers and fetching the tensor maps, in microseconds. */
  private static final double START = 0.3;

  /** What a cluster adds to that. */
  private static final double CLUSTER_START = 0.61;

  /** A consumer's multiplying one row of a slice. */
  private static final double ROW_COST = 0.45;

  /** The least for a slice, whose instructions wait for each other. */
  private static final double MIN_SLICE_COST = 70;

  /** A line's arrival in shared memory. */
  private static final double RECEIVE_COST = 0.29;

  /** TMA's request for a line, and what the L2 cache adds while all blocks are loading. */
  private static final double REQUEST_COST = 0.375;

  private static final double CONTENTION_COST = 0.22;

  /** The share that a request grows by if its line straddles cache lines, and again if sectors. */
  private static final double STRADDLING_SHARE = 0.326;

  /** What each other block of the cluster adds to a slice. */
  private static final int CLUSTER_COST = 3;

  /** What a slice adds if tiles start in the middle of a box. */
  private static final int HALF_BOX_COST = 8;

  /** Starting a tile. */
  private static final int TILE_COST = 162;

  /**
   * Storing one row of a consumer, through TMA and without it. A part of a split product has twice
   * the bytes.
   */
  private static final double TMA_STORE_COST = 1.5;

  private static final double STORE_COST = 4.26;

  /** The estimated time in microseconds, which the busiest block or the memory decides. */
  double time() {
    long tiles = problem.tiles(tile.blockRows(), tile.columns());
    long waves = tile.waves(tiles, problem.device());
    double busy = (double) tiles * tile.cluster() / waves / problem.device().computeUnits();
    long slices = Math.ceilDiv(problem.depth() * problem.precision().bytes(), LINE_BYTES);
    int products = problem.multiplication() == Multiplication.SPLIT_IN_TWO ? 3 : 1;
    boolean throughTma =
        problem.precision().isNarrow() && !problem.isPart() && problem.m() % 8 == 0;
    double row = throughTma ? TMA_STORE_COST : problem.isPart() ? 2 * STORE_COST : STORE_COST;
    double storing = tile.blockRows() * tile.consumers() * row;
    double each = slices * products * sliceCost(busy) + TILE_COST + storing;
    return Speeds.LAUNCH
        + START
        + (tile.cluster() > 1 ? CLUSTER_START : 0)
        + Speeds.overlapped(waves * each * COST_UNIT, problem.tiledMemoryTime());
  }

  /** The cost of a slice while this share of the compute units is busy. */
  private double sliceCost(double busy) {
    long aLines = lines(problem.a(), Math.min(tile.blockRows(), problem.m()));
    long bLines = lines(problem.b(), Math.min(tile.columns() / tile.cluster(), problem.n()));
    boolean startsInBox =
        !problem.a().kMajor() && tile.blockRows() % BOX != 0 && problem.m() > tile.blockRows();
    double requests =
        aLines * requests(problem.a(), startsInBox) / tile.cluster()
            + bLines * requests(problem.b(), false);
    double work =
        Speeds.overlapped(
            ROW_COST * tile.blockRows() * tile.consumers(),
            RECEIVE_COST * (aLines + bLines),
            (REQUEST_COST + CONTENTION_COST * busy) * requests);
    return Math.max(MIN_SLICE_COST, work)
        + (tile.cluster() - 1) * CLUSTER_COST
        + (startsInBox ? HALF_BOX_COST : 0);
  }

  /** Unless the input is K-major, a box that is cut short has as many lines as a whole one. */
  private static long lines(GemmProblem.Input input, long side) {
    return input.kMajor() ? side : Math.ceilDiv(side, BOX) * BOX;
  }

  /** The requests for each line. A copy of the input has aligned lines. */
  private static double requests(GemmProblem.Input input, boolean startsInBox) {
    int alignment = input.copiedBytes() > 0 ? LINE_BYTES : input.lineAlignment();
    return 1
        + (alignment < LINE_BYTES || startsInBox ? STRADDLING_SHARE : 0)
        + (alignment < GemmProblem.SECTOR_BYTES ? STRADDLING_SHARE : 0);
  }
}
