package dev.jetblast.internal.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jetblast.Blas;
import dev.jetblast.Programs;
import dev.jetblast.internal.gpu.RecordingDriver.Launch;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Where there is nvcc but no GPU, at least every family must compile for Hopper. */
@Order(2)
class CudaCompileTest {
  private static final Pattern MACRO = Pattern.compile("#define (\\w+)");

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
    assumeTrue(Programs.onPath("nvcc").isPresent());
    RecordingDriver driver = new RecordingDriver(RecordingDriver.HOPPER);
    try (Blas blas = driver.open()) {
      EveryFamily.callOn(blas);
    }
    assertThat(driver.launches.stream().map(Launch::file).distinct())
        // Two more are panel's. Two fewer: gemm-serial is not for a GPU, and decompose-small shares
        // its file with decompose.
        .hasSameSizeAs(Family.ALL.stream().map(Family::name).distinct().toList());
    Files.writeString(folder.resolve("kernels.cu"), joined(driver.sources));
    // Optimising is half of the time. Before CUDA 12.9 only ptxas can be told to leave it out.
    boolean recent = Programs.run(folder, "nvcc", "--help").contains("--Ofast-compile");
    Programs.run(
        folder,
        "nvcc",
        "-cubin",
        "-gencode=arch=compute_90a,code=sm_90a",
        "--fmad=false",
        recent ? "--Ofast-compile=max" : "--ptxas-options=-O0",
        "kernels.cu");
  }

  /** One file for all, since nvcc takes longer to read its own headers than to compile a kernel. */
  private static String joined(Iterable<String> sources) {
    StringBuilder file = new StringBuilder();
    int index = 0;
    for (String source : sources) {
      // The entry point and the shared memory have external linkage, which ignores namespaces.
      String renamed =
          "#define run run%d\n#define memory memory%d\n".formatted(index, index) + source;
      file.append("namespace kernel" + index++ + " {\n" + renamed + "\n}\n");
      MACRO
          .matcher(renamed)
          .results()
          .forEach(macro -> file.append("#undef " + macro.group(1) + "\n"));
    }
    return file.toString();
  }
}
