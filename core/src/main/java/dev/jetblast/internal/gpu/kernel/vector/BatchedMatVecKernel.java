package dev.jetblast.internal.gpu.kernel.vector;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.gpu.kernel.Alignment;
import dev.jetblast.internal.gpu.kernel.Launcher;
import dev.jetblast.internal.gpu.kernel.Source;
import dev.jetblast.internal.gpu.kernel.Streaming;
import dev.jetblast.internal.gpu.kernel.Variant;
import dev.jetblast.internal.operation.MatVec;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.View;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The family of {@code matvec_batch.cl}. */
public record BatchedMatVecKernel(Precision precision, int width, boolean transposed)
    implements Variant<MatVec, Streaming> {

  /**
   * At least so many threads read down one column, so that a warp's load touches few cache lines.
   */
  private static final int LANES = 8;

  /** Sums are split until each compute unit has about so many threads. */
  private static final int THREADS_PER_UNIT = 4096;

  public static Optional<Variant<MatVec, ?>> of(MatVec operation, DeviceTraits device) {
    if (!operation.isBatch()) {
      return Optional.empty();
    }
    View a = operation.a();
    return Optional.of(
        new BatchedMatVecKernel(a.precision(), Alignment.ofColumns(a), operation.transposed()));
  }

  @Override
  public List<Streaming> configurations(DeviceTraits device) {
    // Smaller groups wait less at their barrier.
    return Streaming.list(device, this, 8, 4).stream()
        .sorted(Comparator.comparing(configuration -> configuration.groupThreads() > 128))
        .toList();
  }

  private int outputsPerThread(Streaming configuration) {
    return transposed ? configuration.depth() : width;
  }

  @Override
  public Source source(Streaming configuration) {
    int sums = (configuration.groupThreads() + 1) * outputsPerThread(configuration);
    return new Source(
        "vector/matvec_batch.cl",
        configuration.groupThreads(),
        sums * precision.arithmetic().bytes(),
        3,
        this,
        configuration);
  }

  @Override
  public void launch(MatVec operation, Streaming configuration, Launcher launcher) {
    View a = operation.a();
    long count = operation.y().count();
    long segmentsPerItem = Math.ceilDiv(operation.y().rows(), outputsPerThread(configuration));
    long segments = count * segmentsPerItem;
    int splitBits = splitBits(a, segments, configuration, launcher.device());
    int segmentBits = Alignment.ceilLog2(configuration.groupThreads()) - splitBits;
    launcher
        .int64("count", count)
        .int64("rows", a.rows())
        .int64("columns", a.columns())
        .int64("segments_per_item", segmentsPerItem)
        .int32("split_bits", splitBits)
        .int32("segment_bits", segmentBits)
        .scalar("alpha", operation.alpha(), precision)
        .view("a", a)
        .view("x", operation.x())
        .scalar("beta", operation.beta(), precision)
        .view("y", operation.y())
        .launch(Math.ceilDiv(segments, 1 << segmentBits));
  }

  private int splitBits(View a, long segments, Streaming configuration, DeviceTraits device) {
    if (!device.gpu()) {
      return 0;
    }
    long steps = transposed ? a.rows() / width : Math.ceilDiv(a.columns(), configuration.depth());
    long wanted = Math.ceilDiv((long) THREADS_PER_UNIT * device.computeUnits(), segments);
    int threads = configuration.groupThreads();
    return Alignment.ceilLog2(
        Math.min(
            steps,
            transposed
                ? Math.min(Math.max(wanted, LANES), threads)
                : Math.min(wanted, threads / LANES)));
  }
}
