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

  // What one warp may hold of a chunk.
  private static final int MOST_ROWS_PER_LANE = 8;
  private static final int MOST_CHUNK_BYTES_PER_LANE = 384;

  /** Those of a thread that hold no numbers. */
  private static final int OTHER_REGISTERS = 48;

  // Hopper's.
  private static final int REGISTERS_OF_UNIT = 1 << 16;
  private static final int SHARED_BYTES_OF_UNIT = 228 << 10;
  private static final int RESERVED_SHARED_BYTES = 1 << 10;

  /** The side up to which one group factors a lone matrix by Cholesky sooner than many do. */
  private static final int LARGEST_LONE_CHOLESKY = 128;

  /**
   * The shape of a group.
   *
   * @param oneWarpFactors whether one warp factors each chunk while the others update the rest
   */
  record Configuration(int groupThreads, boolean oneWarpFactors) {
    int factoringThreads() {
      return oneWarpFactors ? WARP : groupThreads;
    }
  }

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

  /**
   * The warp's choice of a pivot needs the instructions that {@code panel.h} uses from Hopper on.
   */
  private Configuration withThreads(int threads, DeviceTraits device) {
    int rows = Math.ceilDiv(height, WARP);
    return new Configuration(
        threads,
        device.computeCapability() >= 90
            && rows <= MOST_ROWS_PER_LANE
            && rows * CHUNK * precision.bytes() <= MOST_CHUNK_BYTES_PER_LANE);
  }

  private boolean fits(int threads, DeviceTraits device) {
    return threads <= device.threads()
        && sharedBytes(withThreads(threads, device)) <= device.sharedBytes();
  }

  /** An odd number of packs in a row keeps the threads of adjacent rows in different banks. */
  private int pitch() {
    int pack = Alignment.widest(precision);
    return (width / pack | 1) * pack;
  }

  /** The panel, and the kernel's {@code Exchange}. */
  private int sharedBytes(Configuration configuration) {
    int teams = configuration.factoringThreads() / WARP;
    int candidates = 2 * teams + (configuration.oneWarpFactors ? 0 : configuration.groupThreads);
    return (height * pitch() + 2 * teams * CHUNK) * precision.bytes()
        + 2 * CHUNK * Integer.BYTES
        + PanelKernel.choiceBytes(precision, candidates);
  }

  /**
   * Every warp gets the registers of the one that factors, so without a cap few groups would fit.
   */
  private int residentGroups(Configuration configuration) {
    int numbers = (Math.ceilDiv(height, WARP) + 3) * CHUNK;
    int registers = numbers * precision.bytes() / Integer.BYTES + OTHER_REGISTERS;
    int groups =
        Math.min(
            SHARED_BYTES_OF_UNIT / (sharedBytes(configuration) + RESERVED_SHARED_BYTES),
            REGISTERS_OF_UNIT / (registers * configuration.groupThreads));
    return configuration.oneWarpFactors ? Math.max(1, groups) : 1;
  }

  @Override
  public List<Configuration> configurations(DeviceTraits device) {
    // Each warp repeats the overhead of a step, so only items that crowd others out get several.
    // Warps that only update repeat nothing, and about a thread for each column keeps up.
    int wanted =
        Math.max(
            height * width * precision.bytes() / PANEL_BYTES_PER_THREAD,
            withThreads(WARP, device).oneWarpFactors ? width + 1 : 0);
    return IntStream.iterate(
            fewestThreads(), threads -> threads <= MOST_THREADS, threads -> 2 * threads)
        .filter(threads -> fits(threads, device))
        .mapToObj(threads -> withThreads(threads, device))
        .sorted(Comparator.comparingInt(each -> Math.abs(each.groupThreads - wanted)))
        .toList();
  }

  @Override
  public Source source(Configuration configuration) {
    int threads = configuration.groupThreads;
    int factoring = configuration.factoringThreads();
    return new Source(
        "solver/panel_staged.cl",
        threads,
        sharedBytes(configuration),
        residentGroups(configuration),
        this,
        new Constant("pitch", pitch()),
        new Constant("factoringThreads", factoring),
        new Constant("rows", Math.ceilDiv(height, factoring)),
        new Constant("abreast", threads > WARP && 2 * width > height ? 2 : 1),
        new Constant("groups", 1),
        new PanelKernel.Common(precision, method));
  }

  @Override
  public void launch(Panel operation, Configuration configuration, Launcher launcher) {
    PanelKernel.withOperands(operation, launcher).launch(operation.a().count());
  }
}
