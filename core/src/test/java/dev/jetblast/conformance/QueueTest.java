package dev.jetblast.conformance;

import static dev.jetblast.ElementType.BF16;
import static dev.jetblast.ElementType.F16;
import static dev.jetblast.ElementType.F32;
import static dev.jetblast.conformance.ArgumentsTest.refused;
import static dev.jetblast.conformance.KnownFaultsTest.assertAll;
import static dev.jetblast.conformance.KnownFaultsTest.filled;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jetblast.Backend;
import dev.jetblast.Blas;
import dev.jetblast.Device;
import dev.jetblast.Event;
import dev.jetblast.Internals;
import dev.jetblast.internal.driver.Driver;
import dev.jetblast.internal.driver.opencl.OpenClAdapter;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** Transfers, events, and memory that is not ours. */
class QueueTest {
  @OnEveryDevice
  void transfersLongerThanTheStagingRingArriveWhole(Device device) {
    byte[] bytes = new byte[(19 << 20) + 12];
    new Random(1).nextBytes(bytes);
    try (Blas blas = device.open();
        Arena arena = Arena.ofConfined()) {
      var buffer = blas.allocate(F32, bytes.length / 4 + 3);
      buffer.write(3, MemorySegment.ofArray(bytes));
      MemorySegment back = arena.allocate(bytes.length);
      buffer.read(3, back);
      assertThat(back.mismatch(MemorySegment.ofArray(bytes))).isEqualTo(-1);
      assertThat(buffer.asVector(0, 3, 1).toFloatArray()).containsExactly(0, 0, 0);
    }
  }

  @OnEveryDevice
  void anArrayMayChangeAsSoonAsItIsUploadedAndReusedMemoryIsZeroed(Device device) {
    try (Blas blas = device.open()) {
      float[] values = filled(1001, 5);
      try (var buffer = blas.upload(values)) {
        values[0] = 9;
        assertAll(buffer.toFloatArray(), 5);
      }
      assertAll(blas.allocate(F32, 1001).toFloatArray(), 0);
    }
  }

  @OnEveryDevice
  void sixteenBitTypesRoundToNearestEven(Device device) {
    try (Blas blas = device.open()) {
      var halves =
          blas.upload(F16, new float[] {2048, 2050, 65504, 0x1p-24f, Float.NaN}).asVector();
      blas.axpy(1, blas.upload(F16, new float[] {1, 1, 16, 0x1p-24f, 1}).asVector(), halves);
      assertThat(halves.toFloatArray())
          .isEqualTo(new float[] {2048, 2052, Float.POSITIVE_INFINITY, 0x1p-23f, Float.NaN});
      var brains =
          blas.upload(BF16, new float[] {257, 259, Float.NaN, Float.NEGATIVE_INFINITY}).asVector();
      blas.axpy(1, blas.upload(BF16, new float[] {1, -1, 1, 1}).asVector(), brains);
      assertThat(brains.toFloatArray())
          .isEqualTo(new float[] {256, 260, Float.NaN, Float.NEGATIVE_INFINITY});
    }
  }

  @OnEveryDevice
  void aQueueWaitsForAnotherAndAClosedBufferOutlivesItsWork(Device device) {
    try (Blas first = device.open();
        Blas second = device.open()) {
      var ones = first.upload(filled(1 << 20, 1));
      var sum = first.allocate(F32, 1 << 20);
      for (int call = 0; call < 50; call++) {
        first.axpy(1, ones.asVector(), sum.asVector());
      }
      try (Event summed = first.event()) {
        second.waitFor(summed);
      }
      var copy = second.allocate(F32, 1 << 20);
      second.copy(sum.asVector(), copy.asVector());
      sum.close();
      assertAll(first.allocate(F32, 1 << 20).toFloatArray(), 0);
      assertAll(copy.toFloatArray(), 50);
    }
  }

  @OnEveryDevice
  void virtualThreadsShareAQueue(Device device) throws Exception {
    try (Blas blas = device.open();
        var threads = Executors.newVirtualThreadPerTaskExecutor()) {
      var results = new ArrayList<Future<float[]>>();
      for (int index = 0; index < 100; index++) {
        float value = index;
        results.add(
            threads.submit(
                () -> {
                  try (var x = blas.upload(filled(64, value))) {
                    Thread.sleep(1);
                    blas.axpy(1, x.asVector(), x.asVector());
                    return x.toFloatArray();
                  }
                }));
      }
      for (int index = 0; index < 100; index++) {
        assertAll(results.get(index).get(), 2 * index);
      }
    }
  }

  @OnEveryAccelerator
  void handlesCanBeTakenOutAndWrappedAndAreNotFreed(Device device) {
    try (Blas owner = device.open()) {
      var buffer = owner.upload(filled(8, 3));
      try (Blas guest =
          device.backend() == Backend.CUDA
              ? Blas.wrapCudaStream(device, owner.queueHandle())
              : Blas.wrapOpenClQueue(owner.queueHandle())) {
        assertThat(guest.device()).isSameAs(device);
        var wrapped = guest.wrap(F32, buffer.handle(), 8);
        guest.axpy(1, wrapped.asVector(0, 4, 1), buffer.asVector(4, 4, 1));
        refused(
            "shares elements",
            () -> guest.axpy(1, wrapped.asVector(0, 4, 1), buffer.asVector(3, 4, 1)));
        refused("bytes", () -> guest.wrap(F32, buffer.handle(), 1L << 40));
        assertThat(guest.event().handle()).isNotZero();
      }
      owner.axpy(1, buffer.asVector(), buffer.asVector());
      assertThat(buffer.toFloatArray()).containsExactly(6, 6, 6, 6, 12, 12, 12, 12);
    }
  }

  @OnEveryAccelerator
  void worksInTheCallersOwnContext(Device device) {
    try (Blas ours = device.open()) {
      boolean cuda = device.backend() == Backend.CUDA;
      int index = Integer.parseInt(device.id().substring(device.id().indexOf(':') + 1));
      Driver driver =
          cuda
              ? Internals.gpu(ours).context().driver()
              : OpenClAdapter.discover().adapters().get(index).open();
      long queue = driver.createQueue();
      long memory = driver.allocate(16);
      for (int round = 1; round <= 2; round++) {
        try (Blas blas = cuda ? Blas.wrapCudaStream(device, queue) : Blas.wrapOpenClQueue(queue)) {
          var wrapped = blas.wrap(F32, memory, 4);
          if (round == 1) {
            wrapped.write(0, filled(4, 1));
          }
          blas.axpy(2, blas.upload(filled(4, 1)).asVector(), wrapped.asVector());
          assertAll(wrapped.toFloatArray(), 1 + 2 * round);
        }
      }
      driver.free(memory);
      driver.releaseQueue(queue, false);
      if (!cuda) {
        driver.close();
      }
    }
  }

  @Test
  void theHostWorksInPlaceOnArraysAndConfinedSegments() {
    int length = 1 << 20;
    float[] array = filled(length, 2);
    try (Blas blas = Device.of("cpu").open();
        Arena arena = Arena.ofConfined()) {
      MemorySegment segment = arena.allocateFrom(JAVA_FLOAT, filled(length, 1));
      var onHeap = blas.wrap(F32, MemorySegment.ofArray(array));
      var readOnly = blas.wrap(F32, segment.asReadOnly());
      blas.axpy(3, readOnly.asVector(), onHeap.asVector());
      assertAll(array, 5);
      refused("read-only", () -> blas.copy(onHeap.asVector(), readOnly.asVector()));
      var shifted = blas.wrap(F32, segment.asSlice(4));
      refused(
          "shares elements",
          () -> blas.copy(readOnly.asVector(0, 2, 1), shifted.asVector(0, 2, 1)));
      shifted.close();
      assertThat(readOnly.segment().get(JAVA_FLOAT, 4)).isEqualTo(1);
    }
  }

  @Test
  void aReadOnlyWrapperHidesNoOverlapAndInventsNone() {
    float[] floats = filled(8, 1);
    byte[] bytes = new byte[32];
    ByteBuffer direct = ByteBuffer.allocateDirect(32);
    MemorySegment whole = MemorySegment.ofArray(floats);
    // Eight elements, and a read-only wrapper of the last six.
    var pairs =
        List.of(
            List.of(whole, whole.asReadOnly().asSlice(8)),
            List.of(
                whole, MemorySegment.ofBuffer(FloatBuffer.wrap(floats, 2, 6).asReadOnlyBuffer())),
            List.of(
                MemorySegment.ofArray(bytes),
                MemorySegment.ofBuffer(ByteBuffer.wrap(bytes).slice(8, 24).asReadOnlyBuffer())),
            List.of(
                MemorySegment.ofBuffer(direct),
                MemorySegment.ofBuffer(direct.asReadOnlyBuffer().position(8))));
    try (Blas blas = Device.of("cpu").open()) {
      for (var pair : pairs) {
        var output = blas.wrap(F32, pair.getFirst());
        var input = blas.wrap(F32, pair.getLast());
        var a = input.asRowMajor(2, 2);
        var c = output.asRowMajor(2, 2);
        refused("shares elements", () -> blas.gemm(1, a, a, 0, c));
        refused("shares elements", () -> blas.group(List.of(a), List.of(a), List.of(c)));
        refused("shares elements", () -> blas.copy(input.asVector(), output.asVector(0, 6, 1)));

        output.write(0, filled(8, 1));
        blas.axpy(1, input.asVector(), output.asVector(2, 6, 1));
        blas.axpy(2, input.asVector(0, 2, 1), output.asVector(0, 2, 1));
        assertThat(output.toFloatArray()).containsExactly(5, 5, 2, 2, 2, 2, 2, 2);
        float[] other = new float[8];
        blas.gemm(1, a, a, 0, blas.wrap(F32, MemorySegment.ofArray(other)).asRowMajor(2, 2));
        assertThat(other).containsExactly(8, 8, 8, 8, 0, 0, 0, 0);
      }
    }
  }
}
