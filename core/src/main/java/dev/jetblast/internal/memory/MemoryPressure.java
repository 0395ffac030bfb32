package dev.jetblast.internal.memory;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;

/**
 * The native bytes in use on one device. The garbage collector cannot see them, so their growth
 * prompts a collection. What survives one may about double before the next, so a program that
 * closes its buffers pays for a few collections on the way to its peak and for none after that.
 */
public final class MemoryPressure {
  /** What a tiny allocation or an event counts as, to cover the bookkeeping on both sides. */
  public static final long LEAST_BYTES = 4096;

  /** The growth that never prompts a collection. */
  public static final long FREE_GROWTH = 256L << 20;

  private static final Map<Object, MemoryPressure> DEVICES = new ConcurrentHashMap<>();

  private final AtomicLong inUse = new AtomicLong();
  private volatile long survivors;

  private MemoryPressure() {}

  /** The count for a device, which any value with {@code equals} may stand for. */
  public static MemoryPressure of(Object device) {
    return DEVICES.computeIfAbsent(device, _ -> new MemoryPressure());
  }

  public void add(long bytes) {
    inUse.addAndGet(Math.max(bytes, LEAST_BYTES));
  }

  public void remove(long bytes) {
    inUse.addAndGet(-Math.max(bytes, LEAST_BYTES));
  }

  /**
   * Called before each allocation. It waits for the work on what the allocating executor has
   * dropped, or a host that runs ahead of the device would pile up buffers all the same.
   */
  public void collectIfDue(Object executor) {
    if (isDue()) {
      synchronized (this) {
        if (isDue()) {
          collect(executor::equals);
        }
      }
    }
  }

  /** Called when an allocation has failed for lack of memory, before it is tried again. */
  public void collectWhenFull() {
    collect(_ -> true);
  }

  private void collect(Predicate<Object> needed) {
    Reclaimer.collect(needed);
    survivors = inUse.get();
  }

  /**
   * A collection takes time in proportion to the Java heap, so a large heap allows more growth. The
   * cap of half the largest heap stands for what the machine can spare.
   */
  private boolean isDue() {
    long growth = inUse.get() - survivors;
    if (growth <= FREE_GROWTH) {
      return false;
    }
    Runtime jvm = Runtime.getRuntime();
    long heap = jvm.totalMemory() - jvm.freeMemory();
    return growth > Math.min(Math.max(survivors, heap), jvm.maxMemory() / 2);
  }
}
