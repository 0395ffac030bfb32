package dev.jetblast.internal.driver;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jetblast.Programs;
import dev.jetblast.internal.driver.NativeLibrary.Function;
import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** A pretended driver changes handlers, in an interpreting JVM that raises no signal itself. */
@DisabledOnOs(OS.WINDOWS)
class SignalGuardTest {
  @Test
  void onlyTheDriversHandlersAreRemoved() throws Exception {
    assertThat(Programs.runJava(Map.of(), "-Xint", Child.class.getName()).lines())
        .containsExactly(
            "the application's is kept: true",
            "after a late call: true",
            "after the driver withdrew: true",
            "division alone: true",
            "the driver's others go too: true",
            "while the call runs: true",
            "the flight recorder's too: true");
  }

  static final class Child {
    private static final int SIGALRM = 14;
    private static final int SIGFPE = 8;
    private static final int SIGSEGV = 11;
    private static final int SIGUSR2 = 12;
    private static final Function SIGACTION =
        new NativeLibrary(Linker.nativeLinker().defaultLookup()).function("sigaction", "i:ipp");

    private Child() {}

    public static void main(String[] arguments) {
      MemorySegment own = actionOf(SIGSEGV);
      MemorySegment foreign = actionOf(SIGSEGV);
      foreign.set(
          JAVA_LONG, 0, Linker.nativeLinker().defaultLookup().findOrThrow("abort").address());

      MemorySegment alarm = actionOf(SIGALRM);
      SignalGuard.around(() -> install(SIGALRM, foreign));
      System.out.println("the application's is kept: " + has(SIGALRM, foreign));
      install(SIGALRM, alarm);

      SignalGuard.around(() -> install(SIGSEGV, foreign));
      System.out.println("after a late call: " + has(SIGSEGV, own));

      install(SIGSEGV, foreign);
      SignalGuard.around(() -> install(SIGSEGV, own));
      System.out.println("after the driver withdrew: " + has(SIGSEGV, own));

      SignalGuard.around(() -> install(SIGFPE, foreign));
      System.out.println("division alone: " + has(SIGFPE, own));

      SignalGuard.around(() -> install(SIGALRM, foreign) + install(SIGSEGV, foreign));
      System.out.println("the driver's others go too: " + has(SIGALRM, alarm));

      System.out.println("while the call runs: " + isRestoredDuringCall(SIGSEGV, foreign));
      System.out.println("the flight recorder's too: " + isRestoredDuringCall(SIGUSR2, foreign));
    }

    private static boolean isRestoredDuringCall(int signal, MemorySegment foreign) {
      MemorySegment own = actionOf(signal);
      return SignalGuard.around(
          () -> {
            install(signal, foreign);
            for (int waited = 0; waited < 10_000 && !has(signal, own); waited++) {
              LockSupport.parkNanos(1_000_000);
            }
            return has(signal, own);
          });
    }

    private static long install(int signal, MemorySegment action) {
      return SIGACTION.callUnguarded(signal, action.address(), 0);
    }

    private static boolean has(int signal, MemorySegment action) {
      return actionOf(signal).get(JAVA_LONG, 0) == action.get(JAVA_LONG, 0);
    }

    private static MemorySegment actionOf(int signal) {
      MemorySegment action = Arena.global().allocate(256, Long.BYTES);
      SIGACTION.callUnguarded(signal, 0, action.address());
      return action;
    }
  }
}
