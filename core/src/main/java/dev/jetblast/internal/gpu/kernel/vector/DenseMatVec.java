package dev.jetblast.internal.gpu.kernel.vector;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.gpu.kernel.Launcher;
import dev.jetblast.internal.gpu.kernel.Source;
import dev.jetblast.internal.gpu.kernel.Variant;
import dev.jetblast.internal.operation.MatVec;
import dev.jetblast.internal.operation.Memory;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.View;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The family of {@code matvec_dense.cl}. */
public record DenseMatVec(Precision precision, DenseTiling.Access access, boolean transposed)
    implements Variant<MatVec, MatVecKernel.Configuration> {

  /** A split is worth its partial sums from so many blocks of terms on. */
  private static final int MIN_SPLIT_BLOCKS = 2;

  /** The partial sums that one thread of the second launch should add. */
  private static final int PARTS_PER_THREAD = 8;

  /** From so many rows on, the blocks fill the device however many rows a thread takes. */
  private static final int TALL = 1 << 18;

  /**
   * A whole group walks down a column this long. The blocks are then many and short, so a last wave
   * that is partly empty costs little.
   */
  private static final int LONG_COLUMN = 1024;

  /** With fewer columns, a thread sums all of its rows alone. */
  private static final int FEW_COLUMNS = 32;

  public static Optional<Variant<MatVec, ?>> of(MatVec operation, DeviceTraits device) {
    View a = operation.a();
    boolean transposed = operation.transposed();
    if (!a.structure().isDense() || operation.isBatch() || operation.inPlace()) {
      return Optional.empty();
    }
    // NVIDIA's OpenCL is slower with the second pack.
    int packs = transposed && device.language() == DeviceTraits.Language.CUDA ? 2 : 1;
    int singles = transposed ? 2 : a.rows() < TALL ? 4 : 8;
    return Optional.of(
        new DenseMatVec(a.precision(), DenseTiling.Access.of(a, packs, singles, 1), transposed));
  }

  @Override
  public List<MatVecKernel.Configuration> configurations(DeviceTraits device) {
    List<MatVecKernel.Configuration> all = new ArrayList<>();
    // OpenCL cannot cap registers, so one wave of groups might not be resident all at once. And
    // with loads of one element, only a full wave keeps the memory busy.
    boolean severalWaves = device.language() == DeviceTraits.Language.OPENCL || access.width() == 1;
    int[] groupCounts =
        transposed && device.gpu() && severalWaves
            ? new int[] {32, 16, 8, 4}
            : new int[] {8, 16, 4, 32};
    for (int threads : DenseTiling.groupSizes(device)) {
      for (int depth : access.width() > 1 ? new int[] {8, 4} : new int[] {8, 16}) {
        for (int groupsPerUnit : groupCounts) {
          all.add(new MatVecKernel.Configuration(threads, depth, groupsPerUnit));
        }
      }
    }
    return all.stream().filter(configuration -> source(configuration).fits(device)).toList();
  }

  @Override
  public Source source(MatVecKernel.Configuration configuration) {
    int outputs =
        transposed ? access.columns(configuration.depth()) : access.rowPacks() * access.width();
    int threads = configuration.groupThreads();
    int sharedBytes = threads * (outputs + 1) * precision.arithmetic().bytes();
    return new Source("vector/matvec_dense.cl", threads, sharedBytes, 1, this, configuration);
  }

  @Override
  public void launch(
      MatVec operation, MatVecKernel.Configuration configuration, Launcher launcher) {
    View a = operation.a();
    int threads = configuration.groupThreads();
    int lines = (transposed ? a.rows() >= LONG_COLUMN : a.columns() < FEW_COLUMNS) ? 1 : 4;
    DenseTiling tiling = DenseTiling.of(a, access, threads, configuration.depth(), lines);
    long length = operation.y().rows();
    long blocks = Math.ceilDiv(length, transposed ? tiling.columns() : tiling.rows());
    int step = transposed ? tiling.rows() : tiling.columns();
    long steps = Math.ceilDiv(operation.x().rows(), step);
    long wanted = (long) configuration.groupsPerUnit() * launcher.device().computeUnits() / blocks;
    long splitSteps = Math.max(MIN_SPLIT_BLOCKS, Math.ceilDiv(steps, Math.max(1, wanted)));
    long splits = Math.ceilDiv(steps, splitSteps);
    long bytes = splits * length * precision.arithmetic().bytes();
    try (Memory partials = splits > 1 ? launcher.executor().workspace(bytes) : null) {
      Pass pass = new Pass(operation, blocks, splits, splitSteps * step, partials);
      pass.addParameters(launcher, tiling.lanes(), 0).launch(blocks * splits);
      if (splits > 1) {
        int foldLanes = Math.clamp((long) threads * PARTS_PER_THREAD / splits, 1, threads);
        pass.addParameters(launcher, 0, foldLanes).launch(Math.ceilDiv(length, foldLanes));
      }
    }
  }

  /** What both launches have in common. */
  private record Pass(
      MatVec operation, long blocks, long splits, long splitLength, @Nullable Memory partials) {
    Launcher addParameters(Launcher launcher, int lanes, int foldLanes) {
      View a = operation.a();
      return launcher
          .int64("rows", a.rows())
          .int64("columns", a.columns())
          .int32("lanes", lanes)
          .int64("blocks", blocks)
          .int64("splits", splits)
          .int64("split_length", splitLength)
          .int32("fold_lanes", foldLanes)
          .number("alpha", operation.alpha(), a.precision())
          .view("a", a)
          .view("x", operation.x())
          .number("beta", operation.beta(), a.precision())
          .view("y", operation.y())
          .pointer("partials", partials);
    }
  }
}
