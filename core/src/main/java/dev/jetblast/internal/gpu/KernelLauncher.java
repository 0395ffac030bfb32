package dev.jetblast.internal.gpu;

import dev.jetblast.internal.driver.Arguments;
import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.driver.Driver;
import dev.jetblast.internal.driver.TensorMap;
import dev.jetblast.internal.gpu.VariantKernels.Compiled;
import dev.jetblast.internal.gpu.kernel.Launcher;
import dev.jetblast.internal.operation.Executor;
import dev.jetblast.internal.operation.Memory;
import dev.jetblast.internal.operation.Operation;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.View;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Launches one compiled kernel on a queue whose lock the caller holds. */
final class KernelLauncher implements Launcher {
  private final GpuExecutor executor;
  private final Driver driver;
  private final Compiled compiled;
  private final Arguments arguments;
  private final Operation operation;
  private final List<GpuMemory> used = new ArrayList<>(8);
  private boolean started;

  KernelLauncher(
      GpuExecutor executor, Compiled compiled, Arguments arguments, Operation operation) {
    this.operation = operation;
    this.executor = executor;
    this.compiled = compiled;
    this.arguments = arguments;
    driver = executor.context().driver();
  }

  /**
   * A queue has one argument list. It is cleared only when the first argument is added, because
   * operations that prepare this launch use it before that.
   */
  private Arguments arguments() {
    if (!started) {
      started = true;
      arguments.clear();
      // The index of the launch's first group, which launch() fills in.
      arguments.addLong(0);
    }
    return arguments;
  }

  @Override
  public Launcher pointer(String name, @Nullable Memory memory) {
    if (memory instanceof GpuMemory onDevice) {
      used.add(onDevice);
      return int64(name, onDevice.handle());
    }
    return int64(name, 0);
  }

  @Override
  public Launcher counters(String name) {
    return int64(name, executor.counters());
  }

  @Override
  public Launcher number(String name, Scalar scalar, Precision precision) {
    arguments()
        .addNumber(precision.isDouble(), precision.isComplex(), scalar.real(), scalar.imaginary());
    return this;
  }

  @Override
  public DeviceTraits device() {
    return driver.traits();
  }

  @Override
  public Executor executor() {
    return executor;
  }

  @Override
  public Launcher int64(String name, long value) {
    arguments().addLong(value);
    return this;
  }

  @Override
  public Launcher int32(String name, int value) {
    arguments().addInt(value);
    return this;
  }

  @Override
  public Launcher tensorMap(String name, View view, int boxRows, int boxColumns) {
    GpuMemory memory = (GpuMemory) view.memory();
    int bytes = view.precision().bytes();
    long itemStep = view.batch().stride() * bytes;
    TensorMap.Element element =
        switch (view.precision()) {
          case F16, BF16 -> TensorMap.Element.BITS16;
          case F32 -> TensorMap.Element.TF32;
          default -> throw new IllegalArgumentException("no tensor map for " + view.precision());
        };
    used.add(memory);
    driver.addTensorMap(
        arguments(),
        new TensorMap(
            memory.handle() + view.offset() * bytes,
            element,
            view.rows(),
            view.columns(),
            itemStep == 0 ? 1 : view.count(),
            view.columnStride() * bytes,
            itemStep == 0 ? view.columnStride() * bytes : itemStep,
            boxRows,
            boxColumns));
    return this;
  }

  @Override
  public void launch(long groups) {
    GpuContext context = executor.context();
    long launches = Watchdog.launches(operation, device());
    long most = Watchdog.groupsPerLaunch(groups, launches, device());
    context.lock.lock();
    try {
      for (GpuMemory memory : used) {
        memory.useOn(executor);
      }
      for (long first = 0; first < groups; first += most) {
        arguments.store(first);
        long count = Math.min(most, groups - first);
        driver.launch(executor.queue, compiled.kernel(), count, compiled.threads(), arguments);
        if (launches > 1) {
          driver.flush(executor.queue);
        }
      }
    } finally {
      context.lock.unlock();
      used.clear();
      started = false;
    }
  }
}
