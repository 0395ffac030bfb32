package dev.jetblast.internal.operation;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A list of item offsets on the host and on the device, with the facts about it that let a call
 * check a batch without walking it again.
 */
public final class OffsetTable {
  private static final int MOST_PROOFS = 64;

  private final long[] offsets;
  private final Memory memory;
  private final long bits;
  private final int lowestItem;
  private final int highestItem;
  private final Set<Object> proofs = ConcurrentHashMap.newKeySet();
  private volatile @Nullable Order order;

  /** The offsets in ascending order, and the smallest step between two of them. */
  private static final class Order {
    final long[] sorted;
    final long smallestStep;

    Order(long[] sorted, long smallestStep) {
      this.sorted = sorted;
      this.smallestStep = smallestStep;
    }
  }

  /** Takes the array over and uploads it. */
  public OffsetTable(long[] offsets, Executor executor) {
    this.offsets = offsets;
    long union = 0;
    for (long offset : offsets) {
      union |= offset;
    }
    if (union < 0) {
      int item = 0;
      while (offsets[item] >= 0) {
        item++;
      }
      throw new IllegalArgumentException(
          "item " + item + " has the negative offset " + offsets[item]);
    }
    bits = union;
    long step = smallestStep(offsets);
    int lowest = 0;
    int highest = offsets.length - 1;
    if (step >= 0) {
      order = new Order(offsets, step);
    } else {
      for (int item = 0; item < offsets.length; item++) {
        lowest = offsets[item] < offsets[lowest] ? item : lowest;
        highest = offsets[item] > offsets[highest] ? item : highest;
      }
    }
    lowestItem = lowest;
    highestItem = highest;
    memory = executor.allocate((long) offsets.length * Long.BYTES);
    try {
      executor.write(MemorySegment.ofArray(offsets), memory, 0);
    } catch (RuntimeException failure) {
      memory.close();
      throw failure;
    }
  }

  private static long smallestStep(long[] values) {
    long smallest = Long.MAX_VALUE;
    for (int index = 1; index < values.length; index++) {
      smallest = Math.min(smallest, values[index] - values[index - 1]);
    }
    return smallest;
  }

  private Order order() {
    Order known = order;
    if (known == null) {
      long[] sorted = offsets.clone();
      Arrays.sort(sorted);
      known = new Order(sorted, smallestStep(sorted));
      order = known;
    }
    return known;
  }

  public int count() {
    return offsets.length;
  }

  public long get(int item) {
    return offsets[item];
  }

  /** The offset at a place in ascending order. */
  public long ascending(int rank) {
    return order().sorted[rank];
  }

  /** The smallest distance between two offsets. */
  public long smallestGap() {
    return order().smallestStep;
  }

  public Memory memory() {
    return memory;
  }

  long bits() {
    return bits;
  }

  int lowestItem() {
    return lowestItem;
  }

  int highestItem() {
    return highestItem;
  }

  /** Whether {@link #remember} was told of an equal fact. */
  public boolean knows(Object fact) {
    return proofs.contains(fact);
  }

  /** Keeps the outcome of a check that had to walk the table. */
  public void remember(Object fact) {
    if (proofs.size() >= MOST_PROOFS) {
      proofs.clear();
    }
    proofs.add(fact);
  }
}
