package dev.jetblast.internal.gpu.kernel.vector;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.gpu.kernel.Launcher;
import dev.jetblast.internal.gpu.kernel.Source;
import dev.jetblast.internal.gpu.kernel.Streaming;
import dev.jetblast.internal.gpu.kernel.Variant;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.RankUpdate;
import dev.jetblast.internal.operation.View;
import java.util.List;
import java.util.Optional;

/** The family of {@code rank_update_dense.cl}. */
public record DenseRankUpdate(Precision precision, DenseTiling.Access access)
    implements Variant<RankUpdate, Streaming> {

  public static Optional<Variant<RankUpdate, ?>> of(RankUpdate operation, DeviceTraits device) {
    View a = operation.a();
    return a.structure().isDense() && !operation.twoSided()
        ? Optional.of(new DenseRankUpdate(a.precision(), DenseTiling.Access.of(a, 2, 8, 2)))
        : Optional.empty();
  }

  @Override
  public List<Streaming> configurations(DeviceTraits device) {
    List<Integer> depths = access.width() > 1 ? List.of(4, 8, 2) : List.of(8, 16);
    return DenseTiling.groupSizes(device).stream()
        .flatMap(threads -> depths.stream().map(depth -> new Streaming(threads, depth)))
        .toList();
  }

  @Override
  public Source source(Streaming configuration) {
    return new Source(
        "vector/rank_update_dense.cl", configuration.groupThreads(), 0, 1, this, configuration);
  }

  @Override
  public void launch(RankUpdate operation, Streaming configuration, Launcher launcher) {
    View a = operation.a();
    // Long runs down one column cut the fewest cache lines, but single elements would then leave
    // many threads idle at the end of a short column.
    int lines = access.width() > 1 ? 1 : 4;
    DenseTiling tiling =
        DenseTiling.of(a, access, configuration.groupThreads(), configuration.depth(), lines);
    long blocksDown = Math.ceilDiv(a.rows(), tiling.rows());
    long blocksAcross = Math.ceilDiv(a.columns(), tiling.columns());
    launcher
        .int64("rows", a.rows())
        .int64("columns", a.columns())
        .int32("lanes", tiling.lanes())
        .int64("blocks_down", blocksDown)
        .int64("blocks_across", blocksAcross)
        .number("alpha", operation.alpha(), precision)
        .view("x", operation.x())
        .view("y", operation.y())
        .view("a", a)
        .launch(blocksDown * blocksAcross);
  }
}
