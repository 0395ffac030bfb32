package dev.jetblast.internal.cpu;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Spreads a loop over the cores. The caller works too, so a busy pool only costs speed. */
final class Workers {
  static final int COUNT = Runtime.getRuntime().availableProcessors();

  /** The least work, in element operations, that repays waking a thread. */
  private static final long SMALLEST_SHARE = 1 << 16;

  /** More shares than threads, so that one slow core does not hold up the rest. */
  private static final int SHARES_PER_THREAD = 8;

  private static final long LINGER_NANOS = 500_000;
  private static final ForkJoinPool POOL = new ForkJoinPool(Math.max(1, COUNT - 1));

  /** A part of a loop. */
  interface Range {
    void run(long from, long to);
  }

  private Workers() {}

  /** Runs the units from 0 to the count, in any grouping, and returns when all are done. */
  static void split(long count, double workPerUnit, Range range) {
    int shares =
        (int)
            Math.min(
                (double) Math.min(count, COUNT * (long) SHARES_PER_THREAD),
                count * workPerUnit / SMALLEST_SHARE);
    if (shares <= 1 || COUNT == 1) {
      range.run(0, count);
      return;
    }
    AtomicInteger next = new AtomicInteger();
    CountDownLatch left = new CountDownLatch(shares);
    AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    Runnable work =
        () -> {
          for (int share = next.getAndIncrement(); share < shares; share = next.getAndIncrement()) {
            try {
              range.run(count * share / shares, count * (share + 1) / shares);
            } catch (RuntimeException | Error thrown) {
              failure.compareAndSet(null, thrown);
            }
            left.countDown();
          }
        };
    for (int helper = 1; helper < Math.min(shares, COUNT); helper++) {
      POOL.execute(
          () -> {
            work.run();
            lingerUntil(POOL::hasQueuedSubmissions);
          });
    }
    work.run();
    awaitUninterruptibly(left);
    switch (failure.get()) {
      case null -> {}
      case Error error -> throw error;
      case Throwable exception -> throw (RuntimeException) exception;
    }
  }

  /** Stays awake for a moment, since waking a parked thread costs a short call dearly. */
  private static void lingerUntil(BooleanSupplier condition) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean() && System.nanoTime() - start < LINGER_NANOS) {
      Thread.onSpinWait();
    }
  }

  /** The workers are writing the caller's memory, so an interrupt cannot end the wait. */
  private static void awaitUninterruptibly(CountDownLatch latch) {
    lingerUntil(() -> latch.getCount() == 0);
    boolean interrupted = false;
    while (latch.getCount() > 0) {
      try {
        latch.await();
      } catch (InterruptedException deferred) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
