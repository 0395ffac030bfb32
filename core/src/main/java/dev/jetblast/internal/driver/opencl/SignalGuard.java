package dev.jetblast.internal.driver.opencl;

import dev.jetblast.internal.driver.NativeLibrary;
import dev.jetblast.internal.driver.NativeLibrary.Function;
import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.util.function.LongSupplier;

/** Keeps OpenCL drivers from taking over the signals that the JVM works with. */
final class SignalGuard {
  private static final int LAST_STANDARD_SIGNAL = 31;

  /** More than a {@code struct sigaction} takes anywhere. It starts with the handler. */
  private static final int ACTION_BYTES = 256;

  private static final int GUARDED_BUILDS = 4;
  private static final int ATTEMPTS = 3;

  private static final SymbolLookup LIBC = Linker.nativeLinker().defaultLookup();
  private static final boolean POSIX = LIBC.find("sigaction").isPresent();
  private static final Function SIGACTION = new NativeLibrary(LIBC).function("sigaction", "i:ipp");

  private static volatile int buildsToGuard = POSIX ? GUARDED_BUILDS : 0;

  private SignalGuard() {}

  /** PoCL would take over SIGFPE, after which Java's integer division by zero no longer throws. */
  static void beforeLoading() {
    if (POSIX) {
      try (Arena arena = Arena.ofConfined()) {
        long name = arena.allocateFrom("POCL_SIGFPE_HANDLER").address();
        new NativeLibrary(LIBC)
            .function("setenv", "i:ppi")
            .call(name, arena.allocateFrom("0").address(), 1);
      }
    }
  }

  /**
   * Runs a build and returns its status.
   *
   * <p>In its first build a compiler based on LLVM installs crash handlers, which delete its
   * temporary files. The JVM raises SIGSEGV in normal operation, so builds would fail at random.
   * LLVM installs them only once unless they fire, so putting the JVM's back after the first builds
   * ends that.
   */
  static long build(LongSupplier build) {
    return buildsToGuard > 0 ? guarded(build) : build.getAsLong();
  }

  private static synchronized long guarded(LongSupplier build) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment before = arena.allocate((LAST_STANDARD_SIGNAL + 1L) * ACTION_BYTES, Long.BYTES);
      MemorySegment now = arena.allocate(ACTION_BYTES, Long.BYTES);
      for (long signal = 1; signal <= LAST_STANDARD_SIGNAL; signal++) {
        SIGACTION.call(signal, 0, before.address() + signal * ACTION_BYTES);
      }
      long status = build.getAsLong();
      // A signal can still come while the compiler's handlers are in place.
      for (int attempt = 1; attempt < ATTEMPTS && status != 0; attempt++) {
        status = build.getAsLong();
      }
      for (long signal = 1; signal <= LAST_STANDARD_SIGNAL; signal++) {
        SIGACTION.call(signal, 0, now.address());
        if (now.get(ValueLayout.JAVA_LONG, 0)
            != before.get(ValueLayout.JAVA_LONG, signal * ACTION_BYTES)) {
          SIGACTION.call(signal, before.address() + signal * ACTION_BYTES, 0);
        }
      }
      buildsToGuard = Math.max(0, buildsToGuard - 1);
      return status;
    }
  }
}
