package dev.jetblast.internal.gpu.kernel;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.operation.Gemm;
import dev.jetblast.internal.operation.Gemm.Multiplication;
import dev.jetblast.internal.operation.Memory;

/**
 * How the tiles of a product pass through the compute units. Those of a last wave that would leave
 * units idle may each be shared by several groups; see {@code gemm_share.h}.
 *
 * @param parts the groups for each shared tile
 * @param time the work of the busiest unit, in multiplications
 */
record Waves(long wholeTiles, int sharedTiles, int parts, double time) {

  // The costs are fitted to an H100's times for square products from 512 to 4097.

  /** The multiplications that take as long as bringing one element to a tile. */
  private static final int LOAD_COST = 8;

  /** The multiplications that take as long as the rest of a step of the depth. */
  private static final int STEP_COST = 128;

  /** The steps of the depth that take as long as starting a part and handing it in. */
  private static final int HANDING_COST = 40;

  /** The steps of the depth that take as long as reading a part back. */
  private static final int GATHERING_COST = 16;

  /** What a group loses when no other on its unit hides its waits. */
  private static final double LONE_COST = 0.1;

  private static final int MOST_PARTS = 8;
  private static final int SHORTEST_PART = 64;

  /**
   * Only NVIDIA's GPUs are known to let groups pass data within a launch. Their OpenCL does not
   * bound a kernel's registers, and the few more that sharing takes halve the groups on a unit. The
   * items of a batch are all summed alike, and the faster kinds of multiplication end before a part
   * would be handed in.
   */
  static boolean canShare(Gemm operation, DeviceTraits device) {
    return device.language() == DeviceTraits.Language.CUDA
        && device.computeCapability() >= 70
        && operation.c().count() == 1
        && operation.c().structure().isDense()
        && !operation.a().precision().isNarrow()
        && operation.multiplication() == Multiplication.IN_FULL
        && !SmallGemm.covers(operation, device);
  }

  /** The quickest way for tiles of this size. */
  static Waves of(Gemm operation, int rows, int columns, boolean sharing, DeviceTraits device) {
    long tiles = GemmClass.tiles(operation.c(), rows, columns);
    int units = device.computeUnits();
    double step = rows * columns + LOAD_COST * (rows + columns) + STEP_COST;
    double tile = step * Math.max(1, operation.depth());
    long waves = Math.ceilDiv(tiles, units);
    Waves best = new Waves(tiles, 0, 1, (waves == 1 ? 1 + LONE_COST : waves) * tile);
    int last = (int) (tiles % units);
    long mostParts =
        sharing && last > 0 ? Math.min(MOST_PARTS, operation.depth() / SHORTEST_PART) : 1;
    for (int parts = 2; parts <= mostParts; parts++) {
      int rounds = Math.ceilDiv(last * parts, units);
      double lone = waves == 2 ? 1 : waves == 1 && rounds == 1 ? 1.0 / parts : 0;
      double time =
          (waves - 1 + (double) rounds / parts + lone * LONE_COST) * tile
              + (rounds * HANDING_COST + parts * GATHERING_COST) * step;
      if (time < best.time) {
        best = new Waves(tiles - last, last, parts, time);
      }
    }
    return best;
  }

  /** Launches a kernel whose parameters are those of {@code gemm_common.h} and of sharing. */
  static void launch(
      Gemm operation, GemmClass product, int rows, int columns, int sumBytes, Launcher launcher) {
    if (!product.sharesTiles()) {
      launcher.launch(GemmClass.addParameters(operation, rows, columns, launcher));
      return;
    }
    Waves waves = of(operation, rows, columns, true, launcher.device());
    long bytes = (long) waves.sharedTiles * waves.parts * rows * columns * sumBytes;
    if (bytes > launcher.executor().workspaceShare()) {
      waves = of(operation, rows, columns, false, launcher.device());
    }
    try (Memory partials = waves.parts > 1 ? launcher.executor().workspace(bytes) : null) {
      GemmClass.addParameters(operation, rows, columns, launcher);
      launcher
          .size(waves.wholeTiles)
          .integer(waves.sharedTiles)
          .integer(waves.parts)
          .pointer(partials)
          .tickets()
          .launch(waves.wholeTiles + (long) waves.sharedTiles * waves.parts);
    }
  }
}
