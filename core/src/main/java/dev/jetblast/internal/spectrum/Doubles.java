package dev.jetblast.internal.spectrum;

import java.util.Arrays;

/** Arithmetic on arrays. */
final class Doubles {
  private Doubles() {}

  /** The product of some elements of x with those of y from a start on. */
  static double dot(double[] x, double[] y, int start, int length) {
    // Several sums, since a single one would wait for each addition: the JIT may not reorder them.
    double even = 0;
    double odd = 0;
    for (int index = 0; index < length - 1; index += 2) {
      even += x[index] * y[start + index];
      odd += x[index + 1] * y[start + index + 1];
    }
    return even + odd + (length % 2 == 0 ? 0 : x[length - 1] * y[start + length - 1]);
  }

  /** A power of two near a size, which has a finite reciprocal even for 0. */
  static double unitOf(double size) {
    return Math.scalb(1.0, Math.max(Math.getExponent(size), Double.MIN_EXPONENT));
  }

  static double largest(double[] values) {
    double largest = 0;
    for (double value : values) {
      largest = Math.max(largest, Math.abs(value));
    }
    return largest;
  }

  static void scale(double[] values, double factor) {
    for (int index = 0; index < values.length; index++) {
      values[index] *= factor;
    }
  }

  /** The first indices, in the order of their keys. Boxing them would cost as much as a merge. */
  static int[] ascending(double[] keys, int count) {
    int[] from = new int[count];
    int[] to = new int[count];
    Arrays.setAll(from, index -> index);
    for (int run = 1; run < count; run *= 2) {
      for (int start = 0; start < count; start += 2 * run) {
        int middle = Math.min(start + run, count);
        int end = Math.min(middle + run, count);
        for (int next = start, low = start, high = middle; next < end; next++) {
          boolean takesLow = high == end || (low < middle && keys[from[low]] <= keys[from[high]]);
          to[next] = takesLow ? from[low++] : from[high++];
        }
      }
      int[] sorted = to;
      to = from;
      from = sorted;
    }
    return from;
  }
}
