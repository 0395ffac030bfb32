package dev.jetblast.cli.bench;

import dev.jetblast.Device;
import java.lang.management.ManagementFactory;
import java.util.Collection;
import javax.management.JMException;
import javax.management.ObjectName;

/** How long the contenders of a case are warmed up and timed. */
final class Pace {
  /** The JIT has compiled a path through the library after about this many calls. */
  private static final int CALLS_TO_WARM = 2_000;

  /** Calls that take so long vary little, and are sampled three times in a sweep. */
  private static final double SLOW_SECONDS = 0.004;

  /** HotSpot optimises a method after about this many calls. */
  private static final int CALLS_TO_COMPILE = 10_000;

  private static final long MOST_WARM_UP_NANOS = 4_000_000_000L;

  private final boolean gpu;
  private final boolean sweep;
  private final boolean quick;
  private boolean jitIsWarm;

  Pace(Device device, Suite suite) {
    gpu = device.isGpu();
    sweep = suite.isSweep();
    quick = suite == Suite.QUICK;
  }

  /** Takes the samples of all contenders in turn. */
  void time(Collection<Stopwatch> watches, Case.Unit unit) {
    if (sweep) {
      timeBriefly(watches);
      return;
    }
    // Where the host does the work, the JIT needs longer, and other threads need time to settle.
    double warmUpSeconds = !gpu ? 2 : unit == Case.Unit.CALLS ? 0.7 : 0.02;
    double share = quick && !gpu ? 0.25 : 1;
    time(watches, share * warmUpSeconds, share * (gpu ? 0.004 : 0.08));
  }

  /** Warms each contender up for so long, and takes samples of so many seconds. */
  static void time(Collection<Stopwatch> watches, double warmUpSeconds, double sampleSeconds) {
    watches.forEach(watch -> watch.warmUp(warmUpSeconds, sampleSeconds));
    for (int round = 0; round < 9; round++) {
      watches.forEach(Stopwatch::sample);
    }
  }

  private void timeBriefly(Collection<Stopwatch> watches) {
    double sampleSeconds = gpu ? 0.001 : 0.004;
    watches.forEach(watch -> watch.warmUp(sampleSeconds, sampleSeconds));
    if (!gpu) {
      // Asking the JVM for the first time gives its compilers work too.
      if (!jitIsWarm) {
        var _ = isCompiling();
        watches.forEach(watch -> watch.warmUp(0.3, sampleSeconds));
        jitIsWarm = true;
      }
      warmUpUntilCompiled(watches, sampleSeconds);
    } else {
      watches.forEach(watch -> warmUpHost(watch, sampleSeconds));
    }
    for (int round = 0; round < 5; round++) {
      for (Stopwatch watch : watches) {
        if (round < 3 || watch.estimate() < (gpu ? SLOW_SECONDS : 10 * SLOW_SECONDS)) {
          watch.sample();
        }
      }
    }
  }

  /** Until the JIT has seen its path, even a call that keeps a GPU busy is bound by the host. */
  private void warmUpHost(Stopwatch watch, double sampleSeconds) {
    if (watch.isHostBound() && watch.estimate() < SLOW_SECONDS) {
      double seconds = Math.clamp(CALLS_TO_WARM * watch.estimate(), 0.02, 0.2);
      watch.warmUp(jitIsWarm ? seconds : 0.7, sampleSeconds);
      jitIsWarm = true;
    }
  }

  /** Each routine has code of its own on the host, and so has each binding of a peer. */
  private static void warmUpUntilCompiled(Collection<Stopwatch> watches, double sampleSeconds) {
    long start = System.nanoTime();
    Stopwatch ours = watches.stream().findFirst().orElse(null);
    if (ours != null && ours.estimate() < SLOW_SECONDS) {
      ours.warmUp(Math.min(0.15, CALLS_TO_COMPILE * ours.estimate()), sampleSeconds);
    }
    boolean again = watches.stream().anyMatch(watch -> watch.estimate() < SLOW_SECONDS);
    while ((again || isCompiling())
        && !watches.isEmpty()
        && System.nanoTime() - start < MOST_WARM_UP_NANOS) {
      watches.forEach(watch -> watch.warmUp(2 * sampleSeconds, sampleSeconds));
      again = false;
    }
  }

  /** HotSpot lists the methods that its compilers have in hand as {@code Class::method}. */
  private static boolean isCompiling() {
    try {
      ObjectName commands = new ObjectName("com.sun.management:type=DiagnosticCommand");
      Object queue =
          ManagementFactory.getPlatformMBeanServer().invoke(commands, "compilerQueue", null, null);
      return queue.toString().contains("::");
    } catch (JMException notHotSpot) {
      return true;
    }
  }
}
