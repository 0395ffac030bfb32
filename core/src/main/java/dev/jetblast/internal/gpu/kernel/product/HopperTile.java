package dev.jetblast.internal.gpu.kernel.product;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.operation.Gemm.Multiplication;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * A configuration of {@link HopperGemm}.
 *
 * @param consumers the warpgroups that multiply, each 64 columns
 * @param stages the stages of the pipeline, each a slice of the depth
 * @param cluster the blocks that share a slice of {@code a}
 */
record HopperTile(int blockRows, int consumers, int stages, int cluster) {
  /** The lines that TMA fetches at a time. */
  static final int BOX = 64;

  static final int LINE_BYTES = 128;
  private static final int PIPELINE_BYTES = 192 << 10;

  /** Rows come in steps of half a box, so that one of the tiles fills the last wave well. */
  static final List<HopperTile> ALL = all();

  /** 3xTF32 needs two sets of sums, and slices of twice the size. */
  static final List<HopperTile> FOR_SPLIT =
      List.of(new HopperTile(128, 2, 3, 2), new HopperTile(128, 2, 3, 1));

  // Costs are fitted to a Hopper GPU. Their unit is the time in which two consumers multiply one
  // row of
  // a slice.

  /** That unit, in microseconds. */
  private static final double COST_UNIT = 2.3e-3;

  /** Setting up the barriers and fetching the tensor maps, in microseconds. */
  private static final double START = 0.2;

  /** Moving one line into or out of shared memory. */
  private static final double SHARED_COST = 0.22;

  /** Loading one line from the L2 cache while all blocks are loading. */
  private static final double FETCH_COST = 0.9;

  /** A tile that starts in the middle of a cache line makes TMA load two. */
  private static final int HALF_BOX_COST = 16;

  private static final int CLUSTER_COST = 8;

  /** Starting a tile and storing it through TMA. */
  private static final int TILE_COST = 1024;

  /** What each row of a consumer adds where TMA cannot store it. */
  private static final double STORE_COST = 2;

  private static List<HopperTile> all() {
    List<HopperTile> all = new ArrayList<>();
    for (int cluster = 2; cluster > 0; cluster--) {
      for (int rows = 256; rows >= BOX; rows -= BOX / 2) {
        all.add(withMostStages(rows, 2, cluster));
      }
      all.add(withMostStages(BOX, 1, cluster));
    }
    return List.copyOf(all);
  }

  private static HopperTile withMostStages(int rows, int consumers, int cluster) {
    int sliceBytes = new HopperTile(rows, consumers, 0, cluster).sliceBytes();
    return new HopperTile(rows, consumers, PIPELINE_BYTES / sliceBytes, cluster);
  }

  /** The columns of the whole cluster. */
  int columns() {
    return BOX * consumers * cluster;
  }

  int sliceBytes() {
    return (fetchedRows() + BOX * consumers) * LINE_BYTES;
  }

  private int fetchedRows() {
    return Math.ceilDiv(blockRows, BOX) * BOX;
  }

  static List<HopperTile> candidates(Multiplication multiplication) {
    return multiplication == Multiplication.SPLIT_IN_TWO ? FOR_SPLIT : ALL;
  }

  static HopperTile best(GemmProblem problem) {
    return Collections.min(
        candidates(problem.multiplication()),
        Comparator.comparingDouble(tile -> tile.time(problem)));
  }

  /**
   * The estimated time in microseconds. In the busiest block, a slice takes as long as the slowest
   * of its multiplications, its traffic in shared memory and its loads.
   */
  double time(GemmProblem problem) {
    DeviceTraits device = problem.device();
    long tiles = problem.tiles(blockRows, columns());
    long waves = Math.ceilDiv(tiles, Math.max(1, device.computeUnits() / cluster));
    double busy = (double) tiles * cluster / waves / device.computeUnits();
    double multiplying = blockRows * consumers / 2.0;
    double staging = SHARED_COST * (consumers * (2 * BOX + blockRows) + fetchedRows());
    double fetching = FETCH_COST * busy * ((double) fetchedRows() / cluster + BOX * consumers);
    double slice =
        Math.max(multiplying, Math.max(staging, fetching))
            + (blockRows % BOX == 0 ? 0 : HALF_BOX_COST)
            + (cluster - 1) * CLUSTER_COST;
    long slices = Math.ceilDiv(problem.depth() * problem.precision().bytes(), LINE_BYTES);
    int products = problem.multiplication() == Multiplication.SPLIT_IN_TWO ? 3 : 1;
    boolean throughTma =
        problem.precision().isNarrow() && !problem.isPart() && problem.m() % 8 == 0;
    double storing = throughTma ? 0 : blockRows * consumers * STORE_COST;
    double busiest = waves * (slices * slice * products + TILE_COST + storing) * COST_UNIT;
    return Speeds.LAUNCH + START + Speeds.overlapped(busiest, problem.tiledMemoryTime());
  }
}
