package dev.jetblast.internal.gpu.kernel.vector;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.gpu.kernel.Alignment;
import dev.jetblast.internal.gpu.kernel.Launcher;
import dev.jetblast.internal.gpu.kernel.Source;
import dev.jetblast.internal.gpu.kernel.Streaming;
import dev.jetblast.internal.gpu.kernel.Variant;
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
public record ElementwiseKernel(
    Precision precision,
    Elementwise.Formula formula,
    int width,
    boolean sequential,
    boolean plainCall)
    implements Variant<Elementwise, Streaming> {
  private static final List<String> FACTORS = List.of("alpha", "beta", "gamma", "delta");

  public static Optional<Variant<Elementwise, ?>> of(Elementwise operation, DeviceTraits device) {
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
    return new Source(
        "vector/elementwise.cl", configuration.groupThreads(), 0, 1, this, configuration);
  }

  @Override
  public void launch(Elementwise operation, Streaming configuration, Launcher launcher) {
    long count = operation.y().count();
    long length = operation.y().rows();
    long lanes = sequential ? 1 : Math.ceilDiv(length, width * configuration.depth());
    int laneBits = configuration.laneBits(lanes);
    long chunks = Math.ceilDiv(lanes, 1 << laneBits);
    launcher.int64("length", length);
    if (plainCall) {
      launcher.number("alpha", operation.alpha(), precision);
      addVector("x", operation.x(), launcher);
      addVector("y", operation.y(), launcher);
    } else {
      launcher.int64("count", count).int32("lane_bits", laneBits).int64("chunks", chunks);
      launcher
          .scalar("alpha", operation.alpha(), precision)
          .view("x", operation.x())
          .view("y", operation.y());
    }
    for (int index = 1; index < operation.factors().size(); index++) {
      launcher.number(FACTORS.get(index), operation.factors().get(index), precision);
    }
    if (formula == Elementwise.Formula.PRODUCT) {
      launcher.view("z", operation.z());
    }
    launcher.launch(Math.ceilDiv(count, configuration.groupThreads() >> laneBits) * chunks);
  }

  private static void addVector(String name, View vector, Launcher launcher) {
    launcher
        .prefix(name)
        .pointer(name, vector.memory())
        .int64("_offset", vector.offset())
        .int64("_row_stride", vector.rowStride());
  }
}
