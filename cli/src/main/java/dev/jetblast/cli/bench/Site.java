package dev.jetblast.cli.bench;

import dev.jetblast.Blas;
import dev.jetblast.Device;
import dev.jetblast.DeviceBuffer;
import dev.jetblast.ElementType;
import dev.jetblast.IndexBuffer;
import dev.jetblast.Offsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** A queue, and the operands of the current case on it. */
final class Site implements AutoCloseable {
  /** A prime, so that the repeats of the random values line up with no matrix or batch. */
  static final int PERIOD = 262_139;

  final Blas blas;
  private final Map<ElementType, DeviceBuffer<ElementType>> noise = new HashMap<>();
  private final List<Runnable> releases = new ArrayList<>();
  private int operands;

  Site(Device device) {
    blas = device.open();
  }

  /** Starts a set of operands that holds the same values as the last set, at any site. */
  void startTrial() {
    operands = 0;
  }

  DeviceBuffer<ElementType> zeros(ElementType type, long length) {
    return kept(blas.allocate(type, length));
  }

  /** Takes a buffer into the operands of the case. */
  <T extends ElementType> DeviceBuffer<T> kept(DeviceBuffer<T> buffer) {
    releases.add(buffer::close);
    return buffer;
  }

  /** Values between -1 and 1. */
  DeviceBuffer<ElementType> random(ElementType type, long length) {
    DeviceBuffer<ElementType> source =
        noise.computeIfAbsent(
            type,
            _ ->
                blas.upload(
                    type,
                    new SplittableRandom(1)
                        .doubles(2L * PERIOD * (type.isComplex() ? 2 : 1), -1, 1)
                        .toArray()));
    int shift = ++operands * 10_007 % PERIOD;
    DeviceBuffer<ElementType> buffer = zeros(type, length);
    long periods = length / PERIOD;
    long rest = length % PERIOD;
    if (periods > 0) {
      blas.copy(
          source.asVector(shift, PERIOD, 1), buffer.asVector(0, PERIOD, 1).batch(periods, PERIOD));
    }
    blas.copy(source.asVector(shift, rest, 1), buffer.asVector(length - rest, rest, 1));
    return buffer;
  }

  Offsets offsets(long[] values) {
    Offsets offsets = blas.offsets(values);
    releases.add(offsets::close);
    return offsets;
  }

  IndexBuffer indices() {
    IndexBuffer indices = blas.allocateIndices(1);
    releases.add(indices::close);
    return indices;
  }

  /** Frees the operands of the case. */
  void clear() {
    releases.forEach(Runnable::run);
    releases.clear();
    blas.finish();
  }

  @Override
  public void close() {
    blas.close();
  }
}
