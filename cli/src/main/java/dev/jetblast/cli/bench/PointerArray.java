package dev.jetblast.cli.bench;

import dev.jetblast.DeviceBuffer;
import dev.jetblast.ElementType;
import java.lang.foreign.MemorySegment;
import java.util.stream.LongStream;

/** The lists of addresses on the device by which NVIDIA's libraries take a batch. */
final class PointerArray {
  private PointerArray() {}

  static DeviceBuffer<?> of(Site site, DeviceBuffer<?> buffer, LongStream starts) {
    long base = buffer.handle();
    long[] addresses = starts.map(start -> base + start * buffer.type().bytes()).toArray();
    DeviceBuffer<?> pointers = site.zeros(ElementType.F64, addresses.length);
    pointers.write(0, MemorySegment.ofArray(addresses));
    return pointers;
  }
}
