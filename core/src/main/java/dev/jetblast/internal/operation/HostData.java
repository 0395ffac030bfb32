package dev.jetblast.internal.operation;

import java.lang.foreign.MemorySegment;

/**
 * The host's side of a transfer. Sizes and offsets count the bytes that the device stores, which
 * differ from the segment's if the transfer converts. A slice must be whole elements.
 */
public interface HostData {
  /** Bytes that are already in their stored form. */
  static HostData of(MemorySegment segment) {
    return new Raw(segment);
  }

  MemorySegment segment();

  long bytes();

  HostData slice(long byteOffset, long bytes);

  /** Fills a segment of {@link #bytes} with the stored form, on this thread. */
  void copyTo(MemorySegment stored);

  /** Takes the stored form from a segment of {@link #bytes}, on this thread. */
  void copyFrom(MemorySegment stored);

  /**
   * The same data for helper threads, which must all be done before the calling thread goes on. The
   * caller has checked that it may access the segment.
   */
  default HostData forHelpers() {
    return this;
  }

  /** See {@link #of}. */
  record Raw(MemorySegment segment) implements HostData {
    /**
     * Stands for any thread but a segment's owner, and is never started. A virtual one would take
     * milliseconds to load.
     */
    private static final Thread OTHER_THREAD = new Thread(null, null, "other", 0, false);

    static {
      OTHER_THREAD.setContextClassLoader(null);
    }

    /** Whether only one thread may use a segment. */
    public static boolean isConfined(MemorySegment segment) {
      return !segment.isAccessibleBy(OTHER_THREAD);
    }

    @Override
    public long bytes() {
      return segment.byteSize();
    }

    @Override
    public HostData slice(long byteOffset, long bytes) {
      return new Raw(segment.asSlice(byteOffset, bytes));
    }

    @Override
    public void copyTo(MemorySegment stored) {
      stored.copyFrom(segment);
    }

    @Override
    public void copyFrom(MemorySegment stored) {
      segment.copyFrom(stored);
    }

    /**
     * Only the calling thread can close a confined arena. It waits for the helpers, so they may use
     * the bare address.
     */
    @Override
    public HostData forHelpers() {
      return isConfined(segment)
          ? new Raw(MemorySegment.ofAddress(segment.address()).reinterpret(bytes()))
          : this;
    }
  }
}
