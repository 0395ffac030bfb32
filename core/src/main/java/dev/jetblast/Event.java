package dev.jetblast;

import dev.jetblast.internal.device.ManagedEvent;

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
  final ManagedEvent completion;

  Event(ManagedEvent completion) {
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
    return completion.isComplete();
  }

  /**
   * Waits until all calls before the event are done.
   *
   * @throws IllegalStateException if the event is closed
   * @throws DriverException if the device fails
   */
  public void await() {
    completion.await();
  }

  /**
   * Returns the {@code CUevent} or {@code cl_event}, which the caller must not release.
   *
   * @return the handle; the event then lives until it is closed, even if it is unreachable
   * @throws UnsupportedOperationException on {@code cpu}
   * @throws IllegalStateException if the event is closed
   */
  public long handle() {
    return completion.handle();
  }

  /**
   * Releases the event. Queues that were told to wait for it still do.
   *
   * @throws DriverException if the device fails
   */
  @Override
  public void close() {
    completion.close();
  }
}
