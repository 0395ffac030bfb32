package dev.jetblast.internal.gpu.kernel.product;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.gpu.kernel.product.BatchGemm.Configuration;
import dev.jetblast.internal.operation.Precision;

/**
 * The cost model of one configuration of {@link BatchGemm}. A group occupies several parts of its
 * compute unit at once, and the busiest decides. The constants are fitted to a Hopper GPU, in
 * cycles of one compute unit and in instructions of one warp.
 */
record BatchCost(BatchGemm shape, Configuration tiling, BatchStaging staging, DeviceTraits device) {
  /** The shared memory of an H100's compute unit. */
  static final int LARGEST_SHARED_BYTES = 228 << 10;

  /** The depth that is assumed for the parts of a split product. */
  private static final int PART_DEPTH = 1024;

  private static final double MEMORY_BYTES_PER_CYCLE = 11.4;
  private static final double CACHE_BYTES_PER_CYCLE = 25;
  private static final double INSTRUCTIONS_PER_CYCLE = 4.1;

  /** What each run costs beyond its own bytes, since its ends share sectors with other runs. */
  private static final double RUN_BYTES = 40;

  /** The cycles between two instructions of one warp, which mostly depend on each other. */
  private static final double WARP_CYCLES = 1.4;

  private static final int SETUP_INSTRUCTIONS = 50;
  private static final int SLICE_INSTRUCTIONS = 88;
  private static final int EPILOGUE_INSTRUCTIONS = 8;

  /** A tensor core's instruction, with the wait for its result. */
  private static final int MMA_INSTRUCTIONS = 9;

  /** An access to memory, with the arithmetic of its address. */
  private static final double ACCESS_INSTRUCTIONS = 2.5;

  /** Reads of shared memory hide their conflicts better than the stores of c do. */
  private static final double READ_WEIGHT = 0.6;

  private static final double STORE_WEIGHT = 1.4;

  /** How much longer than its share of the bandwidth a group waits for memory. */
  private static final double MEMORY_WAIT = 1.25;

  private static final int GROUP_LATENCY = 730;
  private static final int SLICE_LATENCY = 900;

  /** Starting a group, which a compute unit does one at a time. */
  private static final int GROUP_CYCLES = 160;

  /** The cycles for one item. */
  double cycles() {
    double groups = (double) shape.blocks(tiling) / tiling.items();
    double elements =
        (shape.m() + shape.n()) * depth() + (shape.k() > 0 ? shape.m() * shape.n() : 0);
    int bytes = shape.precision().bytes();
    double cutRuns =
        slices()
                * (cutRuns(staging.a, shape.a().kMajor() ? depth() : shape.m())
                    + cutRuns(staging.b, shape.b().kMajor() ? depth() : shape.n()))
            + cutRuns(staging.c, shape.m());
    double memory = (elements * bytes / groups + RUN_BYTES * cutRuns) / MEMORY_BYTES_PER_CYCLE;
    double loaded =
        tiling.items() * depth() * (tiling.blockRows() + tiling.blockColumns()) * bytes
            + RUN_BYTES * slices() * (staging.a.layout().runs() + staging.b.layout().runs());
    double shared =
        READ_WEIGHT * slices() * (staging.a.sharedCycles() + staging.b.sharedCycles())
            + STORE_WEIGHT * staging.c.sharedCycles();
    double instructions = instructions();
    double multiplying = multiplications() * multiplicationCycles();
    // A complex product keeps a warp's own tensor core busy for long enough to count.
    double waiting =
        tiling.tensor() && shape.precision().isComplex()
            ? multiplying * BatchStaging.SCHEDULERS / staging.warps()
            : 0;
    double lifetime =
        GROUP_LATENCY
            + SLICE_LATENCY * Math.ceil(slices())
            + MEMORY_WAIT * memory
            + waiting
            + WARP_CYCLES * instructions * tiling.rounds() / staging.warps();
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
            multiplying,
            lifetime / staging.residentGroups(unitBytes),
            GROUP_CYCLES);
  }

  /** The runs that are only a part of one of the operand's lines. */
  private static int cutRuns(BatchStaging.Traffic operand, double lineLength) {
    BlockLayout layout = operand.layout();
    return layout.run() == BlockLayout.Run.LINE && layout.length() < lineLength ? layout.runs() : 0;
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
    double blocks = rows * shape.sumColumns(true, columns) / 4.0;
    return staging.warps()
        * (tiling.tensor()
            ? blocks * Math.ceil(depth() / staging.step())
            : rows * columns * parts() * depth());
  }

  private double multiplicationCycles() {
    Precision precision = shape.precision();
    if (tiling.tensor()) {
      return precision.isNarrow() ? 1 : 5.4 * parts();
    }
    return precision.isDouble() ? 1 : 0.5;
  }

  private double instructions() {
    int rows = tiling.tileRows();
    int columns = tiling.tileColumns();
    double widening =
        shape.precision().isNarrow() && !tiling.tensor() ? (rows + columns) * depth() : 0;
    double copying =
        slices() * (staging.a.instructions() + staging.b.instructions()) + staging.c.instructions();
    return multiplications() * (tiling.tensor() ? MMA_INSTRUCTIONS : 1)
        + staging.warps() * (widening / 2 + EPILOGUE_INSTRUCTIONS * rows * columns * parts())
        + ACCESS_INSTRUCTIONS * copying
        + (SETUP_INSTRUCTIONS + SLICE_INSTRUCTIONS * (Math.ceil(slices()) - 1))
            * tiling.groupThreads()
            / BatchStaging.WARP;
  }
}
