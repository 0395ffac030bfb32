package dev.jetblast.internal.gpu.kernel.solver;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.gpu.kernel.Launcher;
import dev.jetblast.internal.gpu.kernel.Source;
import dev.jetblast.internal.gpu.kernel.Streaming;
import dev.jetblast.internal.gpu.kernel.Variant;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.RowSwaps;
import java.util.List;
import java.util.Optional;

/** The family of {@code row_permutation.cl}, for the many swaps of a large matrix. */
public record RowPermutation(Precision precision) implements Variant<RowSwaps, Streaming> {
  /** With fewer rows, a thread for each column is done sooner. */
  private static final int FEWEST_ROWS = 33;

  /** Each group follows all interchanges, so there are no more than fill the device. */
  private static final long GROUPS_PER_UNIT = 16;

  public static Optional<Variant<RowSwaps, ?>> of(RowSwaps operation, DeviceTraits device) {
    return device.gpu() && operation.b().rows() >= FEWEST_ROWS
        ? Optional.of(new RowPermutation(operation.b().precision()))
        : Optional.empty();
  }

  @Override
  public List<Streaming> configurations(DeviceTraits device) {
    return Streaming.list(device, this, 4).stream()
        .filter(each -> each.groupThreads() >= 4)
        .toList();
  }

  @Override
  public Source source(Streaming configuration) {
    int threads = configuration.groupThreads();
    return new Source(
        "solver/row_permutation.cl", threads, threads / 4 * Long.BYTES, 1, this, configuration);
  }

  @Override
  public void launch(RowSwaps operation, Streaming configuration, Launcher launcher) {
    long groupsPerItem =
        Math.min(
            Math.ceilDiv(operation.b().columns(), 2 * configuration.depth()),
            Math.ceilDiv(
                GROUPS_PER_UNIT * launcher.device().computeUnits(), operation.b().count()));
    RowSwapsKernel.withOperands(operation, launcher.int64("groups_per_item", groupsPerItem))
        .launch(groupsPerItem * operation.b().count());
  }
}
