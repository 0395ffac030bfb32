package dev.jetblast.cli;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.IntSupplier;

/** Turns Ctrl-C into an interrupt, so that a long command still prints what it has found. */
final class Interruptible {
  private static final int GRACE_SECONDS = 5;

  private Interruptible() {}

  static int run(IntSupplier command) {
    Thread worker = Thread.currentThread();
    CountDownLatch printed = new CountDownLatch(1);
    Runtime.getRuntime().addShutdownHook(new Thread(() -> interrupt(worker, printed)));
    try {
      return command.getAsInt();
    } finally {
      printed.countDown();
    }
  }

  private static void interrupt(Thread worker, CountDownLatch printed) {
    try {
      if (printed.getCount() > 0) {
        worker.interrupt();
        boolean _ = printed.await(GRACE_SECONDS, TimeUnit.SECONDS);
      }
    } catch (InterruptedException ending) {
      Thread.currentThread().interrupt();
    }
  }
}
