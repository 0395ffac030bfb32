package dev.jetblast.internal.cpu.solver;

import dev.jetblast.internal.cpu.kernel.Kernels;
import dev.jetblast.internal.operation.Decomposition.Sizes;
import dev.jetblast.internal.operation.Precision;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * Tables of 0, 1, 2 and so on, with each number repeated in every lane, from which a kernel loads
 * an index as a vector. They grow with the matrices.
 */
final class Ordinals {
  private static volatile float[] floats = {};
  private static volatile double[] doubles = {};

  private Ordinals() {}

  /** A table that reaches past every side. */
  static MemorySegment upTo(Precision real, Sizes sizes) {
    int lanes = Kernels.lanes(real);
    int length =
        2 * Integer.highestOneBit(Math.max(sizes.m(), Math.max(sizes.n(), sizes.k())) | 1) * lanes;
    return real.isDouble()
        ? MemorySegment.ofArray(doubles(length, lanes))
        : MemorySegment.ofArray(floats(length, lanes));
  }

  private static float[] floats(int length, int lanes) {
    float[] table = floats;
    if (table.length < length) {
      table = new float[length];
      for (int start = 0, number = 0; start < length; start += lanes, number++) {
        Arrays.fill(table, start, start + lanes, number);
      }
      floats = table;
    }
    return table;
  }

  private static double[] doubles(int length, int lanes) {
    double[] table = doubles;
    if (table.length < length) {
      table = new double[length];
      Arrays.setAll(table, index -> Math.floorDiv(index, lanes));
      doubles = table;
    }
    return table;
  }
}
