package dev.jetblast.proofs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jetblast.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * A tool that watches a {@link Sweep}.
 *
 * @param prefix the command that Java is started under
 * @param harmless a pattern for what the tool prints when it finds nothing
 */
record Checker(String name, List<String> prefix, Map<String, String> environment, String harmless) {
  /** The probes that ran, and all else that was printed, each under the name of its probe. */
  private record Report(List<String> probes, List<String> findings) {
    List<String> families() {
      return probes.stream().map(probe -> probe.split(",", 2)[0]).distinct().toList();
    }

    String text() {
      return String.join("\n", findings.subList(0, Math.min(findings.size(), 100)));
    }
  }

  /** Runs the probes, which must reach at least these families. */
  void findsNothingIn(List<String> families, Path logs) throws IOException, InterruptedException {
    long start = System.nanoTime();
    Report report =
        Boolean.getBoolean("jetblast.long")
            ? watch(Sweep.Task.ALL, Runtime.getRuntime().availableProcessors(), logs)
            : watch(Sweep.Task.QUICK, 1, logs);
    System.out.printf(
        "%s: %d calls of %d families in %.0f s%n",
        name, report.probes.size(), report.families().size(), (System.nanoTime() - start) / 1e9);
    assertThat(report.text()).as("%s, with logs in %s", name, logs).isEmpty();
    assertThat(report.families()).containsAll(families);
  }

  void finds(Sweep.Task fault, String pattern, Path logs) throws IOException, InterruptedException {
    assertThat(watch(fault, 1, logs).text()).containsPattern(pattern);
  }

  /** Shares a task among so many processes, whose logs go to the folder. */
  private Report watch(Sweep.Task task, int count, Path folder)
      throws IOException, InterruptedException {
    List<Process> processes = new ArrayList<>();
    Report report = new Report(new ArrayList<>(), new ArrayList<>());
    try {
      for (int index = 0; index < count; index++) {
        List<String> command = new ArrayList<>(prefix);
        command.addAll(Programs.java());
        command.addAll(List.of(Sweep.class.getName(), task.name(), "" + index, "" + count));
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().remove("JAVA_TOOL_OPTIONS");
        builder.environment().put("JETBLAST_DRIVER_CHECK", "off");
        builder.environment().putAll(environment);
        processes.add(builder.redirectOutput(log(folder, task, index).toFile()).start());
      }
      for (int index = 0; index < count; index++) {
        Process process = processes.get(index);
        boolean succeeded = process.waitFor(1, TimeUnit.HOURS) && process.exitValue() == 0;
        read(log(folder, task, index), report);
        if (!succeeded) {
          report.findings.add("the process of " + log(folder, task, index) + " failed");
        }
      }
      return report;
    } finally {
      processes.forEach(Process::destroyForcibly);
    }
  }

  private Path log(Path folder, Sweep.Task task, int index) {
    return folder.resolve(name + "-" + task + "-" + index + ".log");
  }

  private void read(Path log, Report report) throws IOException {
    List<String> heading = List.of();
    for (String line : Files.readAllLines(log, ISO_8859_1)) {
      if (line.startsWith(Sweep.RUNNING)) {
        report.probes.add(line.substring(Sweep.RUNNING.length()));
        heading = List.of(line);
      } else if (!line.matches(harmless)) {
        report.findings.addAll(heading);
        report.findings.add(line);
        heading = List.of();
      }
    }
  }
}
