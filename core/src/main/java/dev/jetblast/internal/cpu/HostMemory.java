package dev.jetblast.internal.cpu;

import dev.jetblast.internal.memory.Lease;
import dev.jetblast.internal.operation.Memory;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A memory segment as an operand. A buffer counts the calls that are using it, and its block is
 * released by whichever ends last, the close or a call.
 */
public final class HostMemory implements Memory {
  private static final Thread OTHER_THREAD = Thread.ofVirtual().unstarted(() -> {});

  /** The buffers that the running call has used so far. */
  private static final ScopedValue<List<HostMemory>> IN_USE = ScopedValue.newInstance();

  private static final int CLOSED = Integer.MIN_VALUE;

  private final MemorySegment segment;
  private final MemorySegment forWorkers;
  private final Runnable release;

  /** The number of uses, with the bit {@link #CLOSED}. */
  private final AtomicInteger state;

  /**
   * A buffer's block; null for a caller's memory, and for workspace, which only its call closes.
   */
  private final @Nullable HostBlock block;

  private final @Nullable Lease lease;

  /** Memory that no other thread can close during a call, or whose own scope guards it. */
  HostMemory(MemorySegment segment, Runnable release) {
    this(segment, release, null, new AtomicInteger(), null);
  }

  /** A buffer at the start of a block. */
  HostMemory(HostBlock block, long bytes) {
    this(block.segment.asSlice(0, bytes), block::release, block, new AtomicInteger(), null);
  }

  private HostMemory(
      MemorySegment segment,
      Runnable release,
      @Nullable HostBlock block,
      AtomicInteger state,
      @Nullable Lease lease) {
    this.segment = segment;
    this.release = release;
    this.block = block;
    this.state = state;
    this.lease = lease;
    // Only its owner can close a confined segment, and the owner waits while the workers run.
    forWorkers =
        segment.isAccessibleBy(OTHER_THREAD)
            ? segment
            : MemorySegment.ofAddress(segment.address()).reinterpret(segment.byteSize());
  }

  /** The same memory as an object that keeps the lease reachable, and is closed through it. */
  public HostMemory leased(Lease holder) {
    return new HostMemory(segment, release, block, state, holder);
  }

  /** Runs a call. No buffer that it gets from {@link #shared} is released before it ends. */
  static void call(Runnable call) {
    List<HostMemory> used = new ArrayList<>(4);
    try {
      ScopedValue.where(IN_USE, used).run(call);
    } finally {
      used.forEach(HostMemory::endUse);
    }
  }

  /** The segment for the length of this thread's {@link #call}, and for its workers. */
  MemorySegment shared() {
    requireOpen();
    if (!segment.isAccessibleBy(Thread.currentThread())) {
      throw new WrongThreadException("the wrapped segment is confined to another thread");
    }
    if (block != null) {
      if (!IN_USE.isBound()) {
        return segment();
      }
      List<HostMemory> used = IN_USE.get();
      beginUse();
      used.add(this);
    }
    return forWorkers;
  }

  /** The segment for a caller to keep. That of a buffer is valid until the buffer is closed. */
  public MemorySegment segment() {
    requireOpen();
    if (block != null) {
      beginUse();
      block.exposed = true;
      endUse();
      if (lease != null) {
        lease.keepUntilClosed();
      }
    }
    return segment;
  }

  private void beginUse() {
    if (state.getAndUpdate(uses -> uses < 0 ? uses : uses + 1) < 0) {
      throw closed();
    }
  }

  private void endUse() {
    if (state.decrementAndGet() == CLOSED) {
      release.run();
    }
  }

  private void requireOpen() {
    if (!isOpen()) {
      throw closed();
    }
  }

  private static IllegalStateException closed() {
    return new IllegalStateException("the buffer is closed");
  }

  @Override
  public long bytes() {
    return segment.byteSize();
  }

  /** A read-only segment does not tell which array it is on, but does tell what it overlaps. */
  @Override
  public boolean overlaps(Memory other) {
    return other instanceof HostMemory host && segment.asOverlappingSlice(host.segment).isPresent();
  }

  @Override
  public long address() {
    return segment.address();
  }

  @Override
  public boolean isOpen() {
    return state.get() >= 0 && segment.scope().isAlive();
  }

  @Override
  public boolean isWritable() {
    return !segment.isReadOnly();
  }

  @Override
  public void close() {
    if (lease != null) {
      lease.close();
    } else if (state.getAndUpdate(uses -> uses | CLOSED) == 0) {
      release.run();
    }
  }
}
