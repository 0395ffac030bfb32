package dev.jetblast.internal.cpu.runtime;

import dev.jetblast.DriverException;
import dev.jetblast.internal.memory.MemoryPressure;
import dev.jetblast.internal.memory.Reclaimer;
import dev.jetblast.internal.memory.SizeClasses;
import dev.jetblast.internal.operation.Executor;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Native memory with a shared arena of its own, which needs no native access. Closing such an arena
 * stops every thread of the JVM in turn, so small blocks are recycled through one pool for the
 * process, and freed in the background once they have been idle for a while.
 */
public final class HostBlock {
  private static final long CACHE_LINE = 64;
  private static final long LARGEST_POOLED = 32L << 20;

  /** Room for all that one collection finds in a program that drops its buffers. */
  private static final long MOST_IDLE_BYTES = MemoryPressure.FREE_GROWTH + LARGEST_POOLED;

  private static final Duration IDLE_TIME = Duration.ofSeconds(5);
  private static final MemoryPressure PRESSURE = MemoryPressure.of(HostBlock.class);

  /** By size, the most recently used last. Its lock guards the other state of the pool too. */
  private static final Map<Long, ArrayDeque<HostBlock>> IDLE = new HashMap<>();

  private static long idleBytes;
  private static boolean expiryScheduled;

  public final MemorySegment segment;
  private final Arena arena = Arena.ofShared();
  private long idleSinceNanos;

  /** Whether a caller has the segment, which only closing the arena can take back. */
  volatile boolean exposed;

  private HostBlock(long bytes) {
    segment = arena.allocate(bytes, CACHE_LINE);
  }

  /** A block of at least so many bytes, with undefined contents. */
  public static HostBlock take(Executor executor, long bytes) {
    PRESSURE.collectIfDue(executor);
    long capacity = bytes <= LARGEST_POOLED ? SizeClasses.roundUp(bytes) : bytes;
    HostBlock block = tryTake(capacity);
    if (block == null) {
      PRESSURE.collectWhenFull();
      freeIdleFor(Duration.ZERO);
      block = tryTake(capacity);
    }
    if (block == null) {
      // It is native memory that ran out, so the JVM is sound, and callers catch one type.
      throw new DriverException("malloc of " + bytes + " bytes", "ENOMEM", "");
    }
    PRESSURE.add(capacity);
    return block;
  }

  private static @Nullable HostBlock tryTake(long capacity) {
    synchronized (IDLE) {
      ArrayDeque<HostBlock> idle = IDLE.get(capacity);
      if (idle != null && !idle.isEmpty()) {
        idleBytes -= idle.getLast().weight();
        return idle.removeLast();
      }
    }
    try {
      return new HostBlock(capacity);
    } catch (OutOfMemoryError full) {
      return null;
    }
  }

  /** Gives the block back. No call may be using it. */
  public void release() {
    PRESSURE.remove(segment.byteSize());
    synchronized (IDLE) {
      if (!exposed
          && segment.byteSize() <= LARGEST_POOLED
          && idleBytes + weight() <= MOST_IDLE_BYTES) {
        IDLE.computeIfAbsent(segment.byteSize(), _ -> new ArrayDeque<>()).add(this);
        idleBytes += weight();
        idleSinceNanos = System.nanoTime();
        scheduleExpiry();
        return;
      }
    }
    free();
  }

  private long weight() {
    return Math.max(segment.byteSize(), MemoryPressure.LEAST_BYTES);
  }

  private void free() {
    try {
      arena.close();
    } catch (IllegalStateException heldByNativeCall) {
      Reclaimer.later(IDLE_TIME, this::free);
    }
  }

  private static void scheduleExpiry() {
    if (idleBytes > 0 && !expiryScheduled) {
      expiryScheduled = true;
      Reclaimer.later(IDLE_TIME, HostBlock::expire);
    }
  }

  private static void expire() {
    freeIdleFor(IDLE_TIME);
    synchronized (IDLE) {
      expiryScheduled = false;
      scheduleExpiry();
    }
  }

  private static void freeIdleFor(Duration time) {
    List<HostBlock> expired = new ArrayList<>();
    synchronized (IDLE) {
      long now = System.nanoTime();
      for (ArrayDeque<HostBlock> idle : IDLE.values()) {
        while (!idle.isEmpty() && now - idle.getFirst().idleSinceNanos >= time.toNanos()) {
          idleBytes -= idle.getFirst().weight();
          expired.add(idle.removeFirst());
        }
      }
    }
    expired.forEach(HostBlock::free);
  }
}
