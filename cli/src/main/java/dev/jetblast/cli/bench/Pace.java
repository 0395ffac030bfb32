package dev.jetblast.cli.bench;

import dev.jetblast.Device;
import java.util.Collection;
import java.util.List;

/** How long the contenders of a case are warmed up and timed. */
final class Pace {
  /** The JIT has compiled a path through the library after about this many calls. */
  private static final int CALLS_TO_WARM = 2_000;

  /** Calls that take so long vary little, and are sampled three times in a sweep. */
  private static final double SLOW_SECONDS = 0.004;

  private final boolean gpu;
  private final boolean sweep;
  private final boolean quick;
  private final HostPace host;
  private boolean jitIsWarm;

  Pace(Device device, Suite suite) {
    gpu = device.isGpu();
    host = new HostPace(device);
    sweep = suite.isSweep();
    quick = suite == Suite.QUICK;
  }

  /** Whether each contender gets a sample in every round. */
  boolean pairsSamples() {
    return sweep && !gpu;
  }

  /** Takes the samples of all contenders in turn. */
  void time(Collection<Stopwatch> watches, Case.Unit unit) {
    if (pairsSamples()) {
      host.time(List.copyOf(watches));
      return;
    } else if (sweep) {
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
    double sampleSeconds = 0.001;
    watches.forEach(watch -> watch.warmUp(sampleSeconds, sampleSeconds));
    watches.forEach(watch -> warmUpHost(watch, sampleSeconds));
    for (int round = 0; round < 5; round++) {
      for (Stopwatch watch : watches) {
        if (round < 3 || watch.estimate() < SLOW_SECONDS) {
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
}
