package dev.jetblast.conformance;

import static dev.jetblast.ElementType.F32;
import static dev.jetblast.Layout.COLUMN_MAJOR;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.management.ThreadMXBean;
import dev.jetblast.Backend;
import dev.jetblast.Blas;
import dev.jetblast.Device;
import dev.jetblast.DeviceBuffer;
import dev.jetblast.DeviceMatrix;
import dev.jetblast.F32;
import dev.jetblast.Internals;
import dev.jetblast.Triangle;
import dev.jetblast.internal.operation.Executor;
import dev.jetblast.internal.trial.Call;
import dev.jetblast.internal.trial.Routine;
import dev.jetblast.internal.trial.Trial;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.Isolated;

/**
 * Ten times the usual work. Lists and groups are made anew for each call, so that their checks
 * count. Anything quadratic would cost a hundred times as much; sorting and caches may cost more
 * than ten.
 */
@Isolated
@Execution(ExecutionMode.SAME_THREAD)
@EnabledIfSystemProperty(named = "jetblast.long", matches = "true")
class GrowthTest {
  private static final int USUAL = 60_000;
  private static final int SIDE = 16;
  private static final int ITEM = SIDE * SIDE;

  /** Of one call: the time, what all threads took from the heap, and the device's bytes. */
  private record Cost(double seconds, long heapBytes, long deviceBytes) {}

  private final List<String> failures = new ArrayList<>();
  private Device device;
  private Blas blas;
  private long deviceBytes;

  private Blas counting(Blas real) {
    return Internals.open(
        (Executor)
            Proxy.newProxyInstance(
                Executor.class.getClassLoader(),
                new Class<?>[] {Executor.class},
                (_, method, arguments) -> {
                  if (method.getName().matches("allocate|workspace")) {
                    deviceBytes += (long) arguments[0];
                  }
                  return method.invoke(Internals.executor(real), arguments);
                }));
  }

  private Cost cost(Runnable call) {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    Cost least = new Cost(Double.MAX_VALUE, Long.MAX_VALUE, 0);
    for (int round = 0; round < 3; round++) {
      deviceBytes = 0;
      long heap = threads.getTotalThreadAllocatedBytes();
      long start = System.nanoTime();
      call.run();
      blas.finish();
      least =
          new Cost(
              Math.min(least.seconds, (System.nanoTime() - start) / 1e9),
              Math.min(least.heapBytes, threads.getTotalThreadAllocatedBytes() - heap),
              deviceBytes);
    }
    return least;
  }

  private void compare(String name, int usual, IntFunction<Runnable> job) {
    compareCosts(name, usual, size -> cost(job.apply(size)));
  }

  private Cost cost(String routine, long m, long n, long batch) {
    blas = counting(device.open());
    try (Trial trial = Trial.of(blas, new Call(Routine.named(routine), F32, m, n, 1, batch))) {
      trial.prepareForTiming();
      return cost(() -> trial.repeat(1));
    }
  }

  private void compareCosts(String name, int usual, IntFunction<Cost> costs) {
    Cost large = costs.apply(10 * usual);
    Cost small = costs.apply(usual);
    String line =
        String.format(
            "%s, %s of %d, then ten times: %.2f ms, %.1f times; heap %d, %d KiB; device %d, %d KiB",
            device.id(),
            name,
            usual,
            1e3 * small.seconds,
            large.seconds / small.seconds,
            small.heapBytes >> 10,
            large.heapBytes >> 10,
            small.deviceBytes >> 10,
            large.deviceBytes >> 10);
    System.out.println(line);
    if (large.seconds > 30 * small.seconds
        || large.heapBytes > 12 * small.heapBytes + (1 << 20)
        || large.deviceBytes > 12 * small.deviceBytes) {
      failures.add(line);
    }
  }

  private static long[] shuffled(int count, long step) {
    List<Long> offsets =
        new ArrayList<>(LongStream.range(0, count).map(item -> item * step).boxed().toList());
    Collections.shuffle(offsets, new Random(1));
    return offsets.stream().mapToLong(Long::longValue).toArray();
  }

  private Runnable listed(long[] places, DeviceMatrix<F32> a, DeviceMatrix<F32> c) {
    return () -> {
      try (var offsets = blas.offsets(places)) {
        blas.gemm(1, a.batch(offsets), a.batch(offsets), 0, c.batch(offsets));
      }
    };
  }

  private Runnable grouped(int count, DeviceBuffer<F32> buffer) {
    List<DeviceMatrix<F32>> a =
        IntStream.range(0, count).mapToObj(item -> block(buffer, 2L * item * ITEM, SIDE)).toList();
    List<DeviceMatrix<F32>> c =
        IntStream.range(0, count)
            .mapToObj(item -> block(buffer, (2L * item + 1) * ITEM, SIDE))
            .toList();
    return () -> {
      try (var group = blas.group(a, a, c)) {
        blas.gemm(1, group, 0);
      }
    };
  }

  private static DeviceMatrix<F32> block(DeviceBuffer<F32> buffer, long offset, long leading) {
    return buffer.asMatrix(COLUMN_MAJOR, offset, SIDE, SIDE, leading);
  }

  private void use(Device device) {
    assumeTrue(device.isGpu() || device.backend() == Backend.CPU, "OpenCL on a CPU is not timed");
    this.device = device;
  }

  @OnEveryDevice
  void formulasAndDecompositionsGrowAsTheirArithmeticDoes(Device device) {
    use(device);
    for (String routine : List.of("map", "sum-lines", "imin-lines")) {
      compareCosts(routine + ", rows", 1 << 18, rows -> cost(routine, rows, 31, 1));
    }
    for (String routine : List.of("inverse", "geqrf", "gels", "syev", "gesvd")) {
      compareCosts(routine + ", items", USUAL, items -> cost(routine, 6, 6, items));
    }
    for (String routine : List.of("geqrf", "gels", "gesvd")) {
      compareCosts(routine + ", rows", 100_000, rows -> cost(routine, rows, 32, 1));
    }
    for (String routine : List.of("getrf", "potrf", "geqrf", "syev", "gesvd")) {
      compareCosts(
          routine + ", cube of the side",
          512 * 512 * 512,
          cube -> cost(routine, (long) Math.cbrt(cube), (long) Math.cbrt(cube), 1));
    }
    assertThat(failures).isEmpty();
  }

  @OnEveryDevice
  void timeAndMemoryGrowAsTheBatchDoes(Device device) {
    use(device);
    try (Blas real = device.open()) {
      blas = counting(real);
      var buffer = real.allocate(F32, 20L * USUAL * ITEM);
      var first = block(buffer, 0, SIDE);
      var second = block(buffer, ITEM, SIDE);
      compare(
          "strided gemm",
          USUAL,
          count ->
              () ->
                  blas.gemm(
                      1,
                      first.batch(count, 2 * ITEM),
                      first.batch(count, 2 * ITEM),
                      0,
                      second.batch(count, 2 * ITEM)));
      compare(
          "strided trsm",
          USUAL,
          count ->
              () ->
                  blas.trsm(
                      1,
                      first.batch(count, 2 * ITEM).triangular(Triangle.LOWER).unitDiagonal(),
                      second.batch(count, 2 * ITEM)));
      compare("shuffled gemm", USUAL, count -> listed(shuffled(count, 2 * ITEM), first, second));
      // The worst case of the overlap check: each item's columns lie between those of all others.
      compare(
          "interleaved shuffled gemm",
          USUAL,
          count ->
              listed(
                  shuffled(count, 2 * SIDE),
                  block(buffer, 0, 2L * SIDE * count),
                  block(buffer, SIDE, 2L * SIDE * count)));
      compare("grouped gemm", USUAL / 3, count -> grouped(count, buffer));
    }
    assertThat(failures).isEmpty();
  }
}
