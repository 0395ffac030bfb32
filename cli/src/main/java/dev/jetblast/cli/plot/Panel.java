package dev.jetblast.cli.plot;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One group of a benchmark's rows, as a curve of speed against size for each contender.
 *
 * @param curves by contender, Jetblast first
 */
public record Panel(String title, String unit, Map<String, NavigableMap<Long, Double>> curves) {
  private static final Pattern SIZE = Pattern.compile("n=([1-9]\\d{0,17})\\b");

  /** The groups whose names contain a match, and whose rows have two sizes or more. */
  public static List<Panel> of(JsonNode report, Pattern groups) {
    Map<String, Panel> panels = new LinkedHashMap<>();
    for (JsonNode row : report.path("results")) {
      String group = row.path("group").asText();
      Matcher size = SIZE.matcher(row.path("label").asText());
      if (groups.matcher(group).find() && size.lookingAt()) {
        Panel panel =
            panels.computeIfAbsent(
                group, _ -> new Panel(group, row.path("unit").asText(), new LinkedHashMap<>()));
        for (Map.Entry<String, JsonNode> timing : row.path("timings").properties()) {
          panel
              .curves
              .computeIfAbsent(timing.getKey(), _ -> new TreeMap<>())
              .putIfAbsent(Long.valueOf(size.group(1)), timing.getValue().path("value").asDouble());
        }
      }
    }
    List<Panel> drawable = new ArrayList<>(panels.values());
    drawable.removeIf(panel -> panel.sizes().size() < 2 || !(panel.highest() > 0));
    return drawable;
  }

  List<Long> sizes() {
    return curves.values().stream()
        .flatMap(curve -> curve.keySet().stream())
        .distinct()
        .sorted()
        .toList();
  }

  double highest() {
    return curves.values().stream()
        .flatMap(curve -> curve.values().stream())
        .reduce(0.0, Math::max);
  }
}
