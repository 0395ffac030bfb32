package dev.jetblast.internal.gpu.kernel;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.operation.Gemm;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.View;
import java.util.List;
import java.util.Optional;

/**
 * The family of {@code gemm_tiled.cl}, which takes every product on every device.
 *
 * @param largestBlock the side of the largest tile that suits the operation's size
 */
record TiledGemm(
    Precision precision, boolean aAlongDepth, boolean bAlongDepth, int width, int largestBlock)
    implements Variant<Gemm, TiledGemm.Configuration> {

  /** A group's tile, the slice of the depth that it stages, and a thread's tile. */
  record Configuration(
      int blockRows, int blockColumns, int blockDepth, int tileRows, int tileColumns) {
    int threads() {
      return blockRows / tileRows * (blockColumns / tileColumns);
    }
  }

  /** From the fastest on a large product down to what the smallest device can run. */
  private static final List<Configuration> CANDIDATES =
      List.of(
          new Configuration(128, 128, 16, 8, 8),
          new Configuration(128, 128, 8, 8, 8),
          new Configuration(128, 128, 8, 16, 8),
          new Configuration(128, 128, 8, 8, 16),
          new Configuration(128, 64, 8, 8, 8),
          new Configuration(128, 64, 16, 8, 8),
          new Configuration(128, 64, 8, 8, 4),
          new Configuration(64, 64, 16, 8, 4),
          new Configuration(64, 64, 16, 4, 4),
          new Configuration(64, 64, 8, 4, 4),
          new Configuration(32, 32, 8, 4, 4),
          new Configuration(16, 16, 8, 2, 2),
          new Configuration(16, 16, 8, 4, 4),
          new Configuration(8, 8, 8, 8, 8));

  private static final int MOST_SUM_BYTES = 512;

  static Optional<Variant<Gemm, ?>> of(Gemm operation, DeviceTraits device) {
    View c = operation.c();
    int widest = Alignment.widest(c.precision());
    boolean wide =
        Alignment.ofColumns(Alignment.inLines(operation.a())) == widest
            && Alignment.ofColumns(Alignment.inLines(operation.b())) == widest
            && Alignment.ofColumnStarts(c) == widest;
    return Optional.of(
        new TiledGemm(
            c.precision(),
            operation.a().rowStride() != 1,
            operation.b().rowStride() == 1,
            wide ? widest : 1,
            largestBlock(c, device)));
  }

  static int largestBlock(View c, DeviceTraits device) {
    long shorter = Math.min(c.rows(), c.columns());
    if (!device.gpu()) {
      return 32;
    }
    for (int block = 128; block > 16; block /= 2) {
      long tiles = Math.ceilDiv(c.rows(), block) * Math.ceilDiv(c.columns(), block) * c.count();
      if (shorter > block / 2 && (block == 32 || 4 * tiles >= 3L * device.computeUnits())) {
        return block;
      }
    }
    return 16;
  }

  @Override
  public List<Configuration> configurations(DeviceTraits device) {
    return CANDIDATES.stream()
        .filter(candidate -> candidate.blockRows <= largestBlock)
        .filter(candidate -> sumBytes(candidate) <= MOST_SUM_BYTES || candidate.threads() == 1)
        .filter(candidate -> source(candidate).fits(device))
        .toList();
  }

  private int sumBytes(Configuration configuration) {
    return configuration.tileRows * configuration.tileColumns * precision.arithmetic().bytes();
  }

  @Override
  public Source source(Configuration configuration) {
    int lineBytes =
        (configuration.blockRows + configuration.blockColumns) * precision.arithmetic().bytes()
            + 2 * Alignment.PACK_BYTES;
    // With up to 64 registers of sums a thread fits in 128, so that 512 threads hide the barriers.
    int residentThreads = sumBytes(configuration) <= 256 ? 512 : 256;
    return new Source(
        List.of("gemm_common.h", "gemm_tiled.cl"),
        configuration.threads(),
        2 * configuration.blockDepth * lineBytes,
        Math.min(8, residentThreads / configuration.threads()),
        List.of(this, configuration));
  }

  @Override
  public void launch(Gemm operation, Configuration configuration, Launcher launcher) {
    launchTiles(operation, configuration.blockRows, configuration.blockColumns, launcher);
  }

  /** Launches a kernel with the parameters of {@code gemm_common.h}, a group for each tile. */
  static void launchTiles(Gemm operation, int blockRows, int blockColumns, Launcher launcher) {
    View c = operation.c();
    long tilesDown = Math.ceilDiv(c.rows(), blockRows);
    long tilesAcross = Math.ceilDiv(c.columns(), blockColumns);
    launcher
        .size(c.rows())
        .size(c.columns())
        .size(operation.depth())
        .size(tilesDown)
        .size(tilesAcross)
        .scalar(operation.alpha(), c.precision())
        .view(operation.a())
        .view(operation.b())
        .scalar(operation.beta(), c.precision())
        .view(c)
        .structure(c)
        .launch(tilesDown * tilesAcross * c.count());
  }
}
