package dev.jetblast.internal.gpu.kernel.vector;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.gpu.kernel.Launcher;
import dev.jetblast.internal.gpu.kernel.Source;
import dev.jetblast.internal.gpu.kernel.Streaming;
import dev.jetblast.internal.gpu.kernel.Variant;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Softmax;
import dev.jetblast.internal.operation.View;
import java.util.List;
import java.util.Optional;

/** The family of {@code softmax.cl}. */
public record SoftmaxKernel(Precision precision) implements Variant<Softmax, Streaming> {
  public static Optional<Variant<Softmax, ?>> of(Softmax operation, DeviceTraits device) {
    return Optional.of(new SoftmaxKernel(operation.b().precision()));
  }

  @Override
  public List<Streaming> configurations(DeviceTraits device) {
    return Streaming.list(device, this, 8, 4, 16);
  }

  @Override
  public Source source(Streaming configuration) {
    int threads = configuration.groupThreads();
    return new Source(
        "vector/softmax.cl", threads, threads * precision.arithmetic().bytes(), 1, this);
  }

  @Override
  public void launch(Softmax operation, Streaming configuration, Launcher launcher) {
    View b = operation.b();
    long lines = b.count() * b.rows();
    // In a column-major matrix, neighbouring threads take neighbouring rows, so that loads
    // coalesce.
    boolean threadForEachRow =
        operation.a().columnStride() != 1
            && lines >= (long) launcher.device().computeUnits() * configuration.groupThreads();
    int laneBits =
        threadForEachRow
            ? 0
            : configuration.laneBits(Math.ceilDiv(b.columns(), configuration.depth()));
    launcher
        .int64("lines", lines)
        .int64("rows", b.rows())
        .int64("columns", b.columns())
        .int32("lane_bits", laneBits)
        .view("a", operation.a())
        .view("b", b)
        .launch(Math.ceilDiv(lines, configuration.groupThreads() >> laneBits));
  }
}
