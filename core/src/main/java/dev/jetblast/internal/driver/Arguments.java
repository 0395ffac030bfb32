package dev.jetblast.internal.driver;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * A kernel's arguments, reused for each launch. They are gathered in an array and copied to native
 * memory together, since each store to a segment is slow until the JIT has optimised it. Each
 * argument starts a little-endian word of 64 bits.
 */
public final class Arguments {
  private static final int MOST = 192;
  private static final int MOST_WORDS = 512;
  private static final int SCRATCH_BYTES = 64;

  // A tensor map is the most strictly aligned argument.
  private static final int BLOB_ALIGNMENT = 64;

  private final long[] words = new long[MOST_WORDS];
  private final MemorySegment values =
      Arena.ofAuto().allocate((long) MOST_WORDS * Long.BYTES, BLOB_ALIGNMENT);
  private final MemorySegment pointers = Arena.ofAuto().allocate(JAVA_LONG, MOST);
  private final MemorySegment scratch = Arena.ofAuto().allocate(SCRATCH_BYTES, Long.BYTES);
  private final int[] starts = new int[MOST];
  private final int[] sizes = new int[MOST];
  private int count;
  private int used;

  public Arguments() {
    Arrays.fill(starts, -1);
  }

  /** Temporary native memory for the driver, valid during one launch. */
  public MemorySegment scratch() {
    return scratch;
  }

  public void clear() {
    count = 0;
    used = 0;
  }

  /** Adds a 64-bit integer or a memory handle. */
  public void addLong(long value) {
    words[reserve(8, 1)] = value;
  }

  public void addInt(int value) {
    words[reserve(4, 1)] = value;
  }

  /** Adds a real number, or a complex one as a pair. */
  public void addNumber(boolean isDouble, boolean complex, double real, double imaginary) {
    if (!isDouble) {
      words[reserve(complex ? 8 : 4, 1)] = floatBits(imaginary) << Integer.SIZE | floatBits(real);
    } else if (complex) {
      int at = reserve(16, 2);
      words[at] = Double.doubleToRawLongBits(real);
      words[at + 1] = Double.doubleToRawLongBits(imaginary);
    } else {
      addLong(Double.doubleToRawLongBits(real));
    }
  }

  private static long floatBits(double value) {
    return Integer.toUnsignedLong(Float.floatToRawIntBits((float) value));
  }

  /** Adds a structure that is passed by value. */
  public void addBlob(long[] blob) {
    int at = reserve(blob.length * Long.BYTES, BLOB_ALIGNMENT / Long.BYTES);
    System.arraycopy(blob, 0, words, at, blob.length);
  }

  /** Copies all arguments to native memory, with this 64-bit integer in place of the first. */
  public void store(long first) {
    words[0] = first;
    MemorySegment.copy(words, 0, values, JAVA_LONG, 0, used);
  }

  public int count() {
    return count;
  }

  public int size(int index) {
    return sizes[index];
  }

  public long address(int index) {
    return values.address() + (long) starts[index] * Long.BYTES;
  }

  /** The address of the array of all addresses. */
  public long table() {
    return pointers.address();
  }

  /** Returns the first word of a new argument. */
  private int reserve(int bytes, int alignmentInWords) {
    int at = (used + alignmentInWords - 1) & -alignmentInWords;
    used = at + (bytes + Long.BYTES - 1) / Long.BYTES;
    sizes[count] = bytes;
    // Most launches have the layout of the one before.
    if (starts[count] != at) {
      starts[count] = at;
      pointers.setAtIndex(JAVA_LONG, count, address(count));
    }
    count++;
    return at;
  }
}
