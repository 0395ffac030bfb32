package dev.jetblast.internal.cpu;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * One loop that several threads work on. Each has a stretch of the shares, so that a repeated call
 * finds its data in the same caches, and goes on to the others' when it has finished its own.
 */
final class SharedLoop {
  /** Waking a parked thread would cost a short call dearly, so a thread first spins this long. */
  private static final long SPIN_NANOS = 500_000;

  private static final long YIELD_NANOS = 10_000;

  /** Counters this far apart lie in different lines of the cache. */
  private static final int SPACING = 32;

  /** The threads that are in a shared loop or have been asked to join one. */
  private static final AtomicInteger BUSY = new AtomicInteger();

  private static final Helper[] HELPERS = new Helper[Workers.CORES - 1];

  static {
    for (int index = 0; index < HELPERS.length; index++) {
      HELPERS[index] = new Helper();
    }
  }

  private final Workers.Range range;
  private final long count;
  private final int shares;
  private final int team;
  private final AtomicIntegerArray taken;
  private final AtomicInteger helping = new AtomicInteger();
  private final Thread caller = Thread.currentThread();
  private volatile boolean callerSleeps;
  private volatile @Nullable Throwable failure;

  SharedLoop(Workers.Range range, long count, int shares, int team) {
    this.range = range;
    this.count = count;
    this.shares = shares;
    this.team = team;
    taken = new AtomicIntegerArray(team * SPACING);
  }

  /** An offer to a helper, which it may take up until the caller has withdrawn it. */
  private static final class Offer {
    final SharedLoop loop;
    final int member;
    final Helper helper;

    Offer(SharedLoop loop, int member, Helper helper) {
      this.loop = loop;
      this.member = member;
      this.helper = helper;
    }
  }

  void run() {
    List<Offer> offers = new ArrayList<>(team);
    int wanted = Math.clamp((long) Workers.CORES - BUSY.getAndAdd(team), 1, team);
    try {
      for (int index = 0; index < HELPERS.length && offers.size() < wanted - 1; index++) {
        Offer offer = new Offer(this, offers.size() + 1, HELPERS[index]);
        if (offer.helper.mailbox.compareAndSet(null, offer)) {
          offers.add(offer);
          offer.helper.wake();
        }
      }
    } finally {
      // Even if a thread could not be started, those that have been are writing the operands.
      BUSY.addAndGet(offers.size() + 1 - team);
      work(0);
      awaitHelpers(offers);
      BUSY.addAndGet(-offers.size() - 1);
    }
    Throwable thrown = failure;
    if (thrown instanceof Error error) {
      throw error;
    } else if (thrown != null) {
      throw (RuntimeException) thrown;
    }
  }

  private void work(int member) {
    try {
      for (int turn = 0; turn < team; turn++) {
        int owner = (member + turn) % team;
        int first = shares * owner / team;
        int size = shares * (owner + 1) / team - first;
        while (taken.get(owner * SPACING) < size && failure == null) {
          int share = taken.getAndIncrement(owner * SPACING);
          if (share < size) {
            range.run(count * (first + share) / shares, count * (first + share + 1) / shares);
          }
        }
      }
    } catch (RuntimeException | Error thrown) {
      failure = thrown;
    }
  }

  /** The helpers are writing the caller's memory, so an interrupt cannot end the wait. */
  private void awaitHelpers(List<Offer> offers) {
    int accepted = 0;
    for (Offer offer : offers) {
      accepted += offer.helper.mailbox.compareAndSet(offer, null) ? 0 : 1;
    }
    helping.addAndGet(accepted);
    boolean interrupted = false;
    for (long start = System.nanoTime(); helping.get() > 0; ) {
      if (callerSleeps) {
        LockSupport.park(this);
        interrupted |= Thread.interrupted();
      } else if (!spin(start)) {
        callerSleeps = true;
      }
    }
    if (interrupted) {
      caller.interrupt();
    }
  }

  /** Waits a moment, and says whether to go on spinning. */
  @SuppressWarnings("ThreadPriorityCheck") // The thread that is waited for may be on this core.
  private static boolean spin(long start) {
    long waited = System.nanoTime() - start;
    if (waited < YIELD_NANOS) {
      Thread.onSpinWait();
    } else {
      Thread.yield();
    }
    return waited < SPIN_NANOS;
  }

  /** A daemon thread, which is started when it is first needed. */
  private static final class Helper implements Runnable {
    private static final Object WORKING = new Object();

    /** Empty if the helper is idle. Only the caller that has filled it may wake the helper. */
    final AtomicReference<@Nullable Object> mailbox = new AtomicReference<>();

    private volatile @Nullable Thread thread;
    private volatile boolean sleeps;

    void wake() {
      if (thread == null) {
        thread = Workers.startDaemon("jetblast-cpu", this);
      } else if (sleeps) {
        LockSupport.unpark(thread);
      }
    }

    @Override
    public void run() {
      for (long idleSince = System.nanoTime(); ; ) {
        if (help()) {
          idleSince = System.nanoTime();
        } else if (!spin(idleSince)) {
          sleeps = true;
          if (mailbox.get() == null) {
            LockSupport.park(this);
            var _ = Thread.interrupted();
          }
          sleeps = false;
          idleSince = System.nanoTime();
        }
      }
    }

    private boolean help() {
      if (!(mailbox.get() instanceof Offer offer) || !mailbox.compareAndSet(offer, WORKING)) {
        return false;
      }
      SharedLoop loop = offer.loop;
      loop.work(offer.member);
      mailbox.set(null);
      if (loop.helping.decrementAndGet() == 0 && loop.callerSleeps) {
        LockSupport.unpark(loop.caller);
      }
      return true;
    }
  }
}
