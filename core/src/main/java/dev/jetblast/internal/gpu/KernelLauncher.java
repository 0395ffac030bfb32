package dev.jetblast.internal.gpu;

import dev.jetblast.internal.driver.Arguments;
import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.driver.TensorMap;
import dev.jetblast.internal.gpu.VariantKernels.Compiled;
import dev.jetblast.internal.gpu.kernel.Launcher;
import dev.jetblast.internal.gpu.kernel.Source;
import dev.jetblast.internal.operation.Batch;
import dev.jetblast.internal.operation.Executor;
import dev.jetblast.internal.operation.Memory;
import dev.jetblast.internal.operation.Operation;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.Structure;
import dev.jetblast.internal.operation.View;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Launches one compiled kernel on a queue whose lock the caller holds. */
final class KernelLauncher implements Launcher {
  private final GpuExecutor executor;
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
  }

  /** The queue has one list, which a preparing operation may use until this launch begins. */
  private Arguments arguments() {
    if (!started) {
      started = true;
      arguments.clear();
      arguments.addLong(0);
    }
    return arguments;
  }

  @Override
  public Launcher pointer(@Nullable Memory memory) {
    if (memory instanceof GpuMemory onDevice) {
      used.add(onDevice);
      return size(onDevice.handle());
    }
    return size(0);
  }

  @Override
  public Launcher counters() {
    return size(executor.counters());
  }

  @Override
  public Launcher number(Scalar scalar, Precision precision) {
    arguments()
        .addNumber(precision.isDouble(), precision.isComplex(), scalar.real(), scalar.imaginary());
    return this;
  }

  @Override
  public DeviceTraits device() {
    return executor.context().driver().traits();
  }

  @Override
  public Executor executor() {
    return executor;
  }

  @Override
  public Launcher size(long value) {
    arguments().addLong(value);
    return this;
  }

  @Override
  public Launcher integer(int value) {
    arguments().addInt(value);
    return this;
  }

  @Override
  public Launcher scalar(Scalar scalar, Precision precision) {
    number(scalar, precision);
    View values = scalar.perItem();
    pointer(values == null ? null : values.memory());
    return values == null
        ? size(0).size(0).integer(0)
        : size(values.offset()).size(values.rowStride()).integer(values.conjugate() ? 1 : 0);
  }

  @Override
  public Launcher view(View view) {
    pointer(view.memory());
    size(view.offset()).size(view.rowStride()).size(view.columnStride());
    if (view.batch() instanceof Batch.Listed listed) {
      size(listed.table().isWide() ? 1 : 0).pointer(listed.table().memory());
    } else {
      size(view.batch().stride()).pointer(null);
    }
    return integer(view.conjugate() ? 1 : 0);
  }

  @Override
  public Launcher structure(View view) {
    Structure structure = view.structure();
    return size(structure.below())
        .size(structure.above())
        .integer(Source.numberOf(structure.kind()))
        .integer(structure.rowCurve())
        .integer(structure.columnCurve());
  }

  @Override
  public Launcher tensorMap(View lines, int boxLength, int boxLines) {
    GpuMemory memory = (GpuMemory) lines.memory();
    int bytes = lines.precision().bytes();
    long itemStep = lines.batch().stride() * bytes;
    TensorMap.Element element =
        switch (lines.precision()) {
          case F16, BF16 -> TensorMap.Element.BITS16;
          case F32 -> TensorMap.Element.TF32;
          default -> throw new IllegalArgumentException("no tensor map for " + lines.precision());
        };
    used.add(memory);
    executor
        .context()
        .driver()
        .addTensorMap(
            arguments(),
            new TensorMap(
                memory.handle() + lines.offset() * bytes,
                element,
                lines.rows(),
                lines.columns(),
                itemStep == 0 ? 1 : lines.count(),
                lines.columnStride() * bytes,
                itemStep == 0 ? lines.columnStride() * bytes : itemStep,
                boxLength,
                boxLines));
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
        arguments.setFirst(first);
        context
            .driver()
            .launch(
                executor.queue,
                compiled.kernel(),
                Math.min(most, groups - first),
                compiled.threads(),
                compiled.dynamicSharedBytes(),
                arguments);
        if (launches > 1) {
          context.driver().flush(executor.queue);
        }
      }
    } finally {
      context.lock.unlock();
      used.clear();
      started = false;
    }
  }
}
