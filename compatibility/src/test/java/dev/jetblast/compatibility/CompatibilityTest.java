package dev.jetblast.compatibility;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What is exported must be just what is recorded. A record has one line for each promise. */
class CompatibilityTest {
  private static final boolean RECORDING = Boolean.getBoolean("jetblast.record");

  @TempDir Path folder;

  @Test
  void theJavaApi() throws Exception {
    List<String> lines = JavaApi.lines();
    assertThat(lines).noneMatch(line -> line.contains("internal."));
    compare(Path.of("java.txt"), lines, RECORDING);
  }

  @Test
  void theCLibrary() throws Exception {
    compare(Path.of("c.txt"), CHeader.lines(folder), RECORDING);
  }

  @Test
  void theCommandLine() throws Exception {
    compare(Path.of("command-line.txt"), Commands.lines(), RECORDING);
  }

  @Test
  void recordingTakesInAnAdditionButNeverABreak() throws Exception {
    Path record = Files.write(folder.resolve("record.txt"), List.of("b"));
    assertThatExceptionOfType(AssertionError.class)
        .isThrownBy(() -> compare(record, List.of("b", "a"), false))
        .withMessageContaining("compatibility/record");
    compare(record, List.of("b", "a"), true);
    assertThatExceptionOfType(AssertionError.class)
        .isThrownBy(() -> compare(record, List.of("b", "c"), true))
        .withMessageContaining("breaks");
    assertThat(Files.readAllLines(record)).containsExactly("a", "b");
  }

  private static void compare(Path record, List<String> exported, boolean recording)
      throws IOException {
    List<String> recorded = Files.readAllLines(record);
    requireAll(recorded, exported, "This breaks what " + record + " promises. Gone or changed:");
    if (recording) {
      Files.writeString(record, String.join("\n", new TreeSet<>(exported)) + "\n");
    } else {
      requireAll(
          exported,
          recorded,
          "Not in " + record + ". To promise this for good, run compatibility/record:");
    }
  }

  private static void requireAll(List<String> wanted, List<String> present, String complaint) {
    List<String> missing = wanted.stream().filter(line -> !present.contains(line)).toList();
    assertThat(missing).withFailMessage("%s%n%s", complaint, String.join("\n", missing)).isEmpty();
  }
}
