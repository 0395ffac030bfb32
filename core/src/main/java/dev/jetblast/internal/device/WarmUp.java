package dev.jetblast.internal.device;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.driver.Driver;
import dev.jetblast.internal.gpu.GpuContext;
import dev.jetblast.internal.gpu.GpuExecutor;
import dev.jetblast.internal.operation.Executor;
import dev.jetblast.internal.operation.Memory;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.View;
import dev.jetblast.internal.routine.Products;
import dev.jetblast.internal.routine.check.BatchExtents;
import dev.jetblast.internal.store.CodeCache;
import dev.jetblast.internal.store.Tuning;
import java.lang.reflect.Proxy;

/**
 * Runs products on a driver that does nothing, while the real driver makes its context. Loading and
 * linking the classes between a call and its launch takes the JVM over a tenth of a second, which
 * is longer than loading a cached kernel.
 */
final class WarmUp {
  private static final long LARGE_SIDE = 2048;
  private static final long SMALL_SIDE = 16;

  private WarmUp() {}

  static void run(DeviceTraits traits, Tuning tuning) {
    GpuContext context = new GpuContext(idleDriver(traits), tuning);
    try (Executor queue = new ManagedQueue(GpuExecutor.create(context))) {
      multiply(queue, Precision.F32, 1, LARGE_SIDE);
      multiply(queue, Precision.F16, 1, LARGE_SIDE);
      multiply(queue, Precision.F32, LARGE_SIDE, SMALL_SIDE);
    }
  }

  private static void multiply(Executor queue, Precision type, long count, long side) {
    View input = zeros(queue, type, count, side);
    Products.gemm(queue, Scalar.ONE, input, input, Scalar.ZERO, zeros(queue, type, count, side));
  }

  private static View zeros(Executor queue, Precision type, long count, long side) {
    Memory memory = queue.allocate(count * side * side * type.bytes());
    queue.fillWithZeros(memory);
    return BatchExtents.compactBatch(memory, type, true, count, side, side);
  }

  private static Driver idleDriver(DeviceTraits traits) {
    return (Driver)
        Proxy.newProxyInstance(
            Driver.class.getClassLoader(),
            new Class<?>[] {Driver.class},
            (_, method, arguments) ->
                switch (method.getName()) {
                  case "traits" -> traits;
                  case "place" -> new Driver.Placement(new Object(), 0);
                  case "isReached" -> true;
                  case "compile" -> {
                    var _ = CodeCache.USER.load(CodeCache.key((String) arguments[1]), code -> code);
                    yield new Driver.Kernel(0, 0, traits.groupThreads(), 0);
                  }
                  default -> 0L;
                });
  }
}
