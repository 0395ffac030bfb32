package dev.jetblast;

import dev.jetblast.internal.driver.Adapter;
import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.driver.opencl.OpenClAdapter;
import dev.jetblast.internal.gpu.GpuContext;
import dev.jetblast.internal.gpu.GpuExecutor;
import dev.jetblast.internal.store.Tuning;
import dev.jetblast.internal.tuner.DriverCheck;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A CUDA or OpenCL device, and its contexts. */
final class GpuDevice extends Device {
  /** A caller's OpenCL context, which is held only while a queue of it is open. */
  private static final class Adopted {
    final GpuContext context;
    int queues;

    Adopted(GpuContext context) {
      this.context = context;
    }
  }

  private final Backend backend;
  private final String id;
  private final Adapter adapter;
  final DeviceTraits traits;
  private final Map<Long, Adopted> adopted = new HashMap<>();

  /** Kept for the life of the process, so that opening again compiles nothing again. */
  private @Nullable GpuContext own;

  private @Nullable Tuning tuning;
  private boolean checked;
  private Optional<String> refusal = Optional.empty();

  GpuDevice(Backend backend, String id, Adapter adapter) {
    this.backend = backend;
    this.id = id;
    this.adapter = adapter;
    traits = adapter.traits();
  }

  @Override
  public String id() {
    return id;
  }

  @Override
  public Backend backend() {
    return backend;
  }

  @Override
  public String name() {
    return traits.name();
  }

  @Override
  public boolean isGpu() {
    return traits.gpu();
  }

  @Override
  public long memoryBytes() {
    return traits.memoryBytes();
  }

  @Override
  public List<String> features() {
    List<String> features = new ArrayList<>();
    features.add(traits.computeUnits() + " compute units");
    features.add(traits.sharedBytes() / 1024 + " KiB local memory");
    if (traits.computeCapability() > 0) {
      features.add("sm_" + traits.computeCapability());
    }
    features.add(traits.doubles() ? "fp64" : "no fp64");
    features.add("driver " + traits.driverVersion());
    return List.copyOf(features);
  }

  @Override
  public boolean supports(ElementType type) {
    return traits.doubles() || !type.precision.isDouble();
  }

  @Override
  public Blas open() {
    requireRightAnswers();
    return openUnchecked();
  }

  private Blas openUnchecked() {
    return new Blas(this, GpuExecutor.create(ownContext()), () -> {});
  }

  boolean isIntegrated() {
    return adapter.isIntegrated();
  }

  /** Why the device must not be used. The first answer for an unproven driver takes seconds. */
  synchronized Optional<String> refusal() {
    if (!checked) {
      refusal =
          adapter
              .unprovenDriver()
              .flatMap(driver -> DriverCheck.refusal(this, driver, this::openUnchecked));
      checked = true;
    }
    return refusal;
  }

  private void requireRightAnswers() {
    Optional<String> reason = refusal();
    if (reason.isPresent()) {
      throw new DriverException("opening " + this, "FAILED_CHECK", "", reason.get());
    }
  }

  synchronized Tuning tuning() {
    if (tuning == null) {
      tuning = GpuContext.readTuning(traits);
    }
    return tuning;
  }

  synchronized GpuContext ownContext() {
    if (own == null) {
      Tuning read = tuning();
      // A CPU's context is made at once, so there would be no wait to fill.
      CompletableFuture<?> rehearsed =
          traits.gpu()
              ? CompletableFuture.runAsync(
                  () -> Rehearsal.run(this, traits, read), Thread.ofPlatform().daemon()::start)
              : CompletableFuture.completedFuture(true);
      own = new GpuContext(adapter.open(), read);
      // Whatever fails in it will fail in a real call too, which is the one to report it.
      var _ = rehearsed.exceptionally(_ -> null).join();
    }
    return own;
  }

  Blas adoptStream(long stream) {
    return new Blas(this, GpuExecutor.adopt(ownContext(), stream), () -> {});
  }

  static Blas adoptQueue(long queue) {
    for (Device candidate : Discovery.of(Backend.OPENCL).devices()) {
      if (candidate instanceof GpuDevice device
          && device.adapter instanceof OpenClAdapter adapter
          && adapter.owns(queue)) {
        return device.adoptQueue(adapter, queue);
      }
    }
    throw new IllegalArgumentException(
        "the queue is on none of the OpenCL devices: "
            + whyUnavailable(Backend.OPENCL).orElse("sub-devices are not supported"));
  }

  private synchronized Blas adoptQueue(OpenClAdapter openCl, long queue) {
    requireRightAnswers();
    long handle = openCl.contextOf(queue);
    if (own != null && OpenClAdapter.contextOf(own.driver()) == handle) {
      return adoptStream(queue);
    }
    Adopted shared =
        adopted.computeIfAbsent(
            handle, _ -> new Adopted(new GpuContext(openCl.adopt(handle), tuning())));
    shared.queues++;
    try {
      return new Blas(this, GpuExecutor.adopt(shared.context, queue), () -> leave(handle, shared));
    } catch (RuntimeException refused) {
      leave(handle, shared);
      throw refused;
    }
  }

  private synchronized void leave(long handle, Adopted shared) {
    if (--shared.queues == 0) {
      adopted.remove(handle);
      shared.context.close();
    }
  }
}
