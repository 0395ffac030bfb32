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
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The family of {@code gemm_tensor.cl}, for NVIDIA GPUs from Ampere on.
 *
 * @param throughL1 whether copies pass through the L1 cache
 */
public record TensorGemm(
    GemmTraits product,
    Multiplication multiplication,
    boolean cAligned,
    SliceCopy a,
    SliceCopy b,
    boolean throughL1)
    implements Variant<Gemm, TensorTile> {

  /** The constants that follow from a configuration. */
  record Derived(
      int rowBlocks, int aPadding, int bPadding, boolean doubleSums, boolean deepSteps) {}

  /** A copy of an input pays off from so many uses of each element, and multiply-adds in all. */
  private static final int MIN_REPACKED_USES = 512;

  private static final double MIN_REPACKED_PRODUCT = 1 << 30;

  /** Shared memory beyond this leaves a Hopper GPU only 28 KiB of L1 cache. */
  private static final int CROWDING_BYTES = 196 << 10;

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
            bRepacked ? aligned : problem.b().copy(),
            copiesThroughL1(problem)));
  }

  /**
   * A copy that bypasses the L1 cache asks the L2 cache several times for a sector, unless lines
   * start at whole sectors in both global and shared memory.
   */
  private static boolean copiesThroughL1(GemmProblem problem) {
    return problem.precision().bytes() < Long.BYTES
        || Math.min(problem.a().lineAlignment(), problem.b().lineAlignment())
            < GemmProblem.SECTOR_BYTES;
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

  /** The tiles that fit the device. The smallest is kept in any case, so that there is a plan. */
  static List<Tile> tiles(GemmProblem problem) {
    Precision precision = problem.precision();
    List<Tile> tiles = new ArrayList<>();
    List<TensorTile> candidates = TensorTile.candidates(precision, problem.multiplication());
    for (TensorTile tile : candidates) {
      int bytes = tile.sharedBytes(precision, problem.a().kMajor(), problem.b().kMajor());
      int groups = tile.residentGroups(precision, problem.multiplication(), bytes);
      boolean crowdsL1 =
          copiesThroughL1(problem) && groups * (bytes + TensorTile.RESERVED_BYTES) > CROWDING_BYTES;
      if (bytes <= problem.device().sharedBytes() || tile.equals(candidates.getLast())) {
        tiles.add(new Tile(tile.blockRows(), tile.blockColumns(), tile.warps(), groups, crowdsL1));
      }
    }
    return Tile.reachable(tiles.stream());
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
    int sharedBytes = configuration.sharedBytes(precision, product.aKMajor(), product.bKMajor());
    return new Source(
        "product/gemm_tensor.cl",
        32 * configuration.warps(),
        sharedBytes,
        configuration.residentGroups(precision, multiplication, sharedBytes),
        this,
        GemmTraits.resultType(precision, product.widened()),
        configuration,
        new Derived(
            configuration.warpRows() / 8,
            TensorTile.padding(precision, product.aKMajor()),
            TensorTile.padding(precision, product.bKMajor()),
            sumsInDouble(precision, multiplication),
            configuration.hasDeepSteps(precision, multiplication)));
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
          configuration.blockRows(),
          configuration.blockColumns(),
          TensorTile.bytesOfSum(product.precision(), multiplication),
          launcher);
    }
  }

  private AlignedInput input(View input, boolean readable, Launcher launcher) {
    return readable
        ? AlignedInput.inPlace(input)
        : AlignedInput.of(input, multiplication, launcher.executor());
  }
}
