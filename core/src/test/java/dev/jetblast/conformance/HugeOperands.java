package dev.jetblast.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jetblast.Blas;
import dev.jetblast.DeviceBuffer;
import dev.jetblast.ElementType;
import dev.jetblast.internal.trial.Format;
import java.util.Random;
import java.util.function.LongConsumer;
import java.util.function.LongToDoubleFunction;
import java.util.stream.LongStream;

/**
 * Inputs and an output, too large to check whole. The inputs repeat with a prime period, so a
 * position that wraps at a power of two finds other values.
 */
final class HugeOperands {
  static final int PERIOD = 1021;
  private static final int WINDOW = 96;
  private static final int[] DIGITS = new Random(1).ints(2 * PERIOD, -2, 3).toArray();

  final Blas blas;
  final DeviceBuffer<ElementType> x;
  final DeviceBuffer<ElementType> z;

  HugeOperands(Blas blas, ElementType type, long length) {
    this.blas = blas;
    long whole = Math.ceilDiv(length, 8 * PERIOD) * 8 * PERIOD;
    x = repeat(blas.allocate(type, whole), HugeOperands::x);
    z = blas.allocate(type, whole);
    expect(x, whole, HugeOperands::x);
  }

  DeviceBuffer<ElementType> secondInput() {
    return repeat(blas.allocate(x.type(), x.length()), HugeOperands::y);
  }

  static double x(long position) {
    return DIGITS[(int) (position % PERIOD)];
  }

  static double y(long position) {
    return DIGITS[PERIOD + (int) (position % PERIOD)];
  }

  private DeviceBuffer<ElementType> repeat(
      DeviceBuffer<ElementType> buffer, LongToDoubleFunction values) {
    int length = 8 * PERIOD;
    try (var period =
        blas.upload(buffer.type(), LongStream.range(0, length).mapToDouble(values).toArray())) {
      blas.copy(
          period.asVector(), buffer.asVector(0, length, 1).batch(buffer.length() / length, length));
    }
    return buffer;
  }

  /** Gives the output the values of y wherever it will be checked. */
  void prepare(long length) {
    windows(length)
        .forEach(
            start ->
                z.write(
                    start,
                    LongStream.range(start, start + WINDOW)
                        .mapToDouble(HugeOperands::y)
                        .toArray()));
  }

  /** Both ends, both sides of each multiple of 2^30, and places spread between. */
  private static LongStream windows(long length) {
    return LongStream.concat(
            LongStream.rangeClosed(0, length >> 30).map(multiple -> (multiple << 30) - WINDOW / 2),
            LongStream.rangeClosed(1, 7).map(seventh -> length / 7 * seventh + 7))
        .map(start -> Math.clamp(start, 0, length - WINDOW));
  }

  void expect(DeviceBuffer<ElementType> buffer, long length, LongToDoubleFunction wanted) {
    Format format = Format.of(buffer.type());
    windows(length)
        .forEach(
            start -> {
              double[] actual = buffer.asVector(start, WINDOW, 1).toDoubleArray();
              for (int index = 0; index < WINDOW; index++) {
                double right = format.round(wanted.applyAsDouble(start + index));
                assertThat(
                        actual[index] == right
                            || (Double.isNaN(actual[index]) && Double.isNaN(right)))
                    .as("element %d is %s, not %s", start + index, actual[index], right)
                    .isTrue();
              }
            });
  }

  /**
   * Runs a call on one period of items, which the rest of the suite vouches for, and then on so
   * many. Their outputs must repeat.
   */
  void expectRepeats(long count, int outputLength, LongConsumer call) {
    long length = (long) PERIOD * outputLength;
    call.accept(PERIOD);
    double[] period = z.asVector(0, length, 1).toDoubleArray();
    prepare(count * outputLength);
    call.accept(count);
    expect(z, count * outputLength, position -> period[(int) (position % length)]);
  }
}
