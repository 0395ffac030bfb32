package dev.jetblast.internal.driver.opencl;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.jetblast.internal.driver.NativeLibrary;
import dev.jetblast.internal.driver.NativeLibrary.Function;
import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.util.function.LongSupplier;

/**
 * Keeps OpenCL compilers from taking over the signals that the JVM works with.
 *
 * <p>In its first build a compiler based on LLVM installs crash handlers, which delete its
 * temporary files. The JVM raises SIGSEGV in normal operation, so builds would fail at random. LLVM
 * installs them again only after they have fired, so putting the JVM's back ends that. Any build
 * may be the first of its driver, so all are watched.
 */
final class SignalGuard {
  private static final int SIGSEGV = 11;
  private static final int LAST_STANDARD_SIGNAL = 31;

  /** More than a {@code struct sigaction} takes anywhere. It starts with the handler. */
  private static final long ACTION_BYTES = 256;

  private static final int ATTEMPTS = 3;

  private static final SymbolLookup LIBC = Linker.nativeLinker().defaultLookup();
  private static final boolean POSIX = LIBC.find("sigaction").isPresent();
  private static final Function SIGACTION = new NativeLibrary(LIBC).function("sigaction", "i:ipp");
  private static final Function DLADDR = new NativeLibrary(LIBC).function("dladdr", "i:pp");

  /** The action of each signal, from when no build was running. */
  private static final MemorySegment BEFORE =
      Arena.global().allocate((LAST_STANDARD_SIGNAL + 1) * ACTION_BYTES, Long.BYTES);

  private static final MemorySegment SCRATCH = Arena.global().allocate(ACTION_BYTES, Long.BYTES);

  private static int runningBuilds;

  private SignalGuard() {}

  /** Runs a build and returns its status. */
  static long build(LongSupplier build) {
    if (!POSIX) {
      return build.getAsLong();
    }
    long status = -1;
    // A signal can still come while the compiler's handlers are in place.
    for (int attempt = 0; attempt < ATTEMPTS && status != 0; attempt++) {
      begin();
      try {
        status = build.getAsLong();
      } finally {
        end();
      }
    }
    return status;
  }

  private static synchronized void begin() {
    if (runningBuilds++ == 0) {
      for (int signal = 1; signal <= LAST_STANDARD_SIGNAL; signal++) {
        SIGACTION.call(signal, 0, BEFORE.address() + signal * ACTION_BYTES);
      }
    }
  }

  private static synchronized void end() {
    runningBuilds--;
    // New handlers are the application's own unless SIGSEGV is among them. A change back to the
    // JVM's is the compiler withdrawing some that it had installed outside our builds.
    if (hasChanged(SIGSEGV) && !isOfTheJvm(handlerOf(SIGSEGV))) {
      for (int signal = 1; signal <= LAST_STANDARD_SIGNAL; signal++) {
        if (hasChanged(signal)) {
          SIGACTION.call(signal, BEFORE.address() + signal * ACTION_BYTES, 0);
        }
      }
    }
  }

  private static boolean hasChanged(int signal) {
    return handlerOf(signal) != BEFORE.get(JAVA_LONG, signal * ACTION_BYTES);
  }

  private static long handlerOf(int signal) {
    SIGACTION.call(signal, 0, SCRATCH.address());
    return SCRATCH.get(JAVA_LONG, 0);
  }

  /** What {@code dladdr} writes starts with the name of the library. */
  private static boolean isOfTheJvm(long handler) {
    return DLADDR.call(handler, SCRATCH.address()) != 0
        && SCRATCH.get(ADDRESS, 0).reinterpret(Long.MAX_VALUE).getString(0).contains("libjvm");
  }
}
