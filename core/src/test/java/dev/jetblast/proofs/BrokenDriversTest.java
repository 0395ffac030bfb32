package dev.jetblast.proofs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jetblast.Backend;
import dev.jetblast.Blas;
import dev.jetblast.Device;
import dev.jetblast.DriverException;
import dev.jetblast.Programs;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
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

  private void cuda(int status, int driver, String gpus) throws Exception {
    build(
        "libcuda.so.1",
        "cuda_stub.c",
        "-DSTATUS=" + status,
        "-DDRIVER=" + driver,
        "-DGPUS=" + gpus);
  }

  /** As NVIDIA's wheels have it: the builtins lie beside it, and it has no RUNPATH. */
  private void nvrtc(String into, int major, int minor, int oldest) throws Exception {
    Files.createDirectories(folder.resolve(into));
    String builtins = "libnvrtc-builtins.so." + major + "." + minor;
    String[] macros = {
      "-DMAJOR=" + major,
      "-DMINOR=" + minor,
      "-DOLDEST=" + oldest,
      "-DBUILTINS=\"" + builtins + "\""
    };
    build(into + "/libnvrtc.so." + major, "nvrtc_stub.c", macros);
    Programs.run(
        folder,
        "cc",
        "-shared",
        "-xc",
        "/dev/null",
        "-Wl,-soname," + builtins,
        "-o",
        into + "/" + builtins);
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
    return devices(Map.of());
  }

  private String devices(Map<String, String> settings) throws Exception {
    Map<String, String> environment = new HashMap<>(Map.of("OCL_ICD_FILENAMES", ""));
    environment.put(
        "LD_LIBRARY_PATH", folder + ":" + System.getenv().getOrDefault("LD_LIBRARY_PATH", ""));
    environment.put("OCL_ICD_VENDORS", folder.toString());
    environment.putAll(settings);
    String output = Programs.runJava(environment, Child.class.getName());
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
    cuda(100, 13000, "61");
    openCl("failing", -5, "3.0", 1);
    assertThat(devices())
        .contains("cuInit failed with CUDA_ERROR_NO_DEVICE")
        .contains("an OpenCL driver is broken: clGetDeviceInfo failed with CL_OUT_OF_RESOURCES");
  }

  @Test
  void driversThatAreTooOldAreNamed() throws Exception {
    cuda(0, 11080, "61");
    openCl("old", 0, "1.1", 1);
    assertThat(devices())
        .contains("the NVIDIA driver has CUDA 11.8; update it")
        .contains("Stub has OpenCL 1.1 stub, but 1.2 or later is needed");
  }

  @Test
  void missingCompilersAreNamed() throws Exception {
    cuda(0, 12080, "61");
    openCl("embedded", 0, "1.2", 0);
    String output = devices();
    assertThat(output).contains("Stub has no OpenCL compiler");
    assumeTrue(!output.contains("cuda:0 ("), "NVRTC 12 is installed");
    assertThat(output).contains("(CUDA 12) is installed, but NVRTC was not found");
  }

  @Test
  void anNvrtcThatLacksTheGpuGivesWayToAnOlderOneOrIsNamed() throws Exception {
    cuda(0, 13000, "61");
    nvrtc(".", 13, 99, 75);
    nvrtc(".", 12, 99, 61);
    assertThat(devices()).contains("cuda:0 (GPU 61)");
    nvrtc(".", 12, 99, 70);
    assertThat(devices()).contains("cannot compile for sm_61").doesNotContain("cuda:0 (");
  }

  @Test
  void aGpuThatNoNvrtcKnowsIsLeftOutAndTheNextKeepsItsId() throws Exception {
    cuda(0, 13000, "35,86");
    nvrtc(".", 13, 99, 75);
    assertThat(devices())
        .containsPattern("no device cuda:0: this back end has cuda:1; .*cannot compile for sm_35")
        .contains("cuda:1 (GPU 86)")
        .doesNotContain("cuda:0 (");
  }

  @Test
  void theNewestNvrtcIsTakenAndFindsItsBuiltins() throws Exception {
    cuda(0, 12080, "86");
    nvrtc(".", 12, 97, 61);
    nvrtc("wheel/lib", 12, 99, 61);
    nvrtc("toolkit/lib64", 12, 98, 61);
    assertThat(devices(Map.of("CUDA_HOME", folder + "/toolkit", "CUDA_PATH", folder + "/wheel")))
        .contains("NVRTC 12.99 has its builtins");
  }

  @Test
  void aDiscreteGpuComesBeforeAnIntegratedOne() throws Exception {
    cuda(0, 13000, "87,86");
    nvrtc(".", 13, 99, 75);
    assertThat(devices()).contains("best is cuda:1");
    cuda(0, 13000, "87");
    assertThat(devices()).contains("best is cuda:0");
  }

  @Test
  void poclWithoutAWritableCacheIsExplained() throws Exception {
    Path pocl = Path.of("/etc/OpenCL/vendors/pocl.icd");
    assumeTrue(Files.exists(pocl));
    Files.copy(pocl, folder.resolve("pocl.icd"));
    assertThat(
            devices(
                Map.of(
                    "HOME",
                    "/dev/null",
                    "XDG_CACHE_HOME",
                    "/dev/null",
                    "POCL_CACHE_DIR",
                    "/dev/null/pocl")))
        .contains("PoCL reports no device", "set POCL_CACHE_DIR");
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
    build("no-opencl.so", "cuda_stub.c", "-DSTATUS=0", "-DDRIVER=0", "-DGPUS=0");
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
      System.out.println("best is " + Device.best().id());
      try {
        Device.of("cuda:0");
      } catch (IllegalArgumentException absent) {
        System.out.println(absent.getMessage());
      }
      for (Device device : Device.all()) {
        System.out.println(device);
        try (Blas blas = device.open()) {
          var x = blas.upload(new float[] {2});
          blas.scal(3, x.asVector());
          System.out.println(device.id() + " gives " + x.toFloatArray()[0]);
        } catch (DriverException ofTheStub) {
          System.out.println(ofTheStub.compilerLog());
        }
      }
    }
  }
}
