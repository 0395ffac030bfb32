package dev.jetblast.internal.gpu.kernel.vector;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.gpu.kernel.Alignment;
import dev.jetblast.internal.gpu.kernel.Launcher;
import dev.jetblast.internal.gpu.kernel.Source;
import dev.jetblast.internal.gpu.kernel.Streaming;
import dev.jetblast.internal.gpu.kernel.Variant;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.RankUpdate;
import dev.jetblast.internal.operation.View;
import java.util.List;
import java.util.Optional;

/** The family of {@code rank_update.cl}. */
public record RankUpdateKernel(Precision precision, int width, boolean twoSided)
    implements Variant<RankUpdate, Streaming> {
  public static Optional<Variant<RankUpdate, ?>> of(RankUpdate operation, DeviceTraits device) {
    return Optional.of(
        new RankUpdateKernel(
            operation.a().precision(), Alignment.widestOrOne(operation.a()), operation.twoSided()));
  }

  @Override
  public List<Streaming> configurations(DeviceTraits device) {
    // Eight columns in flight take many registers, which small groups pack better.
    return Streaming.list(device, this, 8, 4, 2).stream()
        .filter(configuration -> configuration.groupThreads() <= 64)
        .toList();
  }

  @Override
  public Source source(Streaming configuration) {
    return new Source(
        "vector/rank_update.cl", configuration.groupThreads(), 0, 1, this, configuration);
  }

  @Override
  public void launch(RankUpdate operation, Streaming configuration, Launcher launcher) {
    View a = operation.a();
    int laneBits = configuration.laneBits(Math.ceilDiv(a.rows(), width));
    long blocksDown = Math.ceilDiv(a.rows(), width << laneBits);
    long blocksAcross =
        Math.ceilDiv(
            a.columns(), (configuration.groupThreads() >> laneBits) * configuration.depth());
    launcher
        .int64("rows", a.rows())
        .int64("columns", a.columns())
        .int64("blocks_down", blocksDown)
        .int32("lane_bits", laneBits)
        .number("alpha", operation.alpha(), precision)
        .view("x", operation.x())
        .view("y", operation.y())
        .structuredView("a", a)
        .launch(blocksDown * blocksAcross);
  }
}
