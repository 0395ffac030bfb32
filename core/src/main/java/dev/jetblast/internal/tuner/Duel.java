package dev.jetblast.internal.tuner;

import java.util.ArrayList;
import java.util.List;

/**
 * Decides from pairs of timings whether a challenger beats the holder by more than the noise. The
 * pairs are new ones, since whoever was picked as the fastest of many was also lucky.
 */
final class Duel {
  /** Below this, a gain on the timed calls says little about the others of their class. */
  static final double LEAST_GAIN = 0.015;

  private static final int PAIRS_PER_LOOK = 8;
  private static final int MOST_PAIRS = 48;

  /** Standard errors; with up to six looks, equals pass about once in three hundred duels. */
  private static final double CERTAINTY = 4;

  private final List<Double> gains = new ArrayList<>();

  void add(double holderSeconds, double challengerSeconds) {
    gains.add(Math.log(holderSeconds / challengerSeconds));
  }

  boolean isDecided() {
    return !gains.isEmpty()
        && gains.size() % PAIRS_PER_LOOK == 0
        && (isWon() || gain() + error() < LEAST_GAIN || gains.size() >= MOST_PAIRS);
  }

  boolean isWon() {
    return gain() >= LEAST_GAIN && gain() > CERTAINTY * error();
  }

  /** The holder's time over the challenger's. */
  double speedup() {
    return Math.exp(gain());
  }

  /** The mean without the eighth at each end, where other programs' work shows. */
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

  /** The standard error of that mean, for which the ends count as their nearest neighbours. */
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
