package dev.jetblast.internal.gpu.kernel.product;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.gpu.kernel.Alignment;
import dev.jetblast.internal.gpu.kernel.Launcher;
import dev.jetblast.internal.gpu.kernel.Source;
import dev.jetblast.internal.gpu.kernel.Variant;
import dev.jetblast.internal.gpu.kernel.product.TileSchedule.Tile;
import dev.jetblast.internal.operation.Executor;
import dev.jetblast.internal.operation.Gemm;
import dev.jetblast.internal.operation.Gemm.Multiplication;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.View;
import java.util.List;
import java.util.Optional;

/** The family of {@code gemm_tensor.cl}, for NVIDIA GPUs from Ampere on. */
public record TensorGemm(
    GemmTraits product, Multiplication multiplication, int width, boolean cAligned)
    implements Variant<Gemm, TensorGemm.Configuration> {

  /** A group's tile, the depth of a slice, the stages of the pipeline, and a warp's tile. */
  record Configuration(
      int blockRows, int blockColumns, int blockDepth, int stages, int warpRows, int warpColumns) {
    Tile tile() {
      return new Tile(blockRows, blockColumns);
    }

    int threads() {
      return 32 * (blockRows / warpRows) * (blockColumns / warpColumns);
    }
  }

  /** The constants that follow from a configuration. */
  record Derived(int rowBlocks, int aPadding, int bPadding, boolean doubleSums) {}

  /** The fewest multiplications, counted in whole tiles, for which copying the inputs pays off. */
  private static final double MIN_REPACKED_PRODUCT = 1 << 28;

  private static final List<Configuration> FOR_16_BITS =
      List.of(
          new Configuration(128, 128, 32, 4, 64, 64),
          new Configuration(128, 128, 64, 3, 64, 64),
          new Configuration(128, 128, 32, 2, 64, 64),
          new Configuration(128, 128, 32, 3, 64, 32),
          new Configuration(128, 128, 32, 2, 64, 32),
          new Configuration(128, 64, 32, 3, 64, 32),
          new Configuration(64, 128, 32, 3, 32, 64),
          new Configuration(64, 64, 32, 3, 32, 32),
          new Configuration(64, 64, 64, 2, 32, 32),
          new Configuration(128, 32, 64, 4, 32, 16),
          new Configuration(32, 128, 64, 4, 32, 16),
          new Configuration(64, 32, 64, 3, 32, 16),
          new Configuration(32, 64, 64, 3, 32, 16),
          new Configuration(48, 48, 48, 2, 48, 16),
          new Configuration(128, 16, 64, 3, 32, 16),
          new Configuration(16, 128, 64, 3, 16, 32),
          new Configuration(64, 16, 64, 4, 16, 16),
          new Configuration(16, 64, 64, 4, 16, 16),
          new Configuration(32, 32, 32, 2, 32, 32),
          new Configuration(32, 32, 32, 2, 32, 16),
          new Configuration(32, 32, 64, 4, 16, 16),
          new Configuration(16, 16, 32, 4, 16, 16));

  private static final List<Configuration> FOR_TF32 =
      List.of(
          new Configuration(128, 128, 16, 4, 64, 64),
          new Configuration(128, 128, 16, 3, 64, 32),
          new Configuration(128, 128, 16, 2, 64, 64),
          new Configuration(128, 64, 16, 3, 64, 32),
          new Configuration(64, 64, 16, 3, 32, 32),
          new Configuration(32, 32, 16, 4, 16, 16));

  private static final List<Configuration> FOR_F64 =
      List.of(
          new Configuration(128, 128, 16, 4, 64, 32),
          new Configuration(128, 64, 16, 3, 64, 32),
          new Configuration(128, 64, 16, 4, 64, 32),
          new Configuration(128, 64, 32, 2, 64, 32),
          new Configuration(128, 128, 32, 3, 64, 32),
          new Configuration(128, 64, 16, 3, 32, 64),
          new Configuration(128, 64, 16, 3, 32, 32),
          new Configuration(64, 128, 16, 3, 64, 32),
          new Configuration(64, 64, 16, 3, 32, 32),
          new Configuration(64, 64, 16, 2, 32, 32),
          new Configuration(64, 32, 16, 3, 32, 16),
          new Configuration(32, 64, 16, 3, 32, 16),
          new Configuration(32, 32, 16, 4, 16, 16));

  private static final List<Configuration> FOR_COMPLEX =
      List.of(
          new Configuration(64, 64, 16, 2, 32, 32),
          new Configuration(64, 64, 16, 3, 32, 32),
          new Configuration(64, 64, 8, 4, 32, 32),
          new Configuration(128, 64, 16, 3, 32, 32),
          new Configuration(64, 64, 32, 2, 32, 32),
          new Configuration(64, 64, 8, 2, 32, 32),
          new Configuration(64, 32, 16, 2, 32, 16),
          new Configuration(32, 32, 16, 3, 16, 16),
          new Configuration(32, 32, 8, 3, 16, 16));

  /**
   * Takes large 16-bit products whose inputs are unaligned, and copies those to aligned workspace
   * first.
   */
  public static Optional<Variant<Gemm, ?>> repacking(Gemm operation, DeviceTraits device) {
    Precision precision = operation.a().precision();
    boolean repays =
        precision.isNarrow()
            && repacks(GemmProblem.of(operation, device))
            // A single row or column would be copied with the other layout than the kernel expects.
            && operation.a().rowStride() != operation.a().columnStride();
    return repays ? of(operation, Alignment.widest(precision), device) : Optional.empty();
  }

  public static boolean isPreferred(Gemm operation, DeviceTraits device) {
    return GemmPlan.of(operation, device).tensorCores();
  }

  public static Optional<Variant<Gemm, ?>> of(Gemm operation, DeviceTraits device) {
    return of(operation, widthOfInputs(operation), device);
  }

  private static Optional<Variant<Gemm, ?>> of(Gemm operation, int width, DeviceTraits device) {
    GemmPlan plan = GemmPlan.of(operation, device);
    if (!suits(plan.problem())) {
      return Optional.empty();
    }
    View c = operation.c();
    boolean cAligned = Alignment.ofColumnStarts(c) >= (c.precision().isNarrow() ? 4 : 2);
    return Optional.of(
        new TensorGemm(
            GemmTraits.of(operation, plan), operation.multiplication(), width, cAligned));
  }

  /**
   * 3xTF32 needs TF32 to be over three times as fast as F32, which holds only on the GPUs that also
   * have fast FP64.
   */
  static boolean suits(GemmProblem problem) {
    DeviceTraits device = problem.device();
    if (sumsInDouble(problem.precision())) {
      return device.hasFastDoubleTensorCores() && Math.min(problem.m(), problem.n()) > 16;
    }
    return switch (problem.multiplication()) {
      case IN_FULL -> problem.precision().isNarrow() && device.computeCapability() >= 80;
      case TF32 -> device.computeCapability() >= 80;
      case SPLIT_IN_TWO -> device.hasFastDoubleTensorCores();
    };
  }

  static boolean repacks(GemmProblem problem) {
    return problem.precision().isNarrow()
        && !problem.aligned()
        && problem.repackedBytes() > 0
        && (double) problem.tiles(128, 128) * 128 * 128 * problem.depth() >= MIN_REPACKED_PRODUCT;
  }

  static List<Tile> tiles(Precision precision) {
    return candidates(precision).stream().map(Configuration::tile).distinct().toList();
  }

  private static List<Configuration> candidates(Precision precision) {
    return switch (precision) {
      case F16, BF16 -> FOR_16_BITS;
      case F32 -> FOR_TF32;
      case F64 -> FOR_F64;
      case C32, C64 -> FOR_COMPLEX;
      case INDEX -> List.of();
    };
  }

  private static int widthOfInputs(Gemm operation) {
    Precision precision = operation.a().precision();
    int width =
        Math.min(
            Alignment.ofColumnStarts(Alignment.columnMajor(operation.a())),
            Alignment.ofColumnStarts(Alignment.columnMajor(operation.b())));
    // Each width is a kernel to compile. A pair is the least that 16 bits can copy asynchronously.
    return width == Alignment.widest(precision)
        ? width
        : Math.min(width, precision.isNarrow() ? 2 : 1);
  }

  /** C32 is faster on the FP64 tensor cores than on the F32 units, and more accurate. */
  static boolean sumsInDouble(Precision precision) {
    return precision.isDouble() || precision.isComplex();
  }

  @Override
  public List<Configuration> configurations(DeviceTraits device) {
    return candidates(product.precision()).stream()
        .filter(candidate -> product.admits(candidate.blockRows, candidate.blockColumns))
        .filter(candidate -> source(candidate).fits(device))
        .toList();
  }

  @Override
  public Source source(Configuration configuration) {
    Derived derived =
        new Derived(
            configuration.warpRows / 8,
            padding(product.aKMajor()),
            padding(product.bKMajor()),
            sumsInDouble(product.precision()));
    int elements =
        staged(product.aKMajor(), configuration.blockRows, configuration)
            + staged(product.bKMajor(), configuration.blockColumns, configuration);
    int sumBytes = configuration.warpRows * configuration.warpColumns / 32 * bytesOfSum();
    int residentThreads = sumBytes > 256 ? 256 : sumBytes > 128 ? 512 : 640;
    return new Source(
        "product/gemm_tensor.cl",
        configuration.threads(),
        configuration.stages * elements * product.precision().bytes(),
        residentThreads / configuration.threads(),
        this,
        GemmTraits.resultType(product.precision(), product.widened()),
        configuration,
        derived);
  }

  private int bytesOfSum() {
    Precision precision = product.precision();
    return sumsInDouble(precision) ? Double.BYTES * precision.components() : Float.BYTES;
  }

  /**
   * The elements that pad each line in shared memory, so that fragment loads have no bank
   * conflicts.
   */
  private int padding(boolean kMajor) {
    // ldmatrix needs 16 bytes. Otherwise a warp reads 4 elements of a K-major line, or else 32
    // bytes.
    int bytes = product.precision().bytes();
    return product.precision().isNarrow() ? 16 / bytes : kMajor ? 4 : 32 / bytes;
  }

  private int staged(boolean kMajor, int side, Configuration configuration) {
    return side * configuration.blockDepth
        + padding(kMajor) * (kMajor ? side : configuration.blockDepth);
  }

  @Override
  public void launch(Gemm operation, Configuration configuration, Launcher launcher) {
    if (width == widthOfInputs(operation)) {
      launchInPlace(operation, configuration, launcher);
      return;
    }
    Executor executor = launcher.executor();
    try (AlignedInput a = AlignedInput.of(operation.a().transposed(), multiplication, executor);
        AlignedInput b = AlignedInput.of(operation.b(), multiplication, executor)) {
      launchInPlace(operation.from(a.view().transposed(), b.view()), configuration, launcher);
    }
  }

  private void launchInPlace(Gemm operation, Configuration configuration, Launcher launcher) {
    TileSchedule.launch(operation, product, configuration.tile(), bytesOfSum(), launcher);
  }
}
