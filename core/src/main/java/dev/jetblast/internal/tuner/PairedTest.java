package dev.jetblast.internal.tuner;

import java.util.ArrayList;
import java.util.List;

/**
 * A sequential paired test of whether a challenger is faster than the best so far, beyond noise. It
 * takes new timings, because those that picked the challenger from many are biased in its favour.
 */
final class PairedTest {
  /** A smaller gain on the timed calls may not hold for the other calls of their class. */
  static final double LEAST_GAIN = 0.015;

  private static final int PAIRS_PER_STEP = 8;
  private static final int MOST_PAIRS = 48;

  /** The least gain in standard errors. Over six steps, 1 in 300 equal pairs passes by chance. */
  private static final double STANDARD_ERRORS = 4;

  private final List<Double> gains = new ArrayList<>();

  void add(double bestSeconds, double challengerSeconds) {
    gains.add(Math.log(bestSeconds / challengerSeconds));
  }

  boolean isDecided() {
    return !gains.isEmpty()
        && gains.size() % PAIRS_PER_STEP == 0
        && (isFaster() || gain() + error() < LEAST_GAIN || gains.size() >= MOST_PAIRS);
  }

  boolean isFaster() {
    return gain() >= LEAST_GAIN && gain() > STANDARD_ERRORS * error();
  }

  /** The best's time over the challenger's. */
  double speedup() {
    return Math.exp(gain());
  }

  /** The trimmed mean: the eighth at each end, where other programs interfered, is left out. */
  private double gain() {
    int cut = gains.size() / 8;
    return gains.stream()
        .sorted()
        .skip(cut)
        .limit(gains.size() - 2L * cut)
        .mapToDouble(gain -> gain)
        .average()
        .orElseThrow();
  }

  /** The standard error of the trimmed mean, from the winsorized variance. */
  private double error() {
    List<Double> sorted = gains.stream().sorted().toList();
    int count = sorted.size();
    int cut = count / 8;
    double mean = gain();
    double squares = 0;
    for (double gain : sorted) {
      squares += Math.pow(Math.clamp(gain, sorted.get(cut), sorted.get(count - 1 - cut)) - mean, 2);
    }
    int kept = count - 2 * cut;
    return Math.sqrt(squares / (kept * (kept - 1.0)));
  }
}
