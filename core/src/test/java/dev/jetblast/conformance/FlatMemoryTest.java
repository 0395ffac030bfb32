package dev.jetblast.conformance;

import static dev.jetblast.ElementType.F16;
import static dev.jetblast.ElementType.F32;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jetblast.Blas;
import dev.jetblast.Device;
import dev.jetblast.Internals;
import dev.jetblast.internal.driver.Driver;
import dev.jetblast.internal.driver.NativeLibrary;
import dev.jetblast.internal.gpu.GpuContext;
import dev.jetblast.internal.gpu.GpuExecutor;
import dev.jetblast.internal.gpu.Selection;
import dev.jetblast.internal.trial.Call;
import dev.jetblast.internal.trial.Trial;
import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.SymbolLookup;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.Isolated;

/**
 * A million calls, a thousand queues and every routine, after as many to warm up. {@code
 * scripts/prove} gives it a heap that is resident from the start, so that only native memory can
 * change the resident size.
 */
@Isolated
@Execution(ExecutionMode.SAME_THREAD)
@EnabledOnOs(OS.LINUX)
@EnabledIfSystemProperty(named = "jetblast.long", matches = "true")
class FlatMemoryTest {
  private record Use(long heap, long resident, long handles) {}

  /**
   * Device memory, pinned memory, queues and events that the driver has not got back. The threads
   * of a long transfer count at the same time.
   */
  private final AtomicLong handles = new AtomicLong();

  private Driver counting(Driver real) {
    return (Driver)
        Proxy.newProxyInstance(
            Driver.class.getClassLoader(),
            new Class<?>[] {Driver.class},
            (_, method, arguments) -> {
              handles.addAndGet(
                  switch (method.getName()) {
                    case "allocate", "pin", "createQueue", "record" -> 1;
                    case "free", "unpin", "releaseQueue", "releaseEvent" -> -1;
                    default -> 0;
                  });
              return method.invoke(real, arguments);
            });
  }

  private Use use() throws Exception {
    ManagementFactory.getMemoryMXBean().gc();
    long heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    // The JIT gives its pages back in the background, which would hide a leak.
    Thread.sleep(6000);
    // So does glibc keep what was freed, until it is told not to.
    SymbolLookup libc = Linker.nativeLinker().defaultLookup();
    if (libc.find("malloc_trim").isPresent()) {
      new NativeLibrary(libc).function("malloc_trim", "i:l").call(0);
    }
    long pages = Long.parseLong(Files.readString(Path.of("/proc/self/statm")).split(" ", -1)[1]);
    return new Use(heap, pages * 4096, handles.get());
  }

  private static void repeat(Supplier<Blas> queues, Call call) {
    Blas blas = queues.get();
    if (Internals.executor(blas) instanceof GpuExecutor gpu) {
      // Some shapes would earn their own kernels only after the warm-up, which is no leak.
      gpu.select(
          new Selection() {
            @Override
            public boolean alwaysSpecialises() {
              return true;
            }
          });
    }
    try (Trial trial = Trial.of(blas, call)) {
      trial.prepareForTiming();
      trial.repeat(200);
    }
  }

  /** Long enough to be staged by several threads. */
  private static void transfer(Blas blas) {
    float[] values = new float[3 << 20];
    try (Arena arena = Arena.ofConfined();
        var buffer = blas.upload(F16, values)) {
      buffer.read(0, values);
      buffer.enqueueRead(0, blas.allocatePinned(1 << 20, arena));
      blas.finish();
    }
  }

  private Use after(Supplier<Blas> queues) throws Exception {
    for (int cycle = 0; cycle < 1000; cycle++) {
      try (Blas blas = queues.get()) {
        ThreadsTest.mixedCalls(blas, cycle);
      }
    }
    try (Blas blas = queues.get()) {
      var x = blas.allocate(F32, 4096);
      for (int round = 0; round < 10_000; round++) {
        ThreadsTest.mixedCalls(blas, round % 1000);
        for (int step = 0; step < 45; step++) {
          long size = 1 + (round + step) % 31L;
          blas.axpy(1, x.asVector(0, size, 1), x.asVector(64, size, 1));
          blas.scal(2, x.asVector(64, size, 1));
        }
      }
      assertThat(handles.get()).isLessThan(100);
      for (Call call : EveryRoutine.calls(blas.device())) {
        repeat(queues, call);
      }
      for (int round = 0; round < 100; round++) {
        transfer(blas);
      }
    }
    return use();
  }

  @OnEveryDevice
  void heapNativeAndDeviceMemoryStayFlat(Device device) throws Exception {
    try (Blas real = device.open()) {
      GpuContext counted =
          Internals.executor(real) instanceof GpuExecutor gpu
              ? Internals.untuned(counting(gpu.context().driver()))
              : null;
      Supplier<Blas> queues =
          counted == null ? device::open : () -> Internals.open(GpuExecutor.create(counted));
      Use warm = after(queues);
      Use last = after(queues);
      System.out.println(device + ": " + warm + ", then " + last);
      assertThat(last.handles).isZero();
      assertThat(last.heap - warm.heap).isLessThan(2 << 20);
      assertThat(last.resident - warm.resident).isLessThan(32 << 20);
    }
  }
}
