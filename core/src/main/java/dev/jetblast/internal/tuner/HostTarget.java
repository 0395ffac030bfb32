package dev.jetblast.internal.tuner;

import dev.jetblast.Device;
import dev.jetblast.internal.cpu.product.Blocking;
import dev.jetblast.internal.cpu.product.PackedClass;
import dev.jetblast.internal.operation.Gemm;
import dev.jetblast.internal.operation.Operation;
import dev.jetblast.internal.store.Tuning;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The {@code cpu} device, which compiles nothing and has only its block sizes to tune. */
public final class HostTarget extends Target {
  /** A product no larger than the smallest block runs the same in every configuration. */
  private static final long SMALLEST_BLOCK = 128;

  public HostTarget(Device device, Tuning tuning) {
    super(device, tuning);
  }

  @Override
  long largeSide() {
    return 1024;
  }

  @Override
  void dryRun(Operation operation, DryRunExecutor executor, Consumer<Tunable> found) {
    if (operation instanceof Gemm gemm
        && Math.max(Math.max(gemm.c().rows(), gemm.c().columns()), gemm.depth()) > SMALLEST_BLOCK) {
      found.accept(new Tunable(PackedClass.FAMILY, PackedClass.of(gemm), false, Blocking.legal()));
    }
  }

  @Override
  public boolean prepare(Tunable kernel, @Nullable Record configuration) {
    return true;
  }
}
