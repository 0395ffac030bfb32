package dev.jetblast.internal.driver.opencl;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jetblast.Programs;
import dev.jetblast.internal.driver.NativeLibrary;
import dev.jetblast.internal.driver.NativeLibrary.Function;
import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** A pretended compiler changes handlers, in an interpreting JVM that raises no signal itself. */
@DisabledOnOs(OS.WINDOWS)
class SignalGuardTest {
  @Test
  void onlyTheCompilersHandlersAreRemoved() throws Exception {
    assertThat(Programs.runJava(Map.of(), "-Xint", Child.class.getName()).lines())
        .containsExactly(
            "after a late first build: true",
            "after the compiler withdrew: true",
            "the application's is kept: true");
  }

  static final class Child {
    private static final int SIGALRM = 14;
    private static final int SIGSEGV = 11;
    private static final Function SIGACTION =
        new NativeLibrary(Linker.nativeLinker().defaultLookup()).function("sigaction", "i:ipp");

    private Child() {}

    public static void main(String[] arguments) {
      MemorySegment own = actionOf(SIGSEGV);
      MemorySegment foreign = actionOf(SIGSEGV);
      foreign.set(
          JAVA_LONG, 0, Linker.nativeLinker().defaultLookup().findOrThrow("abort").address());

      for (int build = 0; build < 10; build++) {
        SignalGuard.build(() -> 0);
      }
      SignalGuard.build(() -> install(SIGSEGV, foreign));
      System.out.println("after a late first build: " + has(SIGSEGV, own));

      install(SIGSEGV, foreign);
      SignalGuard.build(() -> install(SIGSEGV, own));
      System.out.println("after the compiler withdrew: " + has(SIGSEGV, own));

      SignalGuard.build(() -> install(SIGALRM, foreign));
      System.out.println("the application's is kept: " + has(SIGALRM, foreign));
    }

    private static long install(int signal, MemorySegment action) {
      return SIGACTION.call(signal, action.address(), 0);
    }

    private static boolean has(int signal, MemorySegment action) {
      return actionOf(signal).get(JAVA_LONG, 0) == action.get(JAVA_LONG, 0);
    }

    private static MemorySegment actionOf(int signal) {
      MemorySegment action = Arena.global().allocate(256, Long.BYTES);
      SIGACTION.call(signal, 0, action.address());
      return action;
    }
  }
}
