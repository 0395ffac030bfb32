package dev.jetblast.cli.bench;

import dev.jetblast.Device;
import java.util.Collection;

/** How long the contenders of a case are warmed up and timed. */
final class Pace {
  /** A call that takes less on a GPU may be bound by the host. */
  private static final double HOST_BOUND_SECONDS = 20e-6;

  /** Calls that take so long vary little, and are sampled three times in a sweep. */
  private static final double SLOW_SECONDS = 0.004;

  private final boolean gpu;
  private final boolean sweep;
  private boolean jitIsWarm;

  Pace(Device device, Suite suite) {
    gpu = device.isGpu();
    sweep = suite.isSweep();
  }

  /** Takes the samples of all contenders in turn. */
  void time(Collection<Stopwatch> watches, Case.Unit unit) {
    if (sweep) {
      timeBriefly(watches);
      return;
    }
    // Where the host does the work, the JIT needs longer, and other threads need time to settle.
    double warmUpSeconds = !gpu ? 2 : unit == Case.Unit.CALLS ? 0.7 : 0.02;
    watches.forEach(watch -> watch.warmUp(warmUpSeconds, gpu ? 0.004 : 0.08));
    for (int round = 0; round < 9; round++) {
      watches.forEach(Stopwatch::sample);
    }
  }

  /**
   * The host does most of a staged transfer's work, and its memory is shared with other programs.
   */
  void timeTransfers(Collection<Stopwatch> watches) {
    watches.forEach(watch -> watch.warmUp(0.05, 0.001));
    for (int round = 0; round < 9; round++) {
      watches.forEach(Stopwatch::sample);
    }
  }

  /** The cases of a sweep run the same code, so the JIT gets its time once. */
  private void timeBriefly(Collection<Stopwatch> watches) {
    double sampleSeconds = gpu ? 0.001 : 0.004;
    watches.forEach(watch -> watch.warmUp(sampleSeconds, sampleSeconds));
    if (!gpu || watches.stream().anyMatch(watch -> watch.estimate() < HOST_BOUND_SECONDS)) {
      watches.forEach(watch -> watch.warmUp(jitIsWarm ? 0.02 : 0.7, sampleSeconds));
      jitIsWarm = true;
    }
    for (int round = 0; round < 5; round++) {
      for (Stopwatch watch : watches) {
        if (round < 3 || watch.estimate() < (gpu ? SLOW_SECONDS : 10 * SLOW_SECONDS)) {
          watch.sample();
        }
      }
    }
  }
}
