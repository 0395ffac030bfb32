package dev.jetblast.netlib.internal;

import dev.jetblast.ElementType;
import dev.jetblast.internal.standin.SmallKernels;
import java.lang.foreign.MemorySegment;

/**
 * Reaches a {@code float[]} or a {@code double[]}. The JIT moves the test of which out of loops.
 */
final class Elements {
  private static final SmallKernels SINGLES = new SmallKernels(ElementType.F32);
  private static final SmallKernels DOUBLES = new SmallKernels(ElementType.F64);

  private Elements() {}

  static SmallKernels kernels(Object array) {
    return array instanceof double[] ? DOUBLES : SINGLES;
  }

  static double get(Object array, int index) {
    return array instanceof double[] doubles ? doubles[index] : ((float[]) array)[index];
  }

  static void set(Object array, int index, double value) {
    if (array instanceof double[] doubles) {
      doubles[index] = value;
    } else {
      ((float[]) array)[index] = (float) value;
    }
  }

  static int length(Object array) {
    return array instanceof double[] doubles ? doubles.length : ((float[]) array).length;
  }

  /** Whether an array has so many lines of a length, which lie a step apart in ascending order. */
  static boolean holds(Object array, int offset, int length, int lines, int step) {
    return (offset | step) >= 0 && offset + (lines - 1L) * step + length <= length(array);
  }

  static int bytes(Object array) {
    return array instanceof double[] ? Double.BYTES : Float.BYTES;
  }

  static MemorySegment segment(Object array) {
    return array instanceof double[] doubles
        ? MemorySegment.ofArray(doubles)
        : MemorySegment.ofArray((float[]) array);
  }
}
