package dev.jetblast.proofs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jetblast.Backend;
import dev.jetblast.Blas;
import dev.jetblast.Device;
import dev.jetblast.Programs;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Stubs in C stand in for installations that cannot work, each in a JVM of its own. */
@EnabledOnOs(OS.LINUX)
class BrokenDriversTest {
  @TempDir Path folder;

  @BeforeEach
  void needsACompilerAndOpenCl() {
    assumeTrue(
        Programs.onPath("cc").isPresent() && Device.whyUnavailable(Backend.OPENCL).isEmpty());
  }

  private void build(String library, String source, String... macros) throws Exception {
    try (InputStream text = getClass().getResourceAsStream(source)) {
      Files.copy(text, folder.resolve(source), StandardCopyOption.REPLACE_EXISTING);
    }
    Programs.run(
        folder,
        Stream.concat(Stream.of("cc", "-shared", "-fPIC", "-o", library, source), Stream.of(macros))
            .toArray(String[]::new));
  }

  private void cuda(String library, int status, int driver, int oldest) throws Exception {
    build(library, "cuda_stub.c", "-DSTATUS=" + status, "-DDRIVER=" + driver, "-DOLDEST=" + oldest);
  }

  private void openCl(String name, int status, String version, int compiler) throws Exception {
    build(
        name + ".so",
        "opencl_stub.c",
        "-DSTATUS=" + status,
        "-DVERSION=\"OpenCL " + version + " stub\"",
        "-DCOMPILER=" + compiler);
    Files.writeString(folder.resolve(name + ".icd"), folder.resolve(name + ".so") + "\n");
  }

  private String devices() throws Exception {
    String output =
        Programs.runJava(
            Map.of(
                "LD_LIBRARY_PATH",
                folder + ":" + System.getenv().getOrDefault("LD_LIBRARY_PATH", ""),
                "OCL_ICD_VENDORS",
                folder.toString(),
                "OCL_ICD_FILENAMES",
                ""),
            "-XX:TieredStopAtLevel=1",
            Child.class.getName());
    assertThat(output).contains("cpu gives 6.0").doesNotContain("Exception");
    return output;
  }

  @Test
  void aMissingDriverIsNamed() throws Exception {
    assertThat(devices()).contains("the OpenCL loader found no working driver");
    assumeTrue(Stream.of("/dev/nvidiactl", "/dev/dxg").map(Path::of).noneMatch(Files::exists));
    assertThat(Device.whyUnavailable(Backend.CUDA).orElseThrow())
        .containsAnyOf("no NVIDIA driver is installed", "cuInit failed");
  }

  @Test
  void driversThatFailAreNamed() throws Exception {
    cuda("libcuda.so.1", 100, 13000, 75);
    openCl("failing", -5, "3.0", 1);
    assertThat(devices())
        .contains("cuInit failed with CUDA_ERROR_NO_DEVICE")
        .contains("an OpenCL driver is broken: clGetDeviceInfo failed with CL_OUT_OF_RESOURCES");
  }

  @Test
  void driversThatAreTooOldAreNamed() throws Exception {
    cuda("libcuda.so.1", 0, 11080, 75);
    openCl("old", 0, "1.1", 1);
    assertThat(devices())
        .contains("the NVIDIA driver has CUDA 11.8; update it")
        .contains("Stub has OpenCL 1.1 stub, but 1.2 or later is needed");
  }

  @Test
  void missingCompilersAreNamed() throws Exception {
    cuda("libcuda.so.1", 0, 12080, 75);
    openCl("embedded", 0, "1.2", 0);
    String output = devices();
    assertThat(output).contains("Stub has no OpenCL compiler");
    assumeTrue(!output.contains("cuda:0"), "NVRTC 12 is installed");
    assertThat(output).contains("(CUDA 12) is installed, but NVRTC was not found");
  }

  @Test
  void anNvrtcThatLacksTheGpuGivesWayToAnOlderOneOrIsNamed() throws Exception {
    cuda("libcuda.so.1", 0, 13000, 75);
    cuda("libnvrtc.so.13", 0, 0, 75);
    cuda("libnvrtc.so.12", 0, 0, 61);
    assertThat(devices()).contains("cuda:0 (Pascal)");
    cuda("libnvrtc.so.12", 0, 0, 70);
    assertThat(devices()).contains("NVRTC 12.0 cannot compile for sm_61").doesNotContain("cuda:0");
  }

  @Test
  void brokenDriversHideNoWorkingOne() throws Exception {
    Path vendors = Path.of(System.getenv().getOrDefault("OCL_ICD_VENDORS", "/etc/OpenCL/vendors"));
    assumeTrue(Files.isDirectory(vendors));
    try (Stream<Path> working = Files.list(vendors)) {
      for (Path file : working.toList()) {
        Files.copy(file, folder.resolve(file.getFileName()));
      }
    }
    cuda("no-opencl.so", 0, 0, 0);
    Files.writeString(folder.resolve("other.icd"), folder.resolve("no-opencl.so") + "\n");
    Files.writeString(folder.resolve("absent.icd"), folder.resolve("absent.so") + "\n");
    openCl("failing", -5, "3.0", 1);
    openCl("old", 0, "1.1", 1);
    assertThat(devices()).contains("opencl:0 gives 6.0").doesNotContain("Stub");
  }

  static final class Child {
    private Child() {}

    public static void main(String[] arguments) {
      for (Backend backend : Backend.values()) {
        Device.whyUnavailable(backend).ifPresent(System.out::println);
      }
      for (Device device : Device.all()) {
        System.out.println(device);
        if (device.backend() != Backend.CUDA) {
          try (Blas blas = device.open()) {
            var x = blas.upload(new float[] {2});
            blas.scal(3, x.asVector());
            System.out.println(device.id() + " gives " + x.toFloatArray()[0]);
          }
        }
      }
    }
  }
}
