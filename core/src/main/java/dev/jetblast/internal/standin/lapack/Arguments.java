package dev.jetblast.internal.standin.lapack;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import dev.jetblast.internal.operation.Precision;
import java.lang.foreign.MemorySegment;

/**
 * LAPACK's checks of a call. Each takes the position of its argument, from 1, and the first that
 * fails decides {@code info}.
 */
final class Arguments {
  /** A length that asks for the size of the workspace, and for nothing else. */
  private static final int QUERY = -1;

  /** The largest int that a float holds. */
  private static final int LONGEST_WORKSPACE = Integer.MAX_VALUE - 127;

  private int info;
  private boolean query;

  /** Whether a letter is one of some capitals, in either case. */
  static boolean is(char letter, String capitals) {
    return capitals.indexOf(letter >= 'a' && letter <= 'z' ? letter - 'a' + 'A' : letter) >= 0;
  }

  Arguments require(int position, boolean valid) {
    if (info == 0 && !valid) {
      info = -position;
    }
    return this;
  }

  Arguments option(int position, char letter, String capitals) {
    return require(position, is(letter, capitals));
  }

  Arguments size(int position, int size) {
    return require(position, size >= 0);
  }

  Arguments leadingDimension(int position, int leadingDimension, int rows) {
    return require(position, leadingDimension >= Math.max(1, rows));
  }

  /** Notes whether the length of any of the call's workspaces makes it a query. */
  Arguments queryIf(int... lengths) {
    for (int length : lengths) {
      query |= length == QUERY;
    }
    return this;
  }

  /**
   * Checks a workspace's length, and stores the best length in its first element. Nothing else of
   * it is used, but the checks and answers follow the reference: programs pass what one routine has
   * asked for to others too.
   */
  Arguments workspace(
      int position, Precision precision, MemorySegment work, int length, long least, long best) {
    query |= length == QUERY;
    if (info == 0 && (length > 0 || query)) {
      double answer = clamped(best);
      if (!precision.isDouble() && (float) answer < answer) {
        answer = Math.nextUp((float) answer);
      }
      precision.store(work, 0, answer);
      if (precision.isComplex()) {
        precision.store(work, 1, 0);
      }
    }
    return length(position, length, least);
  }

  /** As {@link #workspace}, for one of integers. */
  Arguments integerWorkspace(int position, MemorySegment work, int length, long least, long best) {
    if (info == 0 && (length > 0 || query)) {
      work.set(JAVA_INT_UNALIGNED, 0, clamped(best));
    }
    return length(position, length, least);
  }

  private Arguments length(int position, int length, long least) {
    return require(position, query || length >= clamped(least));
  }

  private static int clamped(long length) {
    return Math.clamp(length, 1, LONGEST_WORKSPACE);
  }

  /** Whether there is something to compute: the arguments are valid, and are no query. */
  boolean askForWork() {
    return info == 0 && !query;
  }

  /** 0, or minus the position of the first bad argument. */
  int info() {
    return info;
  }
}
