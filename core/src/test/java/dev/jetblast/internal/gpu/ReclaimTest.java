package dev.jetblast.internal.gpu;

import static dev.jetblast.ElementType.F32;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.jetblast.Blas;
import dev.jetblast.DriverException;
import dev.jetblast.Internals;
import dev.jetblast.Triangle;
import dev.jetblast.Warned;
import dev.jetblast.internal.device.ManagedQueue;
import dev.jetblast.internal.driver.Driver;
import dev.jetblast.internal.memory.MemoryPressure;
import dev.jetblast.internal.operation.Executor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What the driver sees of resources that a program drops. */
@Timeout(60)
class ReclaimTest {
  private final RecordingDriver driver = new RecordingDriver(RecordingDriver.HOPPER);

  /** Collects, and waits until what was dropped has been released. */
  private static void collect() {
    MemoryPressure.of(ReclaimTest.class).collectWhenFull();
  }

  /** A context that tells the hook the name of each call before the driver gets it. */
  private GpuContext hooked(Consumer<String> hook) {
    return Internals.untuned(
        (Driver)
            Proxy.newProxyInstance(
                Driver.class.getClassLoader(),
                new Class<?>[] {Driver.class},
                (_, method, arguments) -> {
                  hook.accept(method.getName());
                  try {
                    return method.invoke(driver, arguments);
                  } catch (InvocationTargetException thrown) {
                    throw thrown.getCause();
                  }
                }));
  }

  private static Blas open(GpuContext context) {
    return Internals.open(GpuExecutor.create(context));
  }

  /** A local variable, even an unnamed one, would keep it reachable in the interpreter. */
  private static void drop(Object unused) {}

  private static void dropOneOfEach(Blas blas) {
    var a = List.of(blas.upload(new float[4]).asRowMajor(2, 2));
    var _ = blas.group(a, a, List.of(blas.allocate(F32, 4).asRowMajor(2, 2)));
    var _ = blas.allocateIndices(3);
    var _ = blas.offsets(0, 8);
    var _ = blas.event();
  }

  @Test
  void eachKindOfResourceIsReclaimedAndThenItsQueue() {
    dropOneOfEach(driver.open());
    collect();
    assertThat(driver.live).isEmpty();

    try (Blas blas = driver.open()) {
      for (int round = 0; round < 100; round++) {
        dropOneOfEach(blas);
      }
      collect();
      assertThat(driver.live).as("the queue, its staging ring and that ring's events").hasSize(18);
    }
    assertThat(driver.live).isEmpty();
  }

  @Test
  void memoryIsFreedBehindEveryQueueThatUsedIt() {
    List<String> calls = new CopyOnWriteArrayList<>();
    GpuContext context = hooked(calls::add);
    try (Blas owner = open(context);
        Blas borrower = open(context)) {
      borrower.scal(2, owner.allocate(F32, 8).asVector());
      collect();
      assertThat(calls)
          .filteredOn(name -> name.matches("launch|record|await|free"))
          .containsExactly("launch", "record", "record", "await", "await", "free");
    }
  }

  @Test
  void whatHasGivenOutItsHandleStays() {
    long memory = driver.open().allocate(F32, 8).handle();
    long indices = driver.open().allocateIndices(8).handle();
    long event = driver.open().event().handle();
    long queue = driver.open().queueHandle();
    collect();
    assertThat(driver.live).contains(memory, indices, event, queue).hasSize(7);
  }

  @Test
  void aCallKeepsItsQueueAndItsOperands() {
    List<Integer> liveDuringCalls = new CopyOnWriteArrayList<>();
    Thread caller = Thread.currentThread();
    GpuContext context =
        hooked(
            name -> {
              if (name.matches("compile|finish") && Thread.currentThread().equals(caller)) {
                collect();
                liveDuringCalls.add(driver.live.size());
              }
            });
    open(context).finish();
    open(context).scal(2, open(context).allocate(F32, 8).asVector());
    assertThat(liveDuringCalls).containsExactly(1, 3);
    assertThat(driver.launches).hasSize(1);
  }

  @Test
  void aFullDeviceMakesRoomForBuffersAndWorkspace() {
    long all = RecordingDriver.HOPPER.memoryBytes() / Float.BYTES;
    try (Blas blas = driver.open();
        Blas other = driver.open()) {
      var a = blas.allocate(F32, 1 << 20).asColumnMajor(1024, 1024);
      var c = blas.allocate(F32, 1 << 20).asColumnMajor(1024, 1024);
      try (var most = blas.allocate(F32, all - (10 << 20))) {
        // These are too small to prompt a collection by their growth.
        for (int round = 0; round < 3; round++) {
          drop(other.allocate(F32, 8 << 20));
        }
        blas.symm(1, a.symmetric(Triangle.LOWER), a, 0, c);
        assertThatExceptionOfType(DriverException.class)
            .isThrownBy(() -> blas.allocate(F32, most.length()));
      }
    }
  }

  @Test
  void aLackOfMemoryThatShowsOnlyAtTheFirstUseIsRetriedToo() {
    for (String use : List.of("fillWithZeros", "pin", "upload")) {
      AtomicInteger uses = new AtomicInteger();
      Consumer<String> lazy =
          name -> {
            if (name.equals(use) && uses.getAndIncrement() == 0) {
              throw new DriverException(name, "CL_MEM_OBJECT_ALLOCATION_FAILURE", "");
            }
          };
      try (Blas blas = open(hooked(lazy))) {
        blas.allocate(F32, 8).write(0, new float[8]);
      }
      assertThat(uses).hasValue(2);
    }
  }

  @Test
  void aBusyQueueHoldsUpNoOther() throws InterruptedException {
    Semaphore waiting = new Semaphore(0);
    Semaphore done = new Semaphore(0);
    Semaphore freed = new Semaphore(0);
    Consumer<String> busy =
        name -> {
          if (name.equals("await")) {
            waiting.release();
            done.acquireUninterruptibly();
          }
        };
    try (Blas stuck = open(hooked(busy));
        Blas idle = open(hooked(name -> freed.release(name.equals("free") ? 1 : 0)))) {
      drop(stuck.allocate(F32, 8));
      System.gc();
      assertThat(waiting.tryAcquire(10, SECONDS)).isTrue();
      drop(idle.allocate(F32, 8));
      System.gc();
      boolean freedMeanwhile = freed.tryAcquire(10, SECONDS);
      done.release();
      assertThat(freedMeanwhile).isTrue();
    }
    assertThat(driver.live).isEmpty();
  }

  @Test
  void aFailureIsReportedAndTheRestIsStillReclaimed() throws Exception {
    AtomicBoolean failed = new AtomicBoolean();
    Consumer<String> failingOnce =
        name -> {
          if (name.equals("await") && !failed.getAndSet(true)) {
            throw new DriverException(name, "LOST_IN_RECLAIM", "");
          }
        };
    Warned.Work work =
        () -> {
          dropOneOfEach(open(hooked(failingOnce)));
          collect();
          // The reclaimer may have closed the queue before collect() looked, and warns after that.
          while (Warned.containing("LOST_IN_RECLAIM").isEmpty()) {
            Thread.sleep(10);
          }
        };
    assertThat(Warned.about(Path.of("LOST_IN_RECLAIM"), work)).hasSize(1);
    assertThat(driver.live).isEmpty();
  }

  @Test
  void theApiPassesEveryMethodOnToItsExecutor() {
    assertThat(ManagedQueue.class.getMethods())
        .noneMatch(method -> method.getDeclaringClass() == Executor.class);
  }
}
