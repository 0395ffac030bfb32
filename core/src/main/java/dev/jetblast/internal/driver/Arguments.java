package dev.jetblast.internal.driver;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** A kernel's arguments in native memory, laid out as a C structure and reused for each launch. */
public final class Arguments {
  private static final int MOST = 64;
  private static final int CAPACITY = 2048;
  private static final long LAUNCH_BUFFER_POINTER = 1;
  private static final long LAUNCH_BUFFER_SIZE = 2;

  // A tensor map is the most strictly aligned argument.
  private static final int BLOB_ALIGNMENT = 64;

  private final MemorySegment values = Arena.ofAuto().allocate(CAPACITY, BLOB_ALIGNMENT);
  private final MemorySegment description = Arena.ofAuto().allocate(6 * Long.BYTES, Long.BYTES);
  private final MemorySegment spareSlot = Arena.ofAuto().allocate(Long.BYTES, Long.BYTES);
  private final int[] starts = new int[MOST];
  private final int[] sizes = new int[MOST];
  private int count;
  private int used;

  public Arguments() {
    description.setAtIndex(JAVA_LONG_UNALIGNED, 0, LAUNCH_BUFFER_POINTER);
    description.setAtIndex(JAVA_LONG_UNALIGNED, 1, values.address());
    description.setAtIndex(JAVA_LONG_UNALIGNED, 2, LAUNCH_BUFFER_SIZE);
    description.setAtIndex(JAVA_LONG_UNALIGNED, 3, description.address() + 5 * Long.BYTES);
  }

  /** Eight bytes for the launching thread's own use. */
  public MemorySegment spareSlot() {
    return spareSlot;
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

  /**
   * The whole structure as the {@code extra} list of {@code cuLaunchKernel}, which copies it at
   * once.
   */
  public long asLaunchOptions() {
    description.setAtIndex(JAVA_LONG_UNALIGNED, 5, used);
    return description.address();
  }

  private int reserve(int bytes, int alignment) {
    int at = (used + alignment - 1) & -alignment;
    used = at + bytes;
    sizes[count] = bytes;
    starts[count++] = at;
    return at;
  }
}
