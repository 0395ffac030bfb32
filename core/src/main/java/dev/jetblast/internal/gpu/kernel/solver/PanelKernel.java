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
 *
 * @param width the most columns
 * @param rows of each thread
 * @param groups that share a panel of LU or QR, as a cluster
 */
public record PanelKernel(
    Precision precision, Panel.Factoring method, int width, int rows, int groupThreads, int groups)
    implements Variant<Panel, PanelKernel.Configuration> {

  /** The width of a panel that is too tall for registers. */
  static final int NARROWEST = 8;

  /** The largest cluster that every GPU with clusters can run. */
  private static final int CLUSTER = 8;

  /** The threads that share the first round of choosing a pivot, where warps cannot. */
  private static final int SECTIONS = 8;

  /** The one configuration. */
  record Configuration() {}

  /** As {@link Executor#panelWidth}. */
  public static int width(Panel.Factoring kind, View panel, DeviceTraits device) {
    for (int width = widest(kind, panel, device); width > NARROWEST; width /= 2) {
      if (shaped(kind, panel, width, device).isPresent()) {
        return width;
      }
    }
    return NARROWEST;
  }

  /** Each step passes over the whole width, so only a short panel is better off being wide. */
  private static int widest(Panel.Factoring kind, View panel, DeviceTraits device) {
    if (!device.gpu()) {
      return 16;
    }
    return switch (kind) {
      case LU -> panel.rows() <= 128 ? 128 : panel.rows() <= 256 ? 64 : 32;
      case CHOLESKY -> 64;
      case QR -> 32;
    };
  }

  public static Optional<Variant<Panel, ?>> of(Panel operation, DeviceTraits device) {
    View a = operation.a();
    int width = width(operation.kind(), a, device);
    // A lone narrow panel is not worth a compile of its own, but a large batch is.
    int needed = Math.ceilDiv((int) a.columns(), 16) * 16;
    if (a.count() >= device.computeUnits()
        && device.gpu()
        && operation.kind() != Panel.Factoring.QR) {
      width = Math.min(width, needed);
    }
    return shaped(operation.kind(), a, Math.min(width, Math.max(64, needed)), device)
        .map(kernel -> kernel);
  }

  private static Optional<PanelKernel> shaped(
      Panel.Factoring kind, View a, int width, DeviceTraits device) {
    // Half of a thread's registers. A CPU has none to run out of, and compiles one shape only.
    int room = device.computeCapability() > 0 ? 512 : 256;
    int mostRows = device.gpu() ? room / (width * a.precision().bytes()) : 4;
    int most =
        Math.min(device.threads(), !device.gpu() ? 32 : device.computeCapability() > 0 ? 256 : 128);
    boolean many = a.count() >= device.computeUnits();
    long grain = many ? 32 : 128;
    int threads = (int) Math.min(most, Math.ceilDiv(a.rows(), grain) * grain);
    int groups = 1;
    int rows = 1;
    if (kind == Panel.Factoring.CHOLESKY) {
      threads = Math.min(most, Math.ceilDiv(2 * width, 32) * 32);
    } else {
      if (a.rows() > (long) mostRows * threads
          && hasClusters(device)
          && (!many || width == NARROWEST)) {
        groups = CLUSTER;
      }
      long needed = Math.ceilDiv(a.rows(), (long) threads * groups);
      if (needed > mostRows) {
        return Optional.empty();
      }
      rows = device.gpu() ? Integer.highestOneBit(2 * (int) needed - 1) : mostRows;
    }
    PanelKernel kernel = new PanelKernel(a.precision(), kind, width, rows, threads, groups);
    boolean enough =
        threads
            >= (kind == Panel.Factoring.LU
                ? SECTIONS
                : kind == Panel.Factoring.QR ? width : 2 * width);
    return rows <= mostRows && enough && kernel.source(new Configuration()).fits(device)
        ? Optional.of(kernel)
        : Optional.empty();
  }

  /** A launch that is cut for a watchdog would cut clusters too. */
  private static boolean hasClusters(DeviceTraits device) {
    return device.language() == DeviceTraits.Language.CUDA
        && device.computeCapability() >= 90
        && !device.watchdog();
  }

  @Override
  public List<Configuration> configurations(DeviceTraits device) {
    return List.of(new Configuration());
  }

  @Override
  public Source source(Configuration configuration) {
    int bytes = precision.bytes();
    int sharedBytes =
        switch (method) {
          case LU ->
              (2 + groups) * (width * bytes + FactorKernel.candidateBytes(precision))
                  + choiceBytes(precision, groupThreads);
          case QR -> 6 * width * bytes + sumBytes(precision, width, groupThreads);
          case CHOLESKY -> 2 * width * bytes + Integer.BYTES;
        };
    String file = "solver/panel_" + method.name().toLowerCase(Locale.ROOT) + ".cl";
    return new Source(file, groupThreads, sharedBytes, 1, this, new Shared(precision, method));
  }

  /** The constants of {@code panel.h} and of what it includes. */
  record Shared(Precision precision, Panel.Factoring method) implements Source.Generator {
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
      withOperands(operation, launcher).launch(count * groups);
      return;
    }
    DeviceTraits device = launcher.device();
    long ranks = Math.max(1, Math.ceilDiv(operation.a().rows() - width, groupThreads - width));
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
