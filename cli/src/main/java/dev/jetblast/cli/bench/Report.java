package dev.jetblast.cli.bench;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.jetblast.Device;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** The results of a run, as tables and as JSON. */
public final class Report {
  /** How many of a sweep's slowest cases are shown for each contender. */
  private static final int SLOWEST = 4;

  private final Suite suite;
  private final long seed;
  private final Device device;
  private final List<PeerVersion> peers;
  private final List<String> missingPeers;
  private final Map<String, Double> limits;
  private final List<Result> results;

  /** Reports on what a bench, which is still open, has measured. */
  public Report(Suite suite, long seed, Device device, Bench bench, List<Result> results) {
    this.suite = suite;
    this.seed = seed;
    this.device = device;
    this.results = List.copyOf(results);
    peers = bench.peers();
    missingPeers = bench.missingPeers();
    limits = bench.limits();
  }

  /** Whether Jetblast passed the check of every case. */
  public boolean allRight() {
    return results.stream().noneMatch(result -> result.problems().containsKey(Result.JETBLAST));
  }

  public void print(PrintWriter out) {
    out.println("Suite " + suite + " on " + device + ": " + String.join(", ", device.features()));
    for (PeerVersion peer : peers) {
      out.println(peer.name() + ": " + peer.version());
      if (!peer.handicap().isEmpty()) {
        out.println(marked(peer.name()) + " is no fair comparison: " + peer.handicap() + ".");
      }
    }
    missingPeers.forEach(peer -> out.println(peer + ": missing"));
    out.println("Medians with their spread; in brackets, Jetblast's speed over the other's.");
    if (suite.isSweep()) {
      out.println("Seed " + seed + ". Each table shows the slowest cases of its group.");
    }
    limits.forEach((name, speed) -> out.printf(Locale.ROOT, "Limit of %s: %.0f%n", name, speed));
    results.stream()
        .collect(Collectors.groupingBy(Result::group, LinkedHashMap::new, Collectors.toList()))
        .forEach((group, rows) -> printTable(out, cells(group, rows)));
    out.println();
    out.println(
        allRight() ? "All of Jetblast's results were right." : "Jetblast gave a WRONG result.");
  }

  /** A star on a peer that is not using the processor's vectors. */
  private String marked(String name) {
    return peers.stream().anyMatch(peer -> peer.name().equals(name) && !peer.handicap().isEmpty())
        ? name + "*"
        : name;
  }

  private List<List<String>> cells(String group, List<Result> rows) {
    List<String> contenders =
        rows.stream()
            .flatMap(
                row ->
                    Stream.concat(
                        row.timings().keySet().stream(), row.problems().keySet().stream()))
            .distinct()
            .toList();
    List<List<String>> table = new ArrayList<>();
    table.add(line(group + ", " + rows.getFirst().unit(), contenders.stream().map(this::marked)));
    for (Result row : suite.isSweep() && contenders.size() > 1 ? slowest(rows, contenders) : rows) {
      table.add(line(row.label(), contenders.stream().map(name -> cell(row, name))));
      if (!row.errors().isEmpty()) {
        table.add(line("  error", contenders.stream().map(name -> error(row, name))));
      }
    }
    if (rows.size() > 1) {
      String title = suite.isSweep() ? "geometric mean of " + rows.size() : "geometric mean";
      table.add(summary(title, rows, contenders, Report::geometricMean));
    }
    if (suite.isSweep()) {
      table.add(summary("worst", rows, contenders, all -> all.min().orElseThrow()));
    }
    return table;
  }

  private static List<String> line(String first, Stream<String> rest) {
    return Stream.concat(Stream.of(first), rest).toList();
  }

  private static String cell(Result row, String name) {
    Result.Timing timing = row.timings().get(name);
    if (timing == null) {
      return row.problems().getOrDefault(name, "-");
    }
    String form = timing.value() < 100 ? "%.1f ~%.0f%%%s" : "%.0f ~%.0f%%%s";
    String ratio = ratio(name, timing.ratio());
    return String.format(Locale.ROOT, form, timing.value(), 100 * timing.spread(), ratio);
  }

  private static String error(Result row, String name) {
    Double error = row.errors().get(name);
    return error == null ? "-" : String.format(Locale.ROOT, "%.2e", error);
  }

  /** A cell is empty unless its contender has a time in every row; in a sweep, in any row. */
  private List<String> summary(
      String title,
      List<Result> rows,
      List<String> contenders,
      ToDoubleFunction<DoubleStream> figure) {
    List<String> cells = new ArrayList<>(List.of(title));
    for (String name : contenders) {
      double[] ratios = timedBy(name, rows).mapToDouble(row -> row.ratio(name)).toArray();
      boolean enough = ratios.length >= (suite.isSweep() ? 1 : rows.size());
      cells.add(enough ? ratio(name, figure.applyAsDouble(Arrays.stream(ratios))) : "");
    }
    return cells;
  }

  private static double geometricMean(DoubleStream ratios) {
    return Math.exp(ratios.map(Math::log).average().orElseThrow());
  }

  private static Stream<Result> timedBy(String name, List<Result> rows) {
    return rows.stream().filter(row -> row.timings().containsKey(name));
  }

  /** The rows with a problem, and those in which Jetblast does worst beside each contender. */
  private static List<Result> slowest(List<Result> rows, List<String> contenders) {
    List<Result> shown =
        new ArrayList<>(rows.stream().filter(row -> !row.problems().isEmpty()).toList());
    for (String name : contenders.subList(1, contenders.size()).reversed()) {
      timedBy(name, rows)
          .sorted(Comparator.comparingDouble(row -> row.ratio(name)))
          .limit(SLOWEST)
          .forEach(shown::add);
    }
    return shown.stream().distinct().toList();
  }

  private static String ratio(String name, double ratio) {
    return name.equals(Result.JETBLAST) ? "" : String.format(Locale.ROOT, " (%.2f)", ratio);
  }

  private static void printTable(PrintWriter out, List<List<String>> table) {
    int[] widths = new int[table.getFirst().size()];
    table.forEach(line -> Arrays.setAll(widths, at -> Math.max(widths[at], line.get(at).length())));
    out.println();
    for (List<String> line : table) {
      out.print(line.getFirst() + " ".repeat(widths[0] - line.getFirst().length()));
      for (int column = 1; column < widths.length; column++) {
        out.print(" ".repeat(2 + widths[column] - line.get(column).length()) + line.get(column));
      }
      out.println();
    }
  }

  public void writeJson(Path file) throws IOException {
    Map<String, Object> document = new LinkedHashMap<>();
    document.put("suite", suite.toString());
    document.put("device", device.id());
    document.put("name", device.name());
    document.put("features", device.features());
    document.put("peers", peers);
    document.put("missingPeers", missingPeers);
    if (suite.isSweep()) {
      document.put("seed", seed);
      document.put("limits", limits);
    }
    document.put("results", results);
    new ObjectMapper().writerWithDefaultPrettyPrinter().writeValue(file.toFile(), document);
  }
}
