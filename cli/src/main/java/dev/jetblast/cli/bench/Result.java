package dev.jetblast.cli.bench;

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
}
