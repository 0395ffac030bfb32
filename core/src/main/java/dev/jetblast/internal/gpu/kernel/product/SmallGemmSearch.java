package dev.jetblast.internal.gpu.kernel.product;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.gpu.kernel.Alignment;
import dev.jetblast.internal.gpu.kernel.product.SmallGemm.Access;
import dev.jetblast.internal.gpu.kernel.product.SmallGemm.Configuration;
import dev.jetblast.internal.operation.Precision;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Lists the legal configurations of a {@link SmallGemm} and ranks them by a cost model. */
record SmallGemmSearch(SmallGemm shape, DeviceTraits device) {
  private static final int WARP = 32;
  private static final int MAX_SUM_BYTES = 256;
  private static final int MAX_LOAD_BYTES = 320;

  /** What one compute unit of an H100 gets from memory in a cycle. */
  private static final double MEMORY_BYTES_PER_CYCLE = 13;

  List<Configuration> ranked() {
    List<Configuration> legal = new ArrayList<>();
    for (int tileRows : tiles(shape.m())) {
      for (int tileColumns : tiles(shape.n())) {
        addGroups(legal, tileRows, tileColumns, false);
      }
    }
    if (shape.precision() == Precision.F64
        && device.hasFastDoubleTensorCores()
        && Math.min(shape.m(), shape.n()) > 16) {
      for (int tileRows = 2; tileRows <= 8; tileRows += 2) {
        for (int tileColumns = 2; tileColumns <= 8; tileColumns += 2) {
          addGroups(legal, tileRows, tileColumns, true);
        }
      }
    }
    return legal.stream()
        .distinct()
        .map(configuration -> Map.entry(configuration, cost(configuration)))
        .sorted(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey)
        .toList();
  }

  private void addGroups(List<Configuration> legal, int tileRows, int tileColumns, boolean tensor) {
    if (tileRows * tileColumns * shape.precision().arithmetic().bytes() > MAX_SUM_BYTES) {
      return;
    }
    boolean asyncCopy =
        device.computeCapability() >= 80
            && Math.min(shape.a().width(), shape.b().width()) * shape.precision().bytes() >= 4;
    int threadsPerItem =
        shape.threadsDown(tileRows, tensor) * shape.threadsAcross(tileColumns, tensor);
    for (int limit = device.threads(); limit >= Math.min(64, device.threads()); limit /= 2) {
      int items = limit / threadsPerItem / itemMultiple() * itemMultiple();
      int threads = Math.min(limit, Math.ceilDiv(items * threadsPerItem, WARP) * WARP);
      for (int depth : depths(tensor)) {
        Configuration candidate =
            new Configuration(threads, items, tileRows, tileColumns, depth, asyncCopy, tensor);
        if (items > 0
            && (!tensor || depth % 4 == 0)
            && loadBytes(candidate) <= (asyncCopy ? 2 : 1) * MAX_LOAD_BYTES
            && shape.source(candidate).fits(device)) {
          legal.add(candidate);
        }
      }
    }
  }

  /** Tile sides that leave no thread without work. */
  private static int[] tiles(int side) {
    return IntStream.of(1, 2, 3, 4, 6, 8)
        .filter(tile -> tile <= side && (side % tile == 0 || tile % 3 != 0 || side < 8))
        .toArray();
  }

  /** Where loads cross items, each group must start on a whole load. */
  private int itemMultiple() {
    return Math.max(
        itemMultiple(shape.a(), shape.m() * shape.k()),
        Math.max(
            itemMultiple(shape.b(), shape.k() * shape.n()),
            itemMultiple(shape.c(), shape.m() * shape.n())));
  }

  private static int itemMultiple(Access access, int size) {
    return access.width() / Alignment.dividing(size, access.width());
  }

  private int[] depths(boolean tensor) {
    int aLength = shape.a().transposed() ? shape.k() : shape.m();
    int bLength = shape.b().transposed() ? shape.n() : shape.k();
    if (aLength % shape.a().width() != 0 || bLength % shape.b().width() != 0) {
      return new int[] {shape.k()};
    }
    int unit = Alignment.widest(shape.precision());
    // Tensor cores take four depths at a time, and zeros make up the last of them.
    int whole = tensor ? Math.ceilDiv(shape.k(), 4) * 4 : shape.k();
    return IntStream.of(1, 2, 3, 4, 8, 16)
        .map(slices -> Math.min(whole, Math.ceilDiv(whole, slices * unit) * unit))
        .filter(depth -> depth == whole || depth >= 16)
        .distinct()
        .toArray();
  }

  /** The bytes that a thread has in flight. */
  private double loadBytes(Configuration configuration) {
    double elements =
        configuration.items() * configuration.depth() * (double) (shape.m() + shape.n());
    return elements * shape.precision().bytes() / configuration.groupThreads();
  }

  /**
   * Estimated time, as a multiple of the time that memory alone would take. The weights are fitted
   * to timings of all candidates on an H100.
   */
  private double cost(Configuration configuration) {
    SmallGemmStaging staging = SmallGemmStaging.of(shape, configuration);
    int bytes = shape.precision().bytes();
    int components = shape.precision().components();
    int slices = Math.ceilDiv(shape.k(), configuration.depth());
    int itemBytes = (shape.m() * shape.k() + shape.k() * shape.n() + shape.m() * shape.n()) * bytes;
    double threadSteps =
        (double) slices
            * configuration.depth()
            * configuration.groupThreads()
            / configuration.items();
    int products = configuration.tileRows() * configuration.tileColumns() * components * components;
    double reads =
        configuration.tileRows() * readCycles(staging.a())
            + configuration.tileColumns() * readCycles(staging.b());
    double stepCycles =
        configuration.tensor()
            ? products / 128.0 + reads / 3
            : products / (shape.precision().isDouble() ? 64.0 : 128.0) + reads;
    double work = threadSteps * stepCycles / (itemBytes / MEMORY_BYTES_PER_CYCLE);
    double loadImbalance = Math.abs(Math.log(loadBytes(configuration) / 64));
    // Groups start at a limited rate, and many sums leave registers for few threads.
    double tooSmall = Math.max(0, 1 - configuration.items() * itemBytes / 3072.0);
    double crowded = configuration.tileRows() * configuration.tileColumns() > 32 ? 0.1 : 0;
    // Each narrow load holds registers for its address, unless there is one item in one slice.
    double addressing =
        shape.isLargeAndUnaligned()
            ? (configuration.items() > 1 ? 0.5 : 0) + (slices > 1 ? 0.5 : 0)
            : 0;
    double ties =
        configuration.tensor()
            ? configuration.tileColumns() / 50.0 - configuration.groupThreads() / 12800.0
            : configuration.tileColumns() / 4000.0 + configuration.groupThreads() / 12800.0;
    return 1
        + 0.3 * work
        + 0.06 * loadImbalance
        + 0.1 * (slices - 1)
        + tooSmall / 2
        + crowded
        + addressing
        + ties;
  }

  /** The share of a cycle that one thread's element costs shared memory; wide reads serve pairs. */
  private double readCycles(SmallGemmStaging.Lines lines) {
    return Math.max(shape.precision().bytes(), 4)
        / (lines.readWidth() > 1 || shape.precision().bytes() > 4 ? 256.0 : 128.0);
  }
}
