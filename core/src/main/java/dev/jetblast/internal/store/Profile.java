package dev.jetblast.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** A file of rules. A line that cannot be used is skipped, with one warning for the whole file. */
final class Profile {
  static final String ENDING = ".profile";
  static final String SHIPPED = "shipped ";
  private static final int MOST_BYTES = 1 << 20;
  private static final int MOST_DAMAGED_LINES = 1000;
  private static final String HEADER = "jetblast-profile 1";

  /** The file's path, or its name among the shipped ones. */
  final String origin;

  private final List<String> lines;
  private final Map<Integer, Rule> rulesByLine = new TreeMap<>();

  private Profile(String origin, List<String> lines) {
    this.origin = origin;
    this.lines = lines;
    int damagedLines = 0;
    for (int index = headerIndex(lines) + 1; index < lines.size(); index++) {
      String content = content(lines.get(index));
      try {
        if (!content.isEmpty()) {
          rulesByLine.put(index, Rule.parse(content).migrated());
        }
      } catch (IllegalArgumentException damaged) {
        ignore(index, String.valueOf(damaged.getMessage()));
        if (++damagedLines > MOST_DAMAGED_LINES) {
          throw new IllegalArgumentException("more than 1,000 of its lines are damaged", damaged);
        }
      }
    }
  }

  static Optional<Profile> shipped(String name) {
    String file = name.concat(ENDING);
    // Asking the class would search the JDK's modules first, which takes tens of milliseconds.
    String path = String.join("/", Profile.class.getPackageName().replace('.', '/'), file);
    try (InputStream stream = Profile.class.getModule().getResourceAsStream(path)) {
      return stream == null
          ? Optional.empty()
          : Optional.of(new Profile(SHIPPED.concat(file), lines(stream.readAllBytes())));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** Reads a user's file, if there is one that can be used. */
  static Optional<Profile> read(Path file) {
    try {
      return Files.exists(file)
          ? Optional.of(new Profile(file.toString(), lines(contents(file))))
          : Optional.empty();
    } catch (IOException | IllegalArgumentException unusable) {
      Warnings.once(
          file.toString(), "Jetblast ignores the profile " + file + ": " + unusable.getMessage());
      return Optional.empty();
    }
  }

  private static byte[] contents(Path file) throws IOException {
    if (!Files.isRegularFile(file) || Files.size(file) > MOST_BYTES) {
      throw new IOException("it is not a regular file of at most 1 MiB");
    }
    return Files.readAllBytes(file);
  }

  private static List<String> lines(byte[] contents) {
    return new String(contents, UTF_8).replace("\uFEFF", "").lines().toList();
  }

  private static String content(String line) {
    int comment = line.indexOf('#');
    return (comment < 0 ? line : line.substring(0, comment)).strip();
  }

  private static int headerIndex(List<String> lines) {
    int index = 0;
    while (index < lines.size() && content(lines.get(index)).isEmpty()) {
      index++;
    }
    if (index == lines.size() || !content(lines.get(index)).equals(HEADER)) {
      throw new IllegalArgumentException(
          "it does not begin with '"
              + HEADER
              + "' in UTF-8, so it is damaged or of a later version");
    }
    return index;
  }

  /** Warns of the first rule for a family that does not exist. */
  void checkFamilies(Set<String> families) {
    for (Map.Entry<Integer, Rule> line : rulesByLine.entrySet()) {
      String family = line.getValue().family();
      if (!families.contains(family) && !Migrations.isRetired(family)) {
        ignore(line.getKey(), "this device has no kernel family " + family);
        return;
      }
    }
  }

  /** Follows the matching rule with the most conditions; in a tie, the first. */
  <C extends Record> Optional<C> choose(String family, Map<String, String> variant, List<C> legal) {
    Optional<C> chosen = Optional.empty();
    int mostConditions = -1;
    for (Map.Entry<Integer, Rule> line : rulesByLine.entrySet()) {
      Rule rule = line.getValue();
      if (!rule.family().equals(family)) {
        continue;
      }
      if (!variant.keySet().containsAll(rule.conditions().keySet())) {
        ignore(line.getKey(), "the conditions of " + family + " are " + variant.keySet());
      } else if (rule.conditions().size() > mostConditions
          && Components.include(variant, rule.conditions())) {
        Optional<C> found = firstWith(rule.parameters(), legal);
        if (found.isPresent()) {
          chosen = found;
          mostConditions = rule.conditions().size();
        } else {
          ignore(line.getKey(), "its parameters are not legal for " + Components.text(variant));
        }
      }
    }
    return chosen;
  }

  private static <C extends Record> Optional<C> firstWith(
      Map<String, String> parameters, List<C> legal) {
    for (C configuration : legal) {
      if (Components.include(Components.of(configuration), parameters)) {
        return Optional.of(configuration);
      }
    }
    return Optional.empty();
  }

  /** A shipped profile serves many devices, so a rule that does not fit is no fault. */
  private void ignore(int index, String reason) {
    if (!origin.startsWith(SHIPPED)) {
      Warnings.once(
          origin,
          "Jetblast ignores line %s of %s, which is damaged or stale: %.300s"
              .formatted(index + 1, origin, reason));
    }
  }

  /**
   * Puts a rule into a file, in place of any for the same conditions, and keeps all other lines. A
   * file that is no profile of this version is renamed.
   */
  static synchronized void save(Path file, Rule rule, String comment) throws IOException {
    Files.createDirectories(file.toAbsolutePath().getParent());
    // Without the lock, two tuners could each drop the other's latest rule.
    try (FileChannel channel = FileChannel.open(file.resolveSibling(".lock"), CREATE, WRITE);
        FileLock _ = channel.lock()) {
      Optional<Profile> old = read(file);
      if (old.isEmpty() && Files.exists(file)) {
        Files.move(
            file, file.resolveSibling(file.getFileName() + "." + System.currentTimeMillis()));
      }
      List<String> lines =
          old.isEmpty() ? new ArrayList<>(List.of(HEADER)) : old.get().without(rule);
      lines.add(rule.text() + "  # " + comment + "\n");
      AtomicFile.write(file, String.join("\n", lines).getBytes(UTF_8), true);
    }
  }

  private List<String> without(Rule replacement) {
    List<String> kept = new ArrayList<>();
    for (int index = 0; index < lines.size(); index++) {
      Rule rule = rulesByLine.get(index);
      if (rule == null
          || !rule.family().equals(replacement.family())
          || !rule.conditions().equals(replacement.conditions())) {
        kept.add(lines.get(index));
      }
    }
    return kept;
  }
}
