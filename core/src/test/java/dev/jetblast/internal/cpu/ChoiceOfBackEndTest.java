package dev.jetblast.internal.cpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jetblast.Blas;
import dev.jetblast.Device;
import dev.jetblast.Programs;
import dev.jetblast.internal.cpu.portable.PortableTarget;
import dev.jetblast.internal.cpu.x86.X86Target;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which back end a new JVM takes. */
class ChoiceOfBackEndTest {
  private static final String CHILD = ChoiceOfBackEndTest.class.getName();
  private static final String OPTIMISING = "-XX:TieredStopAtLevel=4";
  private static final String VECTOR_API = "--add-modules=jdk.incubator.vector";
  private static final String SQUARE = "[7.0, 10.0, 15.0, 22.0]";

  @Test
  void machineCodeNeedsNoFlagAndUnknownSettingsAreNamed() throws Exception {
    assumeTrue(!X86Target.available().isEmpty());
    assertThat(Programs.runJava(Map.of("JETBLAST_CPU", "neon", "JETBLAST_THREADS", "0"), CHILD))
        .contains(X86Target.available().getFirst().label() + " machine code", SQUARE)
        .contains("ignores JETBLAST_CPU=neon", "ignores JETBLAST_THREADS=0")
        .doesNotContain("--add-modules");
  }

  @Test
  void withoutNativeAccessTheKernelsAreClasses(@TempDir Path folder) throws Exception {
    assumeTrue(PortableTarget.available().size() > 1);
    List<String> command =
        new ArrayList<>(Programs.java(VECTOR_API, OPTIMISING, "-XX:MaxVectorSize=16", CHILD));
    command.replaceAll(
        word -> word.startsWith("--enable-native") ? "--illegal-native-access=deny" : word);
    assertThat(Programs.run(folder, command.toArray(String[]::new)))
        .contains("vector-api bytecode, 128-bit vectors", SQUARE);
  }

  @Test
  void theVectorApiIsLeftAloneWhereItWouldBeSlow() throws Exception {
    for (String flag : List.of("-XX:TieredStopAtLevel=1", "-XX:-UseFMA")) {
      assertThat(
              Programs.runJava(
                  Map.of("JETBLAST_CPU", "vector-api"), VECTOR_API, OPTIMISING, flag, CHILD))
          .contains("scalar bytecode", SQUARE)
          .doesNotContain("--add-modules");
    }
  }

  public static void main(String[] arguments) {
    try (Blas blas = Device.of("cpu").open()) {
      var a = blas.upload(new float[] {1, 2, 3, 4}).asRowMajor(2, 2);
      var c = blas.upload(new float[4]).asRowMajor(2, 2);
      blas.gemm(1, a, a, 0, c);
      System.out.println(blas.device().features() + " " + Arrays.toString(c.toFloatArray()));
    }
  }
}
