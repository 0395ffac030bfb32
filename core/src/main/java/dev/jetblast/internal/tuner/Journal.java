package dev.jetblast.internal.tuner;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import dev.jetblast.internal.store.Components;
import dev.jetblast.internal.store.Folders;
import dev.jetblast.internal.store.Warnings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The candidates that unfinished searches have already tried, so that the next run resumes. Gains
 * are in the profile, so losing this file costs only time. A damaged line is ignored.
 */
final class Journal {
  /** The line that records a change of the best configuration. */
  private static final String WON = "won";

  private final Path file;
  private final Map<String, List<String>> linesByTask = new HashMap<>();

  Journal(Path file) {
    this.file = file;
    try {
      for (String line :
          Files.exists(file) ? Files.readAllLines(file, ISO_8859_1) : List.<String>of()) {
        int space = line.indexOf(' ');
        if (space > 0) {
          lines(line.substring(0, space)).add(line.substring(space + 1));
        }
      }
    } catch (IOException failure) {
      warn(failure);
    }
  }

  private List<String> lines(String task) {
    return linesByTask.computeIfAbsent(task, _ -> new ArrayList<>());
  }

  boolean isSettled(String task, Record candidate) {
    return lines(task).contains(Components.text(candidate));
  }

  int settled(String task) {
    return lines(task).size();
  }

  int settledSinceLastWin(String task) {
    return settled(task) - 1 - lines(task).lastIndexOf(WON);
  }

  void settle(String task, Record candidate) {
    append(task, Components.text(candidate));
  }

  void noteWin(String task) {
    append(task, WON);
  }

  private void append(String task, String line) {
    lines(task).add(line);
    try {
      Files.createDirectories(file.toAbsolutePath().getParent());
      Files.writeString(file, task + " " + line + "\n", ISO_8859_1, CREATE, APPEND);
    } catch (IOException failure) {
      warn(failure);
    }
  }

  /** Drops tasks, so that the next run starts them afresh. */
  void forget(List<String> tasks) {
    tasks.forEach(linesByTask::remove);
    List<String> rest = new ArrayList<>();
    linesByTask.forEach((task, lines) -> lines.forEach(line -> rest.add(task + " " + line)));
    try {
      if (rest.isEmpty()) {
        Files.deleteIfExists(file);
      } else {
        Files.write(file, rest, ISO_8859_1);
      }
    } catch (IOException failure) {
      warn(failure);
    }
  }

  private void warn(IOException failure) {
    Warnings.once(
        Folders.USER.cache(),
        "Jetblast cannot keep " + file + ", so the next tuning starts afresh: " + failure);
  }
}
