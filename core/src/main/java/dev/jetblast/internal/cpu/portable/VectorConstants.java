package dev.jetblast.internal.cpu.portable;

import java.util.function.IntUnaryOperator;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorShuffle;
import jdk.incubator.vector.VectorSpecies;

/**
 * The constant objects of kernels on the Vector API. No other class names that API, and this one is
 * loaded only where it is present.
 */
final class VectorConstants {
  private final boolean isDouble;
  private final VectorSpecies<?> species;

  VectorConstants(boolean isDouble, int lanes) {
    this.isDouble = isDouble;
    species =
        isDouble
            ? VectorShape.forBitSize(lanes * Double.SIZE).withLanes(double.class)
            : VectorShape.forBitSize(lanes * Float.SIZE).withLanes(float.class);
  }

  static int preferredBytes() {
    return FloatVector.SPECIES_PREFERRED.vectorByteSize();
  }

  Object species() {
    return species;
  }

  Object vector(long[] bits) {
    if (isDouble) {
      return LongVector.fromArray(species.withLanes(long.class), bits, 0).reinterpretAsDoubles();
    }
    int[] words = new int[bits.length];
    for (int lane = 0; lane < bits.length; lane++) {
      words[lane] = (int) bits[lane];
    }
    return IntVector.fromArray(species.withLanes(int.class), words, 0).reinterpretAsFloats();
  }

  Object exchange(int distance) {
    return VectorShuffle.fromOp(species, lane -> lane ^ distance);
  }

  Object shuffle(IntUnaryOperator source) {
    return VectorShuffle.fromOp(species, source);
  }

  Object mask(long lanes) {
    return VectorMask.fromLong(species, lanes);
  }
}
