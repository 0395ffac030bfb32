package dev.jetblast.proofs;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jetblast.Programs;
import dev.jetblast.proofs.Sweep.Task;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** Every portable family on a simulated device that watches for races and stray accesses. */
@Order(2)
class OclgrindTest {
  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path logs;

  /** It works only as the loader's driver, and its exit status says nothing. */
  private Checker oclgrind() throws IOException {
    Optional<Path> driver =
        Programs.onPath("oclgrind").stream()
            .flatMap(program -> Stream.of("../lib/oclgrind", "../lib").map(program::resolveSibling))
            .map(folder -> folder.resolve("liboclgrind-rt-icd.so"))
            .filter(Files::exists)
            .findFirst();
    assumeTrue(driver.isPresent(), "Oclgrind is not installed");
    Files.writeString(logs.resolve("oclgrind.icd"), driver.get() + "\n");
    return new Checker(
        "Oclgrind",
        List.of(),
        Map.of(
            "OCL_ICD_VENDORS", logs.toString(),
            "OCL_ICD_FILENAMES", "",
            "JETBLAST_DEVICE", "opencl:0",
            "JETBLAST_CACHE_MIB", "0",
            "OCLGRIND_DATA_RACES", "1",
            "OCLGRIND_CHECK_API", "1",
            "OCLGRIND_NUM_THREADS", "1",
            "OCLGRIND_MAX_ERRORS", "20",
            "OCLGRIND_LOCAL_MEM_SIZE", "65536",
            // Higher levels make integers of 128 bits, which it cannot interpret.
            "OCLGRIND_BUILD_OPTIONS", "-O1"),
        "|\\d+ warnings? generated\\.");
  }

  @Test
  void itFindsNothing() throws Exception {
    oclgrind().findsNothingIn(Sweep.familiesBut("gemm-gram", "gemm-hopper", "gemm-tensor"), logs);
  }

  @Test
  void itFindsPlantedFaults() throws Exception {
    oclgrind().finds(Task.WITHOUT_BARRIERS, "data race at local memory", logs);
    oclgrind()
        .finds(Task.ONE_PAST_THE_END, "Invalid (read|write) of size 4 at global memory", logs);
  }
}
