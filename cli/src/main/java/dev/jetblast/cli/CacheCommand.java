package dev.jetblast.cli;

import dev.jetblast.tuning.Tuner;
import java.io.IOException;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(name = "cache", description = "Fill or empty the cache of compiled kernels.")
final class CacheCommand {
  @Spec CommandSpec spec = CommandSpec.create();

  @Command(description = "Compile kernels now, so that programs need not.")
  void warm(@Mixin SelectionOptions selection) {
    spec.commandLine().getOut().println("Kernels ready: " + selection.tuner().warmCache() + ".");
  }

  @Command(description = "Remove the compiled kernels of all devices. Profiles stay.")
  void clear() {
    try {
      spec.commandLine()
          .getOut()
          .printf(Locale.ROOT, "Freed %.1f MiB.%n", Tuner.clearCache() / 0x1p20);
    } catch (IOException failure) {
      throw new IllegalStateException("the cache cannot be cleared: " + failure, failure);
    }
  }
}
