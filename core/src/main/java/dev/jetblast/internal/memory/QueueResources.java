package dev.jetblast.internal.memory;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.lang.ref.PhantomReference;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What one queue has handed out and not yet released. Its dropped resources are reclaimed one after
 * another by a thread that serves no other queue meanwhile, since each may wait for the device.
 */
final class QueueResources {
  /** A resource and the ways to release it. Whoever removes it from the set releases it. */
  final class Entry extends PhantomReference<Lease> {
    final Runnable close;
    final Runnable reclaim;
    private boolean foundDropped;

    /** Set to the lease to keep it reachable. */
    volatile @Nullable Lease kept;

    private Entry(Lease lease, Runnable close, Runnable reclaim) {
      super(lease, Reclaimer.DROPPED);
      this.close = close;
      this.reclaim = reclaim;
    }

    /** Lists the resource for {@link #startReclaiming}, and returns where it is listed. */
    QueueResources markDropped() {
      synchronized (QueueResources.this) {
        if (!foundDropped) {
          foundDropped = true;
          dropped.add(this);
          lastChangeNanos = System.nanoTime();
        }
      }
      return QueueResources.this;
    }
  }

  final Object queue;
  private final Set<Entry> entries = new HashSet<>();
  private final ArrayDeque<Entry> dropped = new ArrayDeque<>();
  private long lastChangeNanos;
  private boolean reclaiming;
  private boolean open = true;

  QueueResources(Object queue) {
    this.queue = queue;
    Reclaimer.QUEUES.add(this);
  }

  Entry add(Lease lease, Runnable close, Runnable reclaim) {
    synchronized (this) {
      if (open) {
        Entry entry = new Entry(lease, close, reclaim);
        entries.add(entry);
        return entry;
      }
    }
    close.run();
    throw new IllegalStateException("the Blas is closed");
  }

  synchronized boolean remove(Entry entry) {
    entry.clear();
    return entries.remove(entry);
  }

  /** Releases all resources and then closes the queue, each even if an earlier one fails. */
  void close(Function<Entry, Runnable> release, Runnable closeQueue) {
    List<Runnable> steps = new ArrayList<>();
    synchronized (this) {
      open = false;
      for (Entry entry : List.copyOf(entries)) {
        remove(entry);
        steps.add(release.apply(entry));
      }
    }
    steps.add(closeQueue);
    steps.add(() -> Reclaimer.QUEUES.remove(this));
    RuntimeException first = null;
    for (Runnable step : steps) {
      try {
        step.run();
      } catch (RuntimeException failure) {
        first = first == null ? failure : first;
      }
    }
    if (first != null) {
      throw first;
    }
  }

  /** Finds what the last collection cleared, without waiting for the JVM to enqueue it. */
  synchronized void findDropped() {
    entries.stream().filter(entry -> entry.refersTo(null)).forEach(Entry::markDropped);
  }

  /** Says whether it started a thread; it does not if one is at work or nothing is dropped. */
  synchronized boolean startReclaiming() {
    if (reclaiming || dropped.isEmpty()) {
      return false;
    }
    Reclaimer.inBackground(
        () -> {
          for (Entry entry = nextDropped(); entry != null; entry = nextDropped()) {
            if (remove(entry)) {
              Reclaimer.reportingFailure(entry.reclaim);
            }
          }
        });
    reclaiming = true;
    lastChangeNanos = System.nanoTime();
    return true;
  }

  private synchronized @Nullable Entry nextDropped() {
    lastChangeNanos = System.nanoTime();
    if (dropped.isEmpty()) {
      reclaiming = false;
      notifyAll();
    }
    return dropped.poll();
  }

  void awaitReclaimed() {
    awaitReclaimed(Duration.ofNanos(Long.MAX_VALUE));
  }

  /** Gives up once nothing has been dropped or released for so long. */
  synchronized void awaitReclaimed(Duration patience) {
    boolean interrupted = false;
    while (reclaiming) {
      long left = patience.toNanos() - (System.nanoTime() - lastChangeNanos);
      if (left <= 0) {
        break;
      }
      try {
        NANOSECONDS.timedWait(this, left);
      } catch (InterruptedException deferred) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
