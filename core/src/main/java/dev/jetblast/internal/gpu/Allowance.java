package dev.jetblast.internal.gpu;

import java.util.function.BooleanSupplier;

/**
 * The workspace that the running operation may still take, with those that serve it. It depends on
 * no other call, so neither does the choice of kernel. Guarded by the queue's lock.
 */
final class Allowance {
  private static final long UNLIMITED = Long.MAX_VALUE;

  /** Ends the launch of a family that needs too much. */
  static final class Exceeded extends RuntimeException {
    private static final long serialVersionUID = 1;

    private Exceeded() {
      super(null, null, false, false);
    }
  }

  private long left = UNLIMITED;

  /** Runs an operation within so many bytes or, if no family can, doubles them until one can. */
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
