package dev.jetblast.netlib.internal;

import java.lang.foreign.MemorySegment;

/**
 * Reaches a {@code float[]} or a {@code double[]}. The JIT moves the test of which out of loops.
 */
final class Elements {
  private Elements() {}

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

  static int bytes(Object array) {
    return array instanceof double[] ? Double.BYTES : Float.BYTES;
  }

  static MemorySegment segment(Object array) {
    return array instanceof double[] doubles
        ? MemorySegment.ofArray(doubles)
        : MemorySegment.ofArray((float[]) array);
  }
}
