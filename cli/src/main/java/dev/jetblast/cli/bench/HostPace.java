package dev.jetblast.cli.bench;

import dev.jetblast.Device;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import javax.management.JMException;
import javax.management.ObjectName;

/**
 * How a case of a sweep is timed on the host. The contenders take turns, round after round, so that
 * a change in the machine's speed meets them all. No rule here asks who is ahead.
 */
final class HostPace {
  private static final double SAMPLE_SECONDS = 0.003;

  /** HotSpot optimises a method after about this many calls. */
  private static final int CALLS_TO_COMPILE = 10_000;

  /** A longer call spends little of its time in the Java that is run once for each. */
  private static final double SHORT_SECONDS = 100e-6;

  /** Calls that take so long vary little, and need fewer rounds. */
  private static final double LONG_SECONDS = 0.04;

  /** A shorter call has used no other thread. */
  private static final double SHORTEST_SHARED_SECONDS = 1e-6;

  private static final long SETTLING_NANOS = 1_500_000;

  private static final int FEWEST_ROUNDS = 5;
  private static final int FEWEST_LONG_ROUNDS = 3;
  private static final int MOST_ROUNDS = 11;

  /** There are more rounds while the quartiles of their ratios lie further apart than this. */
  private static final double STEADY_SPREAD = 0.1;

  private static final long MOST_STEADYING_NANOS = 1_000_000_000L;
  private static final long MOST_COMPILING_NANOS = 4_000_000_000L;

  /**
   * A kernel that is a JVM class is many times slower until the JIT has seen it for about so long.
   */
  private static final double BYTECODE_SECONDS = 2;

  private final boolean bytecode;
  private boolean jitIsWarm;
  private long compilingMillis;

  HostPace(Device device) {
    bytecode = device.features().stream().anyMatch(feature -> feature.contains("bytecode"));
  }

  /** Jetblast is the first contender. */
  void time(List<Stopwatch> watches) {
    if (watches.isEmpty()) {
      return;
    }
    Stopwatch ours = watches.getFirst();
    warmUp(watches);
    int fewest = ours.estimate() < LONG_SECONDS ? FEWEST_ROUNDS : FEWEST_LONG_ROUNDS;
    long start = System.nanoTime();
    for (int rounds = 1; ; rounds++) {
      watches.forEach(HostPace::sample);
      long spent = System.nanoTime() - start;
      if (spent < MOST_COMPILING_NANOS && hasCompiled()) {
        // A compiler has taken a core from the contenders, and their code may have changed.
        watches.forEach(Stopwatch::forgetSamples);
        rounds = 0;
      } else if (rounds >= fewest && rounds % 2 == 1) {
        boolean steady =
            watches.stream().allMatch(other -> ours.spreadBeside(other) <= STEADY_SPREAD);
        if (steady || spent > MOST_STEADYING_NANOS || rounds >= MOST_ROUNDS) {
          return;
        }
      }
    }
  }

  /**
   * Threads that wake while the last contender's still spin are crowded onto the few idle cores,
   * and stay there for many milliseconds.
   */
  private static void sample(Stopwatch watch) {
    watch.sample();
    if (watch.estimate() > SHORTEST_SHARED_SECONDS) {
      LockSupport.parkNanos(SETTLING_NANOS);
    }
  }

  /** Each routine has code of its own, and so has each binding of a peer. */
  private void warmUp(List<Stopwatch> watches) {
    if (!jitIsWarm) {
      // Asking the JVM for the first time gives its compilers work too.
      var _ = hasCompiled();
    }
    watches.forEach(watch -> watch.warmUp(jitIsWarm ? SAMPLE_SECONDS : 0.3, SAMPLE_SECONDS));
    jitIsWarm = true;
    double estimate = watches.getFirst().estimate();
    if (bytecode) {
      watches.getFirst().warmUp(BYTECODE_SECONDS, SAMPLE_SECONDS);
    } else if (estimate < LONG_SECONDS) {
      double seconds =
          estimate < SHORT_SECONDS ? Math.min(0.1, CALLS_TO_COMPILE * estimate) : 0.015;
      watches.getFirst().warmUp(seconds, SAMPLE_SECONDS);
    }
    var _ = hasCompiled();
  }

  /** Whether the JIT is at work, or has been for over a millisecond since this was last asked. */
  private boolean hasCompiled() {
    var jit = ManagementFactory.getCompilationMXBean();
    long before = compilingMillis;
    compilingMillis = jit == null ? 0 : jit.getTotalCompilationTime();
    return compilingMillis > before + 1 || isCompiling();
  }

  /** HotSpot lists the methods that its compilers have in hand as {@code Class::method}. */
  private static boolean isCompiling() {
    try {
      ObjectName commands = new ObjectName("com.sun.management:type=DiagnosticCommand");
      Object queue =
          ManagementFactory.getPlatformMBeanServer().invoke(commands, "compilerQueue", null, null);
      return queue.toString().contains("::");
    } catch (JMException unsupported) {
      return false;
    }
  }
}
