package dev.jetblast.internal.device;

import java.util.ArrayDeque;

/**
 * Recycles the arrays of closed offset lists. A caller who builds a list for every call would
 * otherwise spend longer on fresh heap memory than the device spends on the batch.
 */
public final class SpareArrays {
  private static final int MOST_ARRAYS = 8;
  private static final int LONGEST_ARRAY = 1 << 20;

  private final ArrayDeque<int[]> spares = new ArrayDeque<>();

  /** An array with undefined contents. */
  public synchronized int[] take(int length) {
    for (int[] spare : spares.reversed()) {
      if (spare.length == length && spares.removeLastOccurrence(spare)) {
        return spare;
      }
    }
    return new int[length];
  }

  public synchronized void give(int[] array) {
    if (array.length <= LONGEST_ARRAY) {
      spares.add(array);
    }
    if (spares.size() > MOST_ARRAYS) {
      spares.removeFirst();
    }
  }
}
