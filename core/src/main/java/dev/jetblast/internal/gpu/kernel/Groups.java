package dev.jetblast.internal.gpu.kernel;

import dev.jetblast.internal.driver.DeviceTraits;
import java.util.stream.IntStream;

/** Group sizes for kernels that work with any power of two. */
final class Groups {
  private Groups() {}

  /** From the device's largest down to one, since a kernel's registers can lower the limit. */
  static IntStream sizes(DeviceTraits device) {
    return IntStream.iterate(device.threads(), threads -> threads > 0, threads -> threads / 2);
  }
}
