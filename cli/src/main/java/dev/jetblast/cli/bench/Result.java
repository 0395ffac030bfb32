package dev.jetblast.cli.bench;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.Map;

/**
 * What one case measured.
 *
 * @param timings by contender, Jetblast first
 * @param problems why a contender was not timed
 * @param errors the relative error of each contender against F64, where the case measures it
 */
public record Result(
    String group,
    String label,
    String unit,
    Map<String, Timing> timings,
    Map<String, String> problems,
    Map<String, Double> errors) {
  static final String JETBLAST = "Jetblast";

  /**
   * The median of one contender.
   *
   * @param value in the case's unit
   * @param spread the distance between the quartiles, as a part of the median
   * @param ratio Jetblast's speed over this contender's
   */
  public record Timing(double seconds, double value, double spread, double ratio) {}

  /** Jetblast's speed over that of a contender that was timed. */
  double ratio(String contender) {
    return requireNonNull(timings.get(contender)).ratio;
  }

  /** The time in which a contender that was timed would do Jetblast's amount of work. */
  double secondsOf(String contender) {
    return ratio(contender) * requireNonNull(timings.get(JETBLAST)).seconds;
  }

  /** Adds a time that was worked out for the same call, unless Jetblast was not timed. */
  Result beside(String name, double seconds, Case.Unit shownIn) {
    Timing ours = timings.get(JETBLAST);
    if (ours == null) {
      return this;
    }
    double ratio = seconds / ours.seconds;
    double value = shownIn == Case.Unit.CALLS ? ours.value * ratio : ours.value / ratio;
    Map<String, Timing> all = new LinkedHashMap<>(timings);
    all.put(name, new Timing(seconds, value, 0, ratio));
    return new Result(group, label, unit, all, problems, errors);
  }
}
