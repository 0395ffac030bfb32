package dev.jetblast.internal.cpu;

import java.util.concurrent.atomic.AtomicIntegerArray;

/**
 * The calls in flight that take only microseconds. Counting such a call in each of its buffers
 * would take longer than its arithmetic. It marks one slot instead, and then checks that its
 * buffers are open; a buffer that has been closed waits for the marked slots before it is released.
 */
final class BriefCalls {
  static final int SLOTS = 4 * Integer.highestOneBit(Runtime.getRuntime().availableProcessors());
  static final int NO_SLOT = -1;

  /** Counters this far apart lie in different lines of the cache. */
  private static final int SPACING = 32;

  /** Each is odd during a call. */
  private static final AtomicIntegerArray TURNS = new AtomicIntegerArray(SLOTS * SPACING);

  private BriefCalls() {}

  /** Marks this thread's slot and returns it, unless another thread has it. */
  static int enter() {
    int slot = (int) Thread.currentThread().threadId() & (SLOTS - 1);
    int idle = TURNS.getPlain(slot * SPACING) & -2;
    return TURNS.compareAndSet(slot * SPACING, idle, idle + 1) ? slot : NO_SLOT;
  }

  static void leave(int slot) {
    TURNS.setRelease(slot * SPACING, TURNS.getPlain(slot * SPACING) + 1);
  }

  /** Returns when the calls that had begun have ended. */
  @SuppressWarnings("ThreadPriorityCheck") // A call may have been preempted on this core.
  static void awaitAll() {
    for (int slot = 0; slot < SLOTS; slot++) {
      int turn = TURNS.get(slot * SPACING);
      while ((turn & 1) == 1 && TURNS.get(slot * SPACING) == turn) {
        Thread.yield();
      }
    }
  }
}
