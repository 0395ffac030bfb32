package dev.jetblast.internal.gpu;

import static dev.jetblast.ElementType.F32;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jetblast.Blas;
import dev.jetblast.DriverException;
import dev.jetblast.Internals;
import dev.jetblast.Warned;
import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.driver.Driver;
import dev.jetblast.internal.gpu.RecordingDriver.Launch;
import dev.jetblast.internal.store.Tuning;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How profiles reach launches. */
class TunedLaunchTest {
  private final RecordingDriver driver = new RecordingDriver(RecordingDriver.HOPPER);

  @TempDir Path folder;

  private void scaleThrice(Driver through) throws Exception {
    Files.writeString(
        folder.resolve("gpu.profile"), "jetblast-profile 1\nelementwise -> groupThreads=64");
    Tuning tuning = new Tuning(folder, List.of("gpu"), Set.of("elementwise"), false);
    try (Blas blas = Internals.open(GpuExecutor.create(new GpuContext(through, tuning)))) {
      var x = blas.allocate(F32, 1 << 20).asVector();
      blas.scal(2, x);
      blas.scal(2, x);
      // A change elsewhere makes the kernel choose again, which must not compile it again.
      tuning.override(RecordingDriver.HOPPER, null);
      blas.scal(2, x);
    }
  }

  @Test
  void aProfileChoosesTheKernelThatIsCompiled() throws Exception {
    scaleThrice(driver);
    assertThat(driver.launches).extracting(Launch::threads).containsExactly(64, 64, 64);
    assertThat(driver.sources).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aChoiceThatTheDeviceCannotRunGivesOneWarningAndTheDefault(boolean compiles)
      throws Exception {
    Driver refusing =
        (Driver)
            Proxy.newProxyInstance(
                Driver.class.getClassLoader(),
                new Class<?>[] {Driver.class},
                (_, method, arguments) -> {
                  Object result = method.invoke(driver, arguments);
                  if (result instanceof Driver.Kernel kernel
                      && arguments[1].toString().contains("#define THREADS 64\n")) {
                    if (!compiles) {
                      throw new DriverException("compile", "FAILURE", "");
                    }
                    return new Driver.Kernel(
                        kernel.module(), kernel.function(), 32, kernel.sharedBytes());
                  }
                  return result;
                });
    assertThat(Warned.about(folder, () -> scaleThrice(refusing)))
        .singleElement()
        .asString()
        .contains("groupThreads=64", "gpu.profile");
    assertThat(driver.launches).extracting(Launch::threads).containsExactly(256, 256, 256);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          NVIDIA H100 PCIe; NVIDIA Corporation; 90; opencl-nvidia-h100-pcie opencl-sm90 opencl-nvidia
          gfx90a:sramecc+:xnack-; Advanced Micro Devices, Inc.; 0; opencl-gfx90a-sramecc-xnack opencl-gfx90a opencl-amd
          Intel(R) Arc(TM) A770 Graphics; Intel(R) Corporation; 0; opencl-intel-arc-a770-graphics opencl-intel
          Apple M2; Apple; 0; opencl-apple-m2 opencl-apple
          Mali-G78 r1p1; ARM; 0; opencl-mali-g78-r1p1 opencl-mobile
          QUALCOMM Adreno(TM); QUALCOMM; 0; opencl-qualcomm-adreno opencl-mobile
          ../../new; Other; 0; opencl-new opencl-other
          """)
  void profilesAreNamedForDeviceArchitectureAndVendor(
      String name, String vendor, int capability, String names) {
    DeviceTraits device =
        new DeviceTraits(
            DeviceTraits.Language.OPENCL,
            name,
            vendor,
            "",
            true,
            1,
            1,
            capability,
            256,
            1,
            1,
            true,
            1,
            false);
    assertThat(String.join(" ", ProfileNames.of(device))).isEqualTo(names);
  }

  @Test
  void aCpuDoesNotGetItsMakersGpuProfile() {
    DeviceTraits device =
        new DeviceTraits(
            DeviceTraits.Language.OPENCL,
            "AMD EPYC",
            "AMD",
            "",
            false,
            1,
            1,
            0,
            256,
            1,
            1,
            true,
            1,
            false);
    assertThat(ProfileNames.of(device)).endsWith("opencl-cpu").doesNotContain("opencl-amd");
  }
}
