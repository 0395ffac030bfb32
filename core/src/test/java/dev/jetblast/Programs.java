package dev.jetblast;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;

/** Other programs that tests start. */
public final class Programs {
  /** A program that takes longer than this has hung. */
  private static final long MOST_MINUTES = Boolean.getBoolean("jetblast.long") ? 120 : 5;

  private Programs() {}

  public static Optional<Path> onPath(String name) {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
        .map(folder -> Path.of(folder, name))
        .filter(Files::isExecutable)
        .findFirst();
  }

  /**
   * The command that starts this Java with these classes. It is set up for a short run, with the
   * quick compiler alone and a small heap; the arguments may say otherwise.
   */
  public static List<String> java(String... arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("--enable-native-access=ALL-UNNAMED");
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmn16m"));
    command.addAll(List.of("-cp", System.getProperty("java.class.path")));
    command.addAll(List.of(arguments));
    return command;
  }

  /** Runs Java without the settings that this process was given, and returns what it printed. */
  public static String runJava(Map<String, String> environment, String... arguments)
      throws IOException, InterruptedException {
    ProcessBuilder builder = new ProcessBuilder(java(arguments)).redirectErrorStream(true);
    builder
        .environment()
        .keySet()
        .removeIf(
            name -> name.matches("JETBLAST_DEVICE|POCL_(SIGFPE|EXTRA|WORK).*|JAVA_TOOL_OPTIONS"));
    builder.environment().putAll(environment);
    return outputOf(builder.start());
  }

  /**
   * Runs the test classes that match a pattern in a JVM of their own, where they must all pass.
   *
   * @param start the JVM's options, and a class whose main method ends in JUnit's console
   */
  public static String runTests(Map<String, String> environment, String pattern, String... start)
      throws IOException, InterruptedException {
    List<String> arguments = new ArrayList<>(List.of(start));
    arguments.addAll(List.of("execute", "--details=summary"));
    arguments.addAll(List.of("--select-package=dev.jetblast", "--include-classname=" + pattern));
    String output = runJava(environment, arguments.toArray(String[]::new));
    assertThat(output)
        .contains(" 0 containers failed", " 0 tests failed")
        .containsPattern("[1-9]\\d+ tests successful");
    return output;
  }

  /** Runs a command that must succeed, and returns what it printed. */
  public static String run(Path folder, String... command)
      throws IOException, InterruptedException {
    Process process =
        new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true).start();
    String output = outputOf(process);
    assertThat(process.exitValue()).as(output).isZero();
    return output;
  }

  /** Waits for a program to end. One that hangs is killed with its children, and fails the test. */
  private static String outputOf(Process process) throws IOException, InterruptedException {
    var reader = new FutureTask<>(() -> process.getInputStream().readAllBytes());
    Thread.ofPlatform().daemon().start(reader);
    boolean ended = process.waitFor(MOST_MINUTES, MINUTES);
    if (!ended) {
      // Killing through the handles leaves the stream open for the reader.
      Stream.concat(process.descendants(), Stream.of(process.toHandle()))
          .forEach(ProcessHandle::destroyForcibly);
    }
    try {
      String output = new String(reader.get(), UTF_8);
      assertThat(ended).withFailMessage("no end in %d minutes:%n%s", MOST_MINUTES, output).isTrue();
      return output;
    } catch (ExecutionException unreadable) {
      throw new IOException(unreadable);
    }
  }
}
