package dev.jetblast.internal.gpu;

import dev.jetblast.internal.driver.Arguments;
import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.gpu.VariantKernels.Compiled;
import dev.jetblast.internal.gpu.kernel.Variant;
import dev.jetblast.internal.operation.Operation;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Gives each operation of a queue to the first kernel that can run it, under the queue's lock. */
final class Dispatcher {
  volatile Selection selection = Selection.AUTOMATIC;

  private final GpuExecutor executor;
  private final Arguments arguments = new Arguments();

  /** The last call's kernel stays claimed, so that repeating the call need not lock the cache. */
  private KernelCache.@Nullable Entry lastUsed;

  Dispatcher(GpuExecutor executor) {
    this.executor = executor;
  }

  /** Launches the operation, and says whether any family could. */
  boolean tryFamilies(Operation operation) {
    for (Family<?> family : Family.ALL) {
      try {
        if (family.type().isInstance(operation)
            && selection.allows(family.name())
            && tryFamily(family, operation)) {
          return true;
        }
      } catch (WorkspaceBudget.Exceeded exceeded) {
        // A family takes its workspace before it writes any output, so the next can still serve.
      }
    }
    return false;
  }

  private <O extends Operation> boolean tryFamily(Family<O> family, Operation any) {
    O operation = family.type().cast(any);
    DeviceTraits device = executor.context().driver().traits();
    if (!selection.insistsOn(family.name()) && !family.isPreferred().test(operation, device)) {
      return false;
    }
    Optional<Variant<O, ?>> variant = family.classifier().apply(operation, device);
    return variant.isPresent() && tryVariant(family.name(), variant.get(), operation);
  }

  private <O extends Operation, C extends Record> boolean tryVariant(
      String family, Variant<O, C> variant, O operation) {
    C forced = selection.configuration(variant).orElse(null);
    KernelCache.Entry entry = lastUsed;
    if (entry != null && entry.serves(variant, forced)) {
      lastUsed = null;
    } else {
      long bytes = selection.alwaysSpecialises() ? 0 : variant.specialisedBytes(operation);
      entry = executor.context().kernels.claim(family, variant, forced, bytes);
      if (entry == null) {
        return false;
      }
    }
    try {
      Optional<Compiled> compiled = entry.kernels.kernel(family, variant, forced);
      if (compiled.isPresent()) {
        @SuppressWarnings("unchecked") // It was chosen for an equal variant, so it has this class.
        C configuration = (C) compiled.get().configuration();
        variant.launch(
            operation,
            configuration,
            new KernelLauncher(executor, compiled.get(), arguments, operation));
      }
      return compiled.isPresent();
    } finally {
      keep(entry);
    }
  }

  private void keep(KernelCache.@Nullable Entry entry) {
    if (lastUsed != null) {
      lastUsed.close();
    }
    lastUsed = entry;
  }

  void close() {
    keep(null);
  }
}
