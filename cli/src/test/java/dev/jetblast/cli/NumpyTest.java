package dev.jetblast.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** NumPy writes the inputs and judges the outputs. */
class NumpyTest {
  private static boolean hasNumpy(String python) {
    try {
      return new ProcessBuilder(python, "-c", "import numpy").start().waitFor() == 0;
    } catch (IOException | InterruptedException absent) {
      return false;
    }
  }

  private static void script(String python, String step, Path folder) throws Exception {
    Path script = Path.of(NumpyTest.class.getResource("numpy_cases.py").toURI());
    Process process =
        new ProcessBuilder(python, script.toString(), step, folder.toString())
            .redirectErrorStream(true)
            .start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
  }

  @Test
  void gemmAgreesWithNumpy(@TempDir Path folder) throws Exception {
    Optional<String> python =
        Stream.of("python3", "/usr/bin/python3").filter(NumpyTest::hasNumpy).findFirst();
    assumeTrue(python.isPresent());
    script(python.get(), "make", folder);
    try (Stream<Path> listing = Files.list(folder)) {
      List<Path> cases = listing.toList();
      assertThat(cases).hasSize(45);
      for (Path one : cases) {
        List<Object> arguments =
            new ArrayList<>(
                List.of(
                    "gemm",
                    one.resolve("a.npy"),
                    one.resolve("b.npy"),
                    "--device",
                    "cpu",
                    "-o",
                    one.resolve("result.npy")));
        arguments.addAll(Files.readAllLines(one.resolve("factors")));
        if (Files.exists(one.resolve("c.npy"))) {
          arguments.addAll(List.of("--c", one.resolve("c.npy")));
        }
        assertThat(Run.of(arguments.toArray())).as("%s", one).isEqualTo(new Run(0, "", ""));
      }
    }
    script(python.get(), "judge", folder);
  }
}
