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

/**
 * The family of {@code gemm_tensor.cl}, for NVIDIA GPUs from Ampere on.
 *
 * @param width the elements that are copied at once
 * @param aShifted whether the lines of a start anywhere; see {@code tensor_slices.h}
 * @param bShifted the same for b
 */
public record TensorGemm(
    GemmTraits product,
    Multiplication multiplication,
    int width,
    boolean cAligned,
    boolean aShifted,
    boolean bShifted)
    implements Variant<Gemm, TensorTile> {

  /** The constants that follow from a configuration. */
  record Derived(int rowBlocks, int aPadding, int bPadding, boolean doubleSums) {}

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
    boolean aAligned = problem.a().aligned() || aRepacked;
    boolean bAligned = problem.b().aligned() || bRepacked;
    boolean shifts = prefersShifts(problem.precision(), plan.schedule().tile());
    boolean wide =
        (aAligned || (shifts && canShift(operation.a())))
            && (bAligned || (shifts && canShift(operation.b())));
    View c = operation.c();
    return Optional.of(
        new TensorGemm(
            GemmTraits.of(operation, plan),
            operation.multiplication(),
            wide ? Alignment.widest(problem.precision()) : 1,
            Alignment.ofColumnStarts(c) >= (c.precision().isNarrow() ? 4 : 2),
            wide && !aAligned,
            wide && !bAligned));
  }

  /**
   * Shifted lines of F64 have bank conflicts. Single elements are faster for the tiles that leave
   * them enough of the L1 cache.
   */
  static boolean prefersShifts(Precision precision, Tile tile) {
    return precision != Precision.F64 || Math.min(tile.rows(), tile.columns()) < 64;
  }

  /** The pack that holds the first element must not start before the buffer. */
  static boolean canShift(View input) {
    return input.memory().address() % Alignment.PACK_BYTES == 0;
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

  /** For a or b as the operation has it. A single row has other lines than its transpose. */
  static boolean isAligned(View input) {
    return Alignment.ofColumnStarts(Alignment.columnMajor(input))
        == Alignment.widest(input.precision());
  }

  /** For an input with k rows, each of whose elements is used so often. */
  static boolean repacks(View input, long uses, Gemm operation) {
    View c = operation.c();
    return (input.precision().isNarrow() || input.precision() == Precision.F64)
        && !isAligned(input)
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
    int residentThreads = sumBytes > 384 ? 256 : sumBytes > 256 ? 384 : sumBytes > 128 ? 512 : 640;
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
            sumsInDouble(precision, multiplication)));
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
    try (AlignedInput a =
            input(operation.a().transposed(), aShifted || isAligned(operation.a()), launcher);
        AlignedInput b = input(operation.b(), bShifted || isAligned(operation.b()), launcher)) {
      TileSchedule.launch(
          operation.from(a.view().transposed(), b.view()),
          product,
          configuration.tile(),
          bytesOfSum(),
          launcher);
    }
  }

  private AlignedInput input(View input, boolean readable, Launcher launcher) {
    return width == 1 || readable
        ? AlignedInput.inPlace(input)
        : AlignedInput.of(input, multiplication, launcher.executor());
  }
}
