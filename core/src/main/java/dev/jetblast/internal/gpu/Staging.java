package dev.jetblast.internal.gpu;

import dev.jetblast.internal.driver.Driver;
import dev.jetblast.internal.memory.MemoryPressure;
import java.lang.foreign.MemorySegment;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Moves data between any host memory and the device through a ring of pinned slots, so that the
 * host fills or drains one slot while the device works on another. Not thread-safe.
 */
final class Staging {
  private static final int SLOTS = 16;
  private static final long SLOT_BYTES = 512 << 10;

  private final Driver driver;
  private final long queue;
  private final MemoryPressure pressure;

  /** For each slot, the event after its last transfer, or 0. */
  private final long[] events = new long[SLOTS];

  private Driver.@Nullable Pinned pinned;
  private int nextSlot;

  /** Enqueues the device's side of one piece of a transfer. */
  interface Piece {
    void enqueue(MemorySegment slot, long byteOffset);
  }

  Staging(Driver driver, long queue, MemoryPressure pressure) {
    this.pressure = pressure;
    this.driver = driver;
    this.queue = queue;
  }

  void upload(MemorySegment source, Piece piece) {
    for (long done = 0; done < source.byteSize(); done += SLOT_BYTES) {
      MemorySegment part = part(source, done);
      int slot = advance();
      piece.enqueue(awaitSlot(slot, part.byteSize()).copyFrom(part), done);
      events[slot] = driver.record(queue);
    }
  }

  void download(MemorySegment target, Piece piece) {
    long pieces = Math.ceilDiv(target.byteSize(), SLOT_BYTES);
    int firstSlot = nextSlot;
    LongConsumer collect =
        index -> {
          MemorySegment part = part(target, index * SLOT_BYTES);
          part.copyFrom(awaitSlot((int) ((firstSlot + index) % SLOTS), part.byteSize()));
        };
    long collected = 0;
    for (long index = 0; index < pieces; index++) {
      if (index >= SLOTS) {
        collect.accept(collected++);
      }
      int slot = advance();
      piece.enqueue(
          awaitSlot(slot, part(target, index * SLOT_BYTES).byteSize()), index * SLOT_BYTES);
      events[slot] = driver.record(queue);
    }
    while (collected < pieces) {
      collect.accept(collected++);
    }
  }

  private static MemorySegment part(MemorySegment whole, long start) {
    return whole.asSlice(start, Math.min(SLOT_BYTES, whole.byteSize() - start));
  }

  private int advance() {
    int slot = nextSlot;
    nextSlot = (slot + 1) % SLOTS;
    return slot;
  }

  /** Waits until the device is done with a slot, and returns its first bytes. */
  private MemorySegment awaitSlot(int slot, long bytes) {
    if (pinned == null) {
      pinned = driver.pin(queue, SLOTS * SLOT_BYTES);
      pressure.add(SLOTS * SLOT_BYTES);
    }
    if (events[slot] != 0) {
      driver.await(events[slot]);
      driver.releaseEvent(events[slot]);
      events[slot] = 0;
    }
    return pinned.segment().asSlice(slot * SLOT_BYTES, bytes);
  }

  /** Frees the ring. The queue has finished. */
  void close() {
    for (long event : events) {
      if (event != 0) {
        driver.releaseEvent(event);
      }
    }
    if (pinned != null) {
      pressure.remove(SLOTS * SLOT_BYTES);
      driver.unpin(queue, pinned);
    }
  }
}
