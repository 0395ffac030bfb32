package dev.jetblast.internal.gpu.kernel;

import dev.jetblast.internal.driver.DeviceTraits;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The configuration of a kernel that streams through memory.
 *
 * @param groupThreads a power of two
 * @param depth the loads of each operand that a thread has in flight
 */
public record Streaming(int groupThreads, int depth) {
  /** Group sizes from the device's largest down, since a kernel's registers can lower the limit. */
  public static IntStream groupSizes(DeviceTraits device) {
    return IntStream.iterate(device.threads(), threads -> threads > 0, threads -> threads / 2);
  }

  /** Each group size with each of the depths, as far as they fit the device. */
  public static List<Streaming> list(
      DeviceTraits device, Variant<?, Streaming> variant, int... depths) {
    return groupSizes(device)
        .boxed()
        .flatMap(threads -> Arrays.stream(depths).mapToObj(depth -> new Streaming(threads, depth)))
        .filter(configuration -> variant.source(configuration).fits(device))
        .toList();
  }

  /** The base-2 logarithm of the threads that should share so many loads. */
  public int laneBits(long loads) {
    return Alignment.ceilLog2(Math.min(loads, groupThreads));
  }
}
