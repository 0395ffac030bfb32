package dev.jetblast.internal.cpu.runtime;

import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A daemon thread that joins {@link SharedLoop shared loops}. It is started when it is first
 * needed.
 *
 * <p>A line of the cache takes about 100 ns from one core to another, which is long beside a short
 * call. So a caller claims helpers in memory that only callers use, and invites each by storing a
 * number in a line that only that helper reads. Such stores overlap, as those of references, with
 * the collector's barriers, would not.
 */
final class Helper implements Runnable {
  /** Waking a parked thread would cost a short call dearly, so a thread first spins this long. */
  private static final long SPIN_NANOS = 500_000;

  private static final long YIELD_NANOS = 10_000;

  /** Mailboxes this far apart lie in different lines of the cache. */
  private static final int SPACING = 16;

  private static final Helper[] ALL = new Helper[Workers.CORES - 1];
  private static final AtomicIntegerArray CLAIMED = new AtomicIntegerArray(ALL.length);
  private static final AtomicLongArray MAILBOXES = new AtomicLongArray((ALL.length + 1) * SPACING);

  static {
    for (int index = 0; index < ALL.length; index++) {
      ALL[index] = new Helper(index);
    }
  }

  /** A loop that is open to those who have its ticket. */
  private record Posting(long ticket, SharedLoop loop) {}

  private final int index;
  private final int mailbox;

  /** The first of a call's helpers holds the posting for all. Its tickets give its index. */
  private volatile @Nullable Posting posting;

  // Only the caller that has claimed the helper uses these two.
  private long lastTicket;
  private @Nullable Thread thread;

  private volatile boolean sleeps;

  private Helper(int index) {
    this.index = index;
    mailbox = (index + 1) * SPACING;
    lastTicket = index;
  }

  /** Fills the start of an array with idle helpers, and returns how many it has found. */
  static int claim(Helper[] helpers) {
    int claimed = 0;
    for (int index = 0; index < ALL.length && claimed < helpers.length; index++) {
      if (CLAIMED.compareAndSet(index, 0, 1)) {
        helpers[claimed++] = ALL[index];
      }
    }
    return claimed;
  }

  /** Asks the claimed helpers to join a loop, as its members from 1 on. One may come too late. */
  static void invite(Helper[] helpers, int claimed, SharedLoop loop) {
    long ticket = helpers[0].lastTicket += Workers.CORES;
    helpers[0].posting = new Posting(ticket, loop);
    for (int member = 1; member <= claimed; member++) {
      MAILBOXES.setRelease(helpers[member - 1].mailbox, ticket * Workers.CORES + member);
    }
    // A helper that falls asleep after this has seen its mail.
    VarHandle.fullFence();
    for (int place = 0; place < claimed; place++) {
      helpers[place].wake();
    }
  }

  static void release(Helper[] helpers, int claimed) {
    for (int place = 0; place < claimed; place++) {
      if (place == 0) {
        helpers[0].posting = null;
      }
      CLAIMED.setRelease(helpers[place].index, 0);
    }
  }

  /** Waits a moment, and says whether to go on spinning. */
  @SuppressWarnings("ThreadPriorityCheck") // The thread that is waited for may be on this core.
  static boolean spin(long start) {
    long waited = System.nanoTime() - start;
    if (waited < YIELD_NANOS) {
      Thread.onSpinWait();
    } else {
      Thread.yield();
    }
    return waited < SPIN_NANOS;
  }

  private void wake() {
    if (thread == null) {
      thread = Workers.startDaemon("jetblast-cpu", this);
    } else if (sleeps) {
      LockSupport.unpark(thread);
    }
  }

  @Override
  public void run() {
    for (long mail = 0; ; ) {
      mail = mailAfter(mail);
      join(mail / Workers.CORES, (int) (mail % Workers.CORES));
    }
  }

  private long mailAfter(long seen) {
    for (long idleSince = System.nanoTime(); MAILBOXES.get(mailbox) == seen; ) {
      if (!spin(idleSince)) {
        sleeps = true;
        if (MAILBOXES.get(mailbox) == seen) {
          LockSupport.park(this);
          var _ = Thread.interrupted();
        }
        sleeps = false;
      }
    }
    return MAILBOXES.get(mailbox);
  }

  private static void join(long ticket, int member) {
    Posting posted = ALL[(int) (ticket % Workers.CORES)].posting;
    if (posted != null && posted.ticket == ticket) {
      posted.loop.work(member);
    }
  }
}
