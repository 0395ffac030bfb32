package dev.jetblast.internal.cpu.kernel;

import dev.jetblast.internal.cpu.code.Kernel;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The compiled variants of one loop. None has a size or a stride among its components, so their
 * number is bounded and all are kept.
 */
final class KernelCache {
  private final Map<Long, Kernel> kernels = new ConcurrentHashMap<>();

  Kernel get(Key key, Loop loop) {
    Kernel kernel = kernels.get(key.bits());
    return kernel != null ? kernel : compile(key.bits(), loop);
  }

  private synchronized Kernel compile(long key, Loop loop) {
    Kernel kernel = kernels.get(key);
    if (kernel == null) {
      kernel = Kernels.compile(loop);
      kernels.put(key, kernel);
    }
    return kernel;
  }
}
