package dev.jetblast.internal.operation;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.LongSummaryStatistics;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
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
  private final long lowest;
  private final long highest;
  private volatile long @Nullable [] sorted;
  private volatile long provenGap;

  /** Uploads the offsets. The caller must not change the array until the memory is closed. */
  public OffsetTable(int[] words, boolean wide, Executor executor) {
    this.words = words;
    this.wide = wide;
    Summary summary = wide ? summariseWide() : summarise(words);
    bits = summary.bits;
    lowest = summary.lowest;
    highest = summary.highest;
    if (lowest < 0) {
      throw new IllegalArgumentException(
          "item " + itemAt(lowest) + " has the negative offset " + lowest);
    }
    memory = executor.allocate((long) words.length * Integer.BYTES);
    memory.fillOrClose(() -> executor.write(HostData.of(MemorySegment.ofArray(words)), memory, 0));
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

  private record Summary(long bits, long lowest, long highest) {}

  /** Written so that the JIT vectorises it. */
  private static Summary summarise(int[] offsets) {
    int union = 0;
    int least = Integer.MAX_VALUE;
    int most = 0;
    for (int offset : offsets) {
      union |= offset;
      least = Math.min(least, offset);
      most = Math.max(most, offset);
    }
    return new Summary(union, least, most);
  }

  private Summary summariseWide() {
    LongSummaryStatistics range =
        IntStream.range(0, count()).mapToLong(this::get).summaryStatistics();
    long union =
        IntStream.range(0, count()).mapToLong(this::get).reduce(0, (some, next) -> some | next);
    return new Summary(union, range.getMin(), range.getMax());
  }

  /** For 32-bit offsets: whether each exceeds the one before by at least the step. */
  private static boolean risesBy(int[] offsets, int step) {
    for (int item = 1; item < offsets.length; item++) {
      if (offsets[item] - offsets[item - 1] < step) {
        return false;
      }
    }
    return true;
  }

  public int count() {
    return wide ? words.length / 2 : words.length;
  }

  public long get(int item) {
    return wide
        ? Integer.toUnsignedLong(words[2 * item]) | (long) words[2 * item + 1] << Integer.SIZE
        : words[item];
  }

  /** The offset with this rank in ascending order. */
  public long inOrder(int rank) {
    long[] known = sorted;
    if (known == null) {
      known = new long[count()];
      Arrays.setAll(known, this::get);
      Arrays.sort(known);
      sorted = known;
    }
    return known[rank];
  }

  /** Whether every two offsets differ by at least the distance. */
  public boolean hasGapsOf(long gap) {
    if (gap <= provenGap) {
      return true;
    }
    if (wide || gap > Integer.MAX_VALUE || !risesBy(words, (int) gap)) {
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

  long lowest() {
    return lowest;
  }

  long highest() {
    return highest;
  }

  /** The first item at an offset that is in the list. */
  int itemAt(long offset) {
    return IntStream.range(0, count())
        .filter(item -> get(item) == offset)
        .findFirst()
        .orElseThrow();
  }

  /** Whether an equal fact has been passed to {@link #remember}. */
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
