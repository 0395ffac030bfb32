package dev.jetblast.internal.memory;

import java.lang.ref.Reference;
import org.jspecify.annotations.Nullable;

/**
 * The right to use a queue, or a native resource that a queue has made. The resource is released
 * once: when its lease is closed, when its queue's lease is, or when its lease has become
 * unreachable. So whoever uses the resource keeps the lease reachable until that use is queued.
 *
 * <p>The actions that release a resource must not refer to any lease, or that would stay reachable.
 */
public final class Lease implements AutoCloseable {
  private final QueueResources resources;
  private final QueueResources.Entry entry;

  /** Keeps the queue open while anything that it made is reachable. Null in the queue's own. */
  private final @Nullable Lease queue;

  private Lease(QueueResources resources, @Nullable Lease queue, Runnable close, Runnable reclaim) {
    this.resources = resources;
    this.queue = queue;
    entry = resources.add(this, close, reclaim);
  }

  /** The lease of a queue, which releases the queue's resources before it closes the queue. */
  public static Lease ofQueue(Object executor, Runnable closeQueue) {
    QueueResources resources = new QueueResources(executor);
    return new Lease(
        resources,
        null,
        () -> resources.close(entry -> entry.close, closeQueue),
        () -> resources.close(entry -> entry.reclaim, closeQueue));
  }

  /**
   * Leases a resource of this queue.
   *
   * @param close releases it for a caller
   * @param reclaim releases it in the background; may wait for the device, but takes no lock that a
   *     thread holds while it allocates
   * @throws IllegalStateException if the queue is closed; the resource is then closed too
   */
  public Lease lease(Runnable close, Runnable reclaim) {
    return new Lease(resources, this, close, reclaim);
  }

  /** Rules out reclaiming, because the caller has a raw handle that the collector cannot see. */
  public void keepUntilClosed() {
    entry.kept = this;
  }

  @Override
  public void close() {
    try {
      if (resources.remove(entry)) {
        entry.close.run();
      }
      if (queue == null) {
        resources.awaitReclaimed();
      }
    } finally {
      Reference.reachabilityFence(this);
    }
  }
}
