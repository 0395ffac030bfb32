package dev.jetblast.netlib;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ludovic.netlib.blas.BLAS;
import dev.ludovic.netlib.blas.JavaBLAS;
import dev.ludovic.netlib.blas.NativeBLAS;
import dev.ludovic.netlib.lapack.LAPACK;
import dev.ludovic.netlib.lapack.NativeLAPACK;
import java.io.File;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.netlib.util.intW;

/** Programs in processes of their own, with each version of netlib and either order of the jars. */
class ClassPathTest {
  /** Uses netlib as Spark and Breeze do. */
  static final class Program {
    public static void main(String[] arguments) {
      double[] b = {5, 10};
      intW info = new intW(0);
      LAPACK.getInstance().dgesv(2, 1, new double[] {2, 1, 1, 3}, 2, new int[2], b, 2, info);
      BLAS.getInstance().dscal(2, 2, b, 1);
      JavaBLAS.getInstance().dscal(2, 2, b, 1);
      JetblastNetlib.blas()
          .daxpy(1, 1, new double[] {JetblastNetlib.lapack().dlapy2(3, 4)}, 1, b, 1);
      boolean serving = JetblastNetlib.isServing();
      boolean forSpark =
          serving
              && NativeBLAS.getInstance() == BLAS.getInstance()
              && NativeLAPACK.getInstance() == LAPACK.getInstance();
      System.out.println(Arrays.toString(b) + " " + serving + " " + forSpark);
    }

    private Program() {}
  }

  @ParameterizedTest
  @CsvSource({"3.0.1, true", "3.0.4, true", "3.2.0, true", "3.2.0, false"})
  void jetblastServesIfItComesFirst(String version, boolean first) throws Exception {
    String theirs =
        "target/netlib/blas-%s.jar%slapack-%1$s.jar"
            .formatted(version, File.pathSeparator + "target/netlib/");
    String others =
        Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
            .filter(entry -> !entry.matches(".*(blas|lapack)-3[0-9.]*jar"))
            .collect(Collectors.joining(File.pathSeparator));
    Process program =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                first ? others + File.pathSeparator + theirs : theirs + File.pathSeparator + others,
                Program.class.getName())
            .redirectErrorStream(true)
            .start();
    assertThat(new String(program.getInputStream().readAllBytes(), UTF_8))
        .contains("[9.0, 12.0] " + first + " " + first);
  }
}
