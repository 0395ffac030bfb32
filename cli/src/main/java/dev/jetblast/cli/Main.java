package dev.jetblast.cli;

import dev.jetblast.DriverException;
import dev.jetblast.cli.npy.NpyException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The entry point. Exit status: 0 on success, 1 if the work failed, 2 for a bad command line. */
@Command(
    name = "jetblast",
    description = "A tuned BLAS on CUDA, OpenCL and the CPU.",
    footer = "In a checkout, ./jetblast native-lib builds the C library and prints its path.",
    subcommands = {
      DevicesCommand.class,
      GemmCommand.class,
      BenchCommand.class,
      PlotCommand.class,
      TuneCommand.class,
      KernelsCommand.class,
      CacheCommand.class,
      SelfTestCommand.class
    })
public final class Main {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  public static void main(String[] arguments) {
    System.exit(commandLine().execute(arguments));
  }

  static CommandLine commandLine() {
    return Converters.registerIn(new CommandLine(new Main()))
        // A file name may begin with an at sign.
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExecutionExceptionHandler(
            (failure, command, _) -> {
              if (failure instanceof NpyException
                  || failure instanceof IllegalArgumentException
                  || failure instanceof IllegalStateException
                  || failure instanceof DriverException) {
                command.getErr().println("jetblast: " + failure.getMessage());
                return 1;
              }
              throw failure;
            });
  }
}
