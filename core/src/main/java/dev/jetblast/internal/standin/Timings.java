package dev.jetblast.internal.standin;

import java.util.Arrays;

/** The latest times of one kind of call on one device, in seconds for each operation. */
final class Timings {
  /** A first call compiles and touches new pages, and any call may be interrupted. */
  private static final int KEPT = 3;

  /** The slower device is tried again after so many times its time, in case it was unlucky. */
  private static final int PATIENCE = 50;

  private final double[] latest = new double[KEPT];
  private long count;
  private double idleSeconds;

  Timings() {
    Arrays.fill(latest, Double.POSITIVE_INFINITY);
  }

  void add(double seconds, double operations) {
    latest[(int) (count++ % KEPT)] = seconds / operations;
  }

  /** The time to expect. It takes two slow calls to overrule the guess. */
  double expectedSeconds(double operations, double guessedSeconds) {
    double best = Arrays.stream(latest).min().orElseThrow() * operations;
    return count < 2 ? Math.min(best, guessedSeconds) : best;
  }

  /** Notes that the other device is faster for a call, and says whether this one gets it anyway. */
  boolean isDueAgain(double ownSeconds, double otherSeconds) {
    idleSeconds += otherSeconds;
    if (idleSeconds < PATIENCE * ownSeconds) {
      return false;
    }
    idleSeconds = 0;
    return true;
  }
}
