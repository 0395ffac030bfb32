package dev.jetblast.cli.bench;

import dev.jetblast.Blas;
import dev.jetblast.Device;
import dev.jetblast.DeviceBuffer;
import dev.jetblast.ElementType;
import dev.jetblast.internal.trial.Exact;
import java.nio.DoubleBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.LongFunction;

/** A queue, and the values between -1 and 1 that it fills operands with, on the device. */
final class Noise implements AutoCloseable {
  /** A prime, so that the repeats line up with no matrix or batch. */
  private static final int PERIOD = 262_139;

  /** Two periods, on the device and as they were rounded there. */
  private record Source(DeviceBuffer<ElementType> buffer, DoubleBuffer values) {}

  final Blas blas;
  private final Map<ElementType, Source> sources = new HashMap<>();

  Noise(Device device) {
    blas = device.open();
  }

  private Source source(ElementType type) {
    return sources.computeIfAbsent(
        type,
        _ -> {
          long count = 2L * PERIOD * (type.isComplex() ? 2 : 1);
          var buffer = blas.upload(type, new SplittableRandom(1).doubles(count, -1, 1).toArray());
          return new Source(buffer, DoubleBuffer.wrap(buffer.toDoubleArray()));
        });
  }

  /** Fills a buffer from a place in the period on, and returns its element at each position. */
  LongFunction<Exact> fill(DeviceBuffer<ElementType> buffer, int shift) {
    DeviceBuffer<ElementType> source = source(buffer.type()).buffer;
    long periods = buffer.length() / PERIOD;
    long rest = buffer.length() % PERIOD;
    int start = shift % PERIOD;
    if (periods > 0) {
      blas.copy(
          source.asVector(start, PERIOD, 1), buffer.asVector(0, PERIOD, 1).batch(periods, PERIOD));
    }
    blas.copy(source.asVector(start, rest, 1), buffer.asVector(periods * PERIOD, rest, 1));
    return values(buffer.type(), start);
  }

  LongFunction<Exact> values(ElementType type, int start) {
    DoubleBuffer values = source(type).values;
    boolean complex = type.isComplex();
    return position -> {
      int at = start + (int) (position % PERIOD);
      return complex
          ? Exact.of(values.get(2 * at), values.get(2 * at + 1))
          : Exact.of(values.get(at), 0);
    };
  }

  @Override
  public void close() {
    blas.close();
  }
}
