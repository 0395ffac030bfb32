package dev.jetblast.cli.bench;

import dev.jetblast.Blas;
import java.util.ArrayList;
import java.util.List;

/** Times one contender by the host's clock, from its first call until its queue is idle. */
final class Stopwatch {
  private final Blas queue;
  private final Runnable call;
  private final List<Double> samples = new ArrayList<>();
  private long callsPerSample = 1;

  Stopwatch(Blas queue, Runnable call) {
    this.queue = queue;
    this.call = call;
  }

  /** Runs for a while, and finds how many calls fill a sample. */
  void warmUp(double seconds, double sampleSeconds) {
    for (double spent = 0; spent < seconds; ) {
      double each = time();
      spent += each * callsPerSample;
      callsPerSample = (long) Math.ceil(sampleSeconds / each);
    }
  }

  void sample() {
    // After the contender before, a GPU switches contexts and a library's threads spin for a while.
    if (!queue.device().isGpu()) {
      double _ = time();
    } else if (callsPerSample > 1) {
      call.run();
      queue.finish();
    }
    samples.add(time());
  }

  private double time() {
    long start = System.nanoTime();
    for (long turn = 0; turn < callsPerSample; turn++) {
      call.run();
    }
    queue.finish();
    return (System.nanoTime() - start) * 1e-9 / callsPerSample;
  }

  /** The seconds of one call. */
  double median() {
    return quantile(0.5);
  }

  /** The distance between the quartiles, as a part of the median. */
  double spread() {
    return (quantile(0.75) - quantile(0.25)) / median();
  }

  private double quantile(double part) {
    return samples.stream().sorted().toList().get((int) Math.round(part * (samples.size() - 1)));
  }
}
