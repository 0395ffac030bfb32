package dev.jetblast.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.jetblast.Device;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BenchCommandTest {
  /** In a process of its own: OpenBLAS reads its variable once, and the bar goes to real stderr. */
  @Test
  void aCaseIsCheckedTimedAndWrittenAsJson(@TempDir Path folder) throws Exception {
    Path file = folder.resolve("results.json");
    var java =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "--enable-native-access=ALL-UNNAMED",
            "-XX:TieredStopAtLevel=1",
            "-cp",
            System.getProperty("java.class.path"),
            Main.class.getName(),
            "bench",
            "--device=cpu",
            "--only=n=16",
            "--json=" + file);
    java.environment().put("OPENBLAS_CORETYPE", "Prescott");
    java.environment().put("JETBLAST_THREADS", "1");
    Process bench = java.redirectError(folder.resolve("errors").toFile()).start();
    String report = bench.inputReader(UTF_8).readAllAsString();

    assertThat(bench.waitFor()).as(report).isZero();
    assertThat(report)
        .contains("strided gemm F32, GB/s", "n=16", "results were right")
        .containsPattern("OpenBLAS: OpenBLAS \\d.*; kernels for \\w+");
    if (System.getProperty("os.arch").matches("amd64|x86_64")) {
      assertThat(report)
          .contains("kernels for Prescott", "OpenBLAS* is no fair comparison: its kernels use SSE")
          .containsPattern("Jetblast .*OpenBLAS\\*");
    }
    assertThat(folder.resolve("errors")).as("a progress bar").content().doesNotContain("%");
    JsonNode results = new ObjectMapper().readTree(file.toFile()).get("results");
    assertThat(results).hasSize(1);
    assertThat(results.at("/0/problems")).isEmpty();
    assertThat(results.at("/0/timings/copy/ratio").asDouble()).isPositive();
  }

  @Test
  void mistakesAreReportedBeforeAnythingRuns(@TempDir Path folder) {
    assertThat(Run.of("bench", "--json", folder.resolve("none/results.json")).err())
        .contains("results.json: cannot be written");
    assertThat(Run.of("bench", "--only", "nothing").err())
        .contains("no case of the suite quick matches");
    assertThat(Run.of("bench", "fast").status()).isEqualTo(2);
  }

  /** Under "mvn test" the library is a folder of classes, which has no manifest. */
  @Test
  void theVersionIsThatOfTheLibrary() {
    Run run = Run.of("--version");
    assertThat(run.status()).isZero();
    assertThat(run.out().strip()).matches("Jetblast (\\d+\\.\\d+\\.\\d+.*|\\(unpackaged\\))");
  }

  @Test
  void devicesListsEachDeviceOrWhyThereIsNone() {
    Run run = Run.of("devices");
    assertThat(run.out())
        .containsPattern("(?m)^cuda(:0 | +unavailable: \\w)")
        .containsPattern("(?m)^opencl(:0 | +unavailable: \\w)");
    Device.all().forEach(device -> assertThat(run.out()).contains(device.id(), device.name()));
  }
}
