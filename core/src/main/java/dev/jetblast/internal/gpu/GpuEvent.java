package dev.jetblast.internal.gpu;

import dev.jetblast.internal.memory.MemoryPressure;
import dev.jetblast.internal.operation.Completion;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.LongConsumer;

/** An event of the driver. */
public final class GpuEvent implements Completion {
  final GpuContext context;

  // Many threads may wait at once; closing waits for them.
  private final ReentrantReadWriteLock lock = new ReentrantReadWriteLock();
  private final long handle;
  private final MemoryPressure pressure;
  private boolean open = true;

  GpuEvent(GpuContext context, long handle, MemoryPressure pressure) {
    this.context = context;
    this.handle = handle;
    this.pressure = pressure;
    pressure.add(MemoryPressure.LEAST_BYTES);
  }

  /** The {@code CUevent} or the {@code cl_event}. */
  public long handle() {
    use(event -> {});
    return handle;
  }

  void use(LongConsumer action) {
    lock.readLock().lock();
    try {
      if (!open) {
        throw new IllegalStateException("the event is closed");
      }
      action.accept(handle);
    } finally {
      lock.readLock().unlock();
    }
  }

  @Override
  public boolean isComplete() {
    boolean[] reached = new boolean[1];
    use(event -> reached[0] = context.driver().isReached(event));
    return reached[0];
  }

  @Override
  public void await() {
    use(context.driver()::await);
  }

  @Override
  public void close() {
    lock.writeLock().lock();
    try {
      if (open) {
        open = false;
        pressure.remove(MemoryPressure.LEAST_BYTES);
        context.driver().releaseEvent(handle);
      }
    } finally {
      lock.writeLock().unlock();
    }
  }
}
