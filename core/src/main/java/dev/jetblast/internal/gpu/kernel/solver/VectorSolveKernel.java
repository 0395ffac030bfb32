package dev.jetblast.internal.gpu.kernel.solver;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.gpu.kernel.Launcher;
import dev.jetblast.internal.gpu.kernel.Source;
import dev.jetblast.internal.gpu.kernel.Streaming;
import dev.jetblast.internal.gpu.kernel.Variant;
import dev.jetblast.internal.operation.Memory;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.VectorSolve;
import dev.jetblast.internal.operation.View;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The family of {@code vector_solve.cl}. */
public record VectorSolveKernel(Precision precision)
    implements Variant<VectorSolve, VectorSolveKernel.Configuration> {
  private static final int WARP = 32;

  /** Room for the counter from which groups take their blocks. */
  private static final int HEADER_BYTES = 32;

  /**
   * The shape of the work.
   *
   * @param block the rows that are solved together
   * @param chained whether groups wait for each other, which is safe on NVIDIA from Volta on
   */
  record Configuration(int groupThreads, int block, boolean chained) {}

  public static Optional<Variant<VectorSolve, ?>> of(VectorSolve operation, DeviceTraits device) {
    return Optional.of(new VectorSolveKernel(operation.a().precision()));
  }

  @Override
  public List<Configuration> configurations(DeviceTraits device) {
    Stream<Configuration> chained =
        Stream.of(256, 128)
            .filter(_ -> device.computeCapability() >= 70)
            .map(threads -> new Configuration(threads, WARP, true));
    Stream<Configuration> alone =
        Streaming.groupSizes(device)
            .mapToObj(
                threads ->
                    new Configuration(threads, Math.min(threads, threads > 64 ? WARP : 8), false));
    return Stream.concat(chained, alone)
        .filter(configuration -> source(configuration).fits(device))
        .toList();
  }

  @Override
  public Source source(Configuration configuration) {
    int numbers = configuration.block * (configuration.block + 2) + configuration.groupThreads + 1;
    return new Source(
        "solver/vector_solve.cl",
        configuration.groupThreads,
        numbers * precision.arithmetic().bytes(),
        1,
        this,
        configuration);
  }

  @Override
  public void launch(VectorSolve operation, Configuration configuration, Launcher launcher) {
    View a = operation.a();
    try (Memory workspace =
        launcher.executor().workspace(HEADER_BYTES + a.rows() * precision.arithmetic().bytes())) {
      if (configuration.chained) {
        launcher.executor().fillWithZeros(workspace);
      }
      launcher
          .int64("size", a.rows())
          .flag("upper", !a.structure().isLower())
          .structuredView("a", a)
          .view("x", operation.x())
          .pointer("workspace", workspace)
          .launch(configuration.chained ? Math.ceilDiv(a.rows(), configuration.block) : 1);
    }
  }
}
