package dev.jetblast.internal.gpu;

import dev.jetblast.internal.driver.Driver;
import dev.jetblast.internal.memory.Lease;
import dev.jetblast.internal.operation.Memory;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Device memory: a block of its owner's pool, or a caller's own. */
public final class GpuMemory implements Memory {
  final GpuExecutor owner;

  /** Null for a caller's memory. */
  final BlockPool.@Nullable Block block;

  /** The other queues that have used this memory. Guarded by the context's lock. */
  final Set<GpuExecutor> borrowers;

  /** Written under the context's lock. */
  final AtomicBoolean open;

  private final long handle;
  private final long bytes;
  private final Driver.Placement placement;
  private final @Nullable Lease lease;

  GpuMemory(
      GpuExecutor owner,
      BlockPool.@Nullable Block block,
      long handle,
      long bytes,
      Driver.Placement placement) {
    this.owner = owner;
    this.block = block;
    this.handle = handle;
    this.bytes = bytes;
    this.placement = placement;
    borrowers = new HashSet<>();
    open = new AtomicBoolean(true);
    lease = null;
  }

  private GpuMemory(GpuMemory memory, Lease lease) {
    owner = memory.owner;
    block = memory.block;
    handle = memory.handle;
    bytes = memory.bytes;
    placement = memory.placement;
    borrowers = memory.borrowers;
    open = memory.open;
    this.lease = lease;
  }

  /** The same memory as an object that keeps the lease reachable, and is closed through it. */
  public GpuMemory leased(Lease holder) {
    return new GpuMemory(this, holder);
  }

  /** The handle for a caller's own kernels. The memory then lives until it is closed. */
  public static long handleOf(Memory memory) {
    if (!memory.isOpen()) {
      throw new IllegalStateException("the buffer is closed");
    }
    if (memory instanceof GpuMemory onDevice) {
      if (onDevice.lease != null) {
        onDevice.lease.keepUntilClosed();
      }
      return onDevice.handle;
    }
    throw new UnsupportedOperationException("a buffer of the cpu device has no native handle");
  }

  /** The device pointer or the {@code cl_mem}. */
  long handle() {
    return handle;
  }

  /**
   * Records that a queue uses this memory. The caller holds the context's lock until the work is
   * enqueued.
   */
  void useOn(GpuExecutor queue) {
    if (!isOpen()) {
      throw new IllegalStateException("the buffer is closed");
    }
    if (queue != owner) {
      borrowers.add(queue);
    }
  }

  @Override
  public long bytes() {
    return bytes;
  }

  @Override
  public boolean overlaps(Memory other) {
    return other instanceof GpuMemory that
        && placement.space().equals(that.placement.space())
        && address() < that.address() + that.bytes
        && that.address() < address() + bytes;
  }

  @Override
  public long address() {
    return placement.address();
  }

  @Override
  public boolean isOpen() {
    return open.get();
  }

  @Override
  public boolean isWritable() {
    return true;
  }

  @Override
  public void close() {
    if (lease != null) {
      lease.close();
    } else {
      owner.release(this);
    }
  }

  /** Waits for the work on memory that the program has dropped, and frees it. */
  public void reclaim() {
    owner.reclaim(this);
  }
}
