package dev.jetblast.internal.cpu;

import dev.jetblast.internal.operation.Memory;
import java.lang.foreign.MemorySegment;

/** A memory segment as an operand. */
public final class HostMemory implements Memory {
  private static final Object NATIVE_SPACE = new Object();
  private static final Thread STRANGER = Thread.ofVirtual().unstarted(() -> {});

  private final MemorySegment segment;
  private final MemorySegment forWorkers;
  private final Object space;
  private final Runnable release;
  private volatile boolean open = true;

  HostMemory(MemorySegment segment, Runnable release) {
    this.segment = segment;
    this.release = release;
    space = segment.isNative() ? NATIVE_SPACE : segment.heapBase().orElse(segment);
    // Only its owner can close a confined segment, and the owner waits while the workers run.
    forWorkers =
        segment.isAccessibleBy(STRANGER)
            ? segment
            : MemorySegment.ofAddress(segment.address()).reinterpret(segment.byteSize());
  }

  /** The segment as it was allocated or wrapped. */
  public MemorySegment segment() {
    if (!isOpen()) {
      throw new IllegalStateException("the buffer is closed");
    }
    return segment;
  }

  /** The segment for the length of one call by this thread, and for its workers. */
  MemorySegment shared() {
    if (!segment().isAccessibleBy(Thread.currentThread())) {
      throw new WrongThreadException("the wrapped segment is confined to another thread");
    }
    return forWorkers;
  }

  @Override
  public long bytes() {
    return segment.byteSize();
  }

  @Override
  public Object space() {
    return space;
  }

  @Override
  public long address() {
    return segment.address();
  }

  @Override
  public boolean isOpen() {
    return open && segment.scope().isAlive();
  }

  @Override
  public boolean isWritable() {
    return !segment.isReadOnly();
  }

  @Override
  public synchronized void close() {
    if (open) {
      open = false;
      release.run();
    }
  }
}
