package dev.jetblast.internal.tuner;

import dev.jetblast.internal.store.Components;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The order in which configurations are tried. */
final class Candidates {
  private Candidates() {}

  /**
   * Alternates between the cost model's next choice and the configuration nearest to the best so
   * far. The second kind keeps the search going where the model is wrong about a device.
   *
   * @param untried in the model's order
   */
  static List<Record> next(List<Record> untried, Record best, int count) {
    Map<String, String> centre = Components.of(best);
    List<Record> nearest =
        untried.stream()
            .map(other -> Map.entry(other, distance(centre, Components.of(other))))
            .sorted(Comparator.comparingDouble(Map.Entry::getValue))
            .map(Map.Entry::getKey)
            .toList();
    Set<Record> chosen = new LinkedHashSet<>();
    while (chosen.size() < Math.min(count, untried.size())) {
      (chosen.size() % 2 == 0 ? untried : nearest)
          .stream().filter(other -> !chosen.contains(other)).findFirst().ifPresent(chosen::add);
    }
    return new ArrayList<>(chosen);
  }

  /** The sum of |log2| of the ratio of each parameter. A changed flag counts as 1. */
  private static double distance(Map<String, String> one, Map<String, String> other) {
    double sum = 0;
    for (Map.Entry<String, String> parameter : one.entrySet()) {
      String from = parameter.getValue();
      String to = other.getOrDefault(parameter.getKey(), from);
      if (!from.equals(to)) {
        sum +=
            isPositive(from) && isPositive(to)
                ? Math.abs(Math.log(Double.parseDouble(from) / Double.parseDouble(to)))
                    / Math.log(2)
                : 1;
      }
    }
    return sum;
  }

  private static boolean isPositive(String value) {
    return value.charAt(0) >= '1' && value.charAt(0) <= '9';
  }
}
