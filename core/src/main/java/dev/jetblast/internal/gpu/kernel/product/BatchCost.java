package dev.jetblast.internal.gpu.kernel.product;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.gpu.kernel.product.BatchGemm.Configuration;
import dev.jetblast.internal.operation.Precision;

/**
 * The cost model of one configuration of {@link BatchGemm}. A group occupies several parts of its
 * compute unit at once, and the busiest decides. The constants are estimates for an H100, in cycles
 * of one compute unit and in instructions of one warp.
 */
record BatchCost(BatchGemm shape, Configuration tiling, BatchStaging staging, DeviceTraits device) {
  /** The shared memory of an H100's compute unit. */
  static final int LARGEST_SHARED_BYTES = 228 << 10;

  /** The depth that is assumed for the parts of a split product. */
  private static final int PART_DEPTH = 1024;

  private static final double MEMORY_BYTES_PER_CYCLE = 13;
  private static final double CACHE_BYTES_PER_CYCLE = 25;
  private static final double INSTRUCTIONS_PER_CYCLE = 3.5;

  /** The cycles between two instructions of one warp, which mostly depend on each other. */
  private static final double WARP_CYCLES = 2.5;

  private static final int SETUP_INSTRUCTIONS = 90;
  private static final int EPILOGUE_INSTRUCTIONS = 4;
  private static final int GROUP_LATENCY = 1000;
  private static final int SLICE_LATENCY = 500;

  /** The cycles for one item. */
  double cycles() {
    double groups = (double) shape.blocks(tiling) / tiling.items();
    double elements =
        (shape.m() + shape.n()) * depth() + (shape.k() > 0 ? shape.m() * shape.n() : 0);
    int bytes = shape.precision().bytes();
    double memory = elements * bytes / MEMORY_BYTES_PER_CYCLE / groups;
    double loaded = tiling.items() * depth() * (tiling.blockRows() + tiling.blockColumns()) * bytes;
    double shared =
        slices() * (staging.a.sharedCycles() + staging.b.sharedCycles()) + staging.c.sharedCycles();
    double instructions = instructions();
    double lifetime =
        GROUP_LATENCY
            + SLICE_LATENCY * Math.ceil(slices())
            + memory
            + WARP_CYCLES * instructions / staging.warps();
    int unitBytes =
        device.hasFastDoubleTensorCores()
            ? LARGEST_SHARED_BYTES
            : Math.max(device.sharedBytes(), 64 << 10);
    return groups
        * Speeds.overlapped(
            memory,
            loaded / CACHE_BYTES_PER_CYCLE,
            shared,
            instructions / INSTRUCTIONS_PER_CYCLE,
            multiplications() * multiplicationCycles(),
            lifetime / staging.residentGroups(unitBytes));
  }

  private double depth() {
    return shape.k() > 0 ? shape.k() : PART_DEPTH;
  }

  private double slices() {
    return depth() / tiling.depth();
  }

  /** The real products in one of the type. */
  private int parts() {
    return shape.precision().components() * shape.precision().components();
  }

  private double multiplications() {
    int rows = tiling.tileRows();
    int columns = tiling.tileColumns();
    int blocks = rows / 2 * Math.ceilDiv(columns, 2);
    return staging.warps()
        * (tiling.tensor()
            ? blocks * Math.ceil(depth() / staging.step())
            : rows * columns * parts() * depth());
  }

  private double multiplicationCycles() {
    Precision precision = shape.precision();
    if (tiling.tensor()) {
      return precision.isNarrow() ? 1 : 4;
    }
    return precision.isDouble() ? 0.5 : 0.25;
  }

  private double instructions() {
    int rows = tiling.tileRows();
    int columns = tiling.tileColumns();
    double widening =
        shape.precision().isNarrow() && !tiling.tensor() ? (rows + columns) * depth() : 0;
    return multiplications()
        + staging.warps() * (widening + EPILOGUE_INSTRUCTIONS * rows * columns * parts())
        + slices() * (staging.a.instructions() + staging.b.instructions())
        + staging.c.instructions()
        + (double) SETUP_INSTRUCTIONS * tiling.groupThreads() / BatchStaging.WARP;
  }
}
