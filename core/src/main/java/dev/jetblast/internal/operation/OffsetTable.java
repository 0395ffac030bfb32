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
  private volatile long @Nullable [] sorted;
  private volatile long provenGap;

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
    int lowest = 0;
    int highest = offsets.length - 1;
    if (risesBy(offsets, 0)) {
      sorted = offsets;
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

  /** Collects sign bits, which the JIT does in vectors, unlike a minimum of longs. */
  private static boolean risesBy(long[] values, long step) {
    long signs = 0;
    for (int index = 1; index < values.length; index++) {
      signs |= values[index] - values[index - 1] - step;
    }
    return signs >= 0;
  }

  private long[] sorted() {
    long[] known = sorted;
    if (known == null) {
      known = offsets.clone();
      Arrays.sort(known);
      sorted = known;
    }
    return known;
  }

  public int count() {
    return offsets.length;
  }

  /** Valid until the memory is closed, after which the array may serve another table. */
  public long get(int item) {
    return offsets[item];
  }

  /** The offset at a place in ascending order. */
  public long ascending(int rank) {
    return sorted()[rank];
  }

  /** Whether any two offsets are at least so far apart. */
  public boolean hasGapsOf(long gap) {
    if (gap > provenGap && risesBy(sorted(), gap)) {
      provenGap = gap;
      return true;
    }
    return gap <= provenGap;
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
    return !proofs.isEmpty() && proofs.contains(fact);
  }

  /** Keeps the outcome of a check that had to walk the table. */
  public void remember(Object fact) {
    if (proofs.size() >= MOST_PROOFS) {
      proofs.clear();
    }
    proofs.add(fact);
  }
}
