package dev.jetblast.internal.cpu.runtime;

import dev.jetblast.internal.cpu.kernel.Kernels;
import dev.jetblast.internal.memory.Lease;
import dev.jetblast.internal.operation.HostData;
import dev.jetblast.internal.operation.Memory;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A memory segment as an operand. It counts the calls that are using it, but for the {@link
 * BriefCalls}, and is released by whichever ends last, the close or a call.
 */
public final class HostMemory implements Memory {
  private static final int CLOSED = Integer.MIN_VALUE;

  public final MemorySegment segment;

  private final Runnable release;

  /** The number of uses, with the bit {@link #CLOSED}. */
  private final AtomicInteger state;

  /**
   * A buffer's block; null for a caller's memory, and for workspace, which only its call closes.
   */
  private final @Nullable HostBlock block;

  private final @Nullable Lease lease;

  /** Made when it is first needed. Threads may race for it, since a segment is immutable. */
  private @Nullable MemorySegment forKernels;

  /** Memory that no other thread can close during a call, or whose own scope guards it. */
  public HostMemory(MemorySegment segment, Runnable release) {
    this(segment, release, null, new AtomicInteger(), null);
  }

  /** A buffer at the start of a block. */
  public HostMemory(HostBlock block, long bytes) {
    this(
        block.segment.asSlice(0, bytes),
        () -> {
          BriefCalls.awaitAll();
          block.release();
        },
        block,
        new AtomicInteger(),
        null);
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
  }

  /** The same memory as an object that keeps the lease reachable, and is closed through it. */
  public HostMemory leased(Lease holder) {
    return new HostMemory(segment, release, block, state, holder);
  }

  /** Checks that this thread may begin a call on it. */
  void requireUsable() {
    requireOpen();
    if (block == null && !segment.isAccessibleBy(Thread.currentThread())) {
      throw new WrongThreadException("the wrapped segment is confined to another thread");
    }
  }

  /** The segment that any thread may use during a {@link Call}. */
  MemorySegment forKernels() {
    MemorySegment known = forKernels;
    if (known == null) {
      // Only its owner can close a confined segment, and the owner waits while the workers run.
      known =
          HostData.Raw.isConfined(segment)
              ? withoutScope(segment)
              : block == null ? segment : unguarded(segment);
      forKernels = known;
    }
    return known;
  }

  /**
   * Part of a block that its call keeps alive, so that machine code need not hold the arena open
   * too.
   */
  public static MemorySegment unguarded(MemorySegment part) {
    return Kernels.TARGET.isMachineCode() ? withoutScope(part) : part;
  }

  private static MemorySegment withoutScope(MemorySegment segment) {
    return MemorySegment.ofAddress(segment.address()).reinterpret(segment.byteSize());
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

  void beginUse() {
    int uses;
    do {
      uses = state.get();
      if (uses < 0) {
        throw closed();
      }
    } while (!state.compareAndSet(uses, uses + 1));
  }

  void endUse() {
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
    if (!(other instanceof HostMemory host)) {
      return false;
    }
    boolean buffers = block != null && host.block != null;
    return buffers ? block == host.block : segment.asOverlappingSlice(host.segment).isPresent();
  }

  @Override
  public long address() {
    return segment.address();
  }

  @Override
  public boolean isOpen() {
    return state.get() >= 0 && (block != null || segment.scope().isAlive());
  }

  @Override
  public boolean isWritable() {
    return block != null || !segment.isReadOnly();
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
