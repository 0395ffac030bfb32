package dev.jetblast.internal.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Mesa's Rusticl drops the stores to a struct that an unrolled loop fills, copies whole and fills
 * again. Few machines have that driver, so this looks for such copies in the sources.
 */
class StructCopiesTest {
  private static final Path SOURCES =
      Path.of("src/main/resources/dev/jetblast/internal/gpu/kernel");
  private static final Pattern LOOP = Pattern.compile("\\b(for \\(|FOR_|while \\(|do \\{)");

  private static List<String> matches(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results().map(match -> match.group(1)).toList();
  }

  /** The lines that assign a returned struct, or declare in a loop one that is passed by value. */
  private static List<String> copies(String text) {
    // A pack is a union only on NVIDIA's GPUs.
    String structs = String.join("|", matches("\n} (?!Pack;)(\\w+);", text));
    String returning = String.join("|", matches("INLINE (?:" + structs + ") (\\w+)\\(", text));
    String byValue = String.join("|", matches("[(,] ?(" + structs + ") \\w+(?=[,)])", text));
    Pattern assigned =
        Pattern.compile("(?<!" + structs + ") [\\w.\\[\\]]+ = (" + returning + ")\\(");
    Pattern declared = Pattern.compile("\\b(" + byValue + ") \\w+( =|;|\\[)");
    List<String> found = new ArrayList<>();
    Deque<Boolean> blocksAreLoops = new ArrayDeque<>();
    for (String line : text.replaceAll("//.*", "").lines().toList()) {
      if (assigned.matcher(line).find()
          || (blocksAreLoops.contains(true) && declared.matcher(line).find())) {
        found.add(line.strip());
      }
      for (int letter : line.chars().toArray()) {
        if (letter == '{') {
          blocksAreLoops.push(LOOP.matcher(line).find());
        } else if (letter == '}') {
          blocksAreLoops.pop();
        }
      }
    }
    return found;
  }

  @Test
  void bothKindsOfCopyAreFound() {
    String source =
        """
        typedef struct {
          real size;
        } Candidate;
        INLINE Candidate better(Candidate one, Candidate other) { return one; }
        KERNEL run(GRID) {
          Candidate best = better(first, second);
          for (int lane = 0; lane < 4; lane++) best = better(best, others[lane]);
          for (int lane = 0; lane < 4; lane++) {
            const Candidate own = {sizes[lane]};
          }
        }
        """;
    assertThat(copies(source))
        .containsExactly(
            "for (int lane = 0; lane < 4; lane++) best = better(best, others[lane]);",
            "const Candidate own = {sizes[lane]};");
  }

  @Test
  void noPortableKernelCopiesAStructThatALoopFills() throws IOException {
    StringBuilder all = new StringBuilder();
    try (Stream<Path> files = Files.walk(SOURCES)) {
      for (Path file : files.filter(path -> path.toString().matches(".*\\.(h|cl)")).toList()) {
        all.append(Files.readString(file));
      }
    }
    assertThat(all).contains("KERNEL run(");
    assertThat(copies(all.toString())).isEmpty();
  }
}
