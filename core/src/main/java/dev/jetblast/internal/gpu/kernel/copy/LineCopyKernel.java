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
import java.util.List;
import java.util.Optional;

/** The family of {@code copy_lines.cl}, since a GPU cannot move single 16-bit elements at speed. */
public record LineCopyKernel(Precision precision, int width) implements Variant<Copy, Streaming> {
  /** The ends of a column move by single elements, so they should be a small part of it. */
  private static final int MIN_ROWS = 128;

  /** The kernel counts within an item in 32 bits. */
  private static final double MAX_ELEMENTS = 1 << 30;

  public static Optional<Variant<Copy, ?>> of(Copy operation, DeviceTraits device) {
    View source = operation.source();
    View target = operation.target();
    int width = Alignment.widest(target.precision());
    boolean suits =
        device.gpu()
            && target.precision().isNarrow()
            && source.precision() == target.precision()
            && operation.alpha().isOne()
            && source.structure().isDense()
            && source.rowStride() == 1
            && source.rows() == target.rows()
            && source.columns() == target.columns()
            && target.rows() >= MIN_ROWS
            && (double) target.rows() * target.columns() <= MAX_ELEMENTS
            && Alignment.ofColumnStarts(target) == width;
    return suits ? Optional.of(new LineCopyKernel(target.precision(), width)) : Optional.empty();
  }

  @Override
  public List<Streaming> configurations(DeviceTraits device) {
    return Streaming.list(device, this, 2, 1, 4);
  }

  @Override
  public Source source(Streaming configuration) {
    return new Source(
        "copy/copy_lines.cl", configuration.groupThreads(), 0, 1, this, configuration);
  }

  @Override
  public void launch(Copy operation, Streaming configuration, Launcher launcher) {
    View target = operation.target();
    long packs = Math.ceilDiv(target.rows(), width) * target.columns();
    long groups = Math.ceilDiv(packs, configuration.groupThreads() * configuration.depth());
    launcher
        .int32("rows", (int) target.rows())
        .int32("columns", (int) target.columns())
        .int64("groups_per_item", groups)
        .view("source", operation.source())
        .view("target", target)
        .launch(groups * target.count());
  }
}
