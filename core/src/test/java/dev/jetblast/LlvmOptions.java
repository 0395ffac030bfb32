package dev.jetblast;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.jetblast.internal.driver.NativeLibrary;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.junit.platform.launcher.LauncherSession;
import org.junit.platform.launcher.LauncherSessionListener;

/**
 * Hands the options in -Djetblast.llvm to the LLVM inside PoCL, which has no setting of its own for
 * them. JUnit finds this class as a service.
 */
public final class LlvmOptions implements LauncherSessionListener {
  @Override
  public void launcherSessionOpened(LauncherSession session) {
    // LLVM must get them only once.
    String options = System.clearProperty("jetblast.llvm");
    if (options == null) {
      return;
    }
    Arena arena = Arena.global();
    long[] words =
        Stream.of(("pocl " + options).split("\\s+", 0))
            .map(arena::allocateFrom)
            .mapToLong(MemorySegment::address)
            .toArray();
    try {
      new NativeLibrary(SymbolLookup.libraryLookup("libpocl.so.2", arena))
          .function("LLVMParseCommandLineOptions", "i:ipp")
          .call(words.length, arena.allocateFrom(JAVA_LONG, words).address(), words[0]);
    } catch (RuntimeException absent) {
      Logger.getGlobal().info("no options are given to PoCL's LLVM: " + absent.getMessage());
    }
  }
}
