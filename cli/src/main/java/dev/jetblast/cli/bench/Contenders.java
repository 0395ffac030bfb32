package dev.jetblast.cli.bench;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Those who take part in one case, by name. Only one whose result is right gets a stopwatch. */
final class Contenders {
  final Map<String, Stopwatch> watches = new LinkedHashMap<>();
  final Map<String, String> problems = new LinkedHashMap<>();
  final Map<String, Double> errors = new LinkedHashMap<>();
  private final List<Trial> trials = new ArrayList<>();

  /** Makes a contender's operands, and checks one call of it. */
  void enter(
      String name,
      Site site,
      Function<Site, Trial> setUp,
      Function<Trial, Optional<Runnable>> select) {
    site.startTrial();
    Trial trial = setUp.apply(site);
    trials.add(trial);
    site.blas.finish();
    try {
      select
          .apply(trial)
          .ifPresent(
              call -> {
                call.run();
                if (trial.probes.pass()) {
                  watches.put(name, trial.stopwatch(site, call));
                } else {
                  problems.put(name, "WRONG");
                }
                trial.probes.error().ifPresent(error -> errors.put(name, error));
              });
    } catch (Library.RefusedException refused) {
      problems.put(name, "refused (" + refused.getMessage() + ")");
    }
  }

  void release() {
    trials.forEach(Trial::release);
  }
}
