package dev.jetblast.internal.gpu.kernel.copy;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.gpu.kernel.Alignment;
import dev.jetblast.internal.gpu.kernel.Launcher;
import dev.jetblast.internal.gpu.kernel.Source;
import dev.jetblast.internal.gpu.kernel.Streaming;
import dev.jetblast.internal.gpu.kernel.Variant;
import dev.jetblast.internal.operation.Copy;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.View;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The family of {@code copy.cl}.
 *
 * @param precision the target's type
 * @param square whether tiles are 32 by 32
 */
public record CopyKernel(
    Precision precision,
    Precision sourcePrecision,
    boolean transposing,
    boolean structured,
    boolean square)
    implements Variant<Copy, CopyKernel.Configuration> {

  private static final int TILE_BITS = 10;

  /**
   * The shape of a group.
   *
   * @param depthBits a thread moves two to this power elements
   */
  record Configuration(int groupThreads, int depthBits) {}

  public static Optional<Variant<Copy, ?>> of(Copy operation, DeviceTraits device) {
    View source = operation.source();
    View target = operation.target();
    return Optional.of(
        new CopyKernel(
            target.precision(),
            source.precision(),
            source.rowStride() != 1 && source.columnStride() == 1 && source.columns() > 1,
            !source.structure().isDense(),
            device.gpu()
                && device.threads() == DeviceTraits.MOST_THREADS
                && Math.min(target.rows(), target.columns()) > 16));
  }

  @Override
  public List<Configuration> configurations(DeviceTraits device) {
    return (precision.bytes() > 4 ? Stream.of(2, 3, 4) : Stream.of(3, 4, 2))
        .flatMap(
            bits ->
                Streaming.groupSizes(device).mapToObj(threads -> new Configuration(threads, bits)))
        .filter(
            configuration ->
                !square || configuration.groupThreads << configuration.depthBits >= 1 << TILE_BITS)
        .filter(configuration -> source(configuration).fits(device))
        // A group that holds one tile waits least at its barrier.
        .sorted(
            Comparator.comparing(
                configuration ->
                    configuration.groupThreads << configuration.depthBits > 1 << TILE_BITS))
        .toList();
  }

  @Override
  public Source source(Configuration configuration) {
    int elements = configuration.groupThreads << configuration.depthBits;
    int sharedBytes = transposing ? (elements + elements / 32) * precision.arithmetic().bytes() : 0;
    return new Source(
        "copy/copy.cl", configuration.groupThreads, sharedBytes, 1, this, configuration);
  }

  @Override
  public void launch(Copy operation, Configuration configuration, Launcher launcher) {
    View target = operation.target();
    int groupBits = Alignment.ceilLog2(configuration.groupThreads) + configuration.depthBits;
    int tileBits = Math.min(TILE_BITS, groupBits);
    int rowsNeed = Alignment.ceilLog2(target.rows());
    int columnsNeed = Alignment.ceilLog2(target.columns());
    // A transposing tile is square where the matrix allows. Others are as long down the columns as
    // possible.
    int rowBits =
        Math.min(
            rowsNeed,
            square
                ? tileBits / 2
                : transposing ? Math.max(tileBits / 2, tileBits - columnsNeed) : tileBits);
    int columnBits =
        Math.max(Math.min(columnsNeed, tileBits - rowBits), configuration.depthBits - rowBits);
    long tilesDown = Math.ceilDiv(target.rows(), 1 << rowBits);
    long tilesPerItem = tilesDown * Math.ceilDiv(target.columns(), 1 << columnBits);
    launcher
        .int64("count", target.count())
        .int64("rows", target.rows())
        .int64("columns", target.columns())
        .int64("source_rows", operation.source().rows())
        .int64("source_columns", operation.source().columns())
        .int32("any_row_bits", rowBits)
        .int32("any_column_bits", columnBits)
        .int64("tiles_down", tilesDown)
        .int64("tiles_per_item", tilesPerItem)
        .scalar("alpha", operation.alpha(), precision)
        .structuredView("source", operation.source())
        .view("target", target)
        .launch(
            Math.ceilDiv(tilesPerItem * target.count(), 1 << (groupBits - rowBits - columnBits)));
  }
}
