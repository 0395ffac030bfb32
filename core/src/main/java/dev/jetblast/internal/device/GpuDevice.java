package dev.jetblast.internal.device;

import dev.jetblast.DriverException;
import dev.jetblast.internal.driver.Adapter;
import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.driver.opencl.OpenClAdapter;
import dev.jetblast.internal.gpu.GpuContext;
import dev.jetblast.internal.gpu.GpuExecutor;
import dev.jetblast.internal.store.Tuning;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A CUDA or OpenCL device, and its contexts. */
public final class GpuDevice extends PhysicalDevice {
  /** Checks an unproven driver with known answers. */
  public interface Check {
    /** Says why the device must not be used, in words for the user; empty if it may be. */
    Optional<String> refusal(GpuDevice device, String driver);
  }

  /** The check calls the public API, which lies above this package, so it is loaded by name. */
  private static final String CHECK = "dev.jetblast.internal.tuner.DriverCheck";

  /** A caller's OpenCL context, which is held only while a queue of it is open. */
  private static final class Adopted {
    final GpuContext context;
    int queues;

    Adopted(GpuContext context) {
      this.context = context;
    }
  }

  private final Adapter adapter;
  public final DeviceTraits traits;
  private final Map<Long, Adopted> adopted = new HashMap<>();

  /** Kept for the life of the process, so that opening again compiles nothing again. */
  private @Nullable GpuContext own;

  private @Nullable Tuning tuning;
  private boolean checked;
  private Optional<String> refusal = Optional.empty();

  public GpuDevice(String id, Adapter adapter) {
    super(id, adapter.traits().name(), adapter.traits().gpu(), adapter.traits().doubles());
    this.adapter = adapter;
    traits = adapter.traits();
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
  public ManagedQueue open() {
    requireRightAnswers();
    return openUnchecked();
  }

  /** Opens a queue for the check itself. */
  public ManagedQueue openUnchecked() {
    return new ManagedQueue(GpuExecutor.create(ownContext()));
  }

  boolean isIntegrated() {
    return adapter.isIntegrated();
  }

  @Override
  synchronized Optional<String> refusal() {
    if (!checked) {
      refusal = adapter.unprovenDriver().flatMap(driver -> loadCheck().refusal(this, driver));
      checked = true;
    }
    return refusal;
  }

  private static Check loadCheck() {
    try {
      return Class.forName(CHECK).asSubclass(Check.class).getConstructor().newInstance();
    } catch (ReflectiveOperationException missing) {
      throw new LinkageError("Jetblast's jar lacks " + CHECK, missing);
    }
  }

  private void requireRightAnswers() {
    Optional<String> reason = refusal();
    if (reason.isPresent()) {
      throw new DriverException("opening " + this, "FAILED_CHECK", "", reason.get());
    }
  }

  public synchronized Tuning tuning() {
    if (tuning == null) {
      tuning = GpuContext.readTuning(traits);
    }
    return tuning;
  }

  public synchronized GpuContext ownContext() {
    if (own == null) {
      Tuning read = tuning();
      // Only a GPU's context takes long enough to hide a warm-up behind.
      CompletableFuture<?> warmedUp =
          traits.gpu()
              ? CompletableFuture.runAsync(
                  () -> WarmUp.run(traits, read), Thread.ofPlatform().daemon()::start)
              : CompletableFuture.completedFuture(true);
      own = new GpuContext(adapter.open(), read);
      // What fails in the warm-up will fail in a real call too, and is reported there.
      var _ = warmedUp.exceptionally(_ -> null).join();
    }
    return own;
  }

  /** Works on a caller's CUDA stream. */
  public ManagedQueue adoptStream(long stream) {
    ManagedQueue queue = new ManagedQueue(GpuExecutor.adopt(ownContext(), stream));
    // The caller has the handle and may destroy it, so it must not be closed in the background.
    long _ = queue.handle();
    return queue;
  }

  /** Works on a caller's OpenCL queue; empty if that is on another device. */
  public Optional<ManagedQueue> adoptQueue(long queue) {
    return adapter instanceof OpenClAdapter openCl && openCl.owns(queue)
        ? Optional.of(adoptQueue(openCl, queue))
        : Optional.empty();
  }

  private synchronized ManagedQueue adoptQueue(OpenClAdapter openCl, long queue) {
    requireRightAnswers();
    long handle = openCl.contextOf(queue);
    if (own != null && OpenClAdapter.contextOf(own.driver()) == handle) {
      return new ManagedQueue(GpuExecutor.adopt(own, queue));
    }
    Adopted shared =
        adopted.computeIfAbsent(
            handle, _ -> new Adopted(new GpuContext(openCl.adopt(handle), tuning())));
    shared.queues++;
    try {
      return new ManagedQueue(
          GpuExecutor.adopt(shared.context, queue), () -> leave(handle, shared));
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
