package dev.jetblast.internal.gpu.kernel;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.operation.Gemm;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.View;
import java.util.List;
import java.util.Optional;

/** The family of {@code gemm_tensor.cl}, for NVIDIA GPUs from Ampere on. */
record TensorGemm(GemmClass product, int width, boolean cAligned)
    implements Variant<Gemm, TensorGemm.Configuration> {

  /** A group's tile, the slice of the depth in each stage of the ring, and a warp's tile. */
  record Configuration(
      int blockRows, int blockColumns, int blockDepth, int stages, int warpRows, int warpColumns) {
    int threads() {
      return 32 * (blockRows / warpRows) * (blockColumns / warpColumns);
    }
  }

  /** The constants that follow from a configuration. */
  record Derived(int rowBlocks, int aPadding, int bPadding) {}

  private static final List<Configuration> FOR_16_BITS =
      List.of(
          new Configuration(128, 128, 32, 4, 64, 64),
          new Configuration(128, 128, 64, 3, 64, 64),
          new Configuration(128, 128, 32, 2, 64, 64),
          new Configuration(128, 128, 32, 3, 64, 32),
          new Configuration(128, 128, 32, 2, 64, 32),
          new Configuration(128, 64, 32, 3, 64, 32),
          new Configuration(64, 64, 32, 3, 32, 32),
          new Configuration(64, 64, 64, 2, 32, 32),
          new Configuration(48, 48, 48, 2, 48, 16),
          new Configuration(128, 16, 64, 3, 32, 16),
          new Configuration(16, 128, 64, 3, 16, 32),
          new Configuration(64, 16, 64, 4, 16, 16),
          new Configuration(16, 64, 64, 4, 16, 16),
          new Configuration(32, 32, 32, 2, 32, 32),
          new Configuration(32, 32, 32, 2, 32, 16),
          new Configuration(32, 32, 64, 4, 16, 16),
          new Configuration(16, 16, 32, 4, 16, 16));

  private static final List<Configuration> FOR_F64 =
      List.of(
          new Configuration(128, 64, 16, 3, 64, 32),
          new Configuration(128, 128, 16, 4, 64, 32),
          new Configuration(128, 128, 32, 3, 64, 32),
          new Configuration(128, 64, 16, 3, 32, 64),
          new Configuration(128, 64, 16, 3, 32, 32),
          new Configuration(128, 64, 32, 2, 64, 32),
          new Configuration(64, 64, 16, 3, 32, 32),
          new Configuration(64, 64, 16, 2, 32, 32),
          new Configuration(32, 32, 16, 4, 16, 16));

  private static final List<Configuration> FOR_C64 =
      List.of(
          new Configuration(64, 64, 16, 2, 32, 32),
          new Configuration(64, 64, 8, 4, 32, 32),
          new Configuration(128, 64, 16, 3, 32, 32),
          new Configuration(64, 64, 8, 2, 32, 32),
          new Configuration(32, 32, 8, 3, 16, 16));

  static Optional<Variant<Gemm, ?>> of(Gemm operation, DeviceTraits device) {
    View c = operation.c();
    Precision precision = operation.a().precision();
    boolean able =
        precision.isNarrow()
            ? device.computeCapability() >= 80
            : precision.isDouble()
                && device.hasFastDoubleTensorCores()
                && Math.min(c.rows(), c.columns()) > 16;
    // What an exact shape's kernel may take over must be summed as it would; F64 tensor cores do.
    if (!able || (precision != Precision.F64 && SmallGemm.covers(operation, device))) {
      return Optional.empty();
    }
    int width =
        Alignment.allOrOne(Alignment.inLines(operation.a()), Alignment.inLines(operation.b()));
    boolean cAligned = Alignment.ofColumnStarts(c) >= Math.min(4, Alignment.widest(precision));
    return Optional.of(new TensorGemm(GemmClass.of(operation, device), width, cAligned));
  }

  @Override
  public List<Configuration> configurations(DeviceTraits device) {
    Precision precision = product.precision();
    return (precision.isNarrow() ? FOR_16_BITS : precision.isComplex() ? FOR_C64 : FOR_F64)
        .stream()
            .filter(
                candidate ->
                    product.admits(candidate.blockRows, candidate.blockColumns)
                        && source(candidate).fits(device))
            .toList();
  }

  @Override
  public Source source(Configuration configuration) {
    Derived derived =
        new Derived(
            configuration.warpRows / 8,
            padding(product.aAlongDepth()),
            padding(product.bAlongDepth()));
    int elements =
        staged(product.aAlongDepth(), configuration.blockRows, configuration)
            + staged(product.bAlongDepth(), configuration.blockColumns, configuration);
    int sumBytes =
        configuration.warpRows
            * configuration.warpColumns
            / 32
            * product.precision().arithmetic().bytes();
    int residentThreads = sumBytes > 256 ? 256 : sumBytes > 128 ? 512 : 640;
    return new Source(
        List.of("gemm_common.h", "tensor_result.h", "gemm_tensor.cl"),
        configuration.threads(),
        configuration.stages * elements * product.precision().bytes(),
        residentThreads / configuration.threads(),
        List.of(this, configuration, derived));
  }

  /** Shifts each line by as much as one cycle of a fragment load takes from it. */
  private int padding(boolean alongDepth) {
    return product.precision().isNarrow()
        ? 8
        : product.precision().isComplex() && !alongDepth ? 2 : 4;
  }

  private int staged(boolean alongDepth, int side, Configuration configuration) {
    return side * configuration.blockDepth
        + padding(alongDepth) * (alongDepth ? side : configuration.blockDepth);
  }

  @Override
  public void launch(Gemm operation, Configuration configuration, Launcher launcher) {
    launcher.launch(
        GemmClass.addParameters(
            operation, configuration.blockRows, configuration.blockColumns, launcher));
  }
}
