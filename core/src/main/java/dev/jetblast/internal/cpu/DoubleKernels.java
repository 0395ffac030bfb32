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
  public void axpy(
      long length, double alpha, MemorySegment x, long xStart, MemorySegment y, long yStart) {
    double factor = alpha;
    DoubleVector factors = DoubleVector.broadcast(SPECIES, factor);
    // Two halves side by side keep more loads in flight than one stream does.
    long half = SPECIES.loopBound(length / 2);
    for (long index = 0; index < half; index += LANES) {
      long other = half + index;
      store(load(x, xStart + index).fma(factors, load(y, yStart + index)), y, yStart + index);
      store(load(x, xStart + other).fma(factors, load(y, yStart + other)), y, yStart + other);
    }
    long index = 2 * half;
    if (length - index >= LANES) {
      store(load(x, xStart + index).fma(factors, load(y, yStart + index)), y, yStart + index);
      index += LANES;
    }
    for (; index < length; index++) {
      set(y, yStart + index, Math.fma(get(x, xStart + index), factor, get(y, yStart + index)));
    }
  }

  @Override
  public void blend(
      long length,
      double alpha,
      MemorySegment x,
      long xStart,
      double beta,
      MemorySegment y,
      long yStart) {
    if (beta == 0) {
      y.asSlice(yStart * Double.BYTES, length * Double.BYTES).fill((byte) 0);
    } else if (beta != 1) {
      double factor = beta;
      long index = 0;
      for (long end = SPECIES.loopBound(length); index < end; index += LANES) {
        store(load(y, yStart + index).mul(factor), y, yStart + index);
      }
      for (; index < length; index++) {
        set(y, yStart + index, get(y, yStart + index) * factor);
      }
    }
    axpy(length, alpha, x, xStart, y, yStart);
  }

  @Override
  public void addFourColumns(
      long length,
      MemorySegment a,
      long aStart,
      long step,
      MemorySegment x,
      long xStart,
      long xStep,
      MemorySegment y,
      long yStart) {
    DoubleVector first = DoubleVector.broadcast(SPECIES, get(x, xStart));
    DoubleVector second = DoubleVector.broadcast(SPECIES, get(x, xStart + xStep));
    DoubleVector third = DoubleVector.broadcast(SPECIES, get(x, xStart + 2 * xStep));
    DoubleVector fourth = DoubleVector.broadcast(SPECIES, get(x, xStart + 3 * xStep));
    long end = SPECIES.loopBound(length);
    for (long index = 0; index < end; index += LANES) {
      DoubleVector sum = load(a, aStart + index).fma(first, load(y, yStart + index));
      sum = load(a, aStart + step + index).fma(second, sum);
      sum = load(a, aStart + 2 * step + index).fma(third, sum);
      store(load(a, aStart + 3 * step + index).fma(fourth, sum), y, yStart + index);
    }
    for (int column = 0; column < 4 && end < length; column++) {
      axpy(
          length - end,
          get(x, xStart + column * xStep),
          a,
          aStart + column * step + end,
          y,
          yStart + end);
    }
  }

  @Override
  public void dotFourColumns(
      long length,
      MemorySegment a,
      long aStart,
      long step,
      MemorySegment x,
      MemorySegment y,
      long yStart,
      long yStep) {
    DoubleVector first = DoubleVector.zero(SPECIES);
    DoubleVector second = first;
    DoubleVector third = first;
    DoubleVector fourth = first;
    long end = SPECIES.loopBound(length);
    for (long index = 0; index < end; index += LANES) {
      DoubleVector factors = load(x, index);
      first = load(a, aStart + index).fma(factors, first);
      second = load(a, aStart + step + index).fma(factors, second);
      third = load(a, aStart + 2 * step + index).fma(factors, third);
      fourth = load(a, aStart + 3 * step + index).fma(factors, fourth);
    }
    double[] lanes = new double[4 * LANES];
    first.intoArray(lanes, 0);
    second.intoArray(lanes, LANES);
    third.intoArray(lanes, 2 * LANES);
    fourth.intoArray(lanes, 3 * LANES);
    for (int column = 0; column < 4; column++) {
      double sum = get(y, yStart + column * yStep);
      for (int lane = 0; lane < LANES; lane++) {
        sum += lanes[column * LANES + lane];
      }
      for (long index = end; index < length; index++) {
        sum += get(a, aStart + column * step + index) * get(x, index);
      }
      set(y, yStart + column * yStep, sum);
    }
  }

  @Override
  public double dot(long length, MemorySegment x, long xStart, MemorySegment y, long yStart) {
    // Four sums hide the latency of an addition.
    DoubleVector first = DoubleVector.zero(SPECIES);
    DoubleVector second = first;
    DoubleVector third = first;
    DoubleVector fourth = first;
    long index = 0;
    for (long end = length - length % (4L * LANES); index < end; index += 4L * LANES) {
      first = load(x, xStart + index).fma(load(y, yStart + index), first);
      second = load(x, xStart + index + LANES).fma(load(y, yStart + index + LANES), second);
      third = load(x, xStart + index + 2L * LANES).fma(load(y, yStart + index + 2L * LANES), third);
      fourth =
          load(x, xStart + index + 3L * LANES).fma(load(y, yStart + index + 3L * LANES), fourth);
    }
    // The order of reduceLanes changes once the JIT has compiled it, and the result with it.
    double[] lanes = new double[LANES];
    first.add(second).add(third.add(fourth)).intoArray(lanes, 0);
    double sum = 0;
    for (double lane : lanes) {
      sum += lane;
    }
    for (; index < length; index++) {
      sum += get(x, xStart + index) * get(y, yStart + index);
    }
    return sum;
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
        : Optional.of(
            smallProducts.computeIfAbsent(
                bits, width -> SmallProducts.define(DoubleSmallProducts.class, width)));
  }
}
