package dev.jetblast.internal.gpu;

import dev.jetblast.internal.driver.Driver;
import dev.jetblast.internal.memory.MemoryPressure;
import dev.jetblast.internal.operation.HostData;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Moves pieces of pageable memory through a ring of pinned slots, so that one thread fills or
 * drains a slot while the copy engine works on another. Not thread-safe.
 */
final class StagingRing {
  private static final long IDLE = 0;

  /** A copy may be queued on the slot, but a failure kept its event from being recorded. */
  private static final long UNKNOWN = -1;

  private record Download(int slot, HostData piece) {}

  private final Driver driver;
  private final long queue;
  private final MemoryPressure pressure;
  private final long slotBytes;

  /** For each slot, the event after its last copy, {@link #IDLE} or {@link #UNKNOWN}. */
  private final long[] events;

  private Driver.@Nullable Pinned pinned;
  private int nextSlot;

  StagingRing(Driver driver, long queue, MemoryPressure pressure, int slots, long slotBytes) {
    this.driver = driver;
    this.queue = queue;
    this.pressure = pressure;
    this.slotBytes = slotBytes;
    events = new long[slots];
  }

  /** Uploads the piece at each offset that is supplied, up to the first past the end. */
  void upload(HostData source, LongSupplier offsets, Transfers.Dma dma) {
    for (long start = offsets.getAsLong(); start < source.bytes(); start = offsets.getAsLong()) {
      HostData piece = piece(source, start);
      MemorySegment slot = awaitSlot(nextSlot, piece.bytes());
      piece.copyTo(slot);
      enqueueInNextSlot(dma, slot, start);
    }
  }

  /** Downloads the piece at each offset that is supplied, up to the first past the end. */
  void download(HostData target, LongSupplier offsets, Transfers.Dma dma) {
    ArrayDeque<Download> queued = new ArrayDeque<>();
    for (long start = offsets.getAsLong(); start < target.bytes(); start = offsets.getAsLong()) {
      HostData piece = piece(target, start);
      queued.add(new Download(nextSlot, piece));
      enqueueInNextSlot(dma, awaitSlot(nextSlot, piece.bytes()), start);
      if (queued.size() == events.length) {
        drain(queued.remove());
      }
    }
    queued.forEach(this::drain);
  }

  private HostData piece(HostData whole, long start) {
    return whole.slice(start, Math.min(slotBytes, whole.bytes() - start));
  }

  private void drain(Download download) {
    download.piece.copyFrom(awaitSlot(download.slot, download.piece.bytes()));
  }

  private void enqueueInNextSlot(Transfers.Dma dma, MemorySegment slot, long byteOffset) {
    events[nextSlot] = UNKNOWN;
    dma.enqueue(slot, byteOffset);
    events[nextSlot] = driver.record(queue);
    nextSlot = (nextSlot + 1) % events.length;
  }

  /** Waits until the device is done with a slot, and returns its first bytes. */
  private MemorySegment awaitSlot(int slot, long bytes) {
    if (pinned == null) {
      pinned = driver.pin(queue, events.length * slotBytes);
      pressure.add(events.length * slotBytes);
    }
    long event = events[slot];
    if (event == UNKNOWN) {
      driver.finish(queue);
      events[slot] = IDLE;
    } else if (event != IDLE) {
      driver.await(event);
      events[slot] = IDLE;
      driver.releaseEvent(event);
    }
    return pinned.segment().asSlice(slot * slotBytes, bytes);
  }

  /** Frees the ring. The queue has finished. */
  void close() {
    for (long event : events) {
      if (event != IDLE && event != UNKNOWN) {
        driver.releaseEvent(event);
      }
    }
    if (pinned != null) {
      pressure.remove(events.length * slotBytes);
      driver.unpin(queue, pinned);
    }
  }
}
