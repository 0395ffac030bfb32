package dev.jetblast.netlib.internal;

/**
 * Tells whether several threads are calling, as Spark's tasks do. Between their calls they keep the
 * cores busy with work that {@code cpu} cannot see, so its helpers would only get in their way.
 */
final class Callers {
  /** Longer than a scheduler keeps a thread from its core. */
  private static final long MEMORY_NANOS = 50_000_000;

  private static volatile long latest;
  private static volatile long changedAtNanos;

  private Callers() {}

  /** Notes a call of this thread. A race only misjudges that call. */
  static boolean areSeveral() {
    long now = System.nanoTime();
    long thread = Thread.currentThread().threadId();
    if (thread != latest) {
      latest = thread;
      changedAtNanos = now;
    }
    return now - changedAtNanos < MEMORY_NANOS;
  }
}
