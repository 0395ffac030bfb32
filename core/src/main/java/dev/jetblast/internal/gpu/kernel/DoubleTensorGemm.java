package dev.jetblast.internal.gpu.kernel;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.operation.Gemm;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.View;
import java.util.List;
import java.util.Optional;

/**
 * The family of {@code gemm_double_tensor.cl}. FP64 tensor cores round as a chain of fused
 * multiply-adds does, so it gives the bits of {@link TiledGemm}.
 *
 * @param largestBlock the side of the largest tile that suits the operation's size
 */
record DoubleTensorGemm(
    Precision precision, boolean aAlongDepth, boolean bAlongDepth, int width, int largestBlock)
    implements Variant<Gemm, DoubleTensorGemm.Configuration> {

  /** A group's tile, the slice of the depth in each stage of the ring, and a warp's tile. */
  record Configuration(
      int blockRows, int blockColumns, int blockDepth, int stages, int warpRows, int warpColumns) {
    int threads() {
      return 32 * (blockRows / warpRows) * (blockColumns / warpColumns);
    }
  }

  private static final List<Configuration> CANDIDATES =
      List.of(
          new Configuration(128, 64, 16, 3, 64, 32),
          new Configuration(128, 128, 16, 4, 64, 32),
          new Configuration(128, 128, 32, 3, 64, 32),
          new Configuration(128, 128, 16, 4, 32, 64),
          new Configuration(128, 64, 16, 3, 32, 64),
          new Configuration(128, 64, 16, 3, 32, 32),
          new Configuration(128, 64, 32, 2, 64, 32),
          new Configuration(64, 64, 16, 3, 32, 32),
          new Configuration(64, 64, 16, 2, 32, 32),
          new Configuration(32, 32, 16, 4, 16, 16));

  static Optional<Variant<Gemm, ?>> of(Gemm operation, DeviceTraits device) {
    View c = operation.c();
    if (c.precision() != Precision.F64
        || !device.hasFastDoubleTensorCores()
        || Math.min(c.rows(), c.columns()) <= 16) {
      return Optional.empty();
    }
    return Optional.of(
        new DoubleTensorGemm(
            c.precision(),
            operation.a().rowStride() != 1,
            operation.b().rowStride() == 1,
            Alignment.allOrOne(
                Alignment.inLines(operation.a()), Alignment.inLines(operation.b()), c),
            TiledGemm.largestBlock(c, device)));
  }

  @Override
  public List<Configuration> configurations(DeviceTraits device) {
    return CANDIDATES.stream()
        .filter(candidate -> candidate.blockRows <= largestBlock && source(candidate).fits(device))
        .toList();
  }

  @Override
  public Source source(Configuration configuration) {
    int elements =
        staged(aAlongDepth, configuration.blockRows, configuration)
            + staged(bAlongDepth, configuration.blockColumns, configuration);
    int residentThreads = configuration.warpRows * configuration.warpColumns > 1024 ? 256 : 512;
    return new Source(
        List.of("gemm_common.h", "gemm_double_tensor.cl"),
        configuration.threads(),
        configuration.stages * elements * Double.BYTES,
        residentThreads / configuration.threads(),
        List.of(this, configuration));
  }

  private static int staged(boolean alongDepth, int side, Configuration configuration) {
    return side * configuration.blockDepth + 4 * (alongDepth ? side : configuration.blockDepth);
  }

  @Override
  public void launch(Gemm operation, Configuration configuration, Launcher launcher) {
    TiledGemm.launchTiles(operation, configuration.blockRows, configuration.blockColumns, launcher);
  }
}
