package dev.jetblast.internal.driver.cuda;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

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
    writeExtent(target, GRID, (int) groups);
    writeExtent(target, BLOCK, threads);
    target.set(JAVA_INT, SHARED_BYTES, sharedBytes);
    target.set(JAVA_LONG, STREAM, stream);
    target.set(JAVA_LONG, ATTRIBUTES, EARLY_START);
    target.set(JAVA_INT, ATTRIBUTE_COUNT, startsEarly ? 1 : 0);
  }

  private static void writeExtent(MemorySegment target, int place, int length) {
    target.set(JAVA_INT, place, length);
    target.set(JAVA_INT, place + Integer.BYTES, 1);
    target.set(JAVA_INT, place + 2 * Integer.BYTES, 1);
  }
}
