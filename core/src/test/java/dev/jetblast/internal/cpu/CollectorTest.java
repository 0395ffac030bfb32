package dev.jetblast.internal.cpu;

import static dev.jetblast.ElementType.F64;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jetblast.Blas;
import dev.jetblast.Device;
import dev.jetblast.Programs;
import dev.jetblast.internal.cpu.runtime.Workers;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.parallel.Isolated;

/** It runs alone, since a kernel whose thread has lost its core holds up the collector too. */
@Isolated
@EnabledIfSystemProperty(named = "jetblast.long", matches = "true")
class CollectorTest {
  private static final int COLLECTIONS = 200;

  /** The JVM logs how long each safepoint waited for the kernels that were running. */
  @Test
  void aLongProductDoesNotHoldUpTheCollector() throws Exception {
    String log =
        Programs.runJava(
            Map.of(), "-Xlog:safepoint", "-XX:TieredStopAtLevel=4", CollectorTest.class.getName());
    double[] milliseconds =
        Pattern.compile("Collect.*Reaching safepoint: (\\d+) ns")
            .matcher(log)
            .results()
            .mapToDouble(wait -> Long.parseLong(wait.group(1)) / 1e6)
            .sorted()
            .toArray();
    assertThat(milliseconds).hasSizeGreaterThanOrEqualTo(COLLECTIONS);
    double mostly = milliseconds[milliseconds.length * 9 / 10];
    System.out.printf(
        "the collector waits %.2f ms, and nine times in ten under %.2f%n",
        milliseconds[milliseconds.length / 2], mostly);
    assertThat(mostly).isLessThan(5);
  }

  /** Collects garbage during long products on half of the cores. */
  public static void main(String[] arguments) throws InterruptedException {
    int side = 3000;
    Blas blas = Device.of("cpu").open();
    blas.limitThreads(Math.max(1, Workers.CORES / 2));
    var a = blas.allocate(F64, (long) side * side).asColumnMajor(side, side);
    var c = blas.allocate(F64, (long) side * side).asColumnMajor(side, side);
    Thread.ofPlatform()
        .daemon()
        .start(
            () -> {
              while (true) {
                blas.gemm(1, a, a, 0, c);
              }
            });
    for (int turn = 0; turn < COLLECTIONS; turn++) {
      Thread.sleep(5);
      System.gc();
    }
  }
}
