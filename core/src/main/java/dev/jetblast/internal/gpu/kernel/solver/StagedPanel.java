package dev.jetblast.internal.gpu.kernel.solver;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.gpu.kernel.Alignment;
import dev.jetblast.internal.gpu.kernel.Launcher;
import dev.jetblast.internal.gpu.kernel.Source;
import dev.jetblast.internal.gpu.kernel.Source.Constant;
import dev.jetblast.internal.gpu.kernel.Variant;
import dev.jetblast.internal.operation.Panel;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.View;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The family of {@code panel_staged.cl}, for LU and Cholesky of a panel that fits in shared memory.
 *
 * @param height the most rows
 * @param width the most columns
 */
public record StagedPanel(Precision precision, Panel.Factoring method, int height, int width)
    implements Variant<Panel, StagedPanel.Configuration> {
  private static final int WARP = 32;
  private static final int CHUNK = 8;
  private static final int MOST_THREADS = 256;
  private static final int MOST_ROWS_PER_THREAD = 4;
  private static final int TALLEST = MOST_THREADS * MOST_ROWS_PER_THREAD;
  private static final int PANEL_BYTES_PER_THREAD = 512;

  /** The side up to which one group factors a lone matrix by Cholesky sooner than many do. */
  private static final int LARGEST_LONE_CHOLESKY = 128;

  record Configuration(int groupThreads) {}

  public static Optional<Variant<Panel, ?>> of(Panel operation, DeviceTraits device) {
    View a = operation.a();
    return takes(operation.kind(), a, a.columns(), device)
        ? Optional.of(of(operation.kind(), a, a.columns(), device))
        : Optional.empty();
  }

  private static StagedPanel of(
      Panel.Factoring kind, View panel, long columns, DeviceTraits device) {
    boolean many = PanelShape.fillsDevice(panel, device);
    return new StagedPanel(panel.precision(), kind, room(panel.rows(), many), room(columns, many));
  }

  private static boolean takes(
      Panel.Factoring kind, View panel, long columns, DeviceTraits device) {
    if (kind == Panel.Factoring.QR || panel.rows() > TALLEST) {
      return false;
    }
    StagedPanel variant = of(kind, panel, columns, device);
    return variant.fits(variant.fewestThreads(), device);
  }

  /** Room to spare leaves fewer items on a compute unit, but lets lone panels share a kernel. */
  private static int room(long side, boolean many) {
    return many
        ? (int) Math.ceilDiv(side, CHUNK) * CHUNK
        : Math.max(2 * CHUNK, Integer.highestOneBit(2 * (int) side - 1));
  }

  public static boolean isPreferred(Panel operation, DeviceTraits device) {
    return isPreferred(operation.kind(), operation.a(), device);
  }

  private static boolean isPreferred(Panel.Factoring kind, View panel, DeviceTraits device) {
    return device.gpu()
        && (kind == Panel.Factoring.LU
            || PanelShape.fillsDevice(panel, device)
            || panel.rows() <= LARGEST_LONE_CHOLESKY);
  }

  /** All columns of a panel if they fit, or else the greatest power of two that does, or 0. */
  static int width(Panel.Factoring kind, View panel, DeviceTraits device) {
    int columns = isPreferred(kind, panel, device) ? (int) Math.min(panel.columns(), TALLEST) : 0;
    while (columns > 0 && !takes(kind, panel, columns, device)) {
      columns = Integer.highestOneBit(columns - 1);
    }
    return columns;
  }

  private int fewestThreads() {
    return Math.max(WARP, Integer.highestOneBit(2 * height - 1) / MOST_ROWS_PER_THREAD);
  }

  private boolean fits(int threads, DeviceTraits device) {
    return threads <= device.threads() && sharedBytes(threads) <= device.sharedBytes();
  }

  /** An odd number of packs in a row keeps the threads of adjacent rows in different banks. */
  private int pitch() {
    int pack = Alignment.widest(precision);
    return (width / pack | 1) * pack;
  }

  /** The panel, and the kernel's {@code Exchange}. */
  private int sharedBytes(int threads) {
    int teams = threads / WARP;
    return (height * pitch() + 2 * teams * CHUNK) * precision.bytes()
        + 2 * CHUNK * Integer.BYTES
        + PanelKernel.choiceBytes(precision, threads + 2 * teams);
  }

  @Override
  public List<Configuration> configurations(DeviceTraits device) {
    // Each warp repeats the overhead of a step, so only items that crowd others out get several.
    int wanted = height * width * precision.bytes() / PANEL_BYTES_PER_THREAD;
    return IntStream.iterate(
            fewestThreads(), threads -> threads <= MOST_THREADS, threads -> 2 * threads)
        .filter(threads -> fits(threads, device))
        .mapToObj(Configuration::new)
        .sorted(Comparator.comparingInt(each -> Math.abs(each.groupThreads - wanted)))
        .toList();
  }

  @Override
  public Source source(Configuration configuration) {
    int threads = configuration.groupThreads;
    return new Source(
        "solver/panel_staged.cl",
        threads,
        sharedBytes(threads),
        1,
        this,
        new Constant("pitch", pitch()),
        new Constant("rows", Math.ceilDiv(height, threads)),
        new Constant("abreast", threads > WARP && 2 * width > height ? 2 : 1),
        new Constant("groups", 1),
        new PanelKernel.Common(precision, method));
  }

  @Override
  public void launch(Panel operation, Configuration configuration, Launcher launcher) {
    PanelKernel.withOperands(operation, launcher).launch(operation.a().count());
  }
}
