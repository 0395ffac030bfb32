package dev.jetblast.internal.gpu.kernel;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.operation.Gemm;
import java.util.ArrayList;
import java.util.List;

/**
 * A configuration of {@link HopperGemm}.
 *
 * @param consumers the warpgroups that multiply, each a box of columns
 * @param stages the slices in a block's ring
 * @param cluster the blocks that share a slice of {@code a}
 */
record HopperTile(int blockRows, int consumers, int stages, int cluster) {
  /** The lines that TMA fetches at a time. */
  static final int BOX = 64;

  static final int LINE_BYTES = 128;
  private static final int RING_BYTES = 192 << 10;

  /** Rows come in half boxes, so that some tile fills the last wave. */
  static final List<HopperTile> ALL = all();

  /** The split mode has two sets of sums, and slices of twice the size. */
  static final List<HopperTile> FOR_SPLIT =
      List.of(new HopperTile(128, 2, 3, 2), new HopperTile(128, 2, 3, 1));

  // Times count the rows that two consumers multiply meanwhile. They are fitted to an H100.

  /** A line's way into or out of shared memory. */
  private static final double SHARED_COST = 0.22;

  /** A line's way from the L2 cache while all blocks fetch. */
  private static final double FETCH_COST = 0.9;

  /** Tiles that start within a line of the cache make TMA fetch two. */
  private static final int HALF_BOX_COST = 16;

  private static final int CLUSTER_COST = 8;

  /** Starting a tile and storing it. */
  private static final int TILE_COST = 1024;

  private static List<HopperTile> all() {
    List<HopperTile> all = new ArrayList<>();
    for (int cluster = 2; cluster > 0; cluster--) {
      for (int rows = 256; rows >= BOX; rows -= BOX / 2) {
        all.add(withLongestRing(rows, 2, cluster));
      }
      all.add(withLongestRing(BOX, 1, cluster));
    }
    return List.copyOf(all);
  }

  private static HopperTile withLongestRing(int rows, int consumers, int cluster) {
    int sliceBytes = new HopperTile(rows, consumers, 0, cluster).sliceBytes();
    return new HopperTile(rows, consumers, RING_BYTES / sliceBytes, cluster);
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

  /** The time of the busiest block, which the slowest of its three kinds of work sets. */
  double time(Gemm operation, DeviceTraits device) {
    long tiles = GemmClass.tiles(operation.c(), blockRows, columns());
    long waves = Math.ceilDiv(tiles, Math.max(1, device.computeUnits() / cluster));
    double busy = (double) tiles * cluster / waves / device.computeUnits();
    double multiplying = blockRows * consumers / 2.0;
    double staging = SHARED_COST * (consumers * (2 * BOX + blockRows) + fetchedRows());
    double fetching = FETCH_COST * busy * ((double) fetchedRows() / cluster + BOX * consumers);
    double slice =
        Math.max(multiplying, Math.max(staging, fetching))
            + (blockRows % BOX == 0 ? 0 : HALF_BOX_COST)
            + (cluster - 1) * CLUSTER_COST;
    long slices = Math.ceilDiv(operation.depth() * operation.a().precision().bytes(), LINE_BYTES);
    return waves * (slices * slice + TILE_COST);
  }
}
