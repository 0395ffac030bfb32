package dev.jetblast.internal.gpu;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jetblast.Blas;
import dev.jetblast.internal.gpu.RecordingDriver.Launch;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Where there is nvcc but no GPU, at least every family must compile for Hopper. */
class CudaCompileTest {
  /** A missing wait is a race so narrow that no run would show it. */
  @Test
  void everyKernelWaitsForThePreviousOne() {
    RecordingDriver driver = new RecordingDriver(RecordingDriver.HOPPER);
    try (Blas blas = driver.open()) {
      EveryFamily.callOn(blas);
    }
    assertThat(driver.sources).hasSizeGreaterThan(20);
    for (String source : driver.sources) {
      String entry = source.substring(source.lastIndexOf(" run("));
      assertThat(entry).contains("\n  WAIT_FOR_PREVIOUS_KERNEL();\n");
      assertThat(entry.substring(entry.indexOf('{') + 1, entry.indexOf("WAIT_FOR_PREVIOUS_KERNEL")))
          .satisfiesAnyOf(
              before -> assertThat(before).isBlank(),
              // Hopper's GEMM first sets up its barriers.
              before -> assertThat(before.strip()).endsWith("synchronize_cluster();"));
    }
  }

  @Test
  void everyFamilyCompiles(@TempDir Path folder) throws Exception {
    assumeTrue(
        Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
            .anyMatch(entry -> Files.isExecutable(Path.of(entry, "nvcc"))));
    RecordingDriver driver = new RecordingDriver(RecordingDriver.HOPPER);
    try (Blas blas = driver.open()) {
      EveryFamily.callOn(blas);
    }
    assertThat(driver.launches.stream().map(Launch::file).distinct())
        .hasSameSizeAs(
            Family.ALL.stream()
                .map(Family::name)
                .distinct()
                .filter(name -> !name.equals("gemm-serial"))
                .toList());
    for (String source : driver.sources) {
      Files.writeString(folder.resolve("kernel.cu"), source);
      Process compiler =
          new ProcessBuilder(
                  "nvcc",
                  "-cubin",
                  "-gencode=arch=compute_90a,code=sm_90a",
                  "--fmad=false",
                  "kernel.cu")
              .directory(folder.toFile())
              .redirectErrorStream(true)
              .start();
      String log = new String(compiler.getInputStream().readAllBytes(), UTF_8);
      assertThat(compiler.waitFor()).as(log).isZero();
    }
  }
}
