package dev.jetblast.internal.cpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jetblast.Programs;
import dev.jetblast.conformance.Targets;
import dev.jetblast.internal.cpu.code.Target;
import dev.jetblast.internal.cpu.kernel.Kernels;
import dev.jetblast.internal.cpu.portable.PortableTarget;
import dev.jetblast.internal.cpu.x86.X86Target;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.platform.console.ConsoleLauncher;

/**
 * The conformance suite on each back end that can run here, in a JVM of its own. Operands touch
 * protected pages, so a kernel that reads or writes past one kills that JVM.
 */
@EnabledOnOs(OS.LINUX)
@Order(2)
class BackEndsTest {
  private static final boolean LONG = Boolean.getBoolean("jetblast.long");

  private static final String TESTS =
      LONG
          ? "conformance\\..*"
          : Targets.THOROUGH ? "Routines|Functions|Formula|LineReduction" : "Routines|Functions";

  static Stream<String> backEnds() {
    return Stream.<Target>concat(
            X86Target.available().stream(), PortableTarget.available().stream())
        .map(Target::label);
  }

  @ParameterizedTest
  @MethodSource("backEnds")
  void conformsBetweenProtectedPages(String backEnd) throws Exception {
    // The optimising compiler would take most of a short run, but the Vector API needs it.
    boolean optimises = LONG || backEnd.equals("vector-api");
    String output =
        Programs.runTests(
            Map.of("JETBLAST_CPU", backEnd, "JETBLAST_DEVICE", "cpu"),
            ".*\\.(CpuShapes|" + TESTS + ")Test",
            "--add-modules=jdk.incubator.vector",
            "-Xmn128m",
            "-XX:TieredStopAtLevel=" + (optimises ? 4 : 1),
            "-Djetblast.guarded=true",
            "-Djetblast.sample=" + !LONG,
            "-Djetblast.seed="
                + (Long.getLong("jetblast.seed", 0) + Kernels.LABELS.indexOf(backEnd)),
            BackEndsTest.class.getName());
    assertThat(output).contains("running on " + backEnd);
  }

  public static void main(String[] arguments) {
    System.out.println("running on " + Kernels.TARGET.label());
    ConsoleLauncher.main(arguments);
  }
}
