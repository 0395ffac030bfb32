package dev.jetblast.internal.gpu;

import static dev.jetblast.ElementType.F32;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jetblast.Blas;
import dev.jetblast.DeviceBuffer;
import dev.jetblast.DriverException;
import dev.jetblast.Internals;
import dev.jetblast.internal.driver.Driver;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;

/** Transfers on a driver that copies as late as it may, and fails at each of its steps in turn. */
class TransferFaultsTest {
  private static final Set<String> FAILING = Set.of("pin", "upload", "download", "record");

  /** Shared among threads, with a short last piece. */
  private static final int LARGE = (2 << 20) + 5;

  private record Copy(MemorySegment host, MemorySegment device, boolean up) {}

  private final RecordingDriver books = new RecordingDriver(RecordingDriver.HOPPER);
  private final MemorySegment deviceMemory = Arena.ofAuto().allocate(JAVA_FLOAT, LARGE);
  private final ArrayDeque<Copy> queued = new ArrayDeque<>();
  private final Map<Object, Long> copiesBeforeEvent = new HashMap<>();
  private long copiesDone;
  private int stepsToFailure;

  private synchronized Object answer(Method method, Object[] arguments) throws Exception {
    String name = method.getName();
    if (FAILING.contains(name) && --stepsToFailure == 0) {
      throw new DriverException(name, "INJECTED", "");
    }
    Object result = method.invoke(books, arguments);
    switch (name) {
      case "upload" -> enqueue((MemorySegment) arguments[1], (long) arguments[3], true);
      case "download" -> enqueue((MemorySegment) arguments[3], (long) arguments[2], false);
      case "record" -> copiesBeforeEvent.put(result, copiesDone + queued.size());
      case "await" -> copyUpTo(copiesBeforeEvent.get(arguments[0]));
      case "finish" -> copyUpTo(copiesDone + queued.size());
      case "unpin" ->
          assertThat(queued)
              .as("copies that are queued on freed memory")
              .noneMatch(
                  copy ->
                      ((Driver.Pinned) arguments[1])
                          .segment()
                          .asOverlappingSlice(copy.host)
                          .isPresent());
      default -> {}
    }
    return result;
  }

  private void enqueue(MemorySegment host, long byteOffset, boolean up) {
    MemorySegment byAddress = MemorySegment.ofAddress(host.address()).reinterpret(host.byteSize());
    queued.add(new Copy(byAddress, deviceMemory.asSlice(byteOffset, host.byteSize()), up));
  }

  private void copyUpTo(long count) {
    for (; copiesDone < count; copiesDone++) {
      Copy copy = queued.remove();
      (copy.up ? copy.device : copy.host).copyFrom(copy.up ? copy.host : copy.device);
    }
  }

  private GpuContext context() {
    return Internals.untuned(
        (Driver)
            Proxy.newProxyInstance(
                Driver.class.getClassLoader(),
                new Class<?>[] {Driver.class},
                (_, method, arguments) -> answer(method, arguments)));
  }

  /** After each failure, the queue must still move the right bytes and then free all it holds. */
  private void failAtEachStep(int length, BiConsumer<Blas, DeviceBuffer<?>> transfer) {
    float[] sent = new float[length];
    float[] received = new float[length];
    int step = 0;
    for (boolean failed = true; failed; ) {
      try (GpuContext context = context();
          Blas blas = Internals.open(GpuExecutor.create(context))) {
        DeviceBuffer<?> buffer = blas.allocate(F32, length);
        stepsToFailure = ++step;
        try {
          transfer.accept(blas, buffer);
          assertThat(stepsToFailure).as("no failure is swallowed").isPositive();
          failed = false;
        } catch (DriverException failure) {
          assertThat(failure).hasMessageContaining("INJECTED");
        }
        stepsToFailure = 0;
        Arrays.fill(sent, step);
        buffer.write(0, sent);
        buffer.read(0, received);
        assertThat(Arrays.mismatch(received, sent)).as("after step %d", step).isEqualTo(-1);
      }
      assertThat(books.live).as("after step %d", step).isEmpty();
    }
    assertThat(step).isGreaterThan(3);
  }

  @Test
  void stagedTransfersFailCleanly() {
    for (int length : new int[] {200_000, LARGE}) {
      float[] array = new float[length];
      failAtEachStep(length, (_, buffer) -> buffer.write(0, array));
      failAtEachStep(length, (_, buffer) -> buffer.read(0, array));
    }
  }

  @Test
  void pinnedMemoryIsFreedOnlyAfterItsCopies() {
    failAtEachStep(
        100,
        (blas, buffer) -> {
          try (Arena arena = Arena.ofConfined()) {
            MemorySegment host = blas.allocatePinned(400, arena);
            buffer.enqueueWrite(0, host);
            buffer.enqueueRead(0, host);
          }
        });
  }

  @Test
  void pinnedTransfersAreSingleCopiesThatNothingWaitsFor() {
    try (GpuContext context = context();
        Blas blas = Internals.open(GpuExecutor.create(context));
        Arena arena = Arena.ofConfined()) {
      DeviceBuffer<?> buffer = blas.allocate(F32, LARGE);
      MemorySegment host = blas.allocatePinned(4L * LARGE + 8, arena).asSlice(8);
      buffer.enqueueWrite(0, host);
      buffer.enqueueRead(0, host);
      assertThat(copiesDone).isZero();
      assertThat(queued).hasSize(2).allMatch(copy -> copy.host.address() == host.address());
    }
    assertThat(books.live).isEmpty();
  }
}
