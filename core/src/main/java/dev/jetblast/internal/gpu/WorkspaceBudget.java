package dev.jetblast.internal.gpu;

import java.util.function.BooleanSupplier;

/**
 * Enforces a queue's workspace limit: counts the bytes that the running operation and the
 * operations nested in it may still take. Each call starts with a full budget, so earlier calls do
 * not affect the choice of kernel. Guarded by the queue's lock.
 */
final class WorkspaceBudget {
  private static final long UNLIMITED = Long.MAX_VALUE;

  /** Aborts the launch of a family that exceeds the budget, so that the next family is tried. */
  static final class Exceeded extends RuntimeException {
    private static final long serialVersionUID = 1;

    private Exceeded() {
      super(null, null, false, false);
    }
  }

  private long left = UNLIMITED;

  /** Runs an operation with a budget of {@code bytes}, which doubles until some family fits it. */
  boolean attempt(long bytes, BooleanSupplier operation) {
    long outer = left;
    try {
      for (long granted = Math.clamp(outer, 1, bytes); granted > 0; granted <<= 1) {
        left = granted;
        if (operation.getAsBoolean()) {
          return true;
        }
      }
      return false;
    } finally {
      left = outer;
    }
  }

  void spend(long bytes) {
    if (bytes > left) {
      throw new Exceeded();
    }
    left -= left == UNLIMITED ? 0 : bytes;
  }
}
