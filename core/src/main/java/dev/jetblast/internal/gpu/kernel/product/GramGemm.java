package dev.jetblast.internal.gpu.kernel.product;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.gpu.kernel.Launcher;
import dev.jetblast.internal.gpu.kernel.Source;
import dev.jetblast.internal.gpu.kernel.Variant;
import dev.jetblast.internal.operation.Gemm;
import dev.jetblast.internal.operation.Gemm.Multiplication;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.View;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The family of {@code gemm_gram.cl}, for the parts into which {@link SplitGemm} cuts the product
 * of a tall table's transpose with the table.
 *
 * @param halfBlocks the rows of c, in eights; rounded up to whole blocks where warps have windows
 */
public record GramGemm(Precision precision, boolean aKMajor, SliceCopy copy, int halfBlocks)
    implements Variant<Gemm, GramGemm.Configuration> {

  private static final int BLOCK = 16;
  private static final int MAX_SIDE = 256;
  private static final int MAX_WARPS = 16;

  /** Up to so many blocks of rows, one warp has registers for the sums of the whole triangle. */
  private static final int MAX_WARP_BLOCKS = 4;

  /** The sums of more blocks do not fit into one compute unit's registers. */
  private static final int MAX_GROUP_BLOCKS = 12;

  /** The tensor cores of a compute unit, each of which serves every fourth warp. */
  private static final int TENSOR_CORES = 4;

  /** Filling the pipeline and storing the sums, in microseconds. */
  private static final double START = 3;

  /** The depth of a slice, and the stages of the pipeline. */
  record Configuration(int blockDepth, int stages) {}

  /**
   * How the warps of a group share the work.
   *
   * @param warpBlocks the columns of blocks that one warp has
   * @param sideWarps the warps that have different columns
   * @param depthWarps those that have the same, and take turns along the depth
   */
  record Warps(int blocks, int warpBlocks, int sideWarps, int depthWarps) {
    static Warps of(int halfBlocks) {
      int blocks = Math.ceilDiv(halfBlocks, 2);
      if (blocks <= MAX_WARP_BLOCKS) {
        return new Warps(blocks, blocks, 1, blocks > 2 ? MAX_WARPS / 2 : MAX_WARPS);
      }
      return blocks > MAX_GROUP_BLOCKS
          ? new Warps(blocks, 1, Math.ceilDiv(blocks, 2), 1)
          : new Warps(blocks, 1, blocks, Integer.highestOneBit(MAX_WARPS / blocks));
    }

    int count() {
      return sideWarps * depthWarps;
    }

    int groupsPerPart() {
      return Math.ceilDiv(blocks, sideWarps * warpBlocks);
    }
  }

  /** The paddings that avoid bank conflicts in shared memory. */
  record Padded(int aPadding, int blockPitch) {}

  public static boolean isPreferred(Gemm operation, DeviceTraits device) {
    return GemmPlan.of(operation, device).method() == GemmPlan.Method.GRAM;
  }

  public static Optional<Variant<Gemm, ?>> of(Gemm operation, DeviceTraits device) {
    if (!operation.isSplit() || !suits(GemmPlan.of(operation, device).problem())) {
      return Optional.empty();
    }
    View a = operation.a();
    return Optional.of(
        new GramGemm(a.precision(), a.rowStride() != 1, SliceCopy.of(a), halfBlocks(a.rows())));
  }

  static boolean suits(GemmProblem problem) {
    Precision precision = problem.precision();
    return problem.isGram()
        && problem.m() <= MAX_SIDE
        && !precision.isNarrow()
        && !precision.isComplex()
        && problem.multiplication() == Multiplication.IN_FULL
        && problem.device().hasFastDoubleTensorCores();
  }

  private static int halfBlocks(long side) {
    int multiple = side <= MAX_WARP_BLOCKS * BLOCK ? BLOCK / 2 : BLOCK;
    return (int) Math.ceilDiv(side, multiple) * multiple / (BLOCK / 2);
  }

  /** The parts that give each compute unit one group. */
  static int parts(GemmProblem problem) {
    return problem.device().computeUnits() / Warps.of(halfBlocks(problem.m())).groupsPerPart();
  }

  /** The estimated time in microseconds; infinite where the family does not suit. */
  static double time(GemmProblem problem) {
    if (!problem.isPart() || !suits(problem)) {
      return Double.POSITIVE_INFINITY;
    }
    int halfBlocks = halfBlocks(problem.m());
    Warps warps = Warps.of(halfBlocks);
    int blocks = warps.blocks;
    int warpHalfBlocks =
        warps.sideWarps == 1 ? blocks * (halfBlocks + 1 - blocks) : blocks / 2 * 2 + 2;
    int units = problem.device().computeUnits();
    double waves = Math.ceilDiv(problem.count() * warps.groupsPerPart(), units);
    double depth = (double) problem.depth() / warps.depthWarps;
    double multiplyAdds =
        Math.ceilDiv(warps.count(), TENSOR_CORES)
            * TENSOR_CORES
            * depth
            * warpHalfBlocks
            * (BLOCK * BLOCK / 2);
    double bytes = (double) units * problem.depth() * problem.m() * problem.precision().bytes();
    return Speeds.LAUNCH
        + waves
            * (START
                + Speeds.overlapped(
                    multiplyAdds / Speeds.of(problem, true).multiplyAdds(),
                    problem.operandTime(bytes / warps.groupsPerPart())));
  }

  @Override
  public List<Configuration> configurations(DeviceTraits device) {
    Warps warps = Warps.of(halfBlocks);
    List<Configuration> all = new ArrayList<>();
    for (int sliceBytes : new int[] {64 << 10, 32 << 10, 16 << 10}) {
      int depth = Integer.highestOneBit(sliceBytes / (BLOCK * warps.blocks * precision.bytes()));
      // Each warp needs a turn in a slice, and each element of a line needs a thread.
      depth = Math.clamp(depth, 4 * warps.depthWarps, Integer.highestOneBit(32 * warps.count()));
      for (int stages : new int[] {4, 3}) {
        all.add(new Configuration(depth, stages));
      }
    }
    return all.stream().distinct().filter(candidate -> source(candidate).fits(device)).toList();
  }

  @Override
  public Source source(Configuration configuration) {
    Warps warps = Warps.of(halfBlocks);
    Padded padded = new Padded(TensorTile.padding(precision, aKMajor), BLOCK + 1);
    int slice =
        TensorTile.staged(precision, aKMajor, BLOCK * warps.blocks, configuration.blockDepth);
    return new Source(
        "product/gemm_gram.cl",
        32 * warps.count(),
        Math.max(
            configuration.stages * slice * precision.bytes(),
            warps.count() * BLOCK * padded.blockPitch * Double.BYTES),
        1,
        this,
        new Source.Constant("a", copy),
        configuration,
        warps,
        padded);
  }

  @Override
  public void launch(Gemm operation, Configuration configuration, Launcher launcher) {
    View c = operation.c();
    launcher
        .int32("n", (int) c.rows())
        .int64("k", operation.depth())
        .int64("split_depth", operation.splitDepth())
        .view("a", operation.a())
        .structuredView("c", c)
        .launch(c.count() * Warps.of(halfBlocks).groupsPerPart());
  }
}
