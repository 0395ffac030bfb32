package dev.jetblast.internal.gpu.kernel;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.operation.Batch;
import dev.jetblast.internal.operation.Elementwise;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.View;
import java.util.List;
import java.util.Optional;

/**
 * The family of {@code elementwise.cl}: wide loads where alignment allows, else one element.
 *
 * @param plainCall whether it is one pair of vectors with a factor from the host, which needs half
 *     the arguments
 */
record ElementwiseKernel(
    Precision precision,
    Elementwise.Formula formula,
    int width,
    boolean sequential,
    boolean plainCall)
    implements Variant<Elementwise, Streaming> {

  static Optional<Variant<Elementwise, ?>> of(Elementwise operation, DeviceTraits device) {
    int width = Alignment.widestOrOne(operation.x(), operation.y(), operation.z());
    boolean plainCall =
        !operation.isSequential()
            && operation.alpha().perItem() == null
            && !operation.x().conjugate()
            && operation.x().batch() instanceof Batch.Single
            && operation.y().batch() instanceof Batch.Single;
    return Optional.of(
        new ElementwiseKernel(
            operation.y().precision(),
            operation.formula(),
            width,
            operation.isSequential(),
            plainCall));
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
    return new Source("elementwise.cl", configuration.groupThreads(), 0, 1, this, configuration);
  }

  @Override
  public void launch(Elementwise operation, Streaming configuration, Launcher launcher) {
    long count = operation.y().count();
    long length = operation.y().rows();
    long lanes = sequential ? 1 : Math.ceilDiv(length, width * configuration.depth());
    int laneBits = configuration.laneBits(lanes);
    long chunks = Math.ceilDiv(lanes, 1 << laneBits);
    launcher.size(length);
    if (plainCall) {
      launcher.number(operation.alpha(), precision);
      addVector(operation.x(), launcher);
      addVector(operation.y(), launcher);
    } else {
      launcher.size(count).integer(laneBits).size(chunks);
      launcher.scalar(operation.alpha(), precision).view(operation.x()).view(operation.y());
    }
    for (int index = 1; index < operation.factors().size(); index++) {
      launcher.number(operation.factors().get(index), precision);
    }
    if (formula == Elementwise.Formula.PRODUCT) {
      launcher.view(operation.z());
    }
    launcher.launch(Math.ceilDiv(count, configuration.groupThreads() >> laneBits) * chunks);
  }

  private static void addVector(View vector, Launcher launcher) {
    launcher.pointer(vector.memory()).size(vector.offset()).size(vector.rowStride());
  }
}
