package dev.jetblast.internal.driver;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** A kernel's arguments in native memory, reused for each launch. */
public final class Arguments {
  private static final int MOST = 192;
  private static final int CAPACITY = 2048;
  private static final int SCRATCH_BYTES = 64;

  // A tensor map is the most strictly aligned argument.
  private static final int BLOB_ALIGNMENT = 64;

  private final MemorySegment values = Arena.ofAuto().allocate(CAPACITY, BLOB_ALIGNMENT);
  private final MemorySegment pointers =
      Arena.ofAuto().allocate((long) MOST * Long.BYTES, Long.BYTES);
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
    values.set(JAVA_LONG_UNALIGNED, reserve(8, 8), value);
  }

  public void addInt(int value) {
    values.set(JAVA_INT_UNALIGNED, reserve(4, 4), value);
  }

  /** Adds a real number, or a complex one as a pair. */
  public void addNumber(boolean isDouble, boolean complex, double real, double imaginary) {
    int size = isDouble ? 8 : 4;
    int bytes = complex ? 2 * size : size;
    int at = reserve(bytes, bytes);
    for (int part = 0; part < (complex ? 2 : 1); part++) {
      double value = part == 0 ? real : imaginary;
      if (isDouble) {
        values.set(JAVA_DOUBLE_UNALIGNED, at + part * 8L, value);
      } else {
        values.set(JAVA_FLOAT_UNALIGNED, at + part * 4L, (float) value);
      }
    }
  }

  /** Adds a structure that is passed by value, and returns it to be filled in. */
  public MemorySegment addBlob(int bytes) {
    return values.asSlice(reserve(bytes, BLOB_ALIGNMENT), bytes);
  }

  /** Replaces the first argument, a 64-bit integer. */
  public void setFirst(long value) {
    values.set(JAVA_LONG_UNALIGNED, 0, value);
  }

  public int count() {
    return count;
  }

  public int size(int index) {
    return sizes[index];
  }

  public long address(int index) {
    return values.address() + starts[index];
  }

  /** The address of the array of all addresses. */
  public long table() {
    return pointers.address();
  }

  private int reserve(int bytes, int alignment) {
    int at = (used + alignment - 1) & -alignment;
    used = at + bytes;
    sizes[count] = bytes;
    // Most launches have the layout of the one before.
    if (starts[count] != at) {
      starts[count] = at;
      pointers.setAtIndex(JAVA_LONG_UNALIGNED, count, values.address() + at);
    }
    count++;
    return at;
  }
}
