package dev.jetblast.internal.gpu;

import dev.jetblast.internal.driver.Driver;
import java.util.concurrent.locks.ReentrantLock;

/** What the queues of one driver context share: its memory and its compiled kernels. */
public final class GpuContext implements AutoCloseable {
  /**
   * Held briefly, after any queue's lock, to enqueue work and to close memory. So no launch sees a
   * freed handle, and no two threads set the arguments of one OpenCL kernel.
   */
  final ReentrantLock lock = new ReentrantLock();

  final KernelCache kernels;
  private final Driver driver;

  public GpuContext(Driver driver) {
    this.driver = driver;
    kernels = new KernelCache(driver);
  }

  public Driver driver() {
    return driver;
  }

  /** Releases the context, once all its queues are closed. */
  @Override
  public void close() {
    try (driver) {
      kernels.clear();
    }
  }
}
