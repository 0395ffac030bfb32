package dev.jetblast.conformance;

import static dev.jetblast.conformance.Arrangements.input;
import static dev.jetblast.conformance.Arrangements.output;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.sun.management.ThreadMXBean;
import dev.jetblast.Blas;
import dev.jetblast.Device;
import dev.jetblast.ElementType;
import dev.jetblast.conformance.Targets.Target;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** GEMM and sums on the host, in a JVM whose vectors are limited to a width. */
class VectorWidthTest {
  /** A call's description and its tasks; boxing one vector for each strip would be far more. */
  private static final long MOST_BYTES = 4096;

  @ParameterizedTest
  @ValueSource(ints = {16, 64})
  void productsAreRightAndAllocateNothingForTheirData(int vectorBytes) throws Exception {
    Process child =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--add-modules=jdk.incubator.vector",
                "-XX:MaxVectorSize=" + vectorBytes,
                "-XX:ActiveProcessorCount=2",
                "-cp",
                System.getProperty("java.class.path"),
                VectorWidthTest.class.getName())
            .redirectErrorStream(true)
            .start();
    String output = new String(child.getInputStream().readAllBytes(), UTF_8);
    assertThat(child.waitFor()).as(output).isZero();
    assertThat(output).contains("C64 allocates");
  }

  public static void main(String[] arguments) {
    likeTermsDoNotPileUpTheirErrors();
    for (ElementType type : ElementType.all()) {
      try (Rig rig = new Rig(new Target(Device.of("cpu"), type))) {
        long bytes = allocationOnceWarm(rig.blas, type);
        System.out.println(type + " allocates " + bytes);
        assertThat(bytes).isLessThan(MOST_BYTES);
        rig.repeat(
            4,
            index ->
                GemmTest.realProduct(
                    rig,
                    1,
                    index < 3 ? 71 : 23,
                    19,
                    index < 3 ? 260 : 9,
                    input(rig.random),
                    input(rig.random),
                    output(rig.random)));
      }
    }
  }

  /** Narrow vectors have the fewest lanes, and so the longest sums in each. */
  private static void likeTermsDoNotPileUpTheirErrors() {
    int length = 1 << 14;
    var bound = withinPercentage(100 * (4 + Math.sqrt(length)) * 0x1p-24);
    try (Blas blas = Device.of("cpu").open()) {
      var tenths = blas.upload(KnownFaultsTest.filled(length, 0.1f)).asVector();
      var ones = blas.upload(KnownFaultsTest.filled(length, 1)).asVector();
      double sum = length * (double) 0.1f;
      assertThat(blas.asum(tenths)).isCloseTo(sum, bound);
      assertThat(blas.dot(tenths, ones)).isCloseTo(sum, bound);
    }
  }

  /** Until the JIT has compiled a loop, each of its vectors is an object. */
  private static long allocationOnceWarm(Blas blas, ElementType type) {
    var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    var a = blas.allocate(type, 128 * 128).asColumnMajor(128, 128);
    var c = blas.allocate(type, 128 * 128).asColumnMajor(128, 128);
    Instant deadline = Instant.now().plus(Duration.ofMinutes(1));
    long bytes;
    do {
      long before = threads.getTotalThreadAllocatedBytes();
      for (int call = 0; call < 4; call++) {
        blas.gemm(1, a, a, 1, c);
      }
      bytes = (threads.getTotalThreadAllocatedBytes() - before) / 4;
    } while (bytes >= MOST_BYTES && Instant.now().isBefore(deadline));
    return bytes;
  }
}
