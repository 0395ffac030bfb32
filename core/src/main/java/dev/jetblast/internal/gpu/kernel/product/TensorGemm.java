package dev.jetblast.internal.gpu.kernel.product;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.gpu.kernel.Alignment;
import dev.jetblast.internal.gpu.kernel.Launcher;
import dev.jetblast.internal.gpu.kernel.Source;
import dev.jetblast.internal.gpu.kernel.Variant;
import dev.jetblast.internal.gpu.kernel.product.TileSchedule.Tile;
import dev.jetblast.internal.operation.Gemm;
import dev.jetblast.internal.operation.Gemm.Multiplication;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.View;
import java.util.List;
import java.util.Optional;

/** The family of {@code gemm_tensor.cl}, for NVIDIA GPUs from Ampere on. */
public record TensorGemm(
    GemmTraits product, Multiplication multiplication, boolean cAligned, SliceCopy a, SliceCopy b)
    implements Variant<Gemm, TensorTile> {

  /**
   * The constants that follow from a configuration.
   *
   * @param deepSteps whether an FP64 instruction takes eight depths. That keeps a tensor core busy
   *     while its only warp copies, but needs registers that large groups do not have.
   */
  record Derived(
      int rowBlocks, int aPadding, int bPadding, boolean doubleSums, boolean deepSteps) {}

  /** A copy of an input pays off from so many uses of each element, and multiply-adds in all. */
  private static final int MIN_REPACKED_USES = 512;

  private static final double MIN_REPACKED_PRODUCT = 1 << 30;

  /** The numbers in a warp's buffer for storing; see {@code tensor_result.h}. */
  private static final int STORE_BUFFER = 16 * 40;

  public static boolean isPreferred(Gemm operation, DeviceTraits device) {
    return GemmPlan.of(operation, device).tensorCores();
  }

  /** Takes the products of which an input is first copied to aligned workspace. */
  public static Optional<Variant<Gemm, ?>> repacking(Gemm operation, DeviceTraits device) {
    GemmPlan plan = GemmPlan.of(operation, device);
    boolean aRepacked = plan.problem().a().repacked();
    boolean bRepacked = plan.problem().b().repacked();
    return aRepacked || bRepacked ? of(operation, plan, aRepacked, bRepacked) : Optional.empty();
  }

  public static Optional<Variant<Gemm, ?>> of(Gemm operation, DeviceTraits device) {
    return of(operation, GemmPlan.of(operation, device), false, false);
  }

  private static Optional<Variant<Gemm, ?>> of(
      Gemm operation, GemmPlan plan, boolean aRepacked, boolean bRepacked) {
    GemmProblem problem = plan.problem();
    if (!suits(problem)) {
      return Optional.empty();
    }
    SliceCopy aligned = SliceCopy.aligned(problem.precision());
    View c = operation.c();
    return Optional.of(
        new TensorGemm(
            GemmTraits.of(operation, plan),
            operation.multiplication(),
            Alignment.ofColumnStarts(c) >= (c.precision().isNarrow() ? 4 : 2),
            aRepacked ? aligned : problem.a().copy(),
            bRepacked ? aligned : problem.b().copy()));
  }

  /**
   * 3xTF32 needs TF32 to be over three times as fast as F32, which holds only on the GPUs that also
   * have fast FP64.
   */
  static boolean suits(GemmProblem problem) {
    return (problem.precision().isNarrow() || problem.multiplication() == Multiplication.TF32)
        ? problem.device().computeCapability() >= 80
        : problem.device().hasFastDoubleTensorCores();
  }

  /** For an input with k rows, each of whose elements is used so often. */
  static boolean repacks(View input, long uses, Gemm operation) {
    View c = operation.c();
    return input.precision().isNarrow()
        && !SliceCopy.of(input).isAligned(input.precision())
        && uses >= MIN_REPACKED_USES
        && (double) c.count() * c.rows() * c.columns() * operation.itemDepth()
            >= MIN_REPACKED_PRODUCT
        && AlignedInput.suits(input, operation.multiplication(), uses)
        // A single row or column would be copied with another layout than the kernel expects.
        && input.rowStride() != input.columnStride();
  }

  static List<Tile> tiles(GemmProblem problem) {
    return Tile.reachable(
        TensorTile.candidates(problem.precision(), problem.multiplication()).stream()
            .map(TensorTile::tile));
  }

  /** F32 and C32 are faster on the FP64 tensor cores than on the F32 units, and more accurate. */
  static boolean sumsInDouble(Precision precision, Multiplication multiplication) {
    return !precision.isNarrow() && multiplication == Multiplication.IN_FULL;
  }

  @Override
  public List<TensorTile> configurations(DeviceTraits device) {
    return TensorTile.candidates(product.precision(), multiplication).stream()
        .filter(candidate -> product.admits(candidate.blockRows(), candidate.blockColumns()))
        .filter(candidate -> source(candidate).fits(device))
        .toList();
  }

  @Override
  public Source source(TensorTile configuration) {
    Precision precision = product.precision();
    int depth = configuration.blockDepth();
    int slice =
        staged(precision, product.aKMajor(), configuration.blockRows(), depth)
            + staged(precision, product.bKMajor(), configuration.blockColumns(), depth);
    int threads = 32 * configuration.warps();
    int sumBytes = configuration.warpRows() * configuration.warpColumns() / 32 * bytesOfSum();
    boolean doubleSums = sumsInDouble(precision, multiplication);
    boolean deepSteps = doubleSums && !precision.isComplex() && configuration.warps() <= 4;
    int heldBytes = deepSteps ? sumBytes + 128 : sumBytes;
    int residentThreads =
        heldBytes > 384 ? 256 : heldBytes > 256 ? 384 : heldBytes > 128 ? 512 : 640;
    int sharedBytes =
        Math.max(
            configuration.stages() * slice * precision.bytes(),
            configuration.warps() * STORE_BUFFER * precision.arithmetic().bytes());
    return new Source(
        "product/gemm_tensor.cl",
        threads,
        sharedBytes,
        Math.clamp(
            BatchCost.LARGEST_SHARED_BYTES / (sharedBytes + 1024), 1, residentThreads / threads),
        this,
        GemmTraits.resultType(precision, product.widened()),
        configuration,
        new Derived(
            configuration.warpRows() / 8,
            padding(precision, product.aKMajor()),
            padding(precision, product.bKMajor()),
            doubleSums,
            deepSteps));
  }

  private int bytesOfSum() {
    Precision precision = product.precision();
    return sumsInDouble(precision, multiplication)
        ? Double.BYTES * precision.components()
        : Float.BYTES;
  }

  /**
   * The elements that pad each line in shared memory, so that fragment loads have few bank
   * conflicts and a shifted line has room.
   */
  static int padding(Precision precision, boolean kMajor) {
    // ldmatrix needs 16 bytes. Otherwise a warp reads 4 elements of a K-major line, or else 32
    // bytes.
    return precision.isNarrow() ? 16 / precision.bytes() : kMajor ? 4 : 32 / precision.bytes();
  }

  /** The elements of one input's slice in shared memory. */
  static int staged(Precision precision, boolean kMajor, int side, int depth) {
    return side * depth + padding(precision, kMajor) * (kMajor ? side : depth);
  }

  @Override
  public void launch(Gemm operation, TensorTile configuration, Launcher launcher) {
    View left = operation.a();
    View right = operation.b();
    try (AlignedInput aInput = input(left.transposed(), a.equals(SliceCopy.of(left)), launcher);
        AlignedInput bInput = input(right, b.equals(SliceCopy.of(right)), launcher)) {
      TileSchedule.launch(
          operation.from(aInput.view().transposed(), bInput.view()),
          product,
          configuration.tile(),
          bytesOfSum(),
          launcher);
    }
  }

  private AlignedInput input(View input, boolean readable, Launcher launcher) {
    return readable
        ? AlignedInput.inPlace(input)
        : AlignedInput.of(input, multiplication, launcher.executor());
  }
}
