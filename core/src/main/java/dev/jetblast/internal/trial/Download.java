package dev.jetblast.internal.trial;

import dev.jetblast.DeviceBuffer;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;

/**
 * The elements of a buffer, which are read in pages when they are first asked for. Each read waits
 * for the device, so after many of them the pages grow.
 */
final class Download {
  private static final int MOST_PAGES = 64;
  private static final int GROWTH_BITS = 6;
  private static final int LARGEST_PAGE_BITS = 24;

  private final DeviceBuffer<?> buffer;
  private final Format format;
  private final Map<Long, MemorySegment> pages = new HashMap<>();
  private int pageBits = 12;
  private long lastStart = -1;
  private MemorySegment last = MemorySegment.NULL;

  Download(DeviceBuffer<?> buffer) {
    this.buffer = buffer;
    format = Format.of(buffer.type());
  }

  Exact at(long position) {
    if (pages.size() == MOST_PAGES && pageBits < LARGEST_PAGE_BITS) {
      pages.clear();
      pageBits += GROWTH_BITS;
      lastStart = -1;
    }
    long start = position >> pageBits << pageBits;
    if (start != lastStart) {
      last = pages.computeIfAbsent(start, this::read);
      lastStart = start;
    }
    long index = position - start;
    return buffer.type().isComplex()
        ? Exact.of(format.load(last, 2 * index), format.load(last, 2 * index + 1))
        : Exact.of(format.load(last, index), 0);
  }

  private MemorySegment read(long start) {
    long bytes = Math.min(1L << pageBits, buffer.length() - start) * buffer.type().bytes();
    long[] words = new long[(int) Math.ceilDiv(bytes, Long.BYTES)];
    MemorySegment page = MemorySegment.ofArray(words).asSlice(0, bytes);
    buffer.read(start, page);
    return page;
  }
}
