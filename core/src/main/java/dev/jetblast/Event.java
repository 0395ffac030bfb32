package dev.jetblast;

import dev.jetblast.internal.gpu.GpuEvent;
import dev.jetblast.internal.memory.Lease;
import dev.jetblast.internal.operation.Completion;
import java.lang.ref.Reference;

/**
 * A point in a queue, from {@link Blas#event}. It is closed with its queue at the latest.
 *
 * {@snippet :
 * DeviceVector<F32> x = blas.upload(new float[] {3, 4}).asVector();
 * try (Blas other = blas.device().open();
 *     Event uploaded = blas.event()) {
 *   other.waitFor(uploaded);
 *   assert other.nrm2(x) == 5;
 * }
 * }
 */
public final class Event implements AutoCloseable {
  final Completion completion;
  private final Lease lease;

  Event(Completion completion, Lease lease) {
    this.lease = lease;
    this.completion = completion;
  }

  /**
   * Polls the event, without waiting.
   *
   * @return whether all calls before the event are done
   * @throws IllegalStateException if the event is closed
   * @throws DriverException if the device fails
   */
  public boolean isComplete() {
    try {
      return completion.isComplete();
    } finally {
      Reference.reachabilityFence(lease);
    }
  }

  /**
   * Waits until all calls before the event are done.
   *
   * @throws IllegalStateException if the event is closed
   * @throws DriverException if the device fails
   */
  public void await() {
    try {
      completion.await();
    } finally {
      Reference.reachabilityFence(lease);
    }
  }

  /**
   * Returns the {@code CUevent} or {@code cl_event}, which the caller must not release.
   *
   * @return the handle; the event then lives until it is closed, even if it is unreachable
   * @throws UnsupportedOperationException on {@code cpu}
   * @throws IllegalStateException if the event is closed
   */
  public long handle() {
    if (completion instanceof GpuEvent event) {
      lease.keepUntilClosed();
      return event.handle();
    }
    throw new UnsupportedOperationException("an event of the cpu device has no native handle");
  }

  /**
   * Releases the event. Queues that were told to wait for it still do.
   *
   * @throws DriverException if the device fails
   */
  @Override
  public void close() {
    lease.close();
  }
}
