package dev.jetblast.proofs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jetblast.Backend;
import dev.jetblast.Blas;
import dev.jetblast.Device;
import dev.jetblast.DriverException;
import dev.jetblast.ElementType;
import dev.jetblast.Programs;
import dev.jetblast.conformance.Targets;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** PoCL passed off as a GPU with an unknown driver that has faults, in a JVM of its own. */
class UnprovenDriverTest {
  private static final Path POCL = Path.of("/etc/OpenCL/vendors/pocl.icd");

  @TempDir Path folder;

  @BeforeEach
  void buildTheDriver() throws Exception {
    assumeTrue(
        Programs.onPath("cc").isPresent()
            && Files.exists(POCL)
            && Files.exists(Path.of("/usr/include/CL/cl_icd.h"))
            && Device.whyUnavailable(Backend.CUDA).isPresent(),
        "it needs cc, PoCL, the OpenCL headers and no better device");
    try (InputStream text = getClass().getResourceAsStream("faulty_pocl.c")) {
      Files.copy(text, folder.resolve("faulty.c"));
    }
    Programs.run(
        folder,
        "cc",
        "-shared",
        "-fPIC",
        "-w",
        "-o",
        "faulty.so",
        "faulty.c",
        "-DPOCL=\"" + Files.readString(POCL).strip() + "\"",
        "-DBUILD_LOG=\"" + folder.resolve("builds") + "\"");
    Files.writeString(folder.resolve("faulty.icd"), folder.resolve("faulty.so") + "\n");
  }

  private String run(String fault, String task, String check) throws Exception {
    Files.writeString(folder.resolve("builds"), "");
    Map<String, String> environment =
        new HashMap<>(Map.of("FAULT", fault, "OCL_ICD_FILENAMES", ""));
    environment.put("OCL_ICD_VENDORS", folder.toString());
    environment.put("JETBLAST_HOME", folder.toString());
    environment.put("JETBLAST_DRIVER_CHECK", check);
    // The kernels of a GPU compile faster so; see the POM.
    environment.put("POCL_EXTRA_BUILD_FLAGS", "-DROLLED_LOOPS");
    environment.put("POCL_WORK_GROUP_METHOD", "loops");
    return Programs.runJava(environment, Child.class.getName(), task);
  }

  private int builds() throws Exception {
    return Files.readAllLines(folder.resolve("builds")).size();
  }

  @Test
  void aRightDriverIsCheckedOnceAndUsedThoughItsBuildsFailAtFirst() throws Exception {
    assumeTrue(Targets.THOROUGH, "the whole check compiles a dozen kernels for a GPU");
    assertThat(run("flaky", "choose", "").lines())
        .containsExactly("best opencl:0", "named opencl:0", "opened");
    assertThat(builds()).isGreaterThan(4);
    assertThat(run("flaky", "choose", "")).contains("best opencl:0");
    assertThat(builds()).isZero();
  }

  @Test
  void aWrongDriverIsPassedOverAndRefusedUntilOverridden() throws Exception {
    for (boolean remembered : new boolean[] {false, true}) {
      assertThat(run("wrong", "choose", ""))
          .containsOnlyOnce("Jetblast passes over opencl:0")
          .contains("best cpu")
          .containsPattern(
              "named: opencl:0 .* is refused: .*99\\.0.*dot F32.*JETBLAST_DRIVER_CHECK=off")
          .containsPattern("opened: .*dot F32.*JETBLAST_DRIVER_CHECK=off");
      assertThat(builds() == 0).isEqualTo(remembered);
    }
    assertThat(run("wrong", "choose", "off").lines())
        .containsExactly("best opencl:0", "named opencl:0", "opened");
  }

  @Test
  void aDriverThatCrashesTakesOnlyItsCheckWithIt() throws Exception {
    assertThat(run("crash", "choose", "")).contains("best cpu").containsPattern("named: .*crashed");
  }

  @Test
  void noCallLeavesTheJvmsHandlersReplaced() throws Exception {
    assertThat(run("signals", "fault", "off").lines())
        .containsExactly("listed", "opened", "finished");
  }

  static final class Child {
    private Child() {}

    public static void main(String[] arguments) {
      if (arguments[0].equals("fault")) {
        Device device = Device.of("opencl:0");
        survive("listed", arguments.length - 1);
        try (Blas blas = device.open()) {
          survive("opened", arguments.length - 1);
          var _ = blas.allocate(ElementType.F32, 1);
          blas.finish();
          survive("finished", arguments.length - 1);
        }
        return;
      }
      System.out.println("best " + Device.best().id());
      try {
        System.out.println("named " + Device.of("opencl:0").id());
      } catch (IllegalArgumentException refused) {
        System.out.println("named: " + refused.getMessage());
      }
      try (Blas _ = Device.all().getFirst().open()) {
        System.out.println("opened");
      } catch (DriverException refused) {
        System.out.println("opened: " + refused.getMessage());
      }
    }

    /** The JVM finds both faults by their signals. */
    private static void survive(String step, int zero) {
      try {
        System.out.println(1 / zero);
      } catch (ArithmeticException expected) {
        try {
          int[][] rows = new int[1][];
          System.out.println(rows[zero].length);
        } catch (NullPointerException alsoExpected) {
          System.out.println(step);
        }
      }
    }
  }
}
