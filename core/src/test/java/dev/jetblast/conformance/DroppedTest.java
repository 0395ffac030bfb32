package dev.jetblast.conformance;

import static dev.jetblast.ElementType.F32;
import static dev.jetblast.conformance.KnownFaultsTest.assertAll;
import static dev.jetblast.conformance.KnownFaultsTest.filled;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.jetblast.Blas;
import dev.jetblast.Device;
import dev.jetblast.DriverException;
import dev.jetblast.Epilogue;
import dev.jetblast.Internals;
import dev.jetblast.Programs;
import dev.jetblast.Triangle;
import dev.jetblast.internal.gpu.RecordingDriver;
import dev.jetblast.internal.memory.MemoryPressure;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** Programs that close nothing. */
class DroppedTest {
  private static final int MEBIBYTE = (1 << 20) / Float.BYTES;

  private static void collect() {
    MemoryPressure.of(DroppedTest.class).collectWhenFull();
  }

  private static long measure(Device device, String task) throws Exception {
    String output =
        Programs.runJava(Map.of("JETBLAST_DEVICE", device.id()), Child.class.getName(), task);
    assertThat(output.strip()).matches("(?s)(.*\n)?\\d+");
    return Long.parseLong(output.lines().toList().getLast());
  }

  @OnEveryDevice
  @EnabledOnOs(OS.LINUX)
  void droppingFourGibibytesOfBuffersStaysFlat(Device device) throws Exception {
    assertThat(measure(device, "drop")).as("growth of the peak in MiB").isLessThan(512);
  }

  @Test
  void holdingMuchMemoryCostsFewCollectionsAndReusingItNone() throws Exception {
    assertThat(measure(Device.of("cpu"), "hold")).isBetween(1L, 20L);
  }

  /** The JVM also collects for reasons of its own, so the log is searched for our requests. */
  @OnEveryAccelerator
  void aBufferThatCanNeverFitCostsNoCollection(Device device) throws Exception {
    String log =
        Programs.runJava(
            Map.of("JETBLAST_DEVICE", device.id()), "-Xlog:gc", Refusals.class.getName());
    assertThat(log).contains("each was refused").doesNotContain("System.gc()");
  }

  @OnEveryDevice
  void viewsKeepTheirBuffersOffsetsAndQueue(Device device) {
    Blas maker = device.open();
    var a = maker.upload(filled(4, 1)).asRowMajor(2, 2);
    var triangle = maker.upload(filled(4, 2)).asColumnMajor(2, 2).triangular(Triangle.LOWER);
    var batch = maker.upload(filled(8, 3)).asVector(0, 2, 1).batch(maker.offsets(6, 0));
    var bias = Epilogue.biasByRow(maker.upload(filled(2, 4)).asVector());
    var inputs = List.of(maker.upload(filled(4, 5)).asRowMajor(2, 2));
    var c = maker.allocate(F32, 4).asRowMajor(2, 2);
    var group = maker.group(inputs, inputs, List.of(c));
    maker.finish();
    maker = null;
    inputs = null;
    collect();
    try (Blas blas = device.open()) {
      // Memory that came back too early would be handed out here, and zeroed.
      Stream.generate(() -> blas.allocate(F32, 8)).limit(20).forEach(_ -> blas.finish());
      blas.gemm(1, group, 0);
      blas.gemm(1, a, a, 1, c, bias);
      blas.trmv(triangle, batch.item(1));
      blas.finish();
      assertAll(c.toFloatArray(), 56);
      assertThat(batch.toFloatArray()).containsExactly(3, 3, 6, 12);
    }
  }

  @Test
  void aSegmentThatWasGivenOutOutlivesItsDroppedBufferAndQueue() {
    MemorySegment segment = Device.of("cpu").open().upload(filled(8, 7)).segment();
    collect();
    assertAll(segment.toArray(JAVA_FLOAT), 7);
  }

  static final class Refusals {
    private Refusals() {}

    public static void main(String[] arguments) {
      Device device = Device.best();
      try (Blas blas = device.open()) {
        refuse(blas, 2 * device.memoryBytes(), "OUT_OF_MEMORY|more than the memory");
        long largest = Internals.gpu(blas).context().driver().traits().largestAllocation();
        // NVIDIA serves more than it promises.
        if (!device.isGpu()) {
          refuse(blas, largest + 8, "more than the (largest allocation|memory)");
        }
        blas.allocate(F32, 1).close();
      }
      System.out.println("each was refused");
    }

    private static void refuse(Blas blas, long bytes, String reason) {
      assertThatExceptionOfType(DriverException.class)
          .isThrownBy(() -> blas.allocate(F32, bytes / Float.BYTES))
          .withMessageMatching(".*(" + reason + ").*");
    }
  }

  static final class Child {
    private Child() {}

    public static void main(String[] arguments) throws IOException {
      try (Blas blas = Device.best().open()) {
        System.out.println(
            arguments[0].equals("drop") ? growthOnDropping(blas) : collectionsOnHolding());
      }
    }

    private static long growthOnDropping(Blas blas) throws IOException {
      blas.allocate(F32, MEBIBYTE).close();
      blas.finish();
      long before = peakMebibytes();
      for (int buffer = 0; buffer < 4096; buffer++) {
        var _ = blas.allocate(F32, MEBIBYTE);
      }
      blas.finish();
      return peakMebibytes() - before;
    }

    private static long collectionsOnHolding() {
      for (int round = 0; round < 10; round++) {
        try (Blas blas = new RecordingDriver(RecordingDriver.HOPPER).open()) {
          var held = Stream.generate(() -> blas.allocate(F32, 4 * MEBIBYTE)).limit(1024).toList();
          held.forEach(buffer -> buffer.close());
        }
      }
      return fullCollections();
    }

    private static long fullCollections() {
      return ManagementFactory.getGarbageCollectorMXBeans().stream()
          .filter(collector -> collector.getName().equals("MarkSweepCompact"))
          .mapToLong(GarbageCollectorMXBean::getCollectionCount)
          .sum();
    }

    private static long peakMebibytes() throws IOException {
      String status = Files.readString(Path.of("/proc/self/status"));
      return Long.parseLong(status.replaceFirst("(?s).*VmHWM:\\s*(\\d+).*", "$1")) >> 10;
    }
  }
}
