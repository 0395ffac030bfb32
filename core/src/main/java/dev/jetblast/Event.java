package dev.jetblast;

import dev.jetblast.internal.device.ManagedEvent;

/** A point in a queue, from {@link Blas#event}. It is closed with its queue at the latest. */
public final class Event implements AutoCloseable {
  final ManagedEvent completion;

  Event(ManagedEvent completion) {
    this.completion = completion;
  }

  /** {@return whether all calls before the event are done; does not wait} */
  public boolean isComplete() {
    return completion.isComplete();
  }

  /** Waits until all calls before the event are done. */
  public void await() {
    completion.await();
  }

  /**
   * Returns the {@code CUevent} or {@code cl_event}, which stays ours.
   *
   * @return the handle, valid until this event is closed
   * @throws UnsupportedOperationException on {@code cpu}
   */
  public long handle() {
    return completion.handle();
  }

  /** Releases the event. Queues that were told to wait for it still do. */
  @Override
  public void close() {
    completion.close();
  }
}
