package dev.jetblast.internal.gpu.kernel;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.operation.Elementwise;
import dev.jetblast.internal.operation.Precision;
import java.util.List;
import java.util.Optional;

/** The family of {@code elementwise.cl}: wide loads where alignment allows, else one element. */
record ElementwiseKernel(
    Precision precision, Elementwise.Formula formula, int width, boolean sequential)
    implements Variant<Elementwise, Streaming> {

  static Optional<Variant<Elementwise, ?>> of(Elementwise operation, DeviceTraits device) {
    int width = Alignment.allOrOne(operation.x(), operation.y(), operation.z());
    return Optional.of(
        new ElementwiseKernel(
            operation.y().precision(), operation.formula(), width, operation.isSequential()));
  }

  @Override
  public List<Streaming> configurations(DeviceTraits device) {
    if (sequential) {
      return Streaming.list(device, this, 1);
    }
    return width > 1
        ? Streaming.list(device, this, 2, 1, 4)
        : Streaming.list(device, this, 4, 2, 8);
  }

  @Override
  public Source source(Streaming configuration) {
    return new Source(
        formula == Elementwise.Formula.SPLIT
            ? List.of("vectors.h", "tf32.h", "elementwise.cl")
            : List.of("vectors.h", "elementwise.cl"),
        configuration.groupThreads(),
        0,
        1,
        List.of(this, configuration));
  }

  @Override
  public void launch(Elementwise operation, Streaming configuration, Launcher launcher) {
    long count = operation.y().count();
    long length = operation.y().rows();
    long lanes = sequential ? 1 : Math.ceilDiv(length, width * configuration.depth());
    int laneBits = configuration.laneBits(lanes);
    long chunks = Math.ceilDiv(lanes, 1 << laneBits);
    launcher.size(count).size(length).integer(laneBits).size(chunks);
    launcher.scalar(operation.alpha(), precision).view(operation.x()).view(operation.y());
    for (int index = 1; index < operation.factors().size(); index++) {
      launcher.number(operation.factors().get(index), precision);
    }
    if (formula == Elementwise.Formula.PRODUCT) {
      launcher.view(operation.z());
    }
    launcher.launch(Math.ceilDiv(count, configuration.groupThreads() >> laneBits) * chunks);
  }
}
