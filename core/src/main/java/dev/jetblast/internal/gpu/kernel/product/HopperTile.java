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

  /**
   * A cluster lies within one graphics processing cluster (GPC). Each of up to eight may have two
   * compute units left that no cluster of four can use.
   */
  private static final int STRANDED_UNITS = 16;

  private static List<HopperTile> all() {
    List<HopperTile> all = new ArrayList<>();
    for (int cluster = 4; cluster > 0; cluster /= 2) {
      for (int consumers = 2; consumers > 0; consumers--) {
        for (int rows = 256; rows >= BOX; rows -= BOX / 2) {
          all.add(withMostStages(rows, consumers, cluster));
        }
      }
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
        Comparator.comparingDouble(tile -> new HopperCost(tile, problem).time()));
  }

  /** The tiles that each cluster takes in turn, at most. */
  long waves(long tiles, DeviceTraits device) {
    int units = device.computeUnits() - (cluster > 2 ? STRANDED_UNITS : 0);
    return Math.ceilDiv(tiles, Math.max(1, units / cluster));
  }
}
