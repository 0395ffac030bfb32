package dev.jetblast.internal.gpu.kernel.solver;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.gpu.kernel.Alignment;
import dev.jetblast.internal.gpu.kernel.Launcher;
import dev.jetblast.internal.gpu.kernel.Source;
import dev.jetblast.internal.gpu.kernel.Source.Constant;
import dev.jetblast.internal.gpu.kernel.Variant;
import dev.jetblast.internal.operation.Factorization;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.View;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * The family of {@code factor_small.cl}, compiled for one exact size. It gives the same bits as
 * {@link FactorKernel}, which runs until a size is worth its own compile.
 */
public record SmallFactorization(
    Precision precision, boolean cholesky, int n, StagedItems.Access access)
    implements Variant<Factorization, SmallFactorization.Configuration> {

  /** One warp: more lanes would need a barrier in the search for each pivot. */
  private static final int MAX_LANES = 32;

  /** How many of the 1,020 bytes of registers that a thread can have may hold its rows. */
  private static final int MAX_ROW_BYTES = 640;

  /**
   * The shape of a group.
   *
   * @param lanes the threads that share an item, a power of two
   */
  record Configuration(int groupThreads, int lanes) {
    int items() {
      return groupThreads / lanes;
    }
  }

  public static Optional<Variant<Factorization, ?>> of(
      Factorization operation, DeviceTraits device) {
    View a = operation.a();
    SmallFactorization variant =
        new SmallFactorization(
            a.precision(),
            operation.isCholesky(),
            operation.steps(),
            StagedItems.Access.of(operation.isCholesky() ? a : a.transposed()));
    return a.rows() == a.columns()
            && variant.n <= FactorKernel.largestSide(variant.cholesky, device)
            && variant.rowBytes(MAX_LANES) <= MAX_ROW_BYTES
        ? Optional.of(variant)
        : Optional.empty();
  }

  private int rowBytes(int lanes) {
    return Math.ceilDiv(n, lanes) * n * precision.bytes();
  }

  @Override
  public long specialisedBytes(Factorization operation) {
    return 2 * operation.a().count() * n * n * precision.bytes();
  }

  @Override
  public List<Configuration> configurations(DeviceTraits device) {
    List<Configuration> legal = new ArrayList<>();
    for (int lanes = 1; lanes <= MAX_LANES && lanes < 2 * n; lanes *= 2) {
      for (int threads : n <= 8 ? new int[] {128, 64, 32, 8, 1} : new int[] {32, 64, 128, 8, 1}) {
        Configuration configuration = new Configuration(threads, lanes);
        if (threads >= lanes
            && (!device.gpu() || rowBytes(lanes) <= MAX_ROW_BYTES)
            && (threads >= 32 || device.computeCapability() == 0)
            && source(configuration).fits(device)) {
          legal.add(configuration);
        }
      }
    }
    // Every lane repeats the overhead of a step, but with fewer lanes an item takes more registers.
    // The best balance gives a thread one pack of each column. A CPU gains nothing from several
    // lanes.
    if (device.gpu()) {
      legal.sort(
          Comparator.comparing(
              configuration -> rowBytes(configuration.lanes) > n * Alignment.PACK_BYTES));
    }
    return legal;
  }

  @Override
  public Source source(Configuration configuration) {
    int items = configuration.items();
    StagedItems a =
        StagedItems.of(
            precision, access, n, n, cholesky ? 1 : 0, 0, cholesky ? 1 : configuration.lanes);
    int pivotingBytes =
        configuration.groupThreads * FactorKernel.candidateBytes(precision)
            + items * n * Integer.BYTES;
    return new Source(
        "solver/factor_small.cl",
        configuration.groupThreads,
        a.end(items) * precision.bytes() + (cholesky ? 0 : pivotingBytes),
        1,
        this,
        configuration,
        new Constant("items", items),
        new Constant("a", a));
  }

  @Override
  public void launch(Factorization operation, Configuration configuration, Launcher launcher) {
    long count = operation.a().count();
    FactorKernel.withOperands(operation, launcher.int64("count", count))
        .launch(Math.ceilDiv(count, configuration.items()));
  }
}
