package dev.jetblast.internal.gpu.kernel.product;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.gpu.kernel.Alignment;
import dev.jetblast.internal.gpu.kernel.Launcher;
import dev.jetblast.internal.gpu.kernel.Source;
import dev.jetblast.internal.gpu.kernel.Source.Constant;
import dev.jetblast.internal.gpu.kernel.Variant;
import dev.jetblast.internal.gpu.kernel.formula.KernelEpilogue;
import dev.jetblast.internal.operation.Batch;
import dev.jetblast.internal.operation.Gemm;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.View;
import java.util.List;
import java.util.Optional;

/**
 * The family of {@code gemm_batch.cl}, compiled for one exact shape. It sums in the same order as
 * the general kernel that runs until a shape is worth its own compile.
 *
 * @param k the depth, or 0 for the parts of a split product
 * @param tensorCores whether another type than F64 goes through tensor cores. Those round
 *     differently, so this is no choice of the configuration.
 */
public record BatchGemm(
    Precision precision,
    int m,
    int n,
    int k,
    Access a,
    Access b,
    Access c,
    boolean readsC,
    boolean triangular,
    boolean widened,
    KernelEpilogue epilogue,
    boolean tensorCores)
    implements Variant<Gemm, BatchGemm.Configuration> {

  /** An item beyond these is taken if it fits in shared memory. */
  private static final int MAX_SIDE = 512;

  private static final int MAX_DEPTH = 4096;

  /** Up to this depth, storing c is so much of a product's work that any sides are taken. */
  private static final int MAX_SHALLOW_DEPTH = 128;

  /** So many tiles of 8 x 8 keep the counts of blocks and threads within an int. */
  private static final int MAX_SHALLOW_TILES = 1 << 24;

  /** The blocks of a large product have about this side. */
  private static final int BLOCK_SIDE = 64;

  /** A large product gains far less from a kernel of its own than a batch, so it waits longer. */
  private static final int LARGE_PRODUCT_PATIENCE = 1024;

  /** The multiply-adds that one warp does in the time of a launch. */
  private static final int TINY_PRODUCT = 1 << 14;

  /** Beyond this, {@link SerialGemm} is faster. */
  private static final int MAX_SIDE_ON_CPU = 64;

  /** The multiply-adds from which on tensor cores pay: in an item, and for each of its elements. */
  private static final int MIN_TENSOR_PRODUCT = 5000;

  private static final double MIN_NARROW_INTENSITY = 3;
  private static final double MIN_INTENSITY = 7.5;

  /** A shallow F32 product that fills less of the tensor cores' blocks is faster without them. */
  private static final double MIN_FILL = 0.75;

  private static final int MAX_UNFILLED_DEPTH = 96;

  /** The share of the general kernels' speed of arithmetic that this one reaches. */
  private static final double EFFICIENCY = 0.58;

  /**
   * The same on tensor cores where the general kernels are far ahead: in 16 bits, and on CUDA for
   * batches in F64.
   */
  private static final double LOW_EFFICIENCY = 0.27;

  /** What is left of either in a large product, whose blocks load their inputs more often. */
  private static final double LARGE_SHARE = 0.46;

  /** The same in F32. */
  private static final double LARGE_F32_SHARE = 0.55;

  /** How items follow each other. */
  enum Spacing {
    /** Each starts where one more line of the one before would. */
    ADJACENT,
    STRIDED,
    LISTED,
    /** One matrix serves them all. */
    BROADCAST
  }

  /**
   * How an operand lies in global memory. For c, the columns stand for the depth.
   *
   * @param gap the elements between two lines. Of a gap of two packs or more, only the remainder
   *     modulo a pack is kept.
   * @param alignment the elements that the starts of all items are a multiple of
   */
  record Access(Spacing spacing, boolean kMajor, boolean conjugate, int gap, int alignment) {
    /** For a view whose columns are the depth, of which the kernel knows so much. */
    static Access of(View view, boolean kMajor, long depth) {
      long length = kMajor ? depth : view.rows();
      long lines = kMajor ? view.rows() : view.columns();
      long leadingDimension = lines == 1 ? length : kMajor ? view.rowStride() : view.columnStride();
      int pack = Alignment.widest(view.precision());
      long gap = leadingDimension - length;
      boolean near = gap >= 0 && gap < 2L * pack;
      Spacing spacing;
      if (view.batch() instanceof Batch.Listed) {
        spacing = Spacing.LISTED;
      } else if (view.batch().stride() == 0) {
        spacing = Spacing.BROADCAST;
      } else {
        boolean adjacent = near && view.batch().stride() == lines * leadingDimension;
        spacing = adjacent ? Spacing.ADJACENT : Spacing.STRIDED;
      }
      return new Access(
          spacing,
          kMajor,
          view.conjugate(),
          near ? (int) gap : 2 * pack + Math.floorMod(gap, pack),
          Alignment.ofItems(view));
    }
  }

  /**
   * A group's products, or its block of one; the depth of a slice; and a thread's tile.
   *
   * @param tensor whether tensor cores multiply
   */
  record Configuration(
      int groupThreads,
      int items,
      int blockRows,
      int blockColumns,
      int depth,
      int tileRows,
      int tileColumns,
      boolean tensor) {

    /** The threads that share the rows of a block; on tensor cores they come in fours. */
    int threadsDown() {
      return tensor ? 4 * Math.ceilDiv(blockRows, 4 * tileRows) : Math.ceilDiv(blockRows, tileRows);
    }

    /** The products that each thread has a tile of. */
    int rounds() {
      return Math.ceilDiv(items, groupThreads / (threadsDown() * threadsAcross()));
    }

    /** The threads that share its columns; on tensor cores they come in eights. */
    int threadsAcross() {
      return tensor
          ? 8 * Math.ceilDiv(blockColumns, 8 * tileColumns)
          : Math.ceilDiv(blockColumns, tileColumns);
    }
  }

  public static boolean isPreferred(Gemm operation, DeviceTraits device) {
    return GemmPlan.of(operation, device).method() == GemmPlan.Method.EXACT_SHAPE;
  }

  public static Optional<Variant<Gemm, ?>> of(Gemm operation, DeviceTraits device) {
    GemmProblem problem = GemmPlan.of(operation, device).problem();
    if (!canRun(problem)) {
      return Optional.empty();
    }
    View a = operation.a();
    View b = operation.b();
    View c = operation.c();
    int k = operation.isSplit() ? 0 : (int) operation.depth();
    return Optional.of(
        new BatchGemm(
            a.precision(),
            (int) c.rows(),
            (int) c.columns(),
            k,
            Access.of(a, a.rowStride() != 1, k),
            Access.of(b.transposed(), b.rowStride() == 1, k),
            Access.of(c, false, c.columns()),
            !operation.beta().isZero(),
            !c.structure().isDense(),
            operation.isWidened(),
            KernelEpilogue.of(operation),
            usesTensorCores(problem)));
  }

  private static boolean canRun(GemmProblem problem) {
    if (problem.depth() == 0) {
      return false;
    } else if (isLarge(problem)) {
      return problem.depth() <= MAX_SHALLOW_DEPTH && problem.tiles(8, 8) <= MAX_SHALLOW_TILES;
    }
    boolean narrow = Math.max(problem.m(), problem.n()) <= MAX_SIDE;
    return (narrow && (problem.isPart() || problem.depth() <= MAX_DEPTH))
        || problem.bytes() / problem.count() <= BatchCost.LARGEST_SHARED_BYTES;
  }

  /** Whether it is one product, whose blocks take the place of a batch's items. */
  private static boolean isLarge(GemmProblem problem) {
    return problem.isSingle() && Math.max(problem.m(), problem.n()) > MAX_SIDE;
  }

  /** A warp then has one item at most, which must be worth its while. */
  static boolean usesTensorCores(GemmProblem problem) {
    Precision precision = problem.precision();
    double multiplyAdds = (double) problem.m() * problem.n() * problem.depth();
    double elements =
        (double) (problem.m() + problem.n()) * problem.depth() + problem.m() * problem.n();
    long blocks = Math.ceilDiv(problem.m(), 8) * Math.ceilDiv(problem.n(), 16);
    boolean unfilled = (double) problem.m() * problem.n() < MIN_FILL * 8 * 16 * blocks;
    boolean wasteful =
        precision == Precision.F32 && unfilled && problem.depth() <= MAX_UNFILLED_DEPTH;
    return precision != Precision.F64
        && !wasteful
        && problem.multiplication() == Gemm.Multiplication.IN_FULL
        && TensorGemm.suits(problem)
        && multiplyAdds >= MIN_TENSOR_PRODUCT
        && multiplyAdds > (precision.isNarrow() ? MIN_NARROW_INTENSITY : MIN_INTENSITY) * elements;
  }

  /** The estimated time in microseconds; infinite where the family does not suit. */
  static double time(GemmProblem problem) {
    DeviceTraits device = problem.device();
    if (!device.gpu()) {
      boolean small =
          Math.max(problem.m(), problem.n()) <= MAX_SIDE_ON_CPU
              && problem.depth() <= 4 * MAX_SIDE_ON_CPU;
      return canRun(problem) && small && !problem.triangular() ? 0 : Double.POSITIVE_INFINITY;
    }
    // The configurations are chosen for throughput, which needs a group for each compute unit
    // unless the items are tiny.
    boolean tiny =
        !problem.isPart() && (double) problem.m() * problem.n() * problem.depth() <= TINY_PRODUCT;
    boolean large = isLarge(problem);
    long groups = large ? problem.tiles(BLOCK_SIDE, BLOCK_SIDE) : problem.count();
    boolean tooFew = (groups < device.computeUnits() && !tiny) || (large && problem.triangular());
    if (!canRun(problem) || tooFew || (problem.isPart() && GramGemm.suits(problem))) {
      return Double.POSITIVE_INFINITY;
    }
    boolean tensorCores =
        usesTensorCores(problem)
            || (problem.precision() == Precision.F64 && device.hasFastDoubleTensorCores());
    double items =
        large ? 1.0 / device.computeUnits() : Math.ceilDiv(problem.count(), device.computeUnits());
    double multiplyAdds = items * problem.m() * problem.n() * problem.depth();
    boolean doubleBatch =
        problem.precision() == Precision.F64
            && !large
            && !problem.isPart()
            && device.language() == DeviceTraits.Language.CUDA;
    boolean outdone = tensorCores && (problem.precision().isNarrow() || doubleBatch);
    double share = problem.precision() == Precision.F32 ? LARGE_F32_SHARE : LARGE_SHARE;
    double efficiency = (outdone ? LOW_EFFICIENCY : EFFICIENCY) * (large ? share : 1);
    double arithmetic = multiplyAdds / Speeds.of(problem, tensorCores).multiplyAdds() / efficiency;
    double memory = problem.operandTime(problem.bytes());
    // Too few parts would not keep enough loads in flight.
    double starving =
        problem.isPart() ? Math.max(1, 4.0 * device.computeUnits() / problem.count()) : 1;
    return Speeds.LAUNCH + Speeds.overlapped(arithmetic, memory) * starving;
  }

  Precision resultPrecision() {
    return widened ? precision.arithmetic() : precision;
  }

  /** The size of a sum, in registers. */
  int sumWords(boolean tensor) {
    return (tensor && !precision.isNarrow()
            ? Double.BYTES * precision.components()
            : precision.arithmetic().bytes())
        / Integer.BYTES;
  }

  /** The columns of sums in a tile. Tensor cores take real ones in pairs. */
  int sumColumns(boolean tensor, int tileColumns) {
    return tensor && !precision.isComplex() ? tileColumns + tileColumns % 2 : tileColumns;
  }

  /** The blocks of one product. */
  int blocks(Configuration configuration) {
    return Math.ceilDiv(m, configuration.blockRows) * Math.ceilDiv(n, configuration.blockColumns);
  }

  @Override
  public long specialisedBytes(Gemm operation) {
    long elements = operation.itemDepth() * (m + n) + (long) m * n;
    long bytes = operation.c().count() * elements * precision.bytes();
    boolean large = operation.c().count() == 1 && Math.max(m, n) > MAX_SIDE;
    return large ? Math.ceilDiv(bytes, LARGE_PRODUCT_PATIENCE) : bytes;
  }

  @Override
  public List<Configuration> configurations(DeviceTraits device) {
    return new BatchSearch(this, device).ranked();
  }

  @Override
  public Source source(Configuration configuration) {
    BatchStaging staging = new BatchStaging(this, configuration);
    return new Source(
        "product/gemm_batch.cl",
        configuration.groupThreads,
        staging.sharedBytes(),
        staging.residentGroups(BatchCost.LARGEST_SHARED_BYTES),
        this,
        new Constant("resultPrecision", resultPrecision()),
        configuration,
        new Constant("aLayout", staging.a.layout()),
        new Constant("bLayout", staging.b.layout()),
        new Constant("cLayout", staging.c.layout()),
        staging.constants());
  }

  @Override
  public void launch(Gemm operation, Configuration configuration, Launcher launcher) {
    long count = operation.c().count();
    launcher
        .int64("count", count)
        .int64("k", operation.depth())
        .int64("split_depth", operation.splitDepth())
        .scalar("alpha", operation.alpha(), precision)
        .view("a", operation.a())
        .int64("a_length", bufferLength(operation.a()))
        .view("b", operation.b())
        .int64("b_length", bufferLength(operation.b()))
        .scalar("beta", operation.beta(), precision)
        .structuredView("c", operation.c())
        .int64("c_length", bufferLength(operation.c()));
    KernelEpilogue.addArguments(operation, launcher);
    launcher.launch(Math.ceilDiv(count, configuration.items) * blocks(configuration));
  }

  private static long bufferLength(View view) {
    return view.memory().bytes() / view.precision().bytes();
  }
}
