package dev.jetblast.internal.gpu;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;

/**
 * Compiles the kernels of one context on a thread of its own, one after another.
 *
 * <p>A process that exits destroys the compiler's static objects, which crashes a compile that is
 * still running. So each compile holds up the JVM's exit with a shutdown hook.
 */
final class BackgroundCompiler {
  /** A C or Python program that embeds the JVM may exit without running its shutdown hooks. */
  static final boolean IS_SAFE = "SUN_STANDARD".equals(System.getProperty("sun.java.launcher"));

  /** A compiler that takes longer is taken to hang, and must not keep the process alive. */
  private static final long LONGEST_EXIT_SECONDS = 60;

  private final Executor thread =
      new ThreadPoolExecutor(
          0,
          1,
          1,
          SECONDS,
          new LinkedBlockingQueue<>(),
          Thread.ofPlatform()
              .name("jetblast-compiler")
              .daemon()
              .inheritInheritableThreadLocals(false)
              .factory());

  private CompletableFuture<?> last = CompletableFuture.completedFuture(true);
  private volatile boolean open = true;

  /** Queues a compile. It is dropped if this is closed, or the JVM is exiting, before its turn. */
  synchronized void submit(Runnable compile) {
    last = CompletableFuture.runAsync(() -> runUnlessExiting(compile), thread);
  }

  private void runUnlessExiting(Runnable compile) {
    CompletableFuture<Boolean> done = new CompletableFuture<>();
    Thread hook =
        Thread.ofPlatform()
            .unstarted(() -> done.completeOnTimeout(false, LONGEST_EXIT_SECONDS, SECONDS).join());
    try {
      // Both calls throw once the JVM has begun to exit.
      Runtime.getRuntime().addShutdownHook(hook);
      try {
        if (open) {
          compile.run();
        }
      } finally {
        done.complete(true);
        Runtime.getRuntime().removeShutdownHook(hook);
      }
    } catch (IllegalStateException exiting) {
      open = false;
    }
  }

  /** Waits for the compiles that have been queued so far. */
  void await() {
    CompletableFuture<?> all;
    synchronized (this) {
      all = last;
    }
    var _ = all.exceptionally(_ -> null).join();
  }

  /** Drops the compiles that have not begun, and waits for the one that has. */
  void close() {
    open = false;
    await();
  }
}
