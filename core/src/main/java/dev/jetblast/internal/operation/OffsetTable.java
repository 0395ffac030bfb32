package dev.jetblast.internal.operation;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A list of item offsets on the host and on the device, with the facts about it that let a call
 * check a batch without walking it again.
 *
 * <p>An offset is one 32-bit word where all of them fit, which halves the cost of building a list,
 * and otherwise two, the low one first.
 */
public final class OffsetTable {
  private static final int MOST_PROOFS = 64;

  private final int[] words;
  private final boolean wide;
  private final Memory memory;
  private final Set<Object> proofs = ConcurrentHashMap.newKeySet();
  private final long bits;
  private final boolean ascending;
  private final int lowestItem;
  private final int highestItem;
  private volatile long @Nullable [] sorted;
  private volatile long provenGap;

  /** Takes the array over until the memory is closed, and uploads it. */
  public OffsetTable(int[] words, boolean wide, Executor executor) {
    this.words = words;
    this.wide = wide;
    bits = union();
    for (int item = 0; bits < 0; item++) {
      if (get(item) < 0) {
        throw new IllegalArgumentException(
            "item " + item + " has the negative offset " + get(item));
      }
    }
    ascending = !wide && risesBy(0);
    int lowest = 0;
    int highest = count() - 1;
    for (int item = 0; !ascending && item < count(); item++) {
      lowest = get(item) < get(lowest) ? item : lowest;
      highest = get(item) > get(highest) ? item : highest;
    }
    lowestItem = lowest;
    highestItem = highest;
    memory = executor.allocate((long) words.length * Integer.BYTES);
    try {
      executor.write(MemorySegment.ofArray(words), memory, 0);
    } catch (RuntimeException failure) {
      memory.close();
      throw failure;
    }
  }

  /** Writes offsets as single words, and says whether they all fit. */
  public static boolean narrow(long[] offsets, int[] words) {
    long union = 0;
    for (long offset : offsets) {
      union |= offset;
    }
    for (int item = 0; item < offsets.length; item++) {
      words[item] = (int) offsets[item];
    }
    return union >>> 31 == 0;
  }

  /** Writes offsets as pairs of words. */
  public static int[] split(long[] offsets) {
    int[] words = new int[Math.multiplyExact(2, offsets.length)];
    Arrays.setAll(words, index -> (int) (offsets[index / 2] >> (index % 2 * Integer.SIZE)));
    return words;
  }

  private long union() {
    long union = 0;
    for (int item = 0; wide && item < count(); item++) {
      union |= get(item);
    }
    int narrowUnion = 0;
    for (int item = 0; item < (wide ? 0 : words.length); item++) {
      narrowUnion |= words[item];
    }
    return union | narrowUnion;
  }

  /** For single words. Collects sign bits, which the JIT does in vectors. */
  private boolean risesBy(int step) {
    int signs = 0;
    for (int item = 1; item < words.length; item++) {
      signs |= words[item] - words[item - 1] - step;
    }
    return signs >= 0;
  }

  public int count() {
    return wide ? words.length / 2 : words.length;
  }

  public long get(int item) {
    return wide
        ? Integer.toUnsignedLong(words[2 * item]) | (long) words[2 * item + 1] << Integer.SIZE
        : words[item];
  }

  /** The offset at a place in ascending order. */
  public long inOrder(int rank) {
    if (ascending) {
      return words[rank];
    }
    long[] known = sorted;
    if (known == null) {
      known = new long[count()];
      Arrays.setAll(known, this::get);
      Arrays.sort(known);
      sorted = known;
    }
    return known[rank];
  }

  /** Whether any two offsets are at least so far apart. */
  public boolean hasGapsOf(long gap) {
    if (gap <= provenGap) {
      return true;
    }
    if (ascending && gap <= Integer.MAX_VALUE) {
      if (!risesBy((int) gap)) {
        return false;
      }
    } else {
      for (int rank = 1; rank < count(); rank++) {
        if (inOrder(rank) - inOrder(rank - 1) < gap) {
          return false;
        }
      }
    }
    provenGap = gap;
    return true;
  }

  /** Whether an offset is two words. */
  public boolean isWide() {
    return wide;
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
