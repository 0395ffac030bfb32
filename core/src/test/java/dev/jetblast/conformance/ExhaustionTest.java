package dev.jetblast.conformance;

import static dev.jetblast.ElementType.F32;
import static dev.jetblast.conformance.KnownFaultsTest.assertAll;
import static dev.jetblast.conformance.KnownFaultsTest.filled;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jetblast.Blas;
import dev.jetblast.Device;
import dev.jetblast.DeviceBuffer;
import dev.jetblast.DriverException;
import dev.jetblast.Triangle;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.Isolated;

/** Really fills a GPU, so nothing else should be using it. */
@Isolated
@Execution(ExecutionMode.SAME_THREAD)
@EnabledIfSystemProperty(named = "jetblast.long", matches = "true")
class ExhaustionTest {
  private static final long SMALLEST_PIECE = 32L << 20;
  private static final String FULL = "OUT_OF_MEMORY|ALLOCATION_FAILURE";

  /** Allocates ever smaller buffers until none fits, and returns their bytes. */
  private static long fill(Blas blas, List<DeviceBuffer<?>> held) {
    long total = 0;
    for (long piece = 1L << 31; piece >= SMALLEST_PIECE; ) {
      try {
        held.add(blas.allocate(F32, piece / Float.BYTES));
        blas.finish();
        total += piece;
        assumeTrue(total <= blas.device().memoryBytes(), "the driver swaps buffers to the host");
      } catch (DriverException full) {
        assertThat(full.code()).containsPattern(FULL);
        piece /= 8;
      }
    }
    return total;
  }

  @OnEveryDevice
  void aFullDeviceThrowsAndStaysUsable(Device device) {
    assumeTrue(device.isGpu(), "the system would kill the process instead");
    try (Blas blas = device.open()) {
      int side = 6000;
      var a = blas.upload(filled(side * side, 1)).asColumnMajor(side, side);
      var c = blas.allocate(F32, (long) side * side).asColumnMajor(side, side);
      Runnable needingWorkspace = () -> blas.symm(1, a.symmetric(Triangle.LOWER), a, 0, c);
      List<DeviceBuffer<?>> held = new ArrayList<>();
      long room = fill(blas, held);
      assertThat(room).isGreaterThan(device.memoryBytes() / 2);
      DriverException full = catchThrowableOfType(DriverException.class, needingWorkspace::run);
      assertThat(full).hasMessageFindingMatch(FULL);
      System.out.println(device + " took " + (room >> 20) + " MiB, then: " + full.getMessage());

      held.forEach(DeviceBuffer::close);
      needingWorkspace.run();
      assertAll(c.toFloatArray(), side);
      ThreadsTest.mixedCalls(blas, 3);

      // The driver's own view of what a queue leaves behind.
      for (int cycle = 0; cycle < 50; cycle++) {
        try (Blas other = device.open()) {
          other.symm(1, a.symmetric(Triangle.LOWER), a, 0, c);
          var _ = other.allocate(F32, 1 << 24);
        }
      }
      assertThat(fill(blas, held)).isGreaterThan(room - (512 << 20));
    }
  }
}
