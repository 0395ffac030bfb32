package dev.jetblast.internal.gpu.kernel;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.gpu.kernel.SmallGemm.Access;
import dev.jetblast.internal.gpu.kernel.SmallGemm.Configuration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Lists the legal configurations of a {@link SmallGemm} and ranks them by a cost model. */
record SmallGemmSearch(SmallGemm shape, DeviceTraits device) {
  private static final int WARP = 32;
  private static final int MOST_SUM_BYTES = 256;
  private static final int MOST_LOAD_BYTES = 320;

  /** What one compute unit of an H100 gets from memory in a cycle. */
  private static final double MEMORY_BYTES_PER_CYCLE = 13;

  List<Configuration> ranked() {
    List<Map.Entry<Configuration, Double>> costs = new ArrayList<>();
    for (int tileRows : tiles(shape.m())) {
      for (int tileColumns : tiles(shape.n())) {
        if (tileRows * tileColumns * shape.precision().arithmetic().bytes() > MOST_SUM_BYTES) {
          continue;
        }
        int threadsPerItem = Math.ceilDiv(shape.m(), tileRows) * Math.ceilDiv(shape.n(), tileColumns);
        for (int limit = device.threads(); limit >= Math.min(64, device.threads()); limit /= 2) {
          int items = limit / threadsPerItem / itemMultiple() * itemMultiple();
          int threads = Math.min(limit, Math.ceilDiv(items * threadsPerItem, WARP) * WARP);
          for (int depth : depths()) {
            Configuration candidate = new Configuration(threads, items, tileRows, tileColumns, depth);
            if (items > 0 && loadBytes(candidate) <= MOST_LOAD_BYTES && shape.source(candidate).fits(device)) {
              costs.add(Map.entry(candidate, cost(candidate)));
            }
          }
        }
      }
    }
    costs.sort(Comparator.comparingDouble(Map.Entry::getValue));
    return costs.stream().map(Map.Entry::getKey).distinct().toList();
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
        Math.max(itemMultiple(shape.b(), shape.k() * shape.n()), itemMultiple(shape.c(), shape.m() * shape.n())));
  }

  private static int itemMultiple(Access access, int size) {
    return access.width() / Alignment.dividing(size, access.width());
  }

  private int[] depths() {
    int aLength = shape.a().transposed() ? shape.k() : shape.m();
    int bLength = shape.b().transposed() ? shape.n() : shape.k();
    if (aLength % shape.a().width() != 0 || bLength % shape.b().width() != 0) {
      return new int[] {shape.k()};
    }
    int unit = Alignment.widest(shape.precision());
    return IntStream.of(1, 2, 3, 4, 8, 16)
        .map(slices -> Math.min(shape.k(), Math.ceilDiv(shape.k(), slices * unit) * unit))
        .filter(depth -> depth == shape.k() || depth >= 16)
        .distinct()
        .toArray();
  }

  /** The bytes that a thread has in flight. */
  private double loadBytes(Configuration configuration) {
    double elements = configuration.items() * configuration.depth() * (double) (shape.m() + shape.n());
    return elements * shape.precision().bytes() / configuration.groupThreads();
  }

  /** Estimated time, as a multiple of the time that memory alone would take. */
  private double cost(Configuration configuration) {
    int bytes = shape.precision().bytes();
    int slices = Math.ceilDiv(shape.k(), configuration.depth());
    double memory = (shape.m() * shape.k() + shape.k() * shape.n() + shape.m() * shape.n()) * bytes / MEMORY_BYTES_PER_CYCLE;
    double threadSteps = (double) slices * configuration.depth() * configuration.groupThreads() / configuration.items();
    int components = shape.precision().components();
    int lanes = shape.precision().isDouble() ? 64 : 128;
    double arithmetic = threadSteps * configuration.tileRows() * configuration.tileColumns() * components * components / lanes;
    double shared = threadSteps * (configuration.tileRows() + configuration.tileColumns()) * Math.max(bytes, 4) / 256;
    double inFlight = Math.abs(Math.log(loadBytes(configuration) / 96));
    return 1 + 0.3 * (arithmetic + shared) / memory + 0.05 * inFlight + 0.01 * slices + configuration.groupThreads() / 25600.0;
  }
}
