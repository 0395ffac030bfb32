package dev.jetblast.internal.gpu.kernel.solver;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.gpu.kernel.Launcher;
import dev.jetblast.internal.gpu.kernel.Source;
import dev.jetblast.internal.gpu.kernel.Source.Constant;
import dev.jetblast.internal.gpu.kernel.Variant;
import dev.jetblast.internal.operation.Panel;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Reflection;
import dev.jetblast.internal.operation.View;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * The family of {@code panel_lu.cl}, {@code panel_qr.cl} and {@code panel_cholesky.cl}, which keep
 * a panel in registers. Its shape follows from the panel's, so there is nothing to configure.
 */
public record PanelKernel(Precision precision, Panel.Factoring method, PanelShape shape)
    implements Variant<Panel, PanelKernel.Configuration> {

  /** The width of a panel that is too tall for registers. */
  static final int NARROWEST = 8;

  /** The threads that share the first round of choosing a pivot, where warps cannot. */
  static final int SECTIONS = 8;

  /** The one configuration. */
  record Configuration() {}

  /** As {@link Executor#panelWidth}. */
  public static int width(Panel.Factoring kind, View panel, DeviceTraits device) {
    int staged = StagedPanel.width(kind, panel, device);
    return staged >= Math.min(panel.columns(), 2 * NARROWEST)
        ? Math.max(staged, NARROWEST)
        : widthInRegisters(kind, panel, device);
  }

  private static int widthInRegisters(Panel.Factoring kind, View panel, DeviceTraits device) {
    if (device.threads() < NARROWEST) {
      return 0;
    }
    int width = PanelShape.widest(kind, device);
    while (width > NARROWEST && of(kind, panel, width, device).isEmpty()) {
      width /= 2;
    }
    return width;
  }

  public static Optional<Variant<Panel, ?>> of(Panel operation, DeviceTraits device) {
    View a = operation.a();
    // A lone narrow panel is not worth a compile of its own, but a large batch is.
    int grain = PanelShape.fillsDevice(a, device) ? 16 : 64;
    int needed = Math.ceilDiv((int) a.columns(), grain) * grain;
    int width = Math.min(needed, widthInRegisters(operation.kind(), a, device));
    return width < a.columns() ? Optional.empty() : of(operation.kind(), a, width, device);
  }

  private static Optional<Variant<Panel, ?>> of(
      Panel.Factoring kind, View panel, int width, DeviceTraits device) {
    return PanelShape.of(kind, panel, width, device)
        .map(shape -> new PanelKernel(panel.precision(), kind, shape))
        .filter(kernel -> kernel.source(new Configuration()).fits(device))
        .map(kernel -> kernel);
  }

  @Override
  public List<Configuration> configurations(DeviceTraits device) {
    return List.of(new Configuration());
  }

  @Override
  public Source source(Configuration configuration) {
    int bytes = precision.bytes();
    int width = shape.width();
    int groupThreads = shape.groupThreads();
    int sharedBytes =
        switch (method) {
          case LU ->
              (2 + shape.groups()) * (width * bytes + FactorKernel.candidateBytes(precision))
                  + choiceBytes(precision, groupThreads);
          case QR -> 6 * width * bytes + sumBytes(precision, width, groupThreads);
          case CHOLESKY -> 2 * width * bytes + Integer.BYTES;
        };
    String file = "solver/panel_" + method.name().toLowerCase(Locale.ROOT) + ".cl";
    return new Source(
        file, groupThreads, sharedBytes, 1, this, shape, new Common(precision, method));
  }

  /** The constants of {@code panel.h} and of what it includes. */
  record Common(Precision precision, Panel.Factoring method) implements Source.Generator {
    @Override
    public List<Constant> constants() {
      return List.of(
          new Constant("isLu", method == Panel.Factoring.LU),
          new Constant("cholesky", method == Panel.Factoring.CHOLESKY),
          new Constant("sections", SECTIONS),
          negligibleSquares(precision));
    }
  }

  static Constant negligibleSquares(Precision precision) {
    String literal = Double.toHexString(Reflection.negligibleSquares(precision));
    return new Constant("negligibleSquares", literal + (precision.isDouble() ? "" : "f"));
  }

  /** The shared memory of {@code choose_in_group}. */
  static int choiceBytes(Precision precision, int threads) {
    return (threads + SECTIONS) * FactorKernel.candidateBytes(precision);
  }

  /** The shared memory of {@code add_terms}. */
  static int sumBytes(Precision precision, int width, int threads) {
    return (threads + width * (threads + 1)) * precision.bytes();
  }

  @Override
  public void launch(Panel operation, Configuration configuration, Launcher launcher) {
    long count = operation.a().count();
    if (method != Panel.Factoring.CHOLESKY) {
      withOperands(operation, launcher).launch(count * shape.groups());
      return;
    }
    DeviceTraits device = launcher.device();
    long below = operation.a().rows() - shape.width();
    long ranks = Math.max(1, Math.ceilDiv(below, shape.groupThreads() - shape.width()));
    if (device.computeCapability() >= 70 && count <= device.computeUnits() && ranks > 1) {
      launcher.int64("first_rank", 0).int64("groups_per_item", ranks).counters("counters");
      withOperands(operation, launcher).launch(count * ranks);
      return;
    }
    for (int first = ranks > 1 ? 1 : 0; first >= 0; first--) {
      long some = first == 0 ? 1 : ranks - 1;
      launcher.int64("first_rank", first).int64("groups_per_item", some).pointer("counters", null);
      withOperands(operation, launcher).launch(count * some);
    }
  }

  /** Adds the {@code PANEL_PARAMETERS}. */
  static Launcher withOperands(Panel operation, Launcher launcher) {
    View a = operation.a();
    View steps = operation.steps();
    View status = operation.status();
    launcher.int64("rows", a.rows()).int32("columns", (int) a.columns());
    launcher.int64("first", operation.first()).view("a", a);
    if (steps != null) {
      launcher.view("steps", steps);
    }
    return status == null ? launcher : launcher.view("status", status);
  }
}
