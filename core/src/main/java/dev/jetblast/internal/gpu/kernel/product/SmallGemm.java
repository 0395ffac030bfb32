package dev.jetblast.internal.gpu.kernel.product;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.gpu.kernel.Alignment;
import dev.jetblast.internal.gpu.kernel.Launcher;
import dev.jetblast.internal.gpu.kernel.Source;
import dev.jetblast.internal.gpu.kernel.Variant;
import dev.jetblast.internal.gpu.kernel.formula.KernelEpilogue;
import dev.jetblast.internal.operation.Batch;
import dev.jetblast.internal.operation.Gemm;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.View;
import java.util.List;
import java.util.Optional;

/**
 * The family of {@code gemm_small.cl}, compiled for one exact shape. It sums in the same order as
 * {@link TiledGemm}, which runs until a shape is worth its own compile.
 */
public record SmallGemm(
    Precision precision,
    int m,
    int n,
    int k,
    Access a,
    Access b,
    Access c,
    boolean readsC,
    boolean itemScalars,
    boolean widened,
    KernelEpilogue epilogue)
    implements Variant<Gemm, SmallGemm.Configuration> {

  private static final int MAX_SIDE = 64;
  private static final int MAX_DEPTH = 256;

  /** Up to here, the tiles of the general F32 kernel would be mostly padding. */
  private static final int MAX_SIDE_IN_BATCH = 96;

  /** Fewer groups on a compute unit would not hide each other's loads. */
  private static final int MIN_RESIDENT_GROUPS = 3;

  /** From this side on, 16-bit products have so much arithmetic that they need tensor cores. */
  private static final int MIN_TENSOR_SIDE = 24;

  /**
   * The most elements of a product that is always staged whole. Larger ones may be sliced along k,
   * and then a load must not span two lines.
   */
  private static final int MAX_UNSLICED_ELEMENTS = 3 * 32 * 32;

  /** How items follow each other. */
  enum Spacing {
    CONTIGUOUS,
    STRIDED,
    LISTED
  }

  /**
   * How an operand is read from global memory.
   *
   * @param compact whether its lines follow each other without a gap
   */
  record Access(
      Spacing spacing, int width, boolean compact, boolean conjugate, boolean transposed) {
    static Access of(View view, boolean isUnsliced, boolean maySpanItems) {
      View lines = Alignment.columnMajor(view);
      long size = lines.rows() * lines.columns();
      boolean maySpanLines = lines.isCompact() && isUnsliced;
      Spacing spacing =
          view.batch() instanceof Batch.Listed
              ? Spacing.LISTED
              : lines.isContiguous() && view.batch().stride() == size
                  ? Spacing.CONTIGUOUS
                  : Spacing.STRIDED;
      int width;
      if (!maySpanLines) {
        width = Alignment.ofColumns(lines);
      } else if (spacing == Spacing.CONTIGUOUS && maySpanItems) {
        width = Alignment.ofOffset(view);
      } else {
        width = Alignment.dividing(size, Alignment.ofItems(view));
      }
      return new Access(spacing, width, lines.isCompact(), view.conjugate(), view.rowStride() != 1);
    }
  }

  /**
   * The products of a group, a thread's tile, and the slice of the depth staged at a time.
   *
   * @param asyncCopy whether inputs are staged by {@code cp.async}
   * @param tensor whether the FP64 tensor cores multiply
   */
  record Configuration(
      int groupThreads,
      int items,
      int tileRows,
      int tileColumns,
      int depth,
      boolean asyncCopy,
      boolean tensor) {}

  /** The threads that share the rows of one product; on tensor cores they come in fours. */
  int threadsDown(int tileRows, boolean tensor) {
    return tensor ? 4 * Math.ceilDiv(m, 4 * tileRows) : Math.ceilDiv(m, tileRows);
  }

  /** The threads that share the columns of one product; on tensor cores they come in eights. */
  int threadsAcross(int tileColumns, boolean tensor) {
    return tensor ? 8 * Math.ceilDiv(n, 8 * tileColumns) : Math.ceilDiv(n, tileColumns);
  }

  /** Whether the shape is one of this family's, whatever the number of items. */
  static boolean covers(Gemm operation, DeviceTraits device) {
    View c = operation.c();
    boolean forTensorCores =
        operation.a().precision().isNarrow()
            && device.computeCapability() >= 80
            && Math.min(Math.min(c.rows(), c.columns()), operation.depth()) >= MIN_TENSOR_SIDE
            && (!isUnsliced(c.rows(), c.columns(), operation.depth())
                || Alignment.widestOrOne(
                        Alignment.columnMajor(operation.a()), Alignment.columnMajor(operation.b()))
                    > 1);
    return !forTensorCores
        && c.rows() <= MAX_SIDE
        && c.columns() <= MAX_SIDE
        && operation.depth() > 0
        && operation.depth() <= MAX_DEPTH
        && c.structure().isDense();
  }

  private static boolean takesLargerItems(Gemm operation, DeviceTraits device) {
    View c = operation.c();
    return device.gpu()
        && operation.a().precision() == Precision.F32
        && operation.multiplication() == Gemm.Multiplication.IN_FULL
        && c.count() >= Math.max(2, device.computeUnits())
        && Math.max(c.rows(), c.columns()) <= MAX_SIDE_IN_BATCH
        && operation.depth() > 0
        && operation.depth() <= MAX_DEPTH
        && (c.rows() + c.columns()) * operation.depth() * Float.BYTES * MIN_RESIDENT_GROUPS
            <= device.sharedBytes()
        && c.structure().isDense();
  }

  private static boolean isUnsliced(long m, long n, long k) {
    return (m + n) * k + m * n <= MAX_UNSLICED_ELEMENTS;
  }

  boolean isLargeAndUnaligned() {
    return !isUnsliced(m, n, k) && Math.min(a.width, b.width) < Alignment.widest(precision);
  }

  public static Optional<Variant<Gemm, ?>> of(Gemm operation, DeviceTraits device) {
    if (!covers(operation, device) && !takesLargerItems(operation, device)) {
      return Optional.empty();
    }
    View c = operation.c();
    boolean itemScalars = operation.alpha().perItem() != null || operation.beta().perItem() != null;
    boolean isUnsliced = isUnsliced(c.rows(), c.columns(), operation.depth());
    return Optional.of(
        new SmallGemm(
            operation.a().precision(),
            (int) c.rows(),
            (int) c.columns(),
            (int) operation.depth(),
            Access.of(operation.a(), isUnsliced, true),
            Access.of(operation.b(), isUnsliced, true),
            Access.of(c, isUnsliced, !itemScalars && !operation.epilogue().differsByItem()),
            !operation.beta().isZero(),
            itemScalars,
            operation.isWidened(),
            KernelEpilogue.of(operation)));
  }

  @Override
  public long specialisedBytes(Gemm operation) {
    return operation.c().count() * (m * k + k * n + m * n) * precision.bytes();
  }

  @Override
  public List<Configuration> configurations(DeviceTraits device) {
    return new SmallGemmSearch(this, device).ranked();
  }

  @Override
  public Source source(Configuration configuration) {
    SmallGemmStaging staging = SmallGemmStaging.of(this, configuration);
    return new Source(
        "product/gemm_small.cl",
        configuration.groupThreads,
        staging.totalBytes(),
        1,
        this,
        GemmTraits.resultType(precision, widened),
        configuration,
        staging);
  }

  @Override
  public void launch(Gemm operation, Configuration configuration, Launcher launcher) {
    long count = operation.c().count();
    launcher
        .int64("count", count)
        .scalar("alpha", operation.alpha(), precision)
        .view("a", operation.a())
        .view("b", operation.b())
        .scalar("beta", operation.beta(), precision)
        .view("c", operation.c());
    KernelEpilogue.addArguments(operation, launcher);
    launcher.launch(Math.ceilDiv(count, configuration.items));
  }
}
