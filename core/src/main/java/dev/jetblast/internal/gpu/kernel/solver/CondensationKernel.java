package dev.jetblast.internal.gpu.kernel.solver;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.gpu.kernel.Launcher;
import dev.jetblast.internal.gpu.kernel.Source;
import dev.jetblast.internal.gpu.kernel.Source.Constant;
import dev.jetblast.internal.gpu.kernel.Streaming;
import dev.jetblast.internal.gpu.kernel.Variant;
import dev.jetblast.internal.operation.Condensation;
import dev.jetblast.internal.operation.Memory;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.View;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The family of {@code condense.cl}, which takes a launch for each step.
 *
 * @param manyColumns whether small groups fill the device too. They have fewer idle threads.
 */
public record CondensationKernel(Precision precision, boolean hermitian, boolean manyColumns)
    implements Variant<Condensation, Streaming> {
  private static final int LINES = 8;
  private static final int MANY_GROUPS_PER_UNIT = 16;

  public static Optional<Variant<Condensation, ?>> of(Condensation operation, DeviceTraits device) {
    View a = operation.a();
    boolean manyColumns =
        device.computeCapability() >= 70
            && a.count() * a.columns() / LINES
                >= (long) MANY_GROUPS_PER_UNIT * device.computeUnits();
    return Optional.of(new CondensationKernel(a.precision(), operation.hermitian(), manyColumns));
  }

  @Override
  public List<Streaming> configurations(DeviceTraits device) {
    int onNvidia = manyColumns ? 128 : 512;
    int most = device.computeCapability() >= 70 ? onNvidia : device.gpu() ? device.threads() : 16;
    int depth = !device.gpu() ? 1 : precision.bytes() > 8 ? 4 : 8;
    return IntStream.iterate(most, threads -> threads >= LINES, threads -> threads / 2)
        .mapToObj(threads -> new Streaming(threads, depth))
        .filter(configuration -> source(configuration).fits(device))
        .toList();
  }

  @Override
  public Source source(Streaming configuration) {
    int threads = configuration.groupThreads();
    return new Source(
        "solver/condense.cl",
        threads,
        2 * (threads + LINES + LINES * 8) * precision.bytes(),
        1,
        this,
        configuration,
        new Constant("lines", LINES),
        PanelKernel.negligibleSquares(precision));
  }

  @Override
  public void launch(Condensation operation, Streaming configuration, Launcher launcher) {
    View m = operation.a();
    int pitch = Math.ceilDiv(Math.toIntExact(m.rows()), 16) * 16;
    try (Memory vectors =
        launcher.executor().workspace(4 * m.count() * pitch * precision.bytes())) {
      for (int step = 0; step < operation.steps(); step++) {
        int groupsPerItem = (int) Math.max(1, Math.ceilDiv(m.columns() - 1, LINES));
        launcher
            .int32("step", step)
            .int32("rows", (int) m.rows())
            .int32("columns", (int) m.columns())
            .int32("groups_per_item", groupsPerItem)
            .view("m", m)
            .view("tau", operation.tau())
            .view("band", operation.band())
            .pointer("vectors", vectors)
            .int32("pitch", pitch)
            .launch(groupsPerItem * m.count());
        View rest = m.block(0, 1, m.rows(), m.columns() - 1);
        m = hermitian ? rest.block(1, 0, m.rows() - 1, rest.columns()) : rest.adjoint();
      }
    }
  }
}
