package dev.jetblast.conformance;

import static dev.jetblast.ElementType.C32;
import static dev.jetblast.ElementType.F16;
import static dev.jetblast.ElementType.F32;
import static dev.jetblast.ElementType.F64;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jetblast.Blas;
import dev.jetblast.Device;
import dev.jetblast.DeviceBuffer;
import dev.jetblast.ElementType;
import dev.jetblast.Event;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Uploads and downloads: staged by one thread or several, converted, and pinned. */
class TransferTest {
  /** Even in 16 bits this is shared among threads, and ends in a part of a piece. */
  private static final int LARGE = 5_000_002;

  /** Integers that every type holds exactly. */
  private static float[] values(int length) {
    SplittableRandom random = new SplittableRandom(length);
    float[] values = new float[length];
    for (int index = 0; index < length; index++) {
      values[index] = random.nextInt(1, 256);
    }
    return values;
  }

  private static void assertSameBytes(MemorySegment actual, MemorySegment wanted) {
    assertThat(actual.mismatch(wanted)).as("the first byte that differs").isEqualTo(-1);
  }

  @OnEveryDevice
  void arraysComeBackExactlyAndTheirNeighboursStay(Device device) {
    for (int length : new int[] {0, 2, 300_002, LARGE}) {
      float[] floats = values(length);
      double[] doubles = new double[length];
      Arrays.setAll(doubles, index -> floats[index]);
      for (ElementType type : ElementType.all().stream().filter(device::supports).toList()) {
        int components = type.isComplex() ? 2 : 1;
        try (Blas blas = device.open()) {
          DeviceBuffer<?> buffer = blas.allocate(type, length / components + 4);
          buffer.write(3, floats);
          double[] wide = new double[length];
          buffer.read(3, wide);
          assertThat(Arrays.mismatch(wide, doubles)).as("%s of %d", type, length).isEqualTo(-1);
          buffer.write(2, doubles);
          if (type.bytes() / components < Double.BYTES) {
            float[] narrow = new float[length];
            buffer.read(2, narrow);
            assertThat(Arrays.mismatch(narrow, floats)).as("%s of %d", type, length).isEqualTo(-1);
          }
          double[] edge = new double[components];
          for (long position : new long[] {1, buffer.length() - 1}) {
            buffer.read(position, edge);
            assertThat(edge).containsOnly(0);
          }
        }
      }
    }
  }

  @OnEveryDevice
  void segmentsOfEveryKindAndAlignmentGoBothWays(Device device) {
    MemorySegment wanted = MemorySegment.ofArray(values(LARGE));
    long bytes = wanted.byteSize();
    try (Blas blas = device.open();
        Arena confined = Arena.ofConfined();
        Arena shared = Arena.ofShared()) {
      for (MemorySegment whole :
          List.of(
              confined.allocate(bytes + 2),
              shared.allocate(bytes + 2),
              MemorySegment.ofArray(new byte[(int) bytes + 2]),
              blas.allocatePinned(bytes + 2, confined))) {
        MemorySegment host = whole.asSlice(1, bytes);
        for (boolean queued : List.of(false, true)) {
          try (var buffer = blas.allocate(F32, LARGE + 1)) {
            host.copyFrom(wanted);
            if (queued) {
              buffer.enqueueWrite(1, host.asReadOnly());
              blas.finish();
              buffer.enqueueRead(1, host.fill((byte) 0));
              blas.finish();
            } else {
              buffer.write(1, host.asReadOnly());
              buffer.read(1, host.fill((byte) 0));
            }
            assertSameBytes(host, wanted);
          }
        }
        assertSameBytes(whole.asSlice(0, 1), whole.asSlice(bytes + 1));
        assertSameBytes(whole.asSlice(0, 1), MemorySegment.ofArray(new byte[1]));
      }
    }
  }

  @OnEveryDevice
  void pinnedTransfersTakeTheirTurnAndTheMemoryOutlivesItsQueue(Device device) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment host;
      try (Blas first = device.open()) {
        host = first.allocatePinned(4096, arena);
        assertThat(first.allocatePinned(0, arena).byteSize()).isZero();
      }
      assertThat(host.address() % 64).isZero();
      assertThat(host.toArray(JAVA_FLOAT)).hasSize(1024).containsOnly(0);
      host.setAtIndex(JAVA_FLOAT, 7, 3);
      try (Blas blas = device.open()) {
        var x = blas.allocate(F32, 512);
        x.enqueueWrite(0, host.asSlice(0, 2048));
        blas.scal(2, x.asVector());
        x.enqueueRead(0, host.asSlice(2048));
        blas.scal(2, x.asVector());
        try (Event done = blas.event()) {
          done.await();
        }
      }
      assertThat(host.getAtIndex(JAVA_FLOAT, 512 + 7)).isEqualTo(6);
    }
  }

  @OnEveryDevice
  void anArenaMayBeClosedWhileItsCopiesAreQueued(Device device) {
    float[] wanted = values(LARGE);
    try (Blas blas = device.open()) {
      var buffer = blas.allocate(F32, LARGE);
      try (Arena arena = Arena.ofShared()) {
        MemorySegment host = blas.allocatePinned(4L * LARGE, arena);
        host.copyFrom(MemorySegment.ofArray(wanted));
        for (int round = 0; round < 4; round++) {
          buffer.enqueueWrite(0, host);
          buffer.enqueueRead(0, host);
        }
      }
      assertThat(Arrays.mismatch(buffer.toFloatArray(), wanted)).isEqualTo(-1);
    }
  }

  @OnEveryDevice
  void aCloseThatRacesWithTransfersEndsThemWithAnException(Device device) {
    try (Blas blas = device.open()) {
      var buffer = blas.allocate(F32, LARGE);
      for (boolean pinned : List.of(false, true)) {
        Arena arena = Arena.ofShared();
        MemorySegment host =
            pinned ? blas.allocatePinned(4L * LARGE, arena) : arena.allocate(4L * LARGE);
        CompletableFuture<Boolean> running = new CompletableFuture<>();
        CompletableFuture<?> closed =
            running.thenRunAsync(arena::close, Thread.ofPlatform()::start);
        assertThatIllegalStateException()
            .isThrownBy(
                () -> {
                  while (!closed.isCompletedExceptionally()) {
                    buffer.enqueueWrite(0, host);
                    buffer.enqueueRead(0, host);
                    running.complete(true);
                    blas.finish();
                  }
                });
        closed.join();
      }
      float[] wanted = values(LARGE);
      buffer.write(0, wanted);
      assertThat(Arrays.mismatch(buffer.toFloatArray(), wanted)).isEqualTo(-1);
    }
  }

  @OnEveryDevice
  void anInterruptIsKeptAndStopsNothing(Device device) {
    float[] wanted = values(LARGE);
    try (Blas blas = device.open()) {
      Thread.currentThread().interrupt();
      float[] actual = blas.upload(wanted).toFloatArray();
      assertThat(Thread.interrupted()).isTrue();
      assertThat(Arrays.mismatch(actual, wanted)).isEqualTo(-1);
    }
  }

  @OnEveryDevice
  void badArgumentsAreRefusedBeforeAnythingMoves(Device device) {
    Blas blas = device.open();
    try (blas;
        Arena arena = Arena.ofConfined()) {
      var buffer = blas.upload(new float[] {1, 2});
      MemorySegment pinned = blas.allocatePinned(8, arena);
      Arena closedArena = Arena.ofConfined();
      MemorySegment closed = blas.allocatePinned(8, closedArena);
      closedArena.close();
      List<Consumer<MemorySegment>> reads =
          List.of(host -> buffer.read(0, host), host -> buffer.enqueueRead(0, host));
      List<Consumer<MemorySegment>> writes =
          List.of(host -> buffer.write(0, host), host -> buffer.enqueueWrite(0, host));
      for (var move : Stream.concat(reads.stream(), writes.stream()).toList()) {
        assertThatIllegalStateException().isThrownBy(() -> move.accept(closed));
        assertThatIllegalArgumentException().isThrownBy(() -> move.accept(pinned.asSlice(1)));
        assertThatIllegalArgumentException().isThrownBy(() -> move.accept(arena.allocate(12)));
        assertThatThrownBy(
                CompletableFuture.runAsync(() -> move.accept(pinned), Thread.ofPlatform()::start)
                    ::join)
            .hasCauseInstanceOf(WrongThreadException.class);
      }
      for (var read : reads) {
        assertThatIllegalArgumentException()
            .isThrownBy(() -> read.accept(pinned.asReadOnly()))
            .withMessageContaining("read-only");
      }
      assertThatIllegalArgumentException().isThrownBy(() -> buffer.read(1, new float[2]));
      assertThatIllegalArgumentException()
          .isThrownBy(() -> blas.allocate(C32, 2).read(0, new float[3]))
          .withMessageContaining("pairs");
      if (device.supports(F64)) {
        assertThatIllegalArgumentException()
            .isThrownBy(() -> blas.allocate(F64, 2).read(0, new float[2]))
            .withMessageContaining("would round");
      }
      assertThatIllegalArgumentException().isThrownBy(() -> blas.allocatePinned(-1, arena));
      assertThatIllegalStateException().isThrownBy(() -> blas.allocatePinned(8, closedArena));
      assertThat(buffer.toFloatArray()).containsExactly(1, 2);
      assertThat(pinned.toArray(JAVA_FLOAT)).containsOnly(0);
    }
    assertThatIllegalStateException().isThrownBy(() -> blas.allocatePinned(8, Arena.ofAuto()));
  }

  @Test
  void aBufferMayBeWrittenFromTheArrayThatItWraps() {
    float[] before = values(LARGE);
    float[] array = before.clone();
    MemorySegment whole = MemorySegment.ofArray(array);
    try (Blas blas = Device.of("cpu").open()) {
      blas.wrap(F32, whole).write(1, whole.asSlice(0, whole.byteSize() - 4));
      assertThat(Arrays.mismatch(array, 1, LARGE, before, 0, LARGE - 1)).isEqualTo(-1);
      whole.copyFrom(MemorySegment.ofArray(before));
      var halves = blas.wrap(F16, whole);
      halves.write(0, array);
      halves.read(0, array);
      assertThat(Arrays.mismatch(array, before)).isEqualTo(-1);
    }
  }
}
