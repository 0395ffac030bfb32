package dev.jetblast.internal.cpu;

import static java.lang.Double.BYTES;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static jdk.incubator.vector.DoubleVector.fromMemorySegment;

import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/**
 * The hot loops in double. {@link FloatKernels} is the twin.
 *
 * <p>No vector passes through a method of ours: where the JIT has seldom seen such a call, it does
 * not inline it, and each vector becomes an object from then on.
 */
final class DoubleKernels implements Kernels {
  static final VectorSpecies<Double> SPECIES = DoubleVector.SPECIES_PREFERRED;
  static final int LANES = SPECIES.length();
  static final ByteOrder ORDER = ByteOrder.nativeOrder();

  private final Map<Integer, SmallProducts> smallProducts = new ConcurrentHashMap<>();

  static int bits() {
    return SPECIES.vectorBitSize();
  }

  static double get(MemorySegment data, long position) {
    return data.get(JAVA_DOUBLE_UNALIGNED, position * BYTES);
  }

  static void set(MemorySegment data, long position, double value) {
    data.set(JAVA_DOUBLE_UNALIGNED, position * BYTES, value);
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
      fromMemorySegment(SPECIES, x, (xStart + index) * BYTES, ORDER)
          .fma(factors, fromMemorySegment(SPECIES, y, (yStart + index) * BYTES, ORDER))
          .intoMemorySegment(y, (yStart + index) * BYTES, ORDER);
      fromMemorySegment(SPECIES, x, (xStart + other) * BYTES, ORDER)
          .fma(factors, fromMemorySegment(SPECIES, y, (yStart + other) * BYTES, ORDER))
          .intoMemorySegment(y, (yStart + other) * BYTES, ORDER);
    }
    long index = 2 * half;
    if (length - index >= LANES) {
      fromMemorySegment(SPECIES, x, (xStart + index) * BYTES, ORDER)
          .fma(factors, fromMemorySegment(SPECIES, y, (yStart + index) * BYTES, ORDER))
          .intoMemorySegment(y, (yStart + index) * BYTES, ORDER);
      index += LANES;
    }
    for (; index < length; index++) {
      set(y, yStart + index, Math.fma(get(x, xStart + index), factor, get(y, yStart + index)));
    }
  }

  @Override
  public void scale(long length, double beta, MemorySegment y, long yStart) {
    if (beta == 0) {
      y.asSlice(yStart * BYTES, length * BYTES).fill((byte) 0);
    } else if (beta != 1) {
      double factor = beta;
      long index = 0;
      for (long end = SPECIES.loopBound(length); index < end; index += LANES) {
        fromMemorySegment(SPECIES, y, (yStart + index) * BYTES, ORDER)
            .mul(factor)
            .intoMemorySegment(y, (yStart + index) * BYTES, ORDER);
      }
      for (; index < length; index++) {
        set(y, yStart + index, get(y, yStart + index) * factor);
      }
    }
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
      DoubleVector sum =
          fromMemorySegment(SPECIES, a, (aStart + index) * BYTES, ORDER)
              .fma(first, fromMemorySegment(SPECIES, y, (yStart + index) * BYTES, ORDER));
      sum = fromMemorySegment(SPECIES, a, (aStart + step + index) * BYTES, ORDER).fma(second, sum);
      sum =
          fromMemorySegment(SPECIES, a, (aStart + 2 * step + index) * BYTES, ORDER).fma(third, sum);
      fromMemorySegment(SPECIES, a, (aStart + 3 * step + index) * BYTES, ORDER)
          .fma(fourth, sum)
          .intoMemorySegment(y, (yStart + index) * BYTES, ORDER);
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
      DoubleVector factors = fromMemorySegment(SPECIES, x, index * BYTES, ORDER);
      first = fromMemorySegment(SPECIES, a, (aStart + index) * BYTES, ORDER).fma(factors, first);
      second =
          fromMemorySegment(SPECIES, a, (aStart + step + index) * BYTES, ORDER)
              .fma(factors, second);
      third =
          fromMemorySegment(SPECIES, a, (aStart + 2 * step + index) * BYTES, ORDER)
              .fma(factors, third);
      fourth =
          fromMemorySegment(SPECIES, a, (aStart + 3 * step + index) * BYTES, ORDER)
              .fma(factors, fourth);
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
      first =
          fromMemorySegment(SPECIES, x, (xStart + index) * BYTES, ORDER)
              .fma(fromMemorySegment(SPECIES, y, (yStart + index) * BYTES, ORDER), first);
      second =
          fromMemorySegment(SPECIES, x, (xStart + index + LANES) * BYTES, ORDER)
              .fma(fromMemorySegment(SPECIES, y, (yStart + index + LANES) * BYTES, ORDER), second);
      third =
          fromMemorySegment(SPECIES, x, (xStart + index + 2L * LANES) * BYTES, ORDER)
              .fma(
                  fromMemorySegment(SPECIES, y, (yStart + index + 2L * LANES) * BYTES, ORDER),
                  third);
      fourth =
          fromMemorySegment(SPECIES, x, (xStart + index + 3L * LANES) * BYTES, ORDER)
              .fma(
                  fromMemorySegment(SPECIES, y, (yStart + index + 3L * LANES) * BYTES, ORDER),
                  fourth);
    }
    double[] lanes = new double[LANES];
    first.add(second).add(third.add(fourth)).intoArray(lanes, 0);
    double sum = sumInOrder(lanes);
    for (; index < length; index++) {
      sum += get(x, xStart + index) * get(y, yStart + index);
    }
    return sum;
  }

  @Override
  public double absoluteSum(long length, MemorySegment x, long xStart) {
    DoubleVector first = DoubleVector.zero(SPECIES);
    DoubleVector second = first;
    DoubleVector third = first;
    DoubleVector fourth = first;
    long end = length - length % (4L * LANES);
    for (long at = xStart; at < xStart + end; at += 4L * LANES) {
      first = fromMemorySegment(SPECIES, x, at * BYTES, ORDER).abs().add(first);
      second = fromMemorySegment(SPECIES, x, (at + LANES) * BYTES, ORDER).abs().add(second);
      third = fromMemorySegment(SPECIES, x, (at + 2L * LANES) * BYTES, ORDER).abs().add(third);
      fourth = fromMemorySegment(SPECIES, x, (at + 3L * LANES) * BYTES, ORDER).abs().add(fourth);
    }
    double[] lanes = new double[LANES];
    first.add(second).add(third.add(fourth)).intoArray(lanes, 0);
    double sum = sumInOrder(lanes);
    for (long index = end; index < length; index++) {
      sum += Math.abs(get(x, xStart + index));
    }
    return sum;
  }

  /** The order of reduceLanes changes once the JIT has compiled it, and the result with it. */
  private static double sumInOrder(double[] lanes) {
    double sum = 0;
    for (double lane : lanes) {
      sum += lane;
    }
    return sum;
  }

  @Override
  public long countWithin(long length, MemorySegment x, long xStart, double bound) {
    DoubleVector bounds = DoubleVector.broadcast(SPECIES, bound);
    long end = SPECIES.loopBound(length);
    for (long index = 0; index < end; index += LANES) {
      if (fromMemorySegment(SPECIES, x, (xStart + index) * BYTES, ORDER)
          .abs()
          .compare(VectorOperators.GT, bounds)
          .anyTrue()) {
        return index;
      }
    }
    return end;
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
