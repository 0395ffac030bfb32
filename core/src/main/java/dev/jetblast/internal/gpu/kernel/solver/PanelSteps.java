package dev.jetblast.internal.gpu.kernel.solver;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.gpu.kernel.Launcher;
import dev.jetblast.internal.gpu.kernel.Source;
import dev.jetblast.internal.gpu.kernel.Source.Constant;
import dev.jetblast.internal.gpu.kernel.Streaming;
import dev.jetblast.internal.gpu.kernel.Variant;
import dev.jetblast.internal.operation.Memory;
import dev.jetblast.internal.operation.Panel;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.View;
import java.util.List;
import java.util.Optional;

/**
 * The family of {@code panel_steps.cl}, for a panel that does not fit in registers.
 *
 * @param width the most columns
 */
public record PanelSteps(Precision precision, Panel.Factoring method, int width)
    implements Variant<Panel, Streaming> {

  /** Every group reads what all others have left, so there are only as many as fill the device. */
  private static final int GROUPS_PER_UNIT = 4;

  public static Optional<Variant<Panel, ?>> of(Panel operation, DeviceTraits device) {
    View a = operation.a();
    int width = Math.max(PanelKernel.NARROWEST, Integer.highestOneBit(2 * (int) a.columns() - 1));
    return Optional.of(new PanelSteps(a.precision(), operation.kind(), width));
  }

  @Override
  public List<Streaming> configurations(DeviceTraits device) {
    return Streaming.list(device, this, 1).stream()
        .filter(each -> each.groupThreads() >= width && (device.gpu() || each.groupThreads() <= 32))
        .toList();
  }

  @Override
  public Source source(Streaming configuration) {
    int threads = configuration.groupThreads();
    int ownBytes =
        switch (method) {
          case LU -> PanelKernel.choiceBytes(precision, threads);
          case CHOLESKY -> 0;
          case QR -> PanelKernel.sumBytes(precision, width, threads);
        };
    return new Source(
        "solver/panel_steps.cl",
        threads,
        width * precision.bytes() + ownBytes,
        1,
        this,
        new Constant("groups", 1),
        new PanelKernel.Common(precision, method));
  }

  @Override
  public void launch(Panel operation, Streaming configuration, Launcher launcher) {
    View a = operation.a();
    long threads = configuration.groupThreads();
    long wanted =
        Math.ceilDiv((long) GROUPS_PER_UNIT * launcher.device().computeUnits(), a.count());
    long share = Math.min(Math.ceilDiv(a.rows(), wanted * threads) * threads, 1 << 30);
    int groups = (int) Math.ceilDiv(a.rows(), share);
    long bytes = a.count() * 2 * (groups + 1) * (width + 2) * precision.bytes();
    try (Memory exchange = launcher.executor().workspace(bytes)) {
      for (int step = -1; step < a.columns(); step++) {
        launcher.int32("step", step).int32("groups_per_item", groups).int64("share", share);
        PanelKernel.withOperands(operation, launcher.pointer("exchange", exchange))
            .launch(a.count() * groups);
      }
    }
  }
}
