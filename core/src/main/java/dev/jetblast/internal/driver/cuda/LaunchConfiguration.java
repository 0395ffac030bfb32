package dev.jetblast.internal.driver.cuda;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** The driver's {@code CUlaunchConfig}, for a grid of one dimension. */
final class LaunchConfiguration {
  private static final int CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION = 6;

  private static final int GRID = 0; // offsetof(CUlaunchConfig, gridDimX)
  private static final int BLOCK = 12; // offsetof(CUlaunchConfig, blockDimX)
  private static final int SHARED_BYTES = 24; // offsetof(CUlaunchConfig, sharedMemBytes)
  private static final int STREAM = 32; // offsetof(CUlaunchConfig, hStream)
  private static final int ATTRIBUTES = 40; // offsetof(CUlaunchConfig, attrs)
  private static final int ATTRIBUTE_COUNT = 48; // offsetof(CUlaunchConfig, numAttrs)
  private static final int ATTRIBUTE_NAME = 0; // offsetof(CUlaunchAttribute, id)
  private static final int ATTRIBUTE_VALUE = 8; // offsetof(CUlaunchAttribute, value)
  private static final int ATTRIBUTE_BYTES = 72; // sizeof(CUlaunchAttribute)

  private static final long EARLY_START = earlyStart();

  private LaunchConfiguration() {}

  private static long earlyStart() {
    MemorySegment attribute = Arena.global().allocate(ATTRIBUTE_BYTES, Long.BYTES);
    attribute.set(JAVA_INT, ATTRIBUTE_NAME, CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION);
    attribute.set(JAVA_INT, ATTRIBUTE_VALUE, 1);
    return attribute.address();
  }

  /** An early start, which Hopper introduced, hides about a microsecond between two kernels. */
  static void write(
      MemorySegment target,
      long stream,
      long groups,
      int threads,
      int sharedBytes,
      boolean startsEarly) {
    // One copy is cheaper than many stores to a segment, until the JIT has optimised those.
    int[] fields = new int[ATTRIBUTE_COUNT / Integer.BYTES + 1];
    put(fields, GRID, (int) groups, 1, 1);
    put(fields, BLOCK, threads, 1, 1);
    put(fields, SHARED_BYTES, sharedBytes);
    put(fields, STREAM, (int) stream, (int) (stream >>> Integer.SIZE));
    put(fields, ATTRIBUTES, (int) EARLY_START, (int) (EARLY_START >>> Integer.SIZE));
    put(fields, ATTRIBUTE_COUNT, startsEarly ? 1 : 0);
    MemorySegment.copy(fields, 0, target, JAVA_INT, 0, fields.length);
  }

  private static void put(int[] fields, int place, int... values) {
    System.arraycopy(values, 0, fields, place / Integer.BYTES, values.length);
  }
}
