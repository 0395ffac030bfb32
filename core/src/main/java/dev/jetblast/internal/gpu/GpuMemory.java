package dev.jetblast.internal.gpu;

import dev.jetblast.internal.driver.Driver;
import dev.jetblast.internal.operation.Memory;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Device memory: a block of its owner's pool, or a caller's own. */
public final class GpuMemory implements Memory {
  final GpuExecutor owner;

  /** Null for a caller's memory. */
  final BlockPool.@Nullable Block block;

  /** The other queues that have used this memory. Guarded by the context's lock. */
  final Set<GpuExecutor> borrowers = new HashSet<>();

  /** Written under the context's lock. */
  volatile boolean open = true;

  private final long handle;
  private final long bytes;
  private final Driver.Placement placement;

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
  }

  /** The handle of memory that is open and on a GPU, for a caller's own kernels. */
  public static long handleOf(Memory memory) {
    if (!memory.isOpen()) {
      throw new IllegalStateException("the buffer is closed");
    }
    if (memory instanceof GpuMemory onDevice) {
      return onDevice.handle;
    }
    throw new UnsupportedOperationException("a buffer of the cpu device has no native handle");
  }

  /** The device pointer or the {@code cl_mem}. */
  long handle() {
    return handle;
  }

  /** Notes a use by a queue. The caller holds the context's lock until the work is enqueued. */
  void useOn(GpuExecutor queue) {
    if (!open) {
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
  public Object space() {
    return placement.space();
  }

  @Override
  public long address() {
    return placement.address();
  }

  @Override
  public boolean isOpen() {
    return open;
  }

  @Override
  public boolean isWritable() {
    return true;
  }

  @Override
  public void close() {
    owner.release(this);
  }
}
