package dev.jetblast.internal.gpu.kernel.vector;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.gpu.kernel.Alignment;
import dev.jetblast.internal.gpu.kernel.Launcher;
import dev.jetblast.internal.gpu.kernel.Source;
import dev.jetblast.internal.gpu.kernel.Source.Constant;
import dev.jetblast.internal.gpu.kernel.Streaming;
import dev.jetblast.internal.gpu.kernel.Variant;
import dev.jetblast.internal.operation.MatVec;
import dev.jetblast.internal.operation.Memory;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Structure;
import dev.jetblast.internal.operation.View;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The family of {@code matvec.cl}.
 *
 * @param sumsRows whether stored elements are summed along their rows
 * @param sumsColumns whether they are summed along their columns; a symmetric matrix needs both
 * @param packed whether the matrix is in packed storage
 */
public record MatVecKernel(
    Precision precision, int width, boolean sumsRows, boolean sumsColumns, boolean packed)
    implements Variant<MatVec, MatVecKernel.Configuration> {

  private static final int WARP = 32;

  /** What one launch does. */
  private enum Stage {
    SINGLE_PASS,
    FIRST_PASS,
    SECOND_PASS
  }

  /**
   * The shape of the grid.
   *
   * @param depth the loads of the matrix that a thread has in flight
   * @param groupsPerUnit sums are split until each compute unit has about so many groups
   */
  record Configuration(int groupThreads, int depth, int groupsPerUnit) {}

  /**
   * The groups that sum in one direction. Each takes one block of outputs and one split of their
   * sums.
   */
  private record Plan(long blocks, long splits, long splitLength, int laneBits) {
    static final Plan NONE = new Plan(1, 0, 0, 0);

    void addTo(Launcher launcher) {
      launcher.int64("_blocks", blocks).int64("_splits", splits);
      launcher.int64("_length", splitLength).int32("_lane_bits", laneBits);
    }
  }

  public static Optional<Variant<MatVec, ?>> of(MatVec operation, DeviceTraits device) {
    if (operation.isBatch()) {
      return Optional.empty();
    }
    View a = operation.a();
    int width =
        operation.sumsColumns()
            ? Alignment.widestOrOne(a, operation.x())
            : Alignment.widestOrOne(a);
    return Optional.of(
        new MatVecKernel(
            a.precision(),
            width,
            operation.sumsRows(),
            operation.sumsColumns(),
            a.structure().isPacked()));
  }

  @Override
  public List<Configuration> configurations(DeviceTraits device) {
    return Streaming.groupSizes(device)
        .boxed()
        .<Configuration>mapMulti(
            (threads, sink) -> {
              for (int depth : new int[] {8, 4, 2}) {
                for (int groupsPerUnit : new int[] {8, 4, 16, 32}) {
                  sink.accept(new Configuration(threads, depth, groupsPerUnit));
                }
              }
            })
        .filter(configuration -> source(configuration).fits(device))
        .toList();
  }

  @Override
  public Source source(Configuration configuration) {
    int sharedBytes = configuration.groupThreads * width * precision.arithmetic().bytes();
    return new Source(
        "vector/matvec.cl",
        configuration.groupThreads,
        sharedBytes,
        3,
        this,
        configuration,
        new Constant("stages", Stage.class));
  }

  @Override
  public void launch(MatVec operation, Configuration configuration, Launcher launcher) {
    Plan rows = sumsRows ? plan(operation.a(), false, configuration, launcher.device()) : Plan.NONE;
    Plan columns =
        sumsColumns ? plan(operation.a(), true, configuration, launcher.device()) : Plan.NONE;
    long groups = rows.blocks * rows.splits + columns.blocks * columns.splits;
    long parts = rows.splits + columns.splits;
    if (parts == 1 && !operation.inPlace()) {
      arguments(launcher, Stage.SINGLE_PASS, operation, rows, columns, null).launch(groups);
      return;
    }
    long length = operation.y().rows();
    try (Memory partials =
        launcher.executor().workspace(parts * length * precision.arithmetic().bytes())) {
      arguments(launcher, Stage.FIRST_PASS, operation, rows, columns, partials).launch(groups);
      arguments(launcher, Stage.SECOND_PASS, operation, rows, columns, partials)
          .launch(Math.ceilDiv(length, Math.min(WARP, configuration.groupThreads)));
    }
  }

  private Plan plan(
      View a, boolean alongColumns, Configuration configuration, DeviceTraits device) {
    Structure structure = a.structure();
    long band = structure.below() + structure.above() + 1;
    int threads = configuration.groupThreads;
    int laneBits =
        Alignment.ceilLog2(
            Math.min(
                Math.ceilDiv(Math.min(a.rows(), alongColumns ? band : a.rows()), width),
                Math.min(WARP, threads)));
    int down = width << laneBits;
    int across = threads >> laneBits;
    int outputs = alongColumns ? across : down;
    long blocks = Math.ceilDiv(alongColumns ? a.columns() : a.rows(), outputs);
    long terms = Math.min(alongColumns ? a.rows() : a.columns(), band + outputs + width);
    long round = (long) (alongColumns ? down : across) * configuration.depth;
    long wanted = (long) configuration.groupsPerUnit * device.computeUnits();
    long splits = Math.clamp(wanted / blocks, 1, Math.ceilDiv(terms, 2 * round));
    long splitLength = Math.ceilDiv(terms, splits * round) * round;
    return new Plan(blocks, Math.ceilDiv(terms, splitLength), splitLength, laneBits);
  }

  private Launcher arguments(
      Launcher launcher,
      Stage stage,
      MatVec operation,
      Plan rows,
      Plan columns,
      @Nullable Memory partials) {
    launcher
        .int32("stage", Source.numberOf(stage))
        .int64("rows", operation.a().rows())
        .int64("columns", operation.a().columns());
    rows.addTo(launcher.prefix("by_rows"));
    columns.addTo(launcher.prefix("by_columns"));
    return operands(launcher, operation, partials);
  }

  /** Adds the parameters that all matrix-vector kernels end with. */
  static Launcher operands(Launcher launcher, MatVec operation, @Nullable Memory partials) {
    Precision precision = operation.a().precision();
    return launcher
        .number("alpha", operation.alpha(), precision)
        .structuredView("a", operation.a())
        .view("x", operation.x())
        .number("beta", operation.beta(), precision)
        .view("y", operation.y())
        .pointer("partials", partials);
  }
}
