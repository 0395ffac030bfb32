package dev.jetblast.cli;

import static dev.jetblast.cli.GemmCommandTest.npy;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jetblast.cli.npy.NpyArray;
import dev.jetblast.cli.npy.NpyException;
import dev.jetblast.cli.npy.NpyReader;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.foreign.Arena;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Files that are damaged at random, or made to cost time and memory. */
class HostileFilesTest {
  private static final String[] WORDS =
      "0 1 2 -1 4294967296 9223372036854775807 999999999999999999 1e9 L ( ) , [ ' \" : True <f2 >c16 |O shape descr"
          .split(" ", -1);

  @TempDir Path folder;

  private Path file(String name, String contents) throws IOException {
    return Files.writeString(folder.resolve(name), contents, ISO_8859_1);
  }

  private static String mutated(String text, Random random) {
    StringBuilder changed = new StringBuilder(text);
    for (int change = random.nextInt(3); change >= 0; change--) {
      int at = random.nextInt(changed.length() + 1);
      changed.replace(
          at,
          at + random.nextInt(3),
          random.nextBoolean()
              ? WORDS[random.nextInt(WORDS.length)]
              : "" + (char) random.nextInt(256));
    }
    return changed.toString();
  }

  /** Fields are changed before the header's length is taken, so that most files get past that. */
  private static String damaged(Random random) {
    String shape = List.of("(2, 2)", "(2,)", "(2, 1, 2, 2)", "(0, 2)").get(random.nextInt(4));
    float[] values = new float[8];
    return switch (random.nextInt(5)) {
      case 0 -> npy(mutated("'<f4'", random), shape, values);
      case 1 -> mutated(npy("'<f4'", shape, values), random);
      case 2 -> npy("'>f2'", shape, values).substring(0, random.nextInt(90));
      default -> npy("'<f4'", mutated(shape, random), values);
    };
  }

  @Test
  void aDamagedArrayIsReadWithinItsFileOrRefusedInOneLine() throws IOException {
    Random random = new Random(Long.getLong("jetblast.seed", 0));
    int rounds = Boolean.getBoolean("jetblast.long") ? 200_000 : 2000;
    int accepted = 0;
    for (int round = 0; round < rounds; round++) {
      String contents = damaged(random);
      Path file = file("a.npy", contents);
      try (Arena arena = Arena.ofConfined()) {
        NpyArray array = NpyReader.read(file, arena);
        assertThat(array.inRowOrder(array.type(), array.shape(), arena).byteSize())
            .as(contents)
            .isEqualTo(array.shape().size() * array.type().bytes())
            .isLessThan(contents.length());
      } catch (NpyException refusal) {
        assertThat(refusal.getMessage()).as(contents).hasLineCount(1).startsWith(file + ": ");
        continue;
      }
      if (accepted++ % 5 == 0) {
        Path other = file("b.npy", npy("'<f4'", "(2, 2)", 1, 2, 3, 4));
        Run run = Run.of("gemm", file, other, "-o", folder.resolve("c.npy"), "--device", "cpu");
        if (run.status() != 0) {
          assertThat(run.err()).as(contents).hasLineCount(1).contains("a.npy");
        }
      }
    }
    assertThat(accepted).isBetween(rounds / 50, rounds / 2);
  }

  private String inSmallHeap(Map<String, String> environment, String... arguments)
      throws Exception {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-XX:TieredStopAtLevel=1",
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path"),
                Child.class.getName()));
    command.addAll(List.of(arguments));
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().putAll(environment);
    Process child = builder.redirectErrorStream(true).start();
    String output = new String(child.getInputStream().readAllBytes(), UTF_8);
    assertThat(child.waitFor()).as(output).isZero();
    assertThat(output).doesNotContain("Exception", "Error", "\tat ").hasSizeLessThan(10_000);
    return output;
  }

  private void lengthen(Path file, long bytes) throws IOException {
    try (RandomAccessFile sparse = new RandomAccessFile(file.toFile(), "rw")) {
      sparse.setLength(bytes);
    }
  }

  @Test
  void inASmallHeapArraysAreRefusedWithinASecond() throws Exception {
    file("claim.npy", npy("'<f8'", "(1000000, 1000000)", 1));
    file("negative.npy", npy("'<f4'", "(-2, -2)", 1, 2, 3, 4));
    file("overflow.npy", npy("'<f4'", "(4294967296, 4294967296, 0)"));
    file("objects.npy", npy("'|O'", "(1000000000,)"));
    file("axes.npy", npy("'<f4'", "(" + "1, ".repeat(65) + ")", 1));
    file("unclosed.npy", npy("'<f4'", "('shape':".repeat(7000)));
    lengthen(file("header.npy", "\u0093NUMPY\2\0\377\377\377\177"), 3L << 30);
    file("empty.npy", npy("'<f4'", "(100000000, 0)"));
    file("b.npy", npy("'<f4'", "(0, 100000000)"));
    Map<String, String> causes =
        Map.of(
            "claim.npy", "is cut short",
            "negative.npy", "negative",
            "overflow.npy", "overflows",
            "objects.npy", "Python objects",
            "axes.npy", "more than 64 axes",
            "unclosed.npy", "no valid 'shape'",
            "header.npy", "claims a header of 2147483647 bytes",
            "empty.npy", "more than the memory");
    String output =
        inSmallHeap(
            Map.of(),
            causes.keySet().stream()
                .map(name -> "1 gemm " + name + " b.npy -o c.npy")
                .toArray(String[]::new));
    causes.forEach((name, cause) -> assertThat(output).containsPattern(name + ".*" + cause));
  }

  @Test
  void aBroadcastOfMoreItemsThanTheHeapCouldListIsComputed() throws Exception {
    int count = Boolean.getBoolean("jetblast.long") ? 6000 : 1100;
    float[] values = new float[count];
    for (int index = 0; index < count; index++) {
      values[index] = index % 61;
    }
    file("a.npy", npy("'<f4'", "(" + count + ", 1, 1, 1)", values));
    file("b.npy", npy("'<f4'", "(" + count + ", 1, 1)", values));
    inSmallHeap(Map.of(), "0 gemm a.npy b.npy -o c.npy");
    try (Arena arena = Arena.ofConfined()) {
      float[] result = NpyReader.read(folder.resolve("c.npy"), arena).data().toArray(JAVA_FLOAT);
      float[] wanted = new float[count * count];
      for (int index = 0; index < wanted.length; index++) {
        wanted[index] = values[index / count] * values[index % count];
      }
      assertThat(Arrays.mismatch(result, wanted)).isEqualTo(-1);
    }
  }

  @Test
  void inASmallHeapProfilesArePassedOverWithinASecond() throws Exception {
    String header = "jetblast-profile 1\n";
    Path profile =
        Files.createDirectories(folder.resolve("profiles"))
            .resolve(
                "cpu-" + System.getProperty("os.arch").replace("x86_64", "amd64") + ".profile");
    for (String contents :
        List.of(
            header + "x\n".repeat(500_000),
            header + "x".repeat(1_000_000) + " -> a=1\n",
            header + "x -> a=1\n".repeat(110_000),
            "")) {
      Files.writeString(profile, contents);
      lengthen(profile, contents.isEmpty() ? 3L << 30 : contents.length());
      assertThat(
              inSmallHeap(
                  Map.of("JETBLAST_HOME", folder.toString()),
                  "1 kernels --routine gemm --type F32"))
          .containsOnlyOnce("Jetblast ignores")
          .contains(profile.toString());
    }
  }

  /** Runs commands on cpu, each after the seconds that it may take, or 0 for any. */
  static final class Child {
    private Child() {}

    public static void main(String[] commands) {
      // The command line's own start is not the file's cost, and nor is a busy machine.
      var _ = Run.of("gemm", "--help");
      for (String command : commands) {
        long start = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
        Run run = Run.of((Object[]) (command.substring(2) + " --device cpu").split(" ", -1));
        double seconds =
            (ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - start) / 1e9;
        System.out.printf("%s(%.2f s)%n", run.err(), seconds);
        if (command.startsWith("1") && seconds > 1) {
          System.exit(1);
        }
      }
    }
  }
}
