package dev.jetblast.internal.gpu.kernel.solver;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.operation.Panel.Factoring;
import dev.jetblast.internal.operation.View;
import java.util.Optional;

/**
 * How a panel lies in registers.
 *
 * @param width the most columns
 * @param rows of each thread
 * @param groups that share a panel of LU or QR, as a cluster
 */
record PanelShape(int width, int rows, int groupThreads, int groups) {
  /** The largest cluster that every GPU with clusters can run. */
  private static final int CLUSTER = 8;

  private static final int WARP = 32;

  /** Each step passes over the whole width, so a wider panel would be slower than its halves. */
  static int widest(Factoring kind, DeviceTraits device) {
    if (device.computeCapability() == 0) {
      // Some compilers take minutes for wider ones.
      return device.gpu() ? 32 : 16;
    }
    return kind == Factoring.CHOLESKY ? 64 : 32;
  }

  /** Whether the items alone keep every compute unit busy. */
  static boolean fillsDevice(View panel, DeviceTraits device) {
    return device.gpu() && panel.count() >= device.computeUnits();
  }

  /** Empty if the panel does not fit. */
  static Optional<PanelShape> of(Factoring kind, View panel, int width, DeviceTraits device) {
    boolean nvidia = device.computeCapability() > 0;
    // Half of a thread's registers. A CPU has none to run out of, and compiles one shape only.
    int room = nvidia ? 512 : 256;
    int mostRows =
        device.gpu() ? Integer.highestOneBit(room / (width * panel.precision().bytes())) : 4;
    int mostThreads = Math.min(device.threads(), nvidia ? 256 : device.gpu() ? 128 : WARP);
    if (mostRows == 0) {
      return Optional.empty();
    }
    if (kind == Factoring.CHOLESKY) {
      int threads = Math.min(mostThreads, Math.ceilDiv(2 * width, WARP) * WARP);
      return threads > width ? Optional.of(new PanelShape(width, 1, threads, 1)) : Optional.empty();
    }
    // A lone panel is done soonest by many threads, and a batch by few, since each repeats the
    // overhead of a step.
    boolean many = fillsDevice(panel, device);
    long grain = many ? WARP : 4 * WARP;
    long wanted = Math.ceilDiv(panel.rows(), grain * (many ? mostRows : 1)) * grain;
    int threads = (int) Math.min(mostThreads, wanted);
    boolean clusters = hasClusters(device) && (!many || width == PanelKernel.NARROWEST);
    int groups = clusters && panel.rows() > (long) mostRows * threads ? CLUSTER : 1;
    long needed = Math.ceilDiv(panel.rows(), (long) threads * groups);
    if (needed > mostRows || threads < (kind == Factoring.QR ? width : PanelKernel.SECTIONS)) {
      return Optional.empty();
    }
    int rows = device.gpu() ? Integer.highestOneBit(2 * (int) needed - 1) : mostRows;
    return Optional.of(new PanelShape(width, rows, threads, groups));
  }

  /** A launch that is cut for a watchdog would cut clusters too. */
  private static boolean hasClusters(DeviceTraits device) {
    return device.language() == DeviceTraits.Language.CUDA
        && device.computeCapability() >= 90
        && !device.watchdog();
  }
}
