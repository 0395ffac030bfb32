package dev.jetblast.internal.gpu;

import dev.jetblast.internal.driver.Driver;
import dev.jetblast.internal.memory.MemoryPressure;
import dev.jetblast.internal.memory.SizeClasses;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/**
 * The device memory of one queue. A block that only this queue has used can be reused at once,
 * because the queue runs in order. Any other is retired: it is freed once an event on each of its
 * queues is complete. Guarded by the queue's lock.
 */
final class BlockPool {
  /** Larger buffers go back to the driver when closed, since other libraries may need the room. */
  private static final long LARGEST_KEPT_BUFFER = 16L << 20;

  /** A large QR takes workspace of about a hundred sizes. */
  private static final int MOST_IDLE_BLOCKS = 256;

  /** An allocation of the driver. */
  record Block(long handle, long capacity, boolean reusable) {}

  private record Retired(Block block, List<Long> events) {}

  private final Driver driver;
  private final long queue;
  private final MemoryPressure pressure;
  private long mostIdleBytes;
  private boolean capped;
  private final ArrayDeque<Block> idle = new ArrayDeque<>();
  private final ArrayDeque<Retired> retired = new ArrayDeque<>();
  private long idleBytes;

  BlockPool(Driver driver, long queue, MemoryPressure pressure) {
    this.pressure = pressure;
    this.driver = driver;
    this.queue = queue;
    keepAtMost(Long.MAX_VALUE);
  }

  /** Limits the bytes of idle blocks. The limit is never above 2 GiB or an eighth of the device. */
  void keepAtMost(long bytes) {
    capped = bytes < Long.MAX_VALUE;
    mostIdleBytes = Math.min(bytes, Math.min(driver.traits().memoryBytes() / 8, 2L << 30));
    shrink(MOST_IDLE_BLOCKS);
  }

  Block take(long bytes, boolean workspace) {
    boolean reusable = bytes <= (workspace ? mostIdleBytes : LARGEST_KEPT_BUFFER);
    // Rounding up must not take a request past the driver's limit.
    long largest = Math.max(bytes, driver.traits().largestAllocation());
    long capacity = reusable ? Math.min(SizeClasses.roundUp(bytes), largest) : bytes;
    for (Iterator<Block> newest = idle.descendingIterator(); newest.hasNext(); ) {
      Block block = newest.next();
      if (block.capacity == capacity) {
        newest.remove();
        idleBytes -= capacity;
        return block;
      }
    }
    // Under a cap, idle blocks of other sizes must not add to the workspace that is in use.
    if (workspace && capped) {
      shrink(0);
    }
    // Waiting keeps a host that runs ahead of the device from piling up closed buffers.
    freeRetired(true);
    Block block = new Block(driver.allocate(capacity), capacity, reusable);
    pressure.add(capacity);
    return block;
  }

  /** Waits for the events, releases them and frees the block. Any thread may call this. */
  void freeAfter(Block block, List<Long> events) {
    try {
      events.forEach(driver::await);
    } finally {
      pressure.remove(block.capacity);
      events.forEach(driver::releaseEvent);
      driver.free(block.handle);
    }
  }

  /**
   * Takes a block back.
   *
   * @param otherQueues the queues besides this one that may still have work on it
   */
  void give(Block block, List<Long> otherQueues) {
    if (!block.reusable || !otherQueues.isEmpty()) {
      retire(block, otherQueues);
      return;
    }
    idle.add(block);
    idleBytes += block.capacity;
    shrink(MOST_IDLE_BLOCKS);
  }

  /** Frees the retired blocks that no queue needs any more, or waits and frees them all. */
  void freeRetired(boolean wait) {
    while (!retired.isEmpty()
        && (wait || retired.getFirst().events.stream().allMatch(driver::isReached))) {
      Retired oldest = retired.removeFirst();
      freeAfter(oldest.block, oldest.events);
    }
  }

  /** Frees all that is not in use, and says whether there was any. */
  boolean empty() {
    shrink(0);
    boolean any = !retired.isEmpty();
    freeRetired(true);
    return any;
  }

  private void shrink(int mostBlocks) {
    while (idle.size() > mostBlocks || idleBytes > mostIdleBytes) {
      Block oldest = idle.removeFirst();
      idleBytes -= oldest.capacity;
      retire(oldest, List.of());
    }
  }

  private void retire(Block block, List<Long> otherQueues) {
    List<Long> events = new ArrayList<>();
    retired.add(new Retired(block, events));
    events.add(driver.record(queue));
    otherQueues.forEach(other -> events.add(driver.record(other)));
  }
}
