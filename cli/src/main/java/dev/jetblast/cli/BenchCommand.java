package dev.jetblast.cli;

import dev.jetblast.Device;
import dev.jetblast.cli.bench.Bench;
import dev.jetblast.cli.bench.Case;
import dev.jetblast.cli.bench.Report;
import dev.jetblast.cli.bench.Result;
import dev.jetblast.cli.bench.Suite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import me.tongfei.progressbar.ProgressBar;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "bench",
    description =
        "Check and time routines beside cuBLAS, cuSOLVER, CLBlast, OpenBLAS and MKL, where installed.")
final class BenchCommand implements Callable<Integer> {
  @Spec CommandSpec spec = CommandSpec.create();

  @Parameters(
      arity = "0..1",
      paramLabel = "SUITE",
      description = "One of ${COMPLETION-CANDIDATES}. Default: quick.")
  Suite suite = Suite.QUICK;

  @Option(
      names = "--json",
      paramLabel = "FILE",
      description = "Also write the results to this file.")
  @Nullable Path json;

  @Option(
      names = "--only",
      paramLabel = "REGEX",
      description = "Run only the cases whose names contain a match.")
  Pattern only = Pattern.compile("");

  @Option(
      names = "--seed",
      paramLabel = "N",
      description = "Draw the random shapes of a suite from this seed. Default: 1.")
  long seed = 1;

  @Mixin DeviceOption deviceOption = new DeviceOption();

  @Override
  public Integer call() throws IOException {
    if (json != null
        && (Files.isDirectory(json)
            || !Files.isWritable(Files.exists(json) ? json : json.toAbsolutePath().getParent()))) {
      throw new IllegalArgumentException(json + ": cannot be written");
    }
    Device device = suite == Suite.CPU ? Device.of("cpu") : deviceOption.device();
    List<Case> cases =
        suite.cases(device, seed).stream()
            .filter(one -> one.runsOn(device) && only.matcher(one.name()).find())
            .toList();
    if (cases.isEmpty()) {
      throw new IllegalArgumentException(
          "no case of the suite " + suite + " matches '" + only + "'");
    }
    Report report;
    try (Bench bench = new Bench(device, suite);
        ProgressBar progress = ProgressBars.of(suite.toString(), cases.size()).build()) {
      progress.setExtraMessage("compiling");
      bench.compile(cases);
      List<Result> results = new ArrayList<>();
      for (Case one : cases) {
        progress.setExtraMessage(one.name());
        results.add(bench.measure(one));
        progress.step();
      }
      report = new Report(suite, seed, device, bench, results);
    }
    report.print(spec.commandLine().getOut());
    if (json != null) {
      report.writeJson(json);
    }
    return report.allRight() ? 0 : 1;
  }
}
