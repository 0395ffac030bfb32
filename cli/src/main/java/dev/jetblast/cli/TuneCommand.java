package dev.jetblast.cli;

import dev.jetblast.tuning.Tuner;
import dev.jetblast.tuning.TuningReport;
import java.time.Duration;
import java.util.concurrent.Callable;
import me.tongfei.progressbar.ProgressBar;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "tune",
    description = "Search for faster kernel parameters, and save them in your profile.")
final class TuneCommand implements Callable<Integer> {
  @Spec CommandSpec spec = CommandSpec.create();

  @Option(
      names = "--budget",
      paramLabel = "TIME",
      description =
          "The longest it may take, such as 30s or 5m. Default: 30s. The next run goes on from there.")
  Duration budget = Duration.ofSeconds(30);

  @Mixin SelectionOptions selection = new SelectionOptions();

  @Override
  public Integer call() {
    long start = System.nanoTime();
    Tuner tuner = selection.tuner();
    if (tuner.kernels().isEmpty()) {
      throw new IllegalArgumentException("these calls have no parameters to tune on this device");
    }
    return Interruptible.run(
        () -> {
          TuningReport report;
          try (ProgressBar bar =
              ProgressBars.of("tune", Math.max(1, budget.toSeconds()))
                  .hideEta()
                  .continuousUpdate()
                  .build()) {
            Duration left = budget.minusNanos(System.nanoTime() - start);
            report =
                tuner.tune(
                    left.isPositive() ? left : Duration.ofNanos(1),
                    (soFar, kernel) -> {
                      long improved =
                          soFar.rows().stream().filter(TuningReport.Row::changed).count();
                      bar.stepTo(Duration.ofNanos(System.nanoTime() - start).toSeconds());
                      bar.setExtraMessage(improved + " improved; " + kernel.calls().getFirst());
                    });
          }
          spec.commandLine().getOut().println(report);
          return report.rows().stream().anyMatch(row -> Double.isNaN(row.secondsAfter())) ? 1 : 0;
        });
  }
}
