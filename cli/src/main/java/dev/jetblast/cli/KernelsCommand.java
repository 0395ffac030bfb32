package dev.jetblast.cli;

import dev.jetblast.tuning.Kernel;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "kernels",
    description = "List kernels with their parameters, as lines of a profile.")
final class KernelsCommand implements Runnable {
  @Spec CommandSpec spec = CommandSpec.create();

  @Mixin SelectionOptions selection = new SelectionOptions();

  @Override
  public void run() {
    for (Kernel kernel : selection.tuner().kernels()) {
      spec.commandLine()
          .getOut()
          .printf("# %s: %s%n%s%n", kernel.calls().getFirst(), kernel.origin(), kernel);
    }
  }
}
