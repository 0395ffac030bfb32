package dev.jetblast.internal.cpu.runtime;

import dev.jetblast.internal.store.HostThreads;

/**
 * Spreads a loop over the cores. The caller works too, and is joined by helpers only while cores
 * are idle, so calls from many threads at once each run on their own.
 *
 * @param threads the most that work on one loop
 */
public record Workers(int threads) {
  /** The most threads that the library keeps busy, the callers included. */
  public static final int CORES = HostThreads.MOST;

  public static final Workers ALL = new Workers(CORES);
  public static final Workers ALONE = new Workers(1);

  /** The least work that repays handing it to another thread. */
  private static final double SMALLEST_SHARE_NANOS = 4000;

  /** More shares than threads, so that one slow core does not hold up the rest. */
  private static final int SHARES_PER_THREAD = 8;

  /** A part of a loop. */
  public interface Range {
    void run(long from, long to);
  }

  public static Workers atMost(int threads) {
    return new Workers(Math.min(threads, CORES));
  }

  public static Thread startDaemon(String name, Runnable work) {
    Thread thread = new Thread(null, work, name, 0, false);
    thread.setDaemon(true);
    thread.setContextClassLoader(null);
    thread.start();
    return thread;
  }

  public static boolean repaysSharing(double nanos) {
    return nanos >= 2 * SMALLEST_SHARE_NANOS;
  }

  /** Those that are worth using for work of about so many nanoseconds on one core. */
  public Workers fitting(double nanos) {
    return new Workers((int) Math.clamp(nanos / SMALLEST_SHARE_NANOS, 1, threads));
  }

  /** Runs the units from 0 to the count, in any grouping, and returns when all are done. */
  public void split(long count, double nanosPerUnit, Range range) {
    double repaid = count * nanosPerUnit / SMALLEST_SHARE_NANOS;
    if (count <= 1 || repaid < 2 || threads == 1) {
      range.run(0, count);
      return;
    }
    int shares =
        (int) Math.min(repaid, (double) Math.min(count, threads * (long) SHARES_PER_THREAD));
    int team = Math.min(shares, threads);
    new SharedLoop(range, count, shares == count ? shares : shares - shares % team, team).run();
  }

  /**
   * Runs items that could each use all threads: side by side if they are many or small, and else
   * one after the other.
   */
  public void forEachItem(long items, double nanosPerItem, Item item) {
    boolean sideBySide = takesSideBySide(items, nanosPerItem);
    Workers inner = sideBySide && items > 1 ? ALONE : this;
    (sideBySide ? this : ALONE)
        .split(
            items,
            nanosPerItem,
            (from, to) -> {
              for (long index = from; index < to; index++) {
                item.run(index, inner);
              }
            });
  }

  public boolean takesSideBySide(long items, double nanosPerItem) {
    return items >= 4L * threads || fitting(nanosPerItem / 8).threads < Math.min(items, threads);
  }

  /** The work on one item, with the threads that it may use. */
  public interface Item {
    void run(long item, Workers workers);
  }
}
