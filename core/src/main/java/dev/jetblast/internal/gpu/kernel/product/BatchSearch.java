package dev.jetblast.internal.gpu.kernel.product;

import static dev.jetblast.internal.gpu.kernel.product.BatchStaging.SCHEDULERS;
import static dev.jetblast.internal.gpu.kernel.product.BatchStaging.WARP;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.gpu.kernel.product.BatchGemm.Configuration;
import dev.jetblast.internal.operation.Precision;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Lists the legal configurations of a {@link BatchGemm}, and ranks them by a cost model. */
record BatchSearch(BatchGemm shape, DeviceTraits device) {
  private static final int MAX_SUM_WORDS = 64;

  /** Blocks start at multiples of this, so that they are as aligned as their item. */
  private static final int BLOCK_MULTIPLE = 8;

  /** The sizes of a group's inputs that are tried. */
  private static final int[] INPUT_BYTES = {6 << 10, 14 << 10, 28 << 10, 56 << 10};

  /** The bytes of the inputs that a thread should have in flight. */
  private static final int THREAD_BYTES = 64;

  List<Configuration> ranked() {
    Set<Configuration> all = new LinkedHashSet<>();
    if (!shape.tensorCores()) {
      addTiles(all, false);
    }
    if (shape.tensorCores()
        || (shape.precision() == Precision.F64 && device.hasFastDoubleTensorCores())) {
      addTiles(all, true);
    }
    List<Map.Entry<Configuration, Double>> legal = new ArrayList<>();
    for (Configuration configuration : all) {
      BatchStaging staging = new BatchStaging(shape, configuration);
      if (staging.sharedBytes() <= device.sharedBytes()) {
        legal.add(
            Map.entry(
                configuration, new BatchCost(shape, configuration, staging, device).cycles()));
      }
    }
    return legal.stream().sorted(Map.Entry.comparingByValue()).map(Map.Entry::getKey).toList();
  }

  private void addTiles(Set<Configuration> all, boolean tensor) {
    int mostSums = mostSums(tensor, device.threads());
    for (int rows : tensor ? tiles(Math.ceilDiv(shape.m(), 8), 14) : tiles(shape.m(), 8)) {
      for (int columns : tiles(tensor ? Math.ceilDiv(shape.n(), 8) : shape.n(), tensor ? 16 : 8)) {
        int tileRows = tensor ? 2 * rows : rows;
        if (tileRows * shape.sumColumns(tensor, columns) <= mostSums) {
          for (int threads = device.threads();
              threads >= Math.min(64, device.threads());
              threads /= 2) {
            addBlocks(all, threads, tileRows, columns, tensor);
          }
        }
      }
    }
  }

  /**
   * The most sums that a thread may hold. On tensor cores a complex sum takes four registers, so
   * complex tiles get twice as many registers. F32 tiles get them too, since a larger tile converts
   * fewer inputs to F64 for each sum. Few such groups fit on a compute unit, so each must have a
   * warp for every scheduler.
   */
  private int mostSums(boolean tensor, int multiplyingThreads) {
    boolean doubled =
        shape.precision().isComplex()
            || (shape.precision() == Precision.F32 && multiplyingThreads >= SCHEDULERS * WARP);
    return (tensor && doubled ? 2 : 1) * MAX_SUM_WORDS / shape.sumWords(tensor);
  }

  /** The smallest tile for each number of threads along a side, and those that suit wide reads. */
  private static int[] tiles(int side, int largest) {
    return IntStream.rangeClosed(1, Math.min(largest, side))
        .filter(
            tile -> tile == 4 || tile == 8 || tile == Math.ceilDiv(side, Math.ceilDiv(side, tile)))
        .toArray();
  }

  private void addBlocks(
      Set<Configuration> all, int threads, int tileRows, int tileColumns, boolean tensor) {
    addGroups(all, largestBlock(threads, tileRows, tileColumns, tensor, blockSides(shape.m())));
    // Whole columns of c are stored as one run.
    addGroups(all, largestBlock(threads, tileRows, tileColumns, tensor, List.of(shape.m())));
  }

  private void addGroups(Set<Configuration> all, Configuration block) {
    int threads = block.groupThreads();
    int threadsPerItem = block.threadsDown() * block.threadsAcross();
    int sums = block.tileRows() * shape.sumColumns(block.tensor(), block.tileColumns());
    if (threadsPerItem > threads || sums > mostSums(block.tensor(), threadsPerItem)) {
      return;
    }
    int lineBytes = (block.blockRows() + block.blockColumns()) * shape.precision().bytes();
    int unit = shape.precision().isNarrow() ? 16 : 8;
    for (int bytes : INPUT_BYTES) {
      int items = 1;
      int depth = Math.max(unit, bytes / (2 * lineBytes) / unit * unit);
      if (shape.k() > 0 && shape.k() <= 2 * depth) {
        depth = shape.k();
        int fitting = Math.max(1, bytes / (lineBytes * depth));
        items =
            shape.blocks(block) == 1
                ? Math.min(threads / threadsPerItem * rounds(block), fitting)
                : 1;
      } else if (shape.k() > 0) {
        depth = Math.ceilDiv(shape.k(), Math.ceilDiv(shape.k(), depth) * unit) * unit;
      }
      // Threads without a tile are kept only where they have much to copy.
      int copying = Math.min(threads, Integer.highestOneBit(items * lineBytes * depth / 128));
      int groupThreads =
          Math.min(threads, Math.ceilDiv(Math.max(items * threadsPerItem, copying), WARP) * WARP);
      all.add(
          new Configuration(
              groupThreads,
              items,
              block.blockRows(),
              block.blockColumns(),
              depth,
              block.tileRows(),
              block.tileColumns(),
              block.tensor()));
    }
  }

  /** One thread takes several products where each has few bytes. */
  private int rounds(Configuration block) {
    if (!device.gpu() || block.threadsDown() * block.threadsAcross() > 1) {
      return 1;
    }
    return Math.max(
        1, THREAD_BYTES / ((shape.m() + shape.n()) * shape.k() * shape.precision().bytes()));
  }

  /** The whole product if so many threads cover it, or else the blocks that load the least. */
  private Configuration largestBlock(
      int threads, int tileRows, int tileColumns, boolean tensor, List<Integer> heights) {
    Configuration best =
        new Configuration(threads, 1, shape.m(), shape.n(), 0, tileRows, tileColumns, tensor);
    long leastLoads = Long.MAX_VALUE;
    for (int rows : heights) {
      for (int columns : blockSides(shape.n())) {
        Configuration block =
            new Configuration(threads, 1, rows, columns, 0, tileRows, tileColumns, tensor);
        long loads = (long) shape.blocks(block) * (rows + columns);
        if (block.threadsDown() * block.threadsAcross() <= threads && loads < leastLoads) {
          best = block;
          leastLoads = loads;
        }
      }
    }
    return best;
  }

  /** The sides of equal blocks, from the whole side down. */
  private static List<Integer> blockSides(int side) {
    List<Integer> sides = new ArrayList<>(List.of(side));
    for (int parts = 2; sides.getLast() > BLOCK_MULTIPLE; parts += Math.ceilDiv(parts, 8)) {
      sides.add(Math.ceilDiv(side, parts * BLOCK_MULTIPLE) * BLOCK_MULTIPLE);
    }
    return sides;
  }
}
