package dev.jetblast.internal.gpu;

import dev.jetblast.internal.driver.Driver;
import dev.jetblast.internal.memory.MemoryPressure;
import dev.jetblast.internal.operation.HostData;
import dev.jetblast.internal.store.HostThreads;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The uploads and downloads of one queue, guarded by the queue's lock. Pinned memory goes straight
 * to the copy engine. Other memory is staged, which one thread does at a fifth of the link's speed,
 * so a large transfer is shared among several threads, each with a ring of its own.
 */
final class Transfers {
  /** So many threads fill a PCIe 5 link, even on a host with slow cores. */
  private static final int MOST_THREADS = Math.min(12, HostThreads.MOST);

  /** An upload of up to this size fits the first ring, so it does not wait for the queue. */
  private static final long SMALL_BYTES = 8L << 20;

  private static final long SMALL_SLOT_BYTES = 512 << 10;

  /** From this size on, the JVM copies with non-temporal stores, which do not read their target. */
  private static final long LARGE_SLOT_BYTES = 2560 << 10;

  private static final int LARGE_SLOTS = 2;

  /** Platform threads, since a virtual one that waits inside a driver holds up its carrier. */
  private static final Executor HELPERS =
      Executors.newCachedThreadPool(
          Thread.ofPlatform()
              .name("jetblast-transfer-", 0)
              .daemon()
              .inheritInheritableThreadLocals(false)
              .factory());

  /** Queues a copy between pinned memory and the device's side of a transfer, from an offset on. */
  interface Dma {
    void enqueue(MemorySegment pinned, long byteOffset);
  }

  /** {@link StagingRing#upload} or {@link StagingRing#download}. */
  private interface Direction {
    void move(StagingRing ring, HostData data, LongSupplier offsets, Dma dma);
  }

  private final Driver driver;
  private final long queue;
  private final MemoryPressure pressure;
  private final PinnedMemory pinned;
  private final StagingRing smallRing;
  private final List<StagingRing> largeRings = new ArrayList<>();
  private int mostThreads = MOST_THREADS;

  Transfers(GpuContext context, long queue, MemoryPressure pressure) {
    this.queue = queue;
    this.pressure = pressure;
    driver = context.driver();
    pinned = context.pinned;
    smallRing =
        new StagingRing(
            driver, queue, pressure, (int) (SMALL_BYTES / SMALL_SLOT_BYTES), SMALL_SLOT_BYTES);
  }

  void limitThreads(int threads) {
    mostThreads = Math.min(threads, MOST_THREADS);
  }

  /** Returns once the source has been read. */
  void upload(HostData source, Dma dma) {
    if (source.bytes() > SMALL_BYTES && enqueueIfPinned(source, dma)) {
      driver.finish(queue);
    } else {
      stage(StagingRing::upload, source, dma);
    }
  }

  /** Returns once the target has been written. */
  void download(HostData target, Dma dma) {
    if (enqueueIfPinned(target, dma)) {
      driver.finish(queue);
    } else {
      stage(StagingRing::download, target, dma);
    }
  }

  /** Queues the transfer without waiting if the host's side is pinned, and says whether it is. */
  boolean enqueueIfPinned(HostData data, Dma dma) {
    return data instanceof HostData.Raw(MemorySegment segment)
        && pinned.enqueue(segment, this, queue, () -> dma.enqueue(segment, 0));
  }

  private void stage(Direction direction, HostData data, Dma dma) {
    long rings = Math.ceilDiv(data.bytes(), LARGE_SLOTS * LARGE_SLOT_BYTES);
    int threads = (int) Math.min(mostThreads, rings);
    AtomicLong next = new AtomicLong();
    if (data.bytes() <= SMALL_BYTES || threads < 2) {
      direction.move(smallRing, data, () -> next.getAndAdd(SMALL_SLOT_BYTES), dma);
      return;
    }
    while (largeRings.size() < threads) {
      largeRings.add(new StagingRing(driver, queue, pressure, LARGE_SLOTS, LARGE_SLOT_BYTES));
    }
    HostData shared = data.forHelpers();
    List<Runnable> parts = new ArrayList<>();
    for (StagingRing ring : largeRings.subList(0, threads)) {
      parts.add(() -> direction.move(ring, shared, () -> next.getAndAdd(LARGE_SLOT_BYTES), dma));
    }
    runAll(parts, () -> next.set(data.bytes()));
  }

  /**
   * Runs one part on this thread and the others on helpers. The helpers use the caller's memory, so
   * neither a failure nor an interrupt ends the wait for them.
   *
   * @param cancel makes the other parts end early once one has failed
   */
  private static void runAll(List<Runnable> parts, Runnable cancel) {
    AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    List<CompletableFuture<?>> started = new ArrayList<>(parts.size());
    try {
      for (Runnable part : parts) {
        Runnable guarded =
            () -> {
              try {
                part.run();
              } catch (RuntimeException | Error thrown) {
                failure.compareAndSet(null, thrown);
                cancel.run();
              }
            };
        boolean last = started.size() == parts.size() - 1;
        started.add(CompletableFuture.runAsync(guarded, last ? Runnable::run : HELPERS));
      }
    } finally {
      started.forEach(CompletableFuture::join);
    }
    switch (failure.get()) {
      case null -> {}
      case Error error -> throw error;
      case Throwable exception -> throw (RuntimeException) exception;
    }
  }

  /** Frees the rings. The queue has finished. */
  void close() {
    smallRing.close();
    largeRings.forEach(StagingRing::close);
  }
}
