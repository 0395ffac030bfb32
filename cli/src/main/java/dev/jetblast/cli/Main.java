package dev.jetblast.cli;

import static java.util.Objects.requireNonNullElse;

import dev.jetblast.Blas;
import dev.jetblast.DriverException;
import dev.jetblast.cli.npy.NpyException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The entry point. Exit status: 0 on success, 1 if the work failed, 2 for a bad command line. */
@Command(
    name = "jetblast",
    description = "Dense linear algebra on CUDA, OpenCL and the CPU.",
    footer = "In a checkout, ./jetblast native-lib builds the C library and prints its path.",
    versionProvider = Main.Version.class,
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

  @Option(names = "--version", versionHelp = true, description = "Show the version.")
  boolean version;

  /** The library's version, from the manifest of its jar. */
  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      String number = Blas.class.getPackage().getImplementationVersion();
      return new String[] {"Jetblast " + requireNonNullElse(number, "(unpackaged)")};
    }
  }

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
