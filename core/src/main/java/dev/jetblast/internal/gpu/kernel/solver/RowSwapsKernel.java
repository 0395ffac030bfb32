package dev.jetblast.internal.gpu.kernel.solver;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.gpu.kernel.Launcher;
import dev.jetblast.internal.gpu.kernel.Source;
import dev.jetblast.internal.gpu.kernel.Streaming;
import dev.jetblast.internal.gpu.kernel.Variant;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.RowSwaps;
import dev.jetblast.internal.operation.View;
import java.util.List;
import java.util.Optional;

/** The family of {@code row_swaps.cl}. */
public record RowSwapsKernel(Precision precision) implements Variant<RowSwaps, Streaming> {
  public static Optional<Variant<RowSwaps, ?>> of(RowSwaps operation, DeviceTraits device) {
    return Optional.of(new RowSwapsKernel(operation.b().precision()));
  }

  @Override
  public List<Streaming> configurations(DeviceTraits device) {
    return Streaming.list(device, this, 1);
  }

  @Override
  public Source source(Streaming configuration) {
    return new Source("solver/row_swaps.cl", configuration.groupThreads(), 0, 1, this);
  }

  @Override
  public void launch(RowSwaps operation, Streaming configuration, Launcher launcher) {
    View b = operation.b();
    withOperands(operation, launcher.int64("count", b.count()))
        .launch(Math.ceilDiv(b.count() * b.columns(), configuration.groupThreads()));
  }

  /** Adds the arguments that both kernels end with. */
  static Launcher withOperands(RowSwaps operation, Launcher launcher) {
    return launcher
        .int64("rows", operation.b().rows())
        .int64("columns", operation.b().columns())
        .int64("first", operation.first())
        .int64("steps", operation.pivots().rows())
        .flag("backwards", operation.backwards())
        .view("pivots", operation.pivots())
        .view("b", operation.b());
  }
}
