package dev.jetblast.internal.gpu.kernel.vector;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.gpu.kernel.Alignment;
import dev.jetblast.internal.gpu.kernel.Streaming;
import dev.jetblast.internal.operation.View;
import java.util.Comparator;
import java.util.List;

/**
 * How the kernels of {@code dense_tiles.h} cover a matrix: the threads down a column, and the rows
 * and columns of a group's block.
 */
record DenseTiling(int lanes, int rows, int columns) {
  private static final int BEST_THREADS = 128;

  /** Up to so many packs, a column goes to one row of lanes. */
  private static final int SHORT_COLUMN = 64;

  /**
   * What the kernels know of the matrix at compile time.
   *
   * @param width the elements of a load
   * @param rowPacks the loads that a thread makes in one column
   */
  record Access(int width, int rowPacks) {
    /**
     * The arguments are the loads in a long column, if that is aligned and if not, and in a short
     * one that is not.
     */
    static Access of(View a, int alignedPacks, int singleElements, int singlesIfShort) {
      int widest = Alignment.widest(a.precision());
      if (Alignment.ofColumns(a) == widest && widest > 1) {
        return new Access(widest, a.rows() / widest <= SHORT_COLUMN ? 1 : alignedPacks);
      }
      return new Access(1, a.rows() <= SHORT_COLUMN ? singlesIfShort : singleElements);
    }

    /** The columns of a thread that has so many loads in flight. */
    int columns(int depth) {
      return Math.max(1, depth / rowPacks);
    }
  }

  /** The largest groups come last, since fewer of them fit into a compute unit's registers. */
  static List<Integer> groupSizes(DeviceTraits device) {
    return Streaming.groupSizes(device)
        .boxed()
        .sorted(Comparator.comparing(threads -> threads > BEST_THREADS))
        .toList();
  }

  /**
   * The blocks are as even as the lanes allow, so that few threads are idle at any shape.
   *
   * @param mostLines the columns that a group takes side by side, if the matrix is long enough
   */
  static DenseTiling of(View a, Access access, int threads, int depth, int mostLines) {
    int threadRows = access.width * access.rowPacks;
    long lines =
        Math.clamp(
            Math.ceilDiv(a.columns(), access.columns(depth)), 1, Math.min(mostLines, threads));
    long blocksDown = Math.ceilDiv(a.rows(), threads / lines * threadRows);
    int lanes = (int) Math.ceilDiv(a.rows(), blocksDown * threadRows);
    return new DenseTiling(lanes, lanes * threadRows, threads / lanes * access.columns(depth));
  }
}
