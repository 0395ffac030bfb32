package dev.jetblast.cli.bench;

import dev.jetblast.Backend;
import dev.jetblast.Blas;
import dev.jetblast.DeviceBuffer;
import dev.jetblast.ElementType;
import dev.jetblast.internal.trial.Exact;
import java.nio.DoubleBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** A queue, and the values between -1 and 1 that it fills operands with, on the device. */
final class Noise implements AutoCloseable {
  /** A prime, so that the repeats line up with no matrix or batch. */
  private static final int PERIOD = 262_139;

  /** Two periods, on the device and as they were rounded there. */
  private record Source(DeviceBuffer<ElementType> buffer, DoubleBuffer values) {}

  /** Memory that serves one operand of case after case. */
  private static final class Slab {
    final DeviceBuffer<?> memory;

    /** The type of the noise that it holds, if any. */
    @Nullable ElementType type;

    /** How many elements hold noise. */
    long filled;

    Slab(DeviceBuffer<?> memory) {
      this.memory = memory;
    }
  }

  final Blas blas;
  private final boolean reusesMemory;
  private final Map<ElementType, Source> sources = new ConcurrentHashMap<>();
  private final Map<Integer, Slab> slabs = new HashMap<>();

  /**
   * @param reusesMemory whether all trials share their operands' memory, so that inputs are filled
   *     once. Trials that are open together must then have the same call. Without it, any thread
   *     may call any method.
   */
  Noise(Blas blas, boolean reusesMemory) {
    this.blas = blas;
    this.reusesMemory = reusesMemory;
  }

  /** A buffer for the operand of a trial that has this index. */
  DeviceBuffer<ElementType> allocate(int index, ElementType type, long length) {
    if (!reusesMemory) {
      return blas.allocate(type, length);
    }
    long bytes = length * type.bytes();
    Slab slab = slabs.get(index);
    if (slab == null || slab.memory.length() * Float.BYTES < bytes) {
      if (slab != null) {
        slab.memory.close();
      }
      slab = new Slab(blas.allocate(ElementType.F32, bytes / Float.BYTES + 1));
      slabs.put(index, slab);
    }
    return blas.device().backend() == Backend.CPU
        ? blas.wrap(type, slab.memory.segment().asSlice(0, bytes))
        : blas.wrap(type, slab.memory.handle(), length);
  }

  /**
   * Fills an operand, unless its memory still holds the noise, and returns the element at each
   * position.
   *
   * @param changes whether anything will write to it afterwards
   */
  LongFunction<Exact> fill(int index, DeviceBuffer<ElementType> buffer, boolean changes) {
    int shift = (index + 1) * 10_007;
    Slab slab = slabs.get(index);
    if (slab == null) {
      return fill(buffer, shift);
    }
    if (!buffer.type().equals(slab.type) || slab.filled < buffer.length()) {
      var _ = fill(buffer, shift);
      slab.type = buffer.type();
      slab.filled = buffer.length();
    }
    slab.filled = changes ? 0 : slab.filled;
    return values(buffer.type(), shift % PERIOD);
  }

  /** Notes that inputs have been overwritten. */
  void forgetContents() {
    slabs.values().forEach(slab -> slab.filled = 0);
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
