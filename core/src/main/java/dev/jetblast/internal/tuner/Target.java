package dev.jetblast.internal.tuner;

import static java.util.Locale.ROOT;

import dev.jetblast.Backend;
import dev.jetblast.Blas;
import dev.jetblast.Device;
import dev.jetblast.internal.cpu.product.HostTuning;
import dev.jetblast.internal.device.GpuDevice;
import dev.jetblast.internal.device.ManagedQueue;
import dev.jetblast.internal.operation.Operation;
import dev.jetblast.internal.store.Tuning;
import dev.jetblast.internal.trial.Call;
import dev.jetblast.internal.trial.Trial;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A device as the tuner sees it. Thread-safe. */
public abstract class Target {
  final Device device;
  final long memoryBytes;
  private final Tuning tuning;

  Target(Device device, Tuning tuning) {
    this.device = device;
    this.tuning = tuning;
    memoryBytes = device.memoryBytes();
  }

  public static Target of(Device device) {
    return ApiAccess.physical(device) instanceof GpuDevice gpu
        ? new GpuTarget(device, gpu.traits, gpu.tuning(), gpu::ownContext)
        : new HostTarget(device, HostTuning.tuning());
  }

  public Tuning tuning() {
    return tuning;
  }

  /** The side of a product that keeps the device busy for some milliseconds at least. */
  abstract long largeSide();

  /**
   * Reports the kernel that an operation would run, and passes any inner operations to the
   * executor.
   */
  abstract void dryRun(Operation operation, DryRunExecutor executor, Consumer<Tunable> found);

  /**
   * Compiles and loads a kernel.
   *
   * @param configuration a legal one, or null for the one that a call would get
   * @return whether the device can run it
   * @throws dev.jetblast.DriverException if the compiler fails
   */
  public abstract boolean prepare(Tunable kernel, @Nullable Record configuration);

  /** Compiles and loads what a call would run. */
  void prepare(Tunable kernel) {
    var _ = prepare(kernel, null);
  }

  /** A queue that holds no data and runs nothing, but compiles and loads each call's kernels. */
  public Blas compilingQueue() {
    return ApiAccess.blas(device, new ManagedQueue(new DryRunExecutor(this, this::prepare)));
  }

  /** Compiles all of a task's kernel that can be compiled ahead. */
  public void warm(Task task) {
    prepare(task.kernel());
    // OpenCL on a CPU makes its machine code only at the first launch.
    if (device.backend() == Backend.OPENCL && !device.isGpu()) {
      try (Trial trial = Trial.of(device.open(), task.calls().getFirst())) {
        trial.repeat(1);
      }
    }
  }

  /**
   * The kernels that a call would run, found without touching the device.
   *
   * @throws IllegalArgumentException if the routine refuses the call, or the device is too small
   */
  public List<Tunable> kernelsOf(Call call) {
    return kernelsOf(call, null);
  }

  /** Whether a call would run a kernel. */
  boolean reaches(Call call, Tunable kernel) {
    return kernelsOf(call, kernel.variant()).contains(kernel);
  }

  private List<Tunable> kernelsOf(Call call, @Nullable Record sought) {
    Set<Tunable> found = new LinkedHashSet<>();
    DryRunExecutor executor = new DryRunExecutor(this, found::add);
    executor.sought = sought;
    try (Trial trial = Trial.of(ApiAccess.blas(device, new ManagedQueue(executor)), call)) {
      if (executor.allocated > memoryBytes) {
        double needed = executor.allocated / 0x1p30;
        double present = memoryBytes / 0x1p30;
        throw new IllegalArgumentException(
            String.format(
                ROOT, "%s needs %.1f GiB, but %s has %.1f", call, needed, device.id(), present));
      }
      trial.repeat(1);
    }
    return List.copyOf(found);
  }
}
