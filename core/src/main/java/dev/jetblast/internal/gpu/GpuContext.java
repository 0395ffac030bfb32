package dev.jetblast.internal.gpu;

import static java.util.Objects.requireNonNull;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.driver.Driver;
import dev.jetblast.internal.gpu.kernel.Variant;
import dev.jetblast.internal.store.Tuning;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the queues of one driver context share: its memory and its compiled kernels. */
public final class GpuContext implements AutoCloseable {
  /**
   * Held briefly, after any queue's lock, to enqueue work and to close memory. So no launch sees a
   * freed handle, and no two threads set the arguments of one OpenCL kernel.
   */
  final ReentrantLock lock = new ReentrantLock();

  final KernelCache kernels;
  final PinnedMemory pinned;
  private final Driver driver;

  public GpuContext(Driver driver, Tuning tuning) {
    this.driver = driver;
    kernels = new KernelCache(driver, tuning);
    pinned = new PinnedMemory(driver);
  }

  /** Reads a device's profiles, which all of its contexts share. */
  public static Tuning readTuning(DeviceTraits device) {
    return Tuning.of(
        ProfileNames.of(device), Family.ALL.stream().map(Family::name).collect(Collectors.toSet()));
  }

  /**
   * Loads a variant's kernel ahead of its first call.
   *
   * @param configuration a legal one, or null for the one that a call would get
   * @return whether the device can run it
   */
  public <C extends Record> boolean prepare(
      String family, Variant<?, C> variant, @Nullable C configuration) {
    try (KernelCache.Entry entry = requireNonNull(kernels.claim(family, variant, null, 0))) {
      return configuration == null
          ? entry.kernels.kernel(family, variant, null).isPresent()
          : entry.kernels.runnable(variant, configuration) != null;
    }
  }

  public Driver driver() {
    return driver;
  }

  /** Releases the context, once all its queues are closed. */
  @Override
  public void close() {
    try (driver) {
      kernels.close();
    }
  }
}
