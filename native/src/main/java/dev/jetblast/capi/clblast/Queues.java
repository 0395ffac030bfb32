package dev.jetblast.capi.clblast;

import dev.jetblast.Blas;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * The queues that the caller has used, with their kernels and workspace. CLBlast's API never says
 * that a queue is finished with, so each time a new one appears, those that the caller has released
 * are closed.
 */
final class Queues {
  /** A hard limit, since a released queue can look alive: PoCL's events hold references to it. */
  private static final int MOST_QUEUES = 32;

  /** The least recently used comes first. */
  private final Map<Long, Queue> open = new LinkedHashMap<>(MOST_QUEUES, 0.75f, true);

  void run(long handle, Consumer<Blas> work) {
    List<Queue> dropped = new ArrayList<>();
    Queue queue = acquire(handle, dropped);
    try {
      dropped.forEach(Queue::close);
      queue.run(work);
    } finally {
      release(queue);
    }
  }

  /** Closes all queues that no call is using, which waits for their work. */
  void clear() {
    removeIdle(_ -> true).forEach(Queue::close);
  }

  private synchronized Queue acquire(long handle, List<Queue> dropped) {
    Queue queue = open.get(handle);
    if (queue == null) {
      // Opening before closing keeps a shared context, and its compiled kernels, alive.
      queue = new Queue(handle);
      dropped.addAll(removeIdle(Queue::isReleasedByCaller));
      dropped.addAll(removeIdle(_ -> open.size() >= MOST_QUEUES));
      open.put(handle, queue);
    }
    queue.users++;
    return queue;
  }

  private synchronized void release(Queue queue) {
    queue.users--;
  }

  private synchronized List<Queue> removeIdle(Predicate<Queue> unwanted) {
    List<Queue> removed = new ArrayList<>();
    for (Iterator<Queue> queues = open.values().iterator(); queues.hasNext(); ) {
      Queue queue = queues.next();
      if (queue.users == 0 && unwanted.test(queue)) {
        queues.remove();
        removed.add(queue);
      }
    }
    return removed;
  }
}
