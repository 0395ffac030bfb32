package dev.jetblast.internal.cpu.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jetblast.Blas;
import dev.jetblast.Device;
import dev.jetblast.ElementType;
import dev.jetblast.Programs;
import dev.jetblast.internal.trial.Call;
import dev.jetblast.internal.trial.Routine;
import dev.jetblast.internal.trial.Trial;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WorkersTest {
  private static final boolean LONG = Boolean.getBoolean("jetblast.long");

  @Test
  void eachUnitRunsOnceWhileManyThreadsCall() throws Exception {
    try (var callers = Executors.newFixedThreadPool(3)) {
      List<Future<?>> calls = new ArrayList<>();
      for (int call = 0; call < 3000; call++) {
        int count = call % 97;
        calls.add(
            callers.submit(() -> assertThat(runsOfEachUnit(count)).isEqualTo("1".repeat(count))));
      }
      for (Future<?> call : calls) {
        call.get();
      }
    }
  }

  private static String runsOfEachUnit(int count) {
    AtomicIntegerArray runs = new AtomicIntegerArray(count);
    Workers.ALL.split(
        count,
        1e4,
        (from, to) -> IntStream.range((int) from, (int) to).forEach(runs::incrementAndGet));
    return runs.toString().replaceAll("\\D", "");
  }

  @Test
  void aFailureReachesTheCallerAndAnInterruptIsKept() {
    Thread.currentThread().interrupt();
    Workers.Range failing =
        (_, to) -> {
          if (to == 16) {
            throw new IllegalStateException("the last share");
          }
        };
    assertThatThrownBy(() -> Workers.ALL.split(16, 1e6, failing)).hasMessage("the last share");
    assertThat(Thread.interrupted()).isTrue();
  }

  @Test
  void aCapBelowOneIsRefused() {
    try (Blas blas = Device.of("cpu").open()) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> blas.limitThreads(0))
          .withMessageContaining("is 0");
    }
  }

  @Test
  void limitsHoldAndDoNotChangeTheBits() throws Exception {
    assertThat(
            Programs.runJava(
                Map.of("JETBLAST_THREADS", "7"),
                "-XX:ActiveProcessorCount=9",
                "-Djetblast.long=" + LONG,
                WorkersTest.class.getName()))
        .contains(
            "7 threads",
            "a cap of 3 gives 3",
            "no cap gives 7",
            "beside 5 callers 2",
            "differences []");
  }

  public static void main(String[] arguments) throws Exception {
    System.out.println(Device.of("cpu").features());
    System.out.println("a cap of 3 gives " + threadsAtWork(Workers.atMost(3)));
    System.out.println("no cap gives " + threadsAtWork(Workers.atMost(100)));
    CountDownLatch begun = new CountDownLatch(5);
    CountDownLatch released = new CountDownLatch(1);
    Thread.ofPlatform()
        .daemon()
        .start(() -> Workers.atMost(5).split(5, 1e6, (_, _) -> hold(begun, released)));
    begun.await();
    System.out.println("beside 5 callers " + threadsAtWork(Workers.ALL));
    released.countDown();
    System.out.println("differences " + callsThatDiffer());
  }

  private static void hold(CountDownLatch begun, CountDownLatch released) {
    begun.countDown();
    try {
      released.await();
    } catch (InterruptedException unexpected) {
      throw new IllegalStateException(unexpected);
    }
  }

  /** The shares sleep, so every thread that is offered one has time to take it. */
  private static int threadsAtWork(Workers workers) {
    Set<Thread> threads = ConcurrentHashMap.newKeySet();
    workers.split(
        1000,
        1e6,
        (_, _) -> {
          threads.add(Thread.currentThread());
          LockSupport.parkNanos(20_000_000);
        });
    return threads.size();
  }

  private static List<String> callsThatDiffer() {
    List<String> different = new ArrayList<>();
    Random random = new Random(1);
    for (Routine routine : Routine.ALL) {
      List<ElementType> types = ElementType.all().stream().filter(routine.takes()).toList();
      for (int turn = 0; turn < (LONG ? 12 : 1); turn++) {
        Call call = draw(routine, types.get(random.nextInt(types.size())), random);
        if (!Arrays.deepEquals(results(call, 1), results(call, random.nextInt(2, 8)))) {
          different.add(call.toString());
        }
      }
    }
    return different;
  }

  /** A call that is large enough to be shared, and small enough to be quick. */
  private static Call draw(Routine routine, ElementType type, Random random) {
    int most =
        switch (routine.level()) {
          case VECTORS -> 200_000;
          case MATRICES -> 500;
          case PRODUCTS -> 250;
        };
    boolean batched = routine.sizes().contains("b") && random.nextBoolean();
    long[] sides = random.longs(3, most / 4, most).map(side -> batched ? side / 5 : side).toArray();
    if (routine.name().matches("conv.+m|im2col|col2im|gemm-grouped")) {
      return routine.workloads(type, 1 << 20, 64).getFirst().call();
    }
    return new Call(routine, type, sides[0], sides[1], sides[2], batched ? 9 : 1)
        .with(Call.Form.A_TRANSPOSED, random.nextBoolean());
  }

  private static Object[] results(Call call, int threads) {
    Blas blas = Device.of("cpu").open();
    blas.limitThreads(threads);
    try (Trial trial = Trial.of(blas, call)) {
      trial.prepareForTiming();
      trial.repeat(1);
      return trial.operands().stream().map(operand -> operand.buffer.toDoubleArray()).toArray();
    }
  }
}
