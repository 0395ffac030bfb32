package dev.jetblast.internal.gpu.kernel.vector;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.gpu.kernel.Alignment;
import dev.jetblast.internal.gpu.kernel.Launcher;
import dev.jetblast.internal.gpu.kernel.Source;
import dev.jetblast.internal.gpu.kernel.Source.Constant;
import dev.jetblast.internal.gpu.kernel.Streaming;
import dev.jetblast.internal.gpu.kernel.Variant;
import dev.jetblast.internal.operation.Memory;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Reduce;
import dev.jetblast.internal.operation.Scalar;
import java.util.List;
import java.util.Optional;

/** The family of {@code reduce.cl}. */
public record ReduceKernel(
    Precision precision, Reduce.Kind kind, int width, boolean doubleSums, Precision resultPrecision)
    implements Variant<Reduce, Streaming> {

  private static final int PARTIAL_BYTES = 32;

  /** Groups for each compute unit: few enough that all of them run in one wave. */
  private static final int RESIDENT_GROUPS = 4;

  public static Optional<Variant<Reduce, ?>> of(Reduce operation, DeviceTraits device) {
    return Optional.of(
        new ReduceKernel(
            operation.x().precision(),
            operation.kind(),
            Alignment.widestOrOne(operation.x(), operation.y()),
            operation.doubleSums(),
            operation.result().precision()));
  }

  @Override
  public List<Streaming> configurations(DeviceTraits device) {
    return Streaming.list(device, this, width > 1 ? 4 : 8, width > 1 ? 8 : 4, 2);
  }

  @Override
  public Source source(Streaming configuration) {
    int threads = configuration.groupThreads();
    return new Source(
        "vector/reduce.cl",
        threads,
        threads * PARTIAL_BYTES,
        RESIDENT_GROUPS,
        this,
        configuration,
        new Constant("findsIndex", kind.findsIndex()));
  }

  @Override
  public void launch(Reduce operation, Streaming configuration, Launcher launcher) {
    long length = operation.x().rows();
    int share = configuration.groupThreads() * configuration.depth() * width;
    int groups =
        Math.clamp(
            Math.ceilDiv(length, share), 1, RESIDENT_GROUPS * launcher.device().computeUnits());
    try (Memory partials = launcher.executor().workspace((long) groups * PARTIAL_BYTES)) {
      for (int pass = 0; pass < (groups > 1 ? 2 : 1); pass++) {
        launcher
            .int32("second_pass", pass)
            .int32("groups", groups)
            .int64("length", length)
            .view("x", operation.x())
            .view("y", operation.y())
            .pointer("partials", partials)
            .number("start", Scalar.of(operation.start(), 0), precision.real())
            .pointer("result", operation.result().memory())
            .int64("result_offset", operation.result().offset())
            .launch(pass == 0 ? groups : 1);
      }
    }
  }
}
