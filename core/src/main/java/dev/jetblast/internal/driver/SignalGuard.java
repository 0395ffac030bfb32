package dev.jetblast.internal.driver;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.jetblast.internal.driver.NativeLibrary.Function;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Puts the JVM's signal handlers back when a driver replaces them.
 *
 * <p>Drivers built on LLVM install crash handlers as they start. The JVM raises SIGSEGV and SIGFPE
 * in normal operation, for null checks, safepoints and division by zero, and SIGUSR2 to take the
 * samples of a flight recording, so such a handler would abort the process. Other threads keep
 * running during a driver call, so the handlers are checked while it runs as well as after it.
 */
final class SignalGuard {
  private static final int SIGILL = 4;
  private static final int SIGFPE = 8;
  private static final int SIGSEGV = 11;
  private static final int SIGUSR2 = 12;
  private static final List<Integer> JVM_SIGNALS = List.of(SIGSEGV, SIGFPE, SIGILL, SIGUSR2);
  private static final int LAST_STANDARD_SIGNAL = 31;
  private static final long POLL_MICROSECONDS = 100;

  /** More than a {@code struct sigaction} takes anywhere. It starts with the handler. */
  private static final long ACTION_BYTES = 256;

  private static final boolean POSIX = NativeLibrary.C.symbols().find("sigaction").isPresent();
  private static final Function SIGACTION = NativeLibrary.C.function("sigaction", "i:ipp");
  private static final Function DLADDR = NativeLibrary.C.function("dladdr", "i:pp");

  /** The action of each signal, from when no guarded call was running. */
  private static final MemorySegment SAVED =
      Arena.global().allocate((LAST_STANDARD_SIGNAL + 1) * ACTION_BYTES, Long.BYTES);

  private static final MemorySegment SCRATCH = Arena.global().allocate(ACTION_BYTES, Long.BYTES);

  /**
   * Handlers that were found in place of the JVM's. A library that installed one also loses its
   * handlers for all other signals.
   */
  private static final Set<Long> FOREIGN_HANDLERS = new HashSet<>();

  private static final ScheduledThreadPoolExecutor TIMER = timer();

  private static int runningCalls;
  private static @Nullable Future<?> polling;

  private SignalGuard() {}

  private static ScheduledThreadPoolExecutor timer() {
    var timer =
        new ScheduledThreadPoolExecutor(
            1, Thread.ofPlatform().daemon().name("jetblast-signal-guard").factory());
    timer.setKeepAliveTime(1, SECONDS);
    timer.allowCoreThreadTimeOut(true);
    timer.setRemoveOnCancelPolicy(true);
    return timer;
  }

  /** Runs a call into a driver. This takes some tens of microseconds, and may block. */
  static <T> T around(Supplier<T> call) {
    if (!POSIX) {
      return call.get();
    }
    begin();
    try {
      return call.get();
    } finally {
      end();
    }
  }

  private static synchronized void begin() {
    if (runningCalls == 0) {
      for (int signal = 1; signal <= LAST_STANDARD_SIGNAL; signal++) {
        SIGACTION.callUnguarded(signal, 0, saved(signal));
      }
      if (isJvm(savedHandlerOf(SIGSEGV))) {
        polling =
            TIMER.scheduleWithFixedDelay(
                SignalGuard::poll, POLL_MICROSECONDS, POLL_MICROSECONDS, MICROSECONDS);
      }
    }
    runningCalls++;
  }

  /** Must not call {@code dladdr}, which blocks while the driver is loading a library. */
  private static synchronized void poll() {
    for (int signal : JVM_SIGNALS) {
      long handler = handlerOf(signal);
      if (runningCalls > 0 && handler != savedHandlerOf(signal)) {
        restore(signal, handler);
      }
    }
  }

  /** Handlers that the application has installed meanwhile for other signals stay. */
  private static synchronized void end() {
    if (--runningCalls == 0 && polling != null) {
      polling.cancel(false);
    }
    // A profiler may have put its own handler for faults in front of the JVM's.
    restoreWhere((signal, _) -> JVM_SIGNALS.contains(signal) || isJvm(savedHandlerOf(signal)));
    if (!FOREIGN_HANDLERS.isEmpty()) {
      restoreWhere(
          (_, handler) ->
              FOREIGN_HANDLERS.stream()
                  .anyMatch(known -> libraryOf(known).equals(libraryOf(handler))));
    }
  }

  /**
   * A new handler that lies in the JVM always stays: either Java code has just registered for that
   * signal, or the driver has already put the JVM's back.
   */
  private static void restoreWhere(BiPredicate<Integer, Long> unwanted) {
    for (int signal = 1; signal <= LAST_STANDARD_SIGNAL; signal++) {
      long handler = handlerOf(signal);
      if (handler != savedHandlerOf(signal) && !isJvm(handler) && unwanted.test(signal, handler)) {
        restore(signal, handler);
      }
    }
  }

  private static void restore(int signal, long foreignHandler) {
    SIGACTION.callUnguarded(signal, saved(signal), 0);
    FOREIGN_HANDLERS.add(foreignHandler);
  }

  private static long saved(int signal) {
    return SAVED.address() + signal * ACTION_BYTES;
  }

  private static long savedHandlerOf(int signal) {
    return SAVED.get(JAVA_LONG, signal * ACTION_BYTES);
  }

  private static long handlerOf(int signal) {
    SIGACTION.callUnguarded(signal, 0, SCRATCH.address());
    return SCRATCH.get(JAVA_LONG, 0);
  }

  /** The path of the library that holds a handler; empty for the default action. */
  private static String libraryOf(long handler) {
    return DLADDR.callUnguarded(handler, SCRATCH.address()) == 0
        ? ""
        : NativeLibrary.string(SCRATCH.get(JAVA_LONG, 0));
  }

  private static boolean isJvm(long handler) {
    return libraryOf(handler).contains("libjvm");
  }
}
