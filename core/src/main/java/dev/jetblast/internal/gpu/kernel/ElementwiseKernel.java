package dev.jetblast.internal.gpu.kernel;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.operation.Elementwise;
import dev.jetblast.internal.operation.Precision;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The family of {@code elementwise.cl}: wide loads where alignment allows, else one element. */
record ElementwiseKernel(
    Precision precision, Elementwise.Formula formula, int width, boolean sequential)
    implements Variant<Elementwise, ElementwiseKernel.Configuration> {

  /**
   * The shape of a group.
   *
   * @param depth the loads of each operand that a thread has in flight
   */
  record Configuration(int groupThreads, int depth) {}

  static Optional<Variant<Elementwise, ?>> of(Elementwise operation, DeviceTraits device) {
    Precision precision = operation.y().precision();
    int widest = Alignment.widest(precision);
    boolean wide =
        Alignment.ofColumnStarts(operation.x()) == widest
            && Alignment.ofColumnStarts(operation.y()) == widest;
    return Optional.of(
        new ElementwiseKernel(precision, operation.formula(), wide ? widest : 1, operation.isSequential()));
  }

  @Override
  public List<Configuration> configurations(DeviceTraits device) {
    IntStream depths =
        sequential ? IntStream.of(1) : width > 1 ? IntStream.of(2, 1, 4) : IntStream.of(4, 2, 8);
    return depths
        .boxed()
        .flatMap(depth -> Groups.sizes(device).mapToObj(threads -> new Configuration(threads, depth)))
        .toList();
  }

  @Override
  public Source source(Configuration configuration) {
    return new Source(List.of("elementwise.cl"), configuration.groupThreads, 0, 1, List.of(this, configuration));
  }

  @Override
  public void launch(Elementwise operation, Configuration configuration, Launcher launcher) {
    long count = operation.y().count();
    long length = operation.y().rows();
    long lanes = sequential ? 1 : Math.ceilDiv(length, width * configuration.depth);
    int laneBits = Alignment.bitsFor(Math.min(lanes, configuration.groupThreads));
    long chunks = Math.ceilDiv(lanes, 1 << laneBits);
    launcher
        .size(count)
        .size(length)
        .integer(laneBits)
        .size(chunks)
        .scalar(operation.alpha(), precision)
        .view(operation.x())
        .view(operation.y())
        .launch(Math.ceilDiv(count, configuration.groupThreads >> laneBits) * chunks);
  }
}
