package dev.jetblast.internal.gpu;

import dev.jetblast.internal.driver.Driver;
import dev.jetblast.internal.memory.MemoryPressure;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;

/** The pinned host memory that callers hold in one context. Thread-safe. */
final class PinnedMemory {
  /** One allocation. Its monitor is taken after a queue's lock and before the context's. */
  private final class Block {
    /** OpenCL unpins through a queue, and the block may outlive all others. */
    final long ownQueue;

    final Driver.Pinned pinned;
    final MemoryPressure pressure;

    /** For each user that may still have a copy queued, the event after its last one. */
    final Map<Object, Long> events = new HashMap<>();

    Block(long ownQueue, Driver.Pinned pinned, MemoryPressure pressure) {
      this.ownQueue = ownQueue;
      this.pinned = pinned;
      this.pressure = pressure;
    }

    boolean holds(MemorySegment segment) {
      MemorySegment whole = pinned.segment();
      return segment.address() + segment.byteSize() <= whole.address() + whole.byteSize();
    }

    /** If the wait fails the memory is leaked, since the device might still write to it. */
    synchronized void free() {
      blocksByAddress.remove(pinned.segment().address());
      pressure.remove(pinned.segment().byteSize());
      try {
        events.values().forEach(driver::await);
        driver.unpin(ownQueue, pinned);
      } finally {
        events.values().forEach(driver::releaseEvent);
        driver.releaseQueue(ownQueue, false);
      }
    }
  }

  private final Driver driver;
  private final ConcurrentSkipListMap<Long, Block> blocksByAddress = new ConcurrentSkipListMap<>();

  PinnedMemory(Driver driver) {
    this.driver = driver;
  }

  /** Zeros that live as long as the arena. Closing it waits for the copies that use them. */
  MemorySegment allocate(long bytes, Arena arena, MemoryPressure pressure) {
    long queue = driver.createQueue();
    Block block;
    try {
      block = new Block(queue, driver.pin(queue, Math.max(1, bytes)), pressure);
    } catch (RuntimeException failure) {
      driver.releaseQueue(queue, false);
      throw failure;
    }
    MemorySegment whole = block.pinned.segment().fill((byte) 0);
    pressure.add(whole.byteSize());
    blocksByAddress.put(whole.address(), block);
    try {
      return whole.reinterpret(bytes, arena, _ -> block.free());
    } catch (RuntimeException unusableArena) {
      block.free();
      throw unusableArena;
    }
  }

  /**
   * Queues a copy to or from a segment, if that is pinned.
   *
   * @param user stands for the queue, whose handle the driver may give out again
   * @return whether it is pinned
   * @throws IllegalStateException if its arena is closed
   */
  boolean enqueue(MemorySegment segment, Object user, long queue, Runnable copy) {
    Map.Entry<Long, Block> below =
        segment.isNative() && segment.byteSize() > 0
            ? blocksByAddress.floorEntry(segment.address())
            : null;
    if (below == null || !below.getValue().holds(segment)) {
      return false;
    }
    Block block = below.getValue();
    // An arena is marked closed before it frees the block, which then waits for this monitor.
    synchronized (block) {
      if (!segment.scope().isAlive()) {
        throw new IllegalStateException("the segment's arena is closed");
      }
      try {
        block.events.values().removeIf(this::releaseIfReached);
        copy.run();
        Long earlier = block.events.put(user, recordOrFinish(queue));
        if (earlier != null) {
          driver.releaseEvent(earlier);
        }
      } finally {
        Reference.reachabilityFence(segment);
      }
    }
    return true;
  }

  /** A copy without an event must be done before the block can be freed. */
  private long recordOrFinish(long queue) {
    try {
      return driver.record(queue);
    } catch (RuntimeException failure) {
      driver.finish(queue);
      throw failure;
    }
  }

  private boolean releaseIfReached(long event) {
    boolean reached = driver.isReached(event);
    if (reached) {
      driver.releaseEvent(event);
    }
    return reached;
  }
}
