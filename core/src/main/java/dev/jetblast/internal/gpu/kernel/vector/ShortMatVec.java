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
import java.util.List;
import java.util.Optional;

/** The family of {@code matvec_short.cl}. */
public record ShortMatVec(Precision precision) implements Variant<MatVec, Streaming> {
  private static final int MAX_COLUMN_BYTES = 4096;

  /** A smaller matrix would not repay the compile. */
  private static final int MIN_BYTES = 256 << 10;

  /** Columns that are whole packs apart would share their banks of shared memory. */
  public static boolean isPreferred(MatVec operation, DeviceTraits device) {
    View a = operation.a();
    return device.gpu()
        && a.columnStride() % Alignment.widest(a.precision()) != 0
        && a.rows() * a.columns() >= MIN_BYTES / a.precision().bytes();
  }

  public static Optional<Variant<MatVec, ?>> of(MatVec operation, DeviceTraits device) {
    View a = operation.a();
    boolean suits =
        operation.transposed()
            && a.structure().isDense()
            && !operation.isBatch()
            && !operation.inPlace()
            && a.columnStride() >= a.rows()
            && a.columnStride() < a.rows() + Alignment.widest(a.precision())
            && a.columnStride() <= MAX_COLUMN_BYTES / a.precision().bytes();
    return suits ? Optional.of(new ShortMatVec(a.precision())) : Optional.empty();
  }

  @Override
  public List<Streaming> configurations(DeviceTraits device) {
    return Streaming.list(device, this, 8, 4).stream()
        .filter(configuration -> runBytes(configuration) > MAX_COLUMN_BYTES)
        .toList();
  }

  private static int runBytes(Streaming configuration) {
    return configuration.groupThreads() * configuration.depth() * Alignment.PACK_BYTES;
  }

  @Override
  public Source source(Streaming configuration) {
    int numbers = configuration.groupThreads() + MAX_COLUMN_BYTES / precision.bytes();
    return new Source(
        "vector/matvec_short.cl",
        configuration.groupThreads(),
        runBytes(configuration) + numbers * precision.arithmetic().bytes(),
        1,
        this,
        configuration);
  }

  @Override
  public void launch(MatVec operation, Streaming configuration, Launcher launcher) {
    View a = operation.a();
    int threads = configuration.groupThreads();
    // The run may start anywhere in its first pack.
    int groupColumns =
        (int)
            ((runBytes(configuration) - Alignment.PACK_BYTES)
                / precision.bytes()
                / a.columnStride());
    launcher
        .int32("rows", (int) a.rows())
        .int64("columns", a.columns())
        .int32("group_columns", groupColumns)
        .int32("lane_bits", Alignment.ceilLog2(Integer.highestOneBit(threads / groupColumns)))
        .number("alpha", operation.alpha(), precision)
        .view("a", a)
        .view("x", operation.x())
        .number("beta", operation.beta(), precision)
        .view("y", operation.y())
        .launch(Math.ceilDiv(a.columns(), groupColumns));
  }
}
