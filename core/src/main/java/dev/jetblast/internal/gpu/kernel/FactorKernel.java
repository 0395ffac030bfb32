package dev.jetblast.internal.gpu.kernel;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.operation.Factorization;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.View;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The family of {@code factor.cl}, which takes every factorization on every device.
 *
 * @param byRows whether the rows are the runs in memory
 */
record FactorKernel(Precision precision, boolean cholesky, boolean byRows)
    implements Variant<Factorization, FactorKernel.Configuration> {

  /**
   * The shape of a group.
   *
   * @param lanes its threads, which all share one item
   * @param panel the steps between two passes over the rest of the matrix
   */
  record Configuration(int lanes, int panel) {}

  static Optional<Variant<Factorization, ?>> of(Factorization operation, DeviceTraits device) {
    View a = operation.a();
    return Optional.of(new FactorKernel(a.precision(), operation.isCholesky(), a.rowStride() != 1));
  }

  /** The size of a {@code Candidate}, whose row is padded to the size of a real number. */
  static int candidateBytes(Precision precision) {
    return 2 * precision.real().bytes();
  }

  @Override
  public List<Configuration> configurations(DeviceTraits device) {
    // Without shuffles, each thread reads the pivot candidate of every other.
    int mostLanes = device.computeCapability() >= 70 ? 128 : device.gpu() ? 64 : 4;
    return Streaming.groupSizes(device)
        .filter(lanes -> lanes <= mostLanes)
        .boxed()
        .flatMap(lanes -> Stream.of(8, 16).map(panel -> new Configuration(lanes, panel)))
        .filter(configuration -> source(configuration).fits(device))
        .toList();
  }

  @Override
  public Source source(Configuration configuration) {
    return new Source(
        List.of("division.h", "factoring.h", "factor.cl"),
        configuration.lanes,
        configuration.lanes * candidateBytes(precision),
        4,
        List.of(this, configuration));
  }

  @Override
  public void launch(Factorization operation, Configuration configuration, Launcher launcher) {
    launcher
        .integer(operation.side())
        .view(operation.a())
        .pointer(operation.pivots())
        .pointer(operation.status())
        .launch(operation.a().count());
  }
}
