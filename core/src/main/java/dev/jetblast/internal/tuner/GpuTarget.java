package dev.jetblast.internal.tuner;

import dev.jetblast.Device;
import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.gpu.Family;
import dev.jetblast.internal.gpu.GpuContext;
import dev.jetblast.internal.gpu.VariantKernels;
import dev.jetblast.internal.gpu.kernel.Launcher;
import dev.jetblast.internal.gpu.kernel.Variant;
import dev.jetblast.internal.operation.Executor;
import dev.jetblast.internal.operation.Operation;
import dev.jetblast.internal.store.Tuning;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A CUDA or OpenCL device. Its context is made only once something is to be compiled. */
public final class GpuTarget extends Target {
  final DeviceTraits traits;
  private final Supplier<GpuContext> context;

  /** Ranking the configurations of an exact shape takes milliseconds. */
  private final Map<Variant<?, ?>, List<? extends Record>> legal = new ConcurrentHashMap<>();

  public GpuTarget(
      Device device, DeviceTraits traits, Tuning tuning, Supplier<GpuContext> context) {
    super(device, tuning);
    this.traits = traits;
    this.context = context;
  }

  @Override
  long largeSide() {
    return traits.hasFastDoubleTensorCores() ? 4096 : traits.gpu() ? 2048 : 1024;
  }

  @Override
  void dryRun(Operation operation, DryRunExecutor executor, Consumer<Tunable> found) {
    for (Family<?> family : Family.ALL) {
      if (family.type().isInstance(operation) && takes(family, operation, executor, found)) {
        return;
      }
    }
  }

  private <O extends Operation> boolean takes(
      Family<O> family, Operation any, DryRunExecutor executor, Consumer<Tunable> found) {
    O operation = family.type().cast(any);
    Variant<O, ?> variant = family.classifier().apply(operation, traits).orElse(null);
    if (variant == null || !family.isPreferred().test(operation, traits)) {
      return false;
    }
    boolean exact = variant.specialisedBytes(operation) > 0;
    if (exact && executor.sought != null && !executor.sought.equals(variant)) {
      return true;
    }
    List<? extends Record> all =
        legal.computeIfAbsent(variant, _ -> VariantKernels.ranked(variant, traits));
    if (!all.isEmpty()) {
      found.accept(new Tunable(family.name(), (Record) variant, exact, all));
      GpuTarget.<O>withAnyConfiguration(variant)
          .launch(operation, all.getFirst(), idleLauncher(executor));
    }
    return !all.isEmpty();
  }

  /** Takes any arguments and launches nothing. */
  private Launcher idleLauncher(Executor executor) {
    return (Launcher)
        Proxy.newProxyInstance(
            Launcher.class.getClassLoader(),
            new Class<?>[] {Launcher.class},
            (launcher, method, _) ->
                method.getReturnType() == DeviceTraits.class
                    ? traits
                    : method.getReturnType() == Executor.class ? executor : launcher);
  }

  @SuppressWarnings("unchecked") // A variant is only given configurations from its own list.
  private static <O extends Operation> Variant<O, Record> withAnyConfiguration(Object variant) {
    return (Variant<O, Record>) variant;
  }

  @Override
  public boolean prepare(Tunable kernel, @Nullable Record configuration) {
    return context
        .get()
        .prepare(kernel.family(), withAnyConfiguration(kernel.variant()), configuration);
  }
}
