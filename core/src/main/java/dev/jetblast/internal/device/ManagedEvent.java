package dev.jetblast.internal.device;

import dev.jetblast.internal.gpu.GpuEvent;
import dev.jetblast.internal.memory.Lease;
import dev.jetblast.internal.operation.Completion;
import java.lang.ref.Reference;

/** An event that is released when it is closed, with its queue, or once it is unreachable. */
public record ManagedEvent(Completion event, Lease lease) implements Completion {
  @Override
  public boolean isComplete() {
    try {
      return event.isComplete();
    } finally {
      Reference.reachabilityFence(lease);
    }
  }

  @Override
  public void await() {
    try {
      event.await();
    } finally {
      Reference.reachabilityFence(lease);
    }
  }

  /** The {@code CUevent} or the {@code cl_event}, which then lives until it is closed. */
  public long handle() {
    if (event instanceof GpuEvent onDevice) {
      lease.keepUntilClosed();
      return onDevice.handle();
    }
    throw new UnsupportedOperationException("an event of the cpu device has no native handle");
  }

  @Override
  public void close() {
    lease.close();
  }
}
