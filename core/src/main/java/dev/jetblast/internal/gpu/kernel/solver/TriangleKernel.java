package dev.jetblast.internal.gpu.kernel.solver;

import static dev.jetblast.internal.operation.TriangleBlock.LARGEST_SIDE;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.gpu.kernel.Launcher;
import dev.jetblast.internal.gpu.kernel.Source;
import dev.jetblast.internal.gpu.kernel.Source.Constant;
import dev.jetblast.internal.gpu.kernel.Streaming;
import dev.jetblast.internal.gpu.kernel.Variant;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.TriangleBlock;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The family of {@code triangle.cl}. */
public record TriangleKernel(Precision precision, boolean solve)
    implements Variant<TriangleBlock, TriangleKernel.Configuration> {
  private static final int THREADS_PER_COLUMN = 8;

  /**
   * The shape of a group.
   *
   * @param staged whether the triangle is copied to shared memory
   */
  record Configuration(int groupThreads, boolean staged) {}

  public static Optional<Variant<TriangleBlock, ?>> of(
      TriangleBlock operation, DeviceTraits device) {
    return Optional.of(new TriangleKernel(operation.a().precision(), operation.solve()));
  }

  @Override
  public List<Configuration> configurations(DeviceTraits device) {
    return Stream.of(true, false)
        .flatMap(
            staged ->
                Streaming.groupSizes(device)
                    .filter(threads -> threads >= (staged ? 128 : THREADS_PER_COLUMN))
                    .mapToObj(threads -> new Configuration(threads, staged)))
        .filter(configuration -> source(configuration).fits(device))
        .toList();
  }

  @Override
  public Source source(Configuration configuration) {
    int numbers =
        LARGEST_SIDE
            * (configuration.groupThreads / THREADS_PER_COLUMN
                + (configuration.staged ? LARGEST_SIDE : 0));
    return new Source(
        "solver/triangle.cl",
        configuration.groupThreads,
        numbers * precision.bytes(),
        1,
        this,
        configuration,
        new Constant("side", LARGEST_SIDE));
  }

  @Override
  public void launch(TriangleBlock operation, Configuration configuration, Launcher launcher) {
    long columns = operation.b().columns();
    long groupsPerItem = Math.ceilDiv(columns, configuration.groupThreads / THREADS_PER_COLUMN);
    launcher
        .int32("size", (int) operation.a().rows())
        .int64("columns", columns)
        .int64("groups_per_item", groupsPerItem)
        .flag("upper", !operation.a().structure().isLower())
        .number("alpha", operation.alpha(), precision)
        .structuredView("a", operation.a())
        .view("b", operation.b())
        .launch(groupsPerItem * operation.b().count());
  }
}
