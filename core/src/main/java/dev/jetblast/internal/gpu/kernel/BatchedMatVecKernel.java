package dev.jetblast.internal.gpu.kernel;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.operation.MatVec;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.View;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The family of {@code matvec_batch.cl}. */
record BatchedMatVecKernel(Precision precision, int width, boolean turned)
    implements Variant<MatVec, Streaming> {

  /** A warp's load should touch few cache lines, so this many threads lie down a column. */
  private static final int LANES = 8;

  /** Sums are shared until each compute unit has about so many threads. */
  private static final int THREADS_PER_UNIT = 4096;

  static Optional<Variant<MatVec, ?>> of(MatVec operation, DeviceTraits device) {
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
    return turned ? configuration.depth() : width;
  }

  @Override
  public Source source(Streaming configuration) {
    int sums = (configuration.groupThreads() + 1) * outputsPerThread(configuration);
    return new Source(
        "matvec_batch.cl",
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
    long unitsPerItem = Math.ceilDiv(operation.y().rows(), outputsPerThread(configuration));
    long units = count * unitsPerItem;
    int shareBits = shareBits(a, units, configuration, launcher.device());
    int unitBits = Alignment.bitsFor(configuration.groupThreads()) - shareBits;
    launcher
        .size(count)
        .size(a.rows())
        .size(a.columns())
        .size(unitsPerItem)
        .integer(shareBits)
        .integer(unitBits)
        .scalar(operation.alpha(), precision)
        .view(a)
        .view(operation.x())
        .scalar(operation.beta(), precision)
        .view(operation.y())
        .launch(Math.ceilDiv(units, 1 << unitBits));
  }

  private int shareBits(View a, long units, Streaming configuration, DeviceTraits device) {
    if (!device.gpu()) {
      return 0;
    }
    long steps = turned ? a.rows() / width : Math.ceilDiv(a.columns(), configuration.depth());
    long wanted = Math.ceilDiv((long) THREADS_PER_UNIT * device.computeUnits(), units);
    int threads = configuration.groupThreads();
    return Alignment.bitsFor(
        Math.min(
            steps,
            turned
                ? Math.min(Math.max(wanted, LANES), threads)
                : Math.min(wanted, threads / LANES)));
  }
}
