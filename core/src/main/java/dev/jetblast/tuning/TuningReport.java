package dev.jetblast.tuning;

import dev.jetblast.internal.store.Components;
import dev.jetblast.internal.tuner.KernelSearch;
import dev.jetblast.internal.tuner.KernelSearch.Findings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** What a run of the tuner has found so far. Immutable. */
public final class TuningReport {
  /** One kernel that was worked on. A time is the geometric mean over {@link Kernel#calls}. */
  public static final class Row {
    private final Kernel kernel;
    private final Findings found;

    private Row(Kernel kernel, Findings found) {
      this.kernel = kernel;
      this.found = found;
    }

    /** {@return the kernel} */
    public Kernel kernel() {
      return kernel;
    }

    /** {@return the time of a call at the start; NaN if those parameters were faulty} */
    public double secondsBefore() {
      return found.before();
    }

    /** {@return the time after tuning, from the paired timings; NaN if no candidate was correct} */
    public double secondsAfter() {
      return found.after();
    }

    /** {@return whether other parameters were kept} */
    public boolean changed() {
      return found.changed();
    }

    /** {@return the number of candidates that were adopted or rejected} */
    public int tried() {
      return found.tried();
    }

    /** {@return the parameters that were wrong, crashed or hung, each with what happened} */
    public List<String> faults() {
      return found.faults();
    }
  }

  private final List<Row> rows = new ArrayList<>();
  private final int kernels;
  private final long unfinished;
  private final Optional<Path> profile;

  TuningReport(List<KernelSearch> searches, List<Kernel> all, Path file) {
    List<Findings> findings = searches.stream().map(KernelSearch::findings).toList();
    for (int index = 0; index < findings.size(); index++) {
      Findings found = findings.get(index);
      if (!Double.isNaN(found.after()) || !found.faults().isEmpty()) {
        rows.add(new Row(all.get(index), found));
      }
    }
    kernels = findings.size();
    unfinished = findings.stream().filter(found -> !found.over()).count();
    boolean written = findings.stream().anyMatch(found -> found.changed() && found.saved());
    profile = written ? Optional.of(file) : Optional.empty();
  }

  /** {@return a row for each kernel that this run has timed or found a fault in} */
  public List<Row> rows() {
    return List.copyOf(rows);
  }

  /** {@return whether the search has ended; if not, the same run again goes on with it} */
  public boolean isComplete() {
    return unfinished == 0;
  }

  /** {@return the profile, if this run has written to it} */
  public Optional<Path> profile() {
    return profile;
  }

  /** {@return the before-and-after table, in lines for people} */
  @Override
  public String toString() {
    List<String> lines = new ArrayList<>();
    int width = rows.stream().mapToInt(row -> label(row).length()).max().orElse(1);
    String format = "%-" + width + "s  %-15s %10s %10s %7s %5s  %s";
    if (!rows.isEmpty()) {
      lines.add(
          String.format(
              format, "call", "kernel", "before", "after", "speedup", "tried", "parameters"));
    }
    for (Row row : rows) {
      double speedup = row.secondsBefore() / row.secondsAfter();
      lines.add(
          String.format(
              format,
              label(row),
              row.kernel.family(),
              time(row.secondsBefore()),
              time(row.secondsAfter()),
              Double.isNaN(speedup) ? "-" : String.format(Locale.ROOT, "%.2f", speedup),
              row.tried(),
              row.changed() ? Components.text(row.found.best()) : "unchanged"));
    }
    for (Row row : rows) {
      row.faults()
          .forEach(fault -> lines.add("Rejected for " + row.kernel.family() + ": " + fault));
    }
    long improved = rows.stream().filter(Row::changed).count();
    lines.add(
        "Timed " + rows.size() + " of " + kernels + " kernels and improved " + improved + ".");
    profile.ifPresent(file -> lines.add("Saved in " + file));
    lines.add(
        isComplete()
            ? "The search is complete."
            : "Kernels with candidates left: %s. The same command goes on from here."
                .formatted(unfinished));
    return String.join(System.lineSeparator(), lines);
  }

  private static String label(Row row) {
    List<String> calls = row.kernel.calls();
    return calls.getFirst() + (calls.size() > 1 ? " +" + (calls.size() - 1) : "");
  }

  private static String time(double seconds) {
    if (Double.isNaN(seconds)) {
      return "faulty";
    }
    return seconds < 1e-3
        ? String.format(Locale.ROOT, "%.1f us", seconds * 1e6)
        : String.format(Locale.ROOT, "%.2f ms", seconds * 1e3);
  }
}
