package dev.jetblast.internal.gpu;

import static dev.jetblast.ElementType.F32;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jetblast.Blas;
import dev.jetblast.DriverException;
import dev.jetblast.Internals;
import dev.jetblast.Layout;
import dev.jetblast.Warned;
import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.driver.Driver;
import dev.jetblast.internal.gpu.RecordingDriver.Launch;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What runs when a driver refuses to build a kernel. */
class FallbackTest {
  /** Names the device, by which a test knows its own warnings. */
  @TempDir Path name;

  private RecordingDriver driver;
  private int refusals;

  /** The most threads that the driver says a kernel can run with, once it is built. */
  private int mostThreads = 256;

  private Blas open(int localBytes, String code, Predicate<String> refuses) {
    driver =
        new RecordingDriver(
            new DeviceTraits(
                DeviceTraits.Language.OPENCL,
                name.toString(),
                "",
                "",
                true,
                1L << 32,
                8,
                0,
                256,
                localBytes,
                1 << 20,
                true,
                1L << 30,
                false));
    Driver refusing =
        (Driver)
            Proxy.newProxyInstance(
                Driver.class.getClassLoader(),
                new Class<?>[] {Driver.class},
                (_, method, arguments) -> {
                  if (method.getName().equals("compile") && refuses.test((String) arguments[1])) {
                    refusals++;
                    throw new DriverException("clBuildProgram", code, "the log");
                  }
                  Object result = method.invoke(driver, arguments);
                  return result instanceof Driver.Kernel built
                      ? new Driver.Kernel(
                          built.module(), built.function(), mostThreads, built.sharedBytes())
                      : result;
                });
    return Internals.open(GpuExecutor.create(Internals.untuned(refusing)));
  }

  private Blas open(Predicate<String> refuses) {
    return open(32 << 10, "CL_BUILD_PROGRAM_FAILURE", refuses);
  }

  private static int macro(String name, String source) {
    return Integer.parseInt(
        Pattern.compile("#define " + name + " (\\d+)")
            .matcher(source)
            .results()
            .findFirst()
            .orElseThrow()
            .group(1));
  }

  private static void multiply(Blas blas, long count, long side) {
    var a = blas.allocateBatch(F32, Layout.COLUMN_MAJOR, count, side, side);
    blas.gemm(1, a, a, 0, blas.allocateBatch(F32, Layout.COLUMN_MAJOR, count, side, side));
  }

  private List<String> warningsOfThreeProducts(Blas blas, long count, long side) throws Exception {
    return Warned.about(
        name,
        () -> {
          multiply(blas, count, side);
          int atFirst = refusals;
          multiply(blas, count, side);
          multiply(blas, count, side);
          assertThat(refusals).isEqualTo(atFirst).isBetween(1, 12);
        });
  }

  @Test
  void aSmallerConfigurationRuns() throws Exception {
    try (Blas blas = open(source -> macro("THREADS", source) > 64)) {
      assertThat(warningsOfThreeProducts(blas, 1, 1024))
          .singleElement()
          .asString()
          .contains("gemm-tiled", "the log");
      assertThat(driver.launches).extracting(Launch::threads).containsExactly(64, 64, 64);
    }
  }

  @Test
  void aKernelThatCannotRunWithItsThreadsGivesWayToASmallerOne() {
    mostThreads = 64;
    try (Blas blas = open(_ -> false)) {
      multiply(blas, 1, 1024);
      assertThat(driver.sources).hasSize(2);
      assertThat(driver.launches).extracting(Launch::threads).containsExactly(64);
    }
  }

  @Test
  void thenTheGeneralFamilyRuns() throws Exception {
    try (Blas blas = open(source -> source.contains("gemm_batch.cl\""))) {
      assertThat(warningsOfThreeProducts(blas, 10_000, 16))
          .singleElement()
          .asString()
          .contains("gemm-batch");
      assertThat(driver.launches)
          .hasSize(3)
          .allMatch(launch -> launch.file().endsWith("gemm_tiled.cl"));
    }
  }

  @Test
  void ifNothingBuildsTheErrorHasTheLog() {
    try (Blas blas = open(_ -> true)) {
      assertThatThrownBy(() -> multiply(blas, 1, 1024))
          .isInstanceOf(DriverException.class)
          .hasMessageContaining("the log");
    }
  }

  @Test
  void aLackOfMemoryIsNoReasonForASlowerKernel() {
    try (Blas blas = open(32 << 10, "CL_OUT_OF_HOST_MEMORY", _ -> refusals == 0)) {
      assertThatThrownBy(() -> multiply(blas, 10_000, 16)).hasMessageContaining("MEMORY");
      multiply(blas, 10_000, 16);
      assertThat(driver.launches)
          .singleElement()
          .matches(launch -> launch.file().endsWith("gemm_batch.cl"));
    }
  }

  @Test
  void theDefaultLeavesRoomUnderTheLimitOfLocalMemory() {
    try (Blas blas = open(1 << 20, "", _ -> false)) {
      multiply(blas, 1, 1024);
    }
    int wanted = macro("SHARED_BYTES", driver.sources.getLast());
    try (Blas blas = open(wanted, "", _ -> false)) {
      multiply(blas, 1, 1024);
    }
    assertThat(macro("SHARED_BYTES", driver.sources.getLast())).isLessThanOrEqualTo(wanted - 256);
  }
}
