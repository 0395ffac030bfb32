package dev.jetblast.internal.gpu.kernel.product;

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
  private static final int MAX_SUM_BYTES = 256;

  /** Blocks start at multiples of this, so that they are as aligned as their item. */
  private static final int BLOCK_MULTIPLE = 8;

  /** The sizes of a group's inputs that are tried. */
  private static final int[] INPUT_BYTES = {6 << 10, 14 << 10, 28 << 10, 56 << 10};

  List<Configuration> ranked() {
    Set<Configuration> all = new LinkedHashSet<>();
    boolean narrowTensor = shape.narrowTensorCores();
    if (!narrowTensor) {
      addTiles(all, false);
    }
    if (narrowTensor || (shape.precision() == Precision.F64 && device.hasFastDoubleTensorCores())) {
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
    int mostSums = MAX_SUM_BYTES / shape.precision().arithmetic().bytes();
    for (int rows : tensor ? tiles(Math.ceilDiv(shape.m(), 8), 14) : tiles(shape.m(), 8)) {
      for (int columns : tiles(tensor ? Math.ceilDiv(shape.n(), 8) : shape.n(), tensor ? 16 : 8)) {
        int tileRows = tensor ? 2 * rows : rows;
        if (tileRows * (tensor ? columns + columns % 2 : columns) <= mostSums) {
          for (int threads = device.threads();
              threads >= Math.min(64, device.threads());
              threads /= 2) {
            addGroups(all, threads, tileRows, columns, tensor);
          }
        }
      }
    }
  }

  /** The smallest tile for each number of threads along a side, and those that suit wide reads. */
  private static int[] tiles(int side, int largest) {
    return IntStream.rangeClosed(1, Math.min(largest, side))
        .filter(
            tile -> tile == 4 || tile == 8 || tile == Math.ceilDiv(side, Math.ceilDiv(side, tile)))
        .toArray();
  }

  private void addGroups(
      Set<Configuration> all, int threads, int tileRows, int tileColumns, boolean tensor) {
    Configuration block = largestBlock(threads, tileRows, tileColumns, tensor);
    int threadsPerItem = block.threadsDown() * block.threadsAcross();
    if (threadsPerItem > threads) {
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
        items = shape.blocks(block) == 1 ? Math.min(threads / threadsPerItem, fitting) : 1;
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
              tileRows,
              tileColumns,
              tensor));
    }
  }

  /** The whole product if so many threads cover it, or else the blocks that load the least. */
  private Configuration largestBlock(int threads, int tileRows, int tileColumns, boolean tensor) {
    Configuration best =
        new Configuration(threads, 1, shape.m(), shape.n(), 0, tileRows, tileColumns, tensor);
    long leastLoads = Long.MAX_VALUE;
    for (int rows : blockSides(shape.m())) {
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
