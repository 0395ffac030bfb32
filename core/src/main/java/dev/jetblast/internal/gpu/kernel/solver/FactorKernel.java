package dev.jetblast.internal.gpu.kernel.solver;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.gpu.kernel.Launcher;
import dev.jetblast.internal.gpu.kernel.Source;
import dev.jetblast.internal.gpu.kernel.Variant;
import dev.jetblast.internal.operation.Factorization;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.View;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * The family of {@code factor.cl}, which takes every factorization on every device.
 *
 * @param byRows whether the matrix is row-major
 * @param capacity the rows that shared memory must have room for, or 0 if the item is too large
 */
public record FactorKernel(Precision precision, boolean cholesky, boolean byRows, int capacity)
    implements Variant<Factorization, FactorKernel.Configuration> {

  /** The capacity is a multiple of this, so that nearby sizes share a kernel. */
  private static final int CAPACITY_MULTIPLE = 16;

  /**
   * The most shared memory for Cholesky. It moves half the bytes of LU, so staging pays only while
   * several groups fit on a compute unit.
   */
  private static final int MAX_CHOLESKY_BYTES = 72 << 10;

  /**
   * The shape of a group.
   *
   * @param lanes its threads, which all work on one item
   * @param panel the columns of a panel
   * @param staged whether the item is copied to shared memory
   */
  record Configuration(int lanes, int panel, boolean staged) {}

  /** The side beyond which panels are faster. Only a GPU stages those. */
  public static int largestSide(boolean cholesky, DeviceTraits device) {
    return cholesky && !device.gpu() ? 64 : 32;
  }

  public static Optional<Variant<Factorization, ?>> of(
      Factorization operation, DeviceTraits device) {
    View a = operation.a();
    int capacity =
        Math.max(2, Math.ceilDiv((int) Math.max(a.rows(), a.columns()), CAPACITY_MULTIPLE))
            * CAPACITY_MULTIPLE;
    int room =
        Math.min(
            device.sharedBytes(), operation.isCholesky() ? MAX_CHOLESKY_BYTES : Integer.MAX_VALUE);
    boolean fits = device.gpu() && stagedBytes(a.precision(), capacity) < room;
    return Optional.of(
        new FactorKernel(
            a.precision(), operation.isCholesky(), a.rowStride() != 1, fits ? capacity : 0));
  }

  private static int stagedBytes(Precision precision, int capacity) {
    return capacity * (capacity + 1) * precision.bytes();
  }

  /** The size of a {@code Candidate}, whose row is padded to the size of a real number. */
  static int candidateBytes(Precision precision) {
    return 2 * precision.real().bytes();
  }

  @Override
  public List<Configuration> configurations(DeviceTraits device) {
    // Without shuffles, each thread reads the pivot candidate of every other.
    int maxLanes = device.computeCapability() >= 70 ? 256 : device.gpu() ? 64 : 4;
    List<Configuration> candidates = new ArrayList<>();
    for (boolean staged : capacity > 0 ? List.of(true, false) : List.of(false)) {
      for (int lanes = Math.min(maxLanes, device.threads()); lanes > 0; lanes /= 2) {
        int panel = staged || !device.gpu() || precision.isComplex() ? 8 : 16;
        candidates.add(new Configuration(lanes, panel, staged));
        candidates.add(new Configuration(lanes, panel == 8 ? 16 : 8, staged));
      }
    }
    // Most of a step has work for only one thread in each row.
    int usefulLanes = capacity > 0 ? capacity : cholesky ? 128 : 256;
    return candidates.stream()
        .sorted(Comparator.comparing(configuration -> configuration.lanes > usefulLanes))
        .filter(configuration -> source(configuration).fits(device))
        .toList();
  }

  @Override
  public Source source(Configuration configuration) {
    return new Source(
        "solver/factor.cl",
        configuration.lanes,
        configuration.lanes * candidateBytes(precision)
            + (configuration.staged ? stagedBytes(precision, capacity) : 0),
        2,
        this,
        configuration);
  }

  @Override
  public void launch(Factorization operation, Configuration configuration, Launcher launcher) {
    View a = operation.a();
    launcher.int32("rows", (int) a.rows()).int32("columns", (int) a.columns());
    withOperands(operation, launcher).launch(a.count());
  }

  /** Adds the arguments that both kernels end with. */
  static Launcher withOperands(Factorization operation, Launcher launcher) {
    View pivots = operation.pivots();
    return launcher
        .view("a", operation.a())
        .pointer("pivots", pivots == null ? null : pivots.memory())
        .int64("first_pivot", pivots == null ? 0 : pivots.offset())
        .pointer("statuses", operation.status().memory())
        .int64("first_status", operation.status().offset());
  }
}
