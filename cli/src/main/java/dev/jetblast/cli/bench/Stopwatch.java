package dev.jetblast.cli.bench;

import dev.jetblast.Blas;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Times one contender by the host's clock, from its first call until its queue is idle. */
final class Stopwatch {
  private final Blas queue;
  private final Runnable call;
  private final @Nullable Runnable restore;
  private final List<Double> samples = new ArrayList<>();
  private long callsPerSample = 1;
  private double estimate;
  private boolean hostBound;

  /** With an action that must come before each call, calls are timed one by one without it. */
  Stopwatch(Blas queue, Runnable call, @Nullable Runnable restore) {
    this.restore = restore;
    this.queue = queue;
    this.call = call;
  }

  /** Runs for a while, and finds how many calls fill a sample. */
  void warmUp(double seconds, double sampleSeconds) {
    for (double spent = 0; spent < seconds; ) {
      estimate = time();
      spent += estimate * callsPerSample;
      callsPerSample = (long) Math.ceil(sampleSeconds / estimate);
    }
  }

  /** The seconds of one call at the end of the warm-up. */
  double estimate() {
    return estimate;
  }

  void sample() {
    // The first call is not timed: a GPU may have to switch contexts, or the threads of the
    // previous contender may still be spinning.
    if (!queue.device().isGpu()) {
      if (estimate < 0.05) {
        double _ = time();
      }
    } else if (callsPerSample > 1) {
      call.run();
      queue.finish();
    }
    samples.add(time());
  }

  private double time() {
    if (restore == null) {
      return secondsOf(callsPerSample) / callsPerSample;
    }
    double seconds = 0;
    for (long done = 0; done < callsPerSample; done++) {
      restore.run();
      queue.finish();
      seconds += secondsOf(1);
    }
    return seconds / callsPerSample;
  }

  private double secondsOf(long calls) {
    long start = System.nanoTime();
    for (long done = 0; done < calls; done++) {
      call.run();
    }
    long queued = System.nanoTime();
    queue.finish();
    long end = System.nanoTime();
    hostBound = queued - start > end - queued;
    return (end - start) * 1e-9;
  }

  /** Whether making the last calls took longer than waiting for them afterwards. */
  boolean isHostBound() {
    return hostBound;
  }

  /** The seconds of one call. */
  double median() {
    return quantile(samples, 0.5);
  }

  /** The distance between the quartiles, as a part of the median. */
  double spread() {
    return spread(samples);
  }

  void forgetSamples() {
    samples.clear();
  }

  /** The other's median, times the median ratio of the samples that the two took in one round. */
  double medianBeside(Stopwatch other) {
    return other.median() * quantile(ratiosTo(other), 0.5);
  }

  double spreadBeside(Stopwatch other) {
    return spread(ratiosTo(other));
  }

  private List<Double> ratiosTo(Stopwatch other) {
    return IntStream.range(0, samples.size())
        .mapToObj(round -> samples.get(round) / other.samples.get(round))
        .toList();
  }

  private static double spread(List<Double> values) {
    return (quantile(values, 0.75) - quantile(values, 0.25)) / quantile(values, 0.5);
  }

  private static double quantile(List<Double> values, double part) {
    return values.stream().sorted().toList().get((int) Math.round(part * (values.size() - 1)));
  }
}
