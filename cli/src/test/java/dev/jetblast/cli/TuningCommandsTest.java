package dev.jetblast.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TuningCommandsTest {
  @TempDir Path home;

  /** Runs in a process of its own, since the user's folders are fixed at the start. */
  private Process start(String line) throws Exception {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--add-modules=jdk.incubator.vector",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName()));
    command.addAll(List.of(line.split(" ", -1)));
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectError(home.resolve("errors").toFile());
    builder.environment().put("JETBLAST_HOME", home.toString());
    return builder.start();
  }

  private Run fresh(String line) throws Exception {
    return outcome(start(line));
  }

  private Run outcome(Process process) throws Exception {
    String out = new String(process.getInputStream().readAllBytes(), UTF_8);
    return new Run(process.waitFor(), out, Files.readString(home.resolve("errors")));
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aSignalEndsTuningWithATableAndAJournalToGoOnFrom() throws Exception {
    Process tuner =
        start("tune --device cpu --budget 2m --type f32 --shape 200x150x130 --shape 130x140x150");
    Path cache = home.resolve("cache");
    while (!Files.exists(cache) && tuner.isAlive()) {
      Thread.sleep(50);
    }
    tuner.toHandle().destroy();
    assertThat(outcome(tuner).out())
        .containsPattern("call +kernel +before +after +speedup")
        .containsPattern("gemm F32 200x150x130 \\+1 +gemm-packed +[\\d.]+ [mu]s +[\\d.]+ [mu]s")
        .contains("goes on from here");
    assertThat(cache).isDirectoryContaining("glob:**.journal");
  }

  @Test
  void aListedLineWorksInAProfile() throws Exception {
    String kernels = "kernels --device cpu --type C64 --shape 200x200x200";
    String listed = fresh(kernels).out().replaceAll("depth=\\d+", "depth=128");
    Path profile =
        Files.createDirectory(home.resolve("profiles"))
            .resolve(
                "cpu-" + System.getProperty("os.arch").replace("x86_64", "amd64") + ".profile");
    Files.writeString(profile, "jetblast-profile 1\n" + listed);
    assertThat(fresh(kernels).out()).contains(profile.toString(), "depth=128");
  }

  @Test
  void clearingTheCacheSaysWhatItFreed() throws Exception {
    Path kernel =
        Files.write(
            Files.createDirectory(home.resolve("cache")).resolve("0.kernel"), new byte[1 << 20]);
    assertThat(fresh("cache clear").out()).contains("Freed 1.0 MiB");
    assertThat(kernel).doesNotExist();
  }

  @Test
  void theSelfTestReportsEachRoutine() {
    Run run = Run.of("selftest", "--device", "cpu", "--budget", "3");
    assertThat(run.status()).as(run.out()).isEqualTo(run.out().contains("\n0 passed") ? 1 : 0);
    assertThat(run.out()).contains("device:   cpu", "routine ", "\ngetrf ", " 0 failed");
  }

  @ParameterizedTest
  @CsvSource({
    "2, tune --budget soon, is not a time",
    "2, tune --budget 0s, is not a time above 0",
    "2, tune --shape 16x16, write MxNxK",
    "2, tune --type float, is none of [F16",
    "2, cache, Missing required subcommand",
    "2, tune --device cpu --routine sgemm, use one of gemm",
    "1, tune --device cpu --routine axpy, no parameters to tune",
    "1, tune --device cpu --shape 1000000x1000000x1000000, GiB",
    "1, selftest --device cuda:99, there is no device cuda:99"
  })
  void badArgumentsAreNamed(int status, String line, String message) {
    Run run = Run.of((Object[]) line.split(" ", -1));
    assertThat(run.status()).isEqualTo(status);
    assertThat(run.err()).contains(message);
  }
}
