package dev.jetblast.internal.memory;

import dev.jetblast.internal.store.Warnings;
import java.lang.ref.ReferenceQueue;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/** Releases the resources whose leases the garbage collector has found unreachable. */
public final class Reclaimer {
  /** A queue that takes longer than this keeps its thread, and the next queue gets another. */
  private static final Duration TURN = Duration.ofMillis(20);

  private static final Duration SHORT_WAIT = Duration.ofSeconds(1);
  private static final Duration LONG_WAIT = Duration.ofSeconds(30);

  static final ReferenceQueue<Lease> DROPPED = new ReferenceQueue<>();

  /** The open queues. This keeps their phantom references reachable. */
  static final Set<QueueResources> QUEUES = ConcurrentHashMap.newKeySet();

  static {
    inBackground(
        () -> {
          while (true) {
            reportingFailure(Reclaimer::reclaimNext);
          }
        });
  }

  private Reclaimer() {}

  /**
   * Starts a platform thread, since a virtual one that waits inside a driver holds up its carrier.
   * Such threads are rare, and loading a pool's classes would slow a program's first call.
   */
  static void inBackground(Runnable work) {
    Thread thread = new Thread(null, work, "jetblast-reclaimer", 0, false);
    thread.setDaemon(true);
    thread.start();
  }

  private static void reclaimNext() {
    Set<QueueResources> owners = new HashSet<>();
    try {
      for (var found = DROPPED.remove(); found != null; found = DROPPED.poll()) {
        owners.add(((QueueResources.Entry) found).markDropped());
      }
    } catch (InterruptedException ignored) {
      // Like the JDK's own cleaner, this thread serves the whole process and never stops.
    }
    start(owners);
  }

  private static void start(Iterable<QueueResources> owners) {
    for (QueueResources owner : owners) {
      if (owner.startReclaiming()) {
        owner.awaitReclaimed(TURN);
      }
    }
  }

  /**
   * Collects garbage, and waits while the queues release what was dropped.
   *
   * @param needed picks the executors that are worth waiting for even if they are busy
   */
  static void collect(Predicate<Object> needed) {
    System.gc();
    List<QueueResources> queues = List.copyOf(QUEUES);
    queues.forEach(QueueResources::findDropped);
    start(queues);
    queues.forEach(
        owner -> owner.awaitReclaimed(needed.test(owner.queue) ? LONG_WAIT : SHORT_WAIT));
  }

  /** Runs a release in the background after a delay. */
  public static void later(Duration delay, Runnable release) {
    inBackground(
        () -> {
          try {
            Thread.sleep(delay);
          } catch (InterruptedException ignored) {
            // The release only comes sooner.
          }
          reportingFailure(release);
        });
  }

  static void reportingFailure(Runnable release) {
    try {
      release.run();
    } catch (RuntimeException | Error failure) {
      Warnings.once(failure.toString(), "cannot free a resource in the background: " + failure);
    }
  }
}
