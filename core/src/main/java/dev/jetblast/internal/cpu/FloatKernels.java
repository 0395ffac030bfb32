package dev.jetblast.internal.cpu;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorSpecies;

/** The hot loops in float. {@link DoubleKernels} is the twin. */
final class FloatKernels implements Kernels {
  static final VectorSpecies<Float> SPECIES = FloatVector.SPECIES_PREFERRED;
  static final int LANES = SPECIES.length();
  private static final ByteOrder ORDER = ByteOrder.nativeOrder();

  private final Map<Integer, SmallProducts> smallProducts = new ConcurrentHashMap<>();

  static int bits() {
    return SPECIES.vectorBitSize();
  }

  static FloatVector load(MemorySegment data, long position) {
    return FloatVector.fromMemorySegment(SPECIES, data, position * Float.BYTES, ORDER);
  }

  static void store(FloatVector vector, MemorySegment data, long position) {
    vector.intoMemorySegment(data, position * Float.BYTES, ORDER);
  }

  static float get(MemorySegment data, long position) {
    return data.get(JAVA_FLOAT_UNALIGNED, position * Float.BYTES);
  }

  static void set(MemorySegment data, long position, float value) {
    data.set(JAVA_FLOAT_UNALIGNED, position * Float.BYTES, value);
  }

  @Override
  public void axpy(long length, double alpha, MemorySegment x, long xStart, MemorySegment y, long yStart) {
    float factor = (float) alpha;
    FloatVector factors = FloatVector.broadcast(SPECIES, factor);
    long index = 0;
    for (long end = SPECIES.loopBound(length); index < end; index += LANES) {
      store(load(x, xStart + index).fma(factors, load(y, yStart + index)), y, yStart + index);
    }
    for (; index < length; index++) {
      set(y, yStart + index, Math.fma(get(x, xStart + index), factor, get(y, yStart + index)));
    }
  }

  @Override
  public Panels newPanels() {
    return new FloatPanels();
  }

  @Override
  public Optional<SmallProducts> smallProducts(long rows) {
    int bits = (int) Math.min(bits(), Long.highestOneBit(rows) * Float.SIZE);
    return bits < SmallProducts.NARROWEST_BITS
        ? Optional.empty()
        : Optional.of(smallProducts.computeIfAbsent(bits, width -> SmallProducts.define(FloatSmallProducts.class, width)));
  }
}
