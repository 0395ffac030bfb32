package dev.jetblast;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.driver.Driver;
import dev.jetblast.internal.gpu.GpuContext;
import dev.jetblast.internal.gpu.GpuExecutor;
import dev.jetblast.internal.store.CodeCache;
import dev.jetblast.internal.store.Tuning;
import java.lang.reflect.Proxy;

/**
 * Runs products against a driver that does nothing. The JVM takes a tenth of a second and more to
 * load and link the way from a call to its launch, which is longer than loading a cached kernel.
 * That time can pass while a GPU's driver makes its context.
 */
final class Rehearsal {
  private static final long LARGE_SIDE = 2048;
  private static final long SMALL_SIDE = 16;

  private Rehearsal() {}

  static void run(Device device, DeviceTraits traits, Tuning tuning) {
    GpuContext context = new GpuContext(idleDriver(traits), tuning);
    try (Blas blas = new Blas(device, GpuExecutor.create(context), () -> {})) {
      multiply(blas, ElementType.F32, 1, LARGE_SIDE);
      multiply(blas, ElementType.F16, 1, LARGE_SIDE);
      multiply(blas, ElementType.F32, LARGE_SIDE, SMALL_SIDE);
    }
  }

  private static <T extends ElementType> void multiply(Blas blas, T type, long count, long side) {
    var input =
        blas.allocate(type, count * side * side).asBatch(Layout.ROW_MAJOR, count, side, side);
    var output =
        blas.allocate(type, count * side * side).asBatch(Layout.ROW_MAJOR, count, side, side);
    blas.gemm(1, input, input, 0, output);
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
                    yield new Driver.Kernel(0, 0, traits.groupThreads());
                  }
                  default -> 0L;
                });
  }
}
