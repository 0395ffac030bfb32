package dev.jetblast.internal.tuner;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.jetblast.Device;
import dev.jetblast.internal.tuner.Reply.Status;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.nio.file.FileSystemNotFoundException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** A running {@link Worker}, seen from its parent. */
final class WorkerProcess implements AutoCloseable {
  /** The status of a JVM that Ctrl-C has ended, which reaches the workers with their parent. */
  private static final int INTERRUPTED = 130;

  private final Process process;
  private final BlockingQueue<Reply> replies = new LinkedBlockingQueue<>();

  WorkerProcess(List<String> command) {
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    // The parent has accepted the driver, or this worker is its check. Setting a variable also
    // gives the worker Java's copy of the environment, which no driver has changed.
    builder.environment().put(DriverCheck.VARIABLE, "off");
    try {
      process = builder.start();
    } catch (IOException failure) {
      throw new IllegalStateException(
          "no worker process can be started: " + failure.getMessage(), failure);
    }
    Thread.ofPlatform().daemon().name("jetblast-worker-output").start(this::listen);
  }

  /** Starts the same Java on the library's own jar. */
  static List<String> command(Device device) {
    try {
      Path jar = Path.of(Worker.class.getProtectionDomain().getCodeSource().getLocation().toURI());
      return command(jar.toString(), Worker.class, device);
    } catch (URISyntaxException | FileSystemNotFoundException | IllegalArgumentException nested) {
      throw new IllegalStateException(
          "worker processes need Jetblast's jar as a file, not inside another archive", nested);
    }
  }

  static List<String> command(String classPath, Class<?> main, Device device) {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                // A crash only rejects a candidate, and should leave no files behind.
                "-XX:+SuppressFatalErrorMessage",
                "-XX:-CreateCoredumpOnCrash",
                "-XX:-UsePerfData",
                "-XX:+UseSerialGC",
                "-XX:ActiveProcessorCount=" + Runtime.getRuntime().availableProcessors(),
                "-Duser.home=" + System.getProperty("user.home")));
    if (ModuleLayer.boot().findModule("jdk.incubator.vector").isPresent()) {
      command.add("--add-modules=jdk.incubator.vector");
    }
    command.addAll(List.of("-cp", classPath, main.getName(), device.id(), device.name()));
    return command;
  }

  private void listen() {
    String last = "";
    try (BufferedReader output = process.inputReader(UTF_8)) {
      for (String line = output.readLine(); line != null; line = output.readLine()) {
        Optional<Reply> reply = Reply.parse(line);
        reply.ifPresent(replies::add);
        last = reply.isPresent() || line.startsWith("WARNING") ? "" : ", after: " + line;
      }
    } catch (IOException | UncheckedIOException killed) {
      // The exit status below says what happened.
    }
    int status = process.onExit().join().exitValue();
    replies.add(new Reply(Status.FAILED, "the process crashed with status " + status + last));
  }

  void send(Request request) {
    try {
      process.getOutputStream().write((request.line() + "\n").getBytes(UTF_8));
      process.getOutputStream().flush();
    } catch (IOException ended) {
      // The listener reports that as the reply.
    }
  }

  Reply await(Duration timeout) throws InterruptedException {
    Reply reply = replies.poll(timeout.toNanos(), NANOSECONDS);
    if (!process.isAlive() && process.exitValue() == INTERRUPTED) {
      throw new InterruptedException();
    }
    return reply != null
        ? reply
        : new Reply(Status.HUNG, "no answer in " + timeout.toSeconds() + " s");
  }

  /** Whether the process has crashed, rather than ended with the status 1 of a Java error. */
  boolean wasKilledBySignal() {
    return !process.isAlive() && process.exitValue() != 0 && process.exitValue() != 1;
  }

  /** Ends the process without waiting, and any linker that its compiler has started. */
  @Override
  public void close() {
    List<ProcessHandle> children = process.descendants().toList();
    process.destroyForcibly();
    children.forEach(ProcessHandle::destroyForcibly);
  }
}
