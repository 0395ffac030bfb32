package dev.jetblast.internal.cpu.runtime;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * One loop that several threads work on. Each has a stretch of the shares, so that a repeated call
 * finds its data in the same caches, and goes on to the others' when it has finished its own.
 */
final class SharedLoop {
  /** Counters this far apart lie in different lines of the cache. */
  private static final int SPACING = 32;

  /** The threads that are in a shared loop or have been asked to join one. */
  private static final AtomicInteger BUSY = new AtomicInteger();

  /** The place among the counters of the shares that have ended. */
  private static final int ENDED = SPACING;

  private final Workers.Range range;
  private final long count;
  private final int shares;
  private final int team;

  /** The shares that have ended, and then for each stretch those that have been taken. */
  private final AtomicIntegerArray counters;

  private volatile @Nullable Thread sleepingCaller;
  private volatile @Nullable Throwable failure;

  SharedLoop(Workers.Range range, long count, int shares, int team) {
    this.range = range;
    this.count = count;
    this.shares = shares;
    this.team = team;
    counters = new AtomicIntegerArray((team + 3) * SPACING);
  }

  void run() {
    Helper[] helpers = new Helper[Math.clamp((long) Workers.CORES - BUSY.get(), 1, team) - 1];
    int claimed = Helper.claim(helpers);
    BUSY.addAndGet(claimed + 1);
    try {
      if (claimed > 0) {
        Helper.invite(helpers, claimed, this);
      }
    } finally {
      // Even if a thread could not be started, those that have been are writing the operands.
      work(0);
      awaitEnd();
      Helper.release(helpers, claimed);
      BUSY.addAndGet(-claimed - 1);
    }
    Throwable thrown = failure;
    if (thrown instanceof Error error) {
      throw error;
    } else if (thrown != null) {
      throw (RuntimeException) thrown;
    }
  }

  void work(int member) {
    for (int turn = 0; turn < team; turn++) {
      int owner = member + turn < team ? member + turn : member + turn - team;
      int first = shares * owner / team;
      int size = shares * (owner + 1) / team - first;
      int taken = (owner + 2) * SPACING;
      int ended = 0;
      // Another's counter is only read, unless something is left there.
      for (boolean own = turn == 0; own || counters.get(taken) < size; own = false) {
        int share = counters.getAndIncrement(taken);
        if (share < size) {
          runShare(first + share);
          ended++;
        }
      }
      if (ended > 0 && counters.addAndGet(ENDED, ended) == shares) {
        LockSupport.unpark(sleepingCaller);
        return;
      }
    }
  }

  private void runShare(int share) {
    try {
      if (failure == null) {
        range.run(count * share / shares, count * (share + 1) / shares);
      }
    } catch (RuntimeException | Error thrown) {
      failure = thrown;
    }
  }

  /** The helpers are writing the caller's memory, so an interrupt cannot end the wait. */
  private void awaitEnd() {
    boolean interrupted = false;
    for (long start = System.nanoTime(); counters.get(ENDED) < shares; ) {
      if (sleepingCaller != null) {
        LockSupport.park(this);
        interrupted |= Thread.interrupted();
      } else if (!Helper.spin(start)) {
        sleepingCaller = Thread.currentThread();
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
