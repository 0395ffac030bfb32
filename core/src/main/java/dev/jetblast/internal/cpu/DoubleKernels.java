package dev.jetblast.internal.cpu;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.VectorSpecies;

/** The hot loops in double. {@link FloatKernels} is the twin. */
final class DoubleKernels implements Kernels {
  static final VectorSpecies<Double> SPECIES = DoubleVector.SPECIES_PREFERRED;
  static final int LANES = SPECIES.length();
  private static final ByteOrder ORDER = ByteOrder.nativeOrder();

  private final Map<Integer, SmallProducts> smallProducts = new ConcurrentHashMap<>();

  static int bits() {
    return SPECIES.vectorBitSize();
  }

  static DoubleVector load(MemorySegment data, long position) {
    return DoubleVector.fromMemorySegment(SPECIES, data, position * Double.BYTES, ORDER);
  }

  static void store(DoubleVector vector, MemorySegment data, long position) {
    vector.intoMemorySegment(data, position * Double.BYTES, ORDER);
  }

  static double get(MemorySegment data, long position) {
    return data.get(JAVA_DOUBLE_UNALIGNED, position * Double.BYTES);
  }

  static void set(MemorySegment data, long position, double value) {
    data.set(JAVA_DOUBLE_UNALIGNED, position * Double.BYTES, value);
  }

  @Override
  public void axpy(long length, double alpha, MemorySegment x, long xStart, MemorySegment y, long yStart) {
    double factor = alpha;
    DoubleVector factors = DoubleVector.broadcast(SPECIES, factor);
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
    return new DoublePanels();
  }

  @Override
  public Optional<SmallProducts> smallProducts(long rows) {
    int bits = (int) Math.min(bits(), Long.highestOneBit(rows) * Double.SIZE);
    return bits < SmallProducts.NARROWEST_BITS
        ? Optional.empty()
        : Optional.of(smallProducts.computeIfAbsent(bits, width -> SmallProducts.define(DoubleSmallProducts.class, width)));
  }
}
