package dev.jetblast.conformance;

import static dev.jetblast.ElementType.F32;
import static dev.jetblast.conformance.KnownFaultsTest.assertAll;
import static dev.jetblast.conformance.KnownFaultsTest.filled;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.jetblast.Blas;
import dev.jetblast.Device;
import dev.jetblast.DriverException;
import dev.jetblast.Event;
import dev.jetblast.Triangle;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Many threads, and things that are used after or while they are closed. */
class ThreadsTest {
  private static final int ROUNDS = Boolean.getBoolean("jetblast.long") ? 10 : 1;

  /** Uses buffers, offsets, an event and workspace. Only this caller's value gives its result. */
  static void mixedCalls(Blas blas, int value) {
    try (var a = blas.upload(filled(64, value));
        var c = blas.allocate(F32, 64);
        var offsets = blas.offsets(32, 0)) {
      var matrix = a.asColumnMajor(8, 8);
      blas.symm(1, matrix.symmetric(Triangle.LOWER), matrix, 0, c.asColumnMajor(8, 8));
      blas.axpy(1, a.asVector(0, 32, 1), c.asVector(0, 32, 1).batch(offsets));
      try (Event done = blas.event()) {
        blas.waitFor(done);
      }
      float wanted = 8f * value * value + value;
      assertThat(blas.iamax(c.asVector())).isZero();
      assertAll(c.toFloatArray(), wanted);
    }
  }

  private static void together(ExecutorService threads, int count, IntConsumer work)
      throws Exception {
    try (threads) {
      List<Callable<Object>> jobs =
          IntStream.range(0, count)
              .mapToObj(index -> Executors.callable(() -> work.accept(index)))
              .toList();
      for (Future<Object> job : threads.invokeAll(jobs)) {
        job.get();
      }
    }
  }

  @OnEveryDevice
  @EnabledIfSystemProperty(named = "jetblast.long", matches = "true")
  void threadsOfBothKindsOnOneDevice(Device device) throws Exception {
    crowd(List.of(device));
  }

  @Test
  void threadsOfBothKindsOnAllDevicesAtOnce() throws Exception {
    crowd(Targets.devices());
  }

  /** Runs 16 platform threads and then 1,000 virtual ones, on shared queues and on their own. */
  private static void crowd(List<Device> devices) throws Exception {
    List<Blas> shared = devices.stream().map(Device::open).toList();
    IntConsumer work =
        index -> {
          Blas blas = shared.get(index % shared.size());
          // Each queue pins 8 MiB, so only some of a thousand threads get their own.
          if (index / shared.size() % (index < 16 ? 2 : 25) == 0) {
            try (Blas own = blas.device().open()) {
              mixedCalls(own, index);
            }
          } else {
            mixedCalls(blas, index);
          }
        };
    try {
      together(
          Executors.newFixedThreadPool(16),
          16,
          index -> IntStream.range(0, 3 * ROUNDS).forEach(_ -> work.accept(index)));
      for (int round = 0; round < ROUNDS; round++) {
        together(Executors.newVirtualThreadPerTaskExecutor(), 1000, work);
      }
    } finally {
      shared.forEach(Blas::close);
    }
  }

  @OnEveryDevice
  void aCallThatRacesWithACloseIsRightOrThrows(Device device) throws Exception {
    for (int round = 0; round < 6 * ROUNDS; round++) {
      boolean closesQueue = round % 2 == 0;
      try (Blas blas = device.open();
          Blas borrower = device.open()) {
        var common = blas.upload(filled(1 << 17, 1));
        blas.finish();
        Semaphore rounds = new Semaphore(0);
        together(
            Executors.newFixedThreadPool(4),
            4,
            index -> {
              if (index == 0) {
                rounds.acquireUninterruptibly(6);
                (closesQueue ? (Runnable) blas::close : (Runnable) common::close).run();
                return;
              }
              Blas queue = index == 1 ? borrower : blas;
              Throwable end =
                  catchThrowable(
                      () -> {
                        while (true) {
                          mixedCalls(queue, index);
                          assertThat(queue.asum(common.asVector())).isEqualTo(1 << 17);
                          rounds.release();
                        }
                      });
              // A thread that has failed must not keep the closer waiting.
              rounds.release(6);
              assertThat(end).isInstanceOf(IllegalStateException.class);
            });
      }
    }
  }

  /** The products are long enough for the close to come while they are queued, or running. */
  @OnEveryDevice
  void closingDuringLongWorkGivesTheRightResultOrThrows(Device device) throws Exception {
    int side = device.isGpu() ? 4096 : 320;
    for (int round = 0; round < 2 * ROUNDS; round++) {
      boolean closesQueue = round % 2 == 0;
      try (Blas keeper = device.open();
          Blas worker = device.open()) {
        var input = worker.upload(filled(side * side, 1));
        var a = input.asColumnMajor(side, side);
        var c = keeper.allocate(F32, (long) side * side).asColumnMajor(side, side);
        keeper.finish();
        Runnable close = closesQueue ? worker::close : input::close;
        for (int call = 0; call < 5; call++) {
          worker.gemm(1, a, a, 1, c);
        }
        close.run();
        // Memory that came back too early would be handed out here, and zeroed.
        (closesQueue ? keeper : worker).allocate(F32, (long) side * side).close();
        worker.close();
        assertAll(c.toFloatArray(), 5 * side);

        var doomed = keeper.upload(filled(side * side, 1));
        var b = doomed.asColumnMajor(side, side);
        Semaphore begun = new Semaphore(0);
        Runnable multiply =
            () -> {
              while (true) {
                begun.release();
                keeper.gemm(1, b, b, 0, c);
                keeper.finish();
              }
            };
        together(
            Executors.newFixedThreadPool(2),
            2,
            index -> {
              if (index == 0) {
                Throwable end = catchThrowable(multiply::run);
                begun.release(3);
                assertThat(end).isInstanceOf(IllegalStateException.class);
              } else {
                begun.acquireUninterruptibly(3);
                doomed.close();
              }
            });
      }
    }
  }

  @OnEveryDevice
  void whatIsClosedIsRefusedAndMayBeClosedAgain(Device device) {
    Blas blas = device.open();
    var x = blas.upload(filled(64, 1));
    var closed = blas.upload(filled(64, 1));
    var view = closed.asVector();
    var offsets = blas.offsets(0);
    var batch = x.asVector().batch(offsets);
    Event event = blas.event();
    var indices = blas.allocateIndices(1);
    var input = List.of(blas.upload(filled(64, 1)).asColumnMajor(8, 8));
    var group = blas.group(input, input, List.of(x.asColumnMajor(8, 8)));
    for (int time = 0; time < 2; time++) {
      closed.close();
      offsets.close();
      event.close();
      indices.close();
      group.close();
    }
    assertThatIllegalStateException().isThrownBy(() -> blas.axpy(1, view, x.asVector()));
    assertThatIllegalStateException().isThrownBy(() -> blas.scal(2, batch));
    assertThatIllegalStateException().isThrownBy(() -> blas.waitFor(event));
    assertThatIllegalStateException().isThrownBy(() -> blas.iamax(x.asVector(), indices, 0));
    assertThatIllegalStateException().isThrownBy(() -> blas.gemm(1, group, 0));
    assertThatIllegalStateException().isThrownBy(() -> closed.write(0, new float[1]));
    assertThatIllegalStateException().isThrownBy(closed::toFloatArray);
    assertThatIllegalStateException().isThrownBy(indices::toArray);
    assertAll(x.toFloatArray(), 1);
    blas.close();
    blas.close();
    x.close();
    assertThatIllegalStateException().isThrownBy(x::toFloatArray);
    assertThatIllegalStateException().isThrownBy(() -> blas.allocate(F32, 1));
  }

  @OnEveryDevice
  void whatIsOfAnotherDeviceIsRefused(Device device) {
    List<Device> others = new ArrayList<>(Device.all());
    others.remove(device);
    for (Device another : others) {
      try (Blas blas = device.open();
          Blas other = another.open()) {
        var own = blas.upload(filled(4, 1)).asVector();
        var foreign = other.upload(filled(4, 1)).asVector();
        var input = List.of(other.upload(filled(4, 1)).asColumnMajor(2, 2));
        var group = other.group(input, input, List.of(other.allocate(F32, 4).asColumnMajor(2, 2)));
        assertThatIllegalArgumentException().isThrownBy(() -> blas.axpy(1, foreign, own));
        assertThatIllegalArgumentException().isThrownBy(() -> blas.axpy(1, own, foreign));
        assertThatIllegalArgumentException().isThrownBy(() -> blas.gemm(1, group, 0));
        assertThatIllegalArgumentException()
            .isThrownBy(() -> blas.scal(2, own.batch(other.offsets(0))));
        assertThatIllegalArgumentException()
            .isThrownBy(() -> blas.iamax(own, other.allocateIndices(1), 0));
        assertAll(own.toFloatArray(), 1);
      }
    }
  }

  @OnEveryDevice
  void runningOutOfMemoryLeavesTheQueueUsable(Device device) {
    try (Blas blas = device.open()) {
      assertThatExceptionOfType(DriverException.class)
          .isThrownBy(() -> blas.allocate(F32, 1L << 50));
      mixedCalls(blas, 3);
    }
  }
}
