package dev.jetblast.internal.cpu.runtime;

import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.locks.LockSupport;

/**
 * The calls in flight that take only microseconds. Counting such a call in each of its buffers
 * would take longer than its arithmetic. It marks one slot instead, and then checks that its
 * buffers are open; a buffer that has been closed waits for the marked slots before it is released.
 */
public final class BriefCalls {
  public static final int SLOTS =
      4 * Integer.highestOneBit(Runtime.getRuntime().availableProcessors());
  public static final int NO_SLOT = -1;

  /** Counters this far apart lie in different lines of the cache. */
  private static final int SPACING = 32;

  // A slot's counter goes through these states in each turn. Nothing waits for a long call.
  private static final int STATES = 4;
  private static final int BRIEF = 1;
  private static final int LONG = 2;

  private static final AtomicIntegerArray TURNS = new AtomicIntegerArray(SLOTS * SPACING);

  private BriefCalls() {}

  /** Marks this thread's slot and returns it, unless another thread has it. */
  public static int enter() {
    int slot = (int) Thread.currentThread().threadId() & (SLOTS - 1);
    int idle = TURNS.getPlain(slot * SPACING) & -STATES;
    return TURNS.compareAndSet(slot * SPACING, idle, idle + BRIEF) ? slot : NO_SLOT;
  }

  /** Keeps the slot for a call that has turned out to be long, and has taken no buffer yet. */
  static void lengthen(int slot) {
    TURNS.setRelease(slot * SPACING, (TURNS.getPlain(slot * SPACING) & -STATES) + LONG);
  }

  public static void leave(int slot) {
    TURNS.setRelease(slot * SPACING, (TURNS.getPlain(slot * SPACING) & -STATES) + STATES);
  }

  /** Returns when the brief calls that had begun have ended. */
  static void awaitAll() {
    for (int slot = 0; slot < SLOTS; slot++) {
      int turn = TURNS.get(slot * SPACING);
      if ((turn & (STATES - 1)) == BRIEF) {
        await(slot, turn);
      }
    }
  }

  /**
   * The call may be on a virtual thread that needs a carrier, and virtual threads that only yield
   * would keep all carriers for themselves. So a long wait sleeps, for longer as it goes on.
   */
  private static void await(int slot, int turn) {
    boolean interrupted = false;
    for (long start = System.nanoTime(); TURNS.get(slot * SPACING) == turn; ) {
      if (!Helper.spin(start)) {
        LockSupport.parkNanos((System.nanoTime() - start) / 4);
        interrupted |= Thread.interrupted();
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
