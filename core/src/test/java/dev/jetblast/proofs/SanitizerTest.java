package dev.jetblast.proofs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jetblast.Backend;
import dev.jetblast.Device;
import dev.jetblast.Internals;
import dev.jetblast.Programs;
import dev.jetblast.conformance.Targets;
import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.gpu.RecordingDriver;
import dev.jetblast.proofs.Sweep.Task;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** Every family on CUDA, under NVIDIA's compute-sanitizer. */
class SanitizerTest {
  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path logs;

  private static List<String> familiesOn(DeviceTraits device) throws IOException {
    return Probe.list(false).stream()
        .filter(probe -> Sweep.arrives(probe, device))
        .map(Probe::family)
        .toList();
  }

  @Test
  void onHopperTheProbesReachEveryFamily() throws IOException {
    assertThat(familiesOn(RecordingDriver.HOPPER)).containsAll(Sweep.familiesBut("gemm-serial"));
  }

  private static Device nvidia() {
    Optional<Device> device =
        Targets.devices().stream().filter(one -> one.backend() == Backend.CUDA).findFirst();
    assumeTrue(device.isPresent(), "there is no CUDA device");
    assumeTrue(
        Programs.onPath("compute-sanitizer").isPresent(), "compute-sanitizer is not on the PATH");
    return device.get();
  }

  /** A failed call of the API is the library's to report, and some are expected. */
  private static Checker sanitizer(String tool) {
    return new Checker(
        tool,
        List.of(
            "compute-sanitizer",
            "--tool",
            tool,
            "--report-api-errors",
            "no",
            "--show-backtrace",
            "no"),
        Map.of("JETBLAST_DEVICE", nvidia().id()),
        "=+ (COMPUTE-SANITIZER|ERROR SUMMARY: 0 errors|RACECHECK SUMMARY: 0 hazards.*)");
  }

  @Test
  @EnabledIfSystemProperty(named = "jetblast.long", matches = "true")
  void itFindsNothing() throws IOException {
    try (var blas = nvidia().open()) {
      List<String> families = familiesOn(Internals.gpu(blas).context().driver().traits());
      // One after the other, so that the second finds its kernels in the cache.
      assertAll(
          () -> sanitizer("memcheck").findsNothingIn(families, logs),
          () -> sanitizer("racecheck").findsNothingIn(families, logs));
    }
  }

  @Test
  @EnabledIfSystemProperty(named = "jetblast.long", matches = "true")
  void itFindsPlantedFaults() throws Exception {
    sanitizer("memcheck")
        .finds(Task.ONE_PAST_THE_END, "Invalid __global__ (read|write) of size 4", logs);
    sanitizer("racecheck").finds(Task.WITHOUT_BARRIERS, "Race reported", logs);
  }
}
