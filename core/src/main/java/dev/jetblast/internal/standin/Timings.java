package dev.jetblast.internal.standin;

import java.util.Arrays;

/** The latest times of one kind of call on one device, in seconds for each operation. */
final class Timings {
  /** A first call compiles and touches new pages, and any call may be interrupted. */
  private static final int KEPT = 3;

  /** The slower device is tried again once the calls have taken so many times as long as a try. */
  private static final int PATIENCE = 50;

  /** Short calls need more than a few tries to wake the host's threads. */
  private static final double SHORTEST_TRY_SECONDS = 0.004;

  private final double warmUpSeconds;
  private final double[] latest = new double[KEPT];
  private long count;
  private double spentSeconds;
  private double idleSeconds;
  private int callsDue;

  /** Calls are expected to be slow until they have taken so long together. */
  Timings(double warmUpSeconds) {
    this.warmUpSeconds = warmUpSeconds;
    Arrays.fill(latest, Double.POSITIVE_INFINITY);
  }

  void add(double seconds, double operations) {
    latest[(int) (count++ % KEPT)] = seconds / operations;
    spentSeconds += seconds;
  }

  /** The time to expect. It takes the warm-up and two slow calls to overrule the guess. */
  double expectedSeconds(double operations, double guessedSeconds) {
    double best = Arrays.stream(latest).min().orElseThrow() * operations;
    return count < 2 || spentSeconds < warmUpSeconds ? Math.min(best, guessedSeconds) : best;
  }

  /**
   * Notes that the other device is faster for a call, and says whether this one gets it anyway. It
   * gets several in a row, since the first finds caches cold and threads asleep.
   */
  boolean isDueAgain(double ownSeconds, double otherSeconds) {
    idleSeconds += otherSeconds;
    int calls = Math.max(KEPT, (int) (SHORTEST_TRY_SECONDS / ownSeconds));
    if (idleSeconds >= PATIENCE * ownSeconds * calls) {
      idleSeconds = 0;
      callsDue = calls;
    }
    if (callsDue == 0) {
      return false;
    }
    callsDue--;
    return true;
  }
}
