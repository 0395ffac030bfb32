package dev.jetblast.cli;

import dev.jetblast.Device;
import dev.jetblast.tuning.SelfTest;
import java.time.Duration;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "selftest",
    description = "Check each routine on a device, and print a report for a bug tracker.")
final class SelfTestCommand implements Callable<Integer> {
  @Spec CommandSpec spec = CommandSpec.create();

  @Option(
      names = "--budget",
      paramLabel = "TIME",
      description = "The longest it may take. Default: 60s.")
  Duration budget = Duration.ofSeconds(60);

  @Mixin DeviceOption deviceOption = new DeviceOption();

  @Override
  public Integer call() {
    Device device = deviceOption.device();
    spec.commandLine()
        .getErr()
        .println("Checking " + device + " for up to " + budget.toSeconds() + " s...");
    return Interruptible.run(
        () -> {
          SelfTest outcome = SelfTest.run(device, budget);
          spec.commandLine().getOut().println(outcome);
          return outcome.passed() ? 0 : 1;
        });
  }
}
