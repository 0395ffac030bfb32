package dev.jetblast.cli.npy;

import dev.jetblast.internal.trial.Format;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * An array as a file stores it.
 *
 * @param swapped whether its byte order is not the host's
 */
public record NpyArray(
    String name,
    DataType type,
    Shape shape,
    boolean fortranOrder,
    boolean swapped,
    MemorySegment data) {

  /** An array in row order and the host's byte order. */
  public static NpyArray of(String name, DataType type, Shape shape, MemorySegment data) {
    return new NpyArray(name, type, shape, false, false, data);
  }

  /** The elements in row order and the host's byte order, widened and stretched as asked. */
  public MemorySegment inRowOrder(DataType wider, Shape stretched, Arena arena) {
    if (wider == type && stretched.equals(shape) && !fortranOrder && !swapped) {
      return data;
    }
    long size = stretched.size();
    MemorySegment converted = arena.allocate(size * wider.bytes(), Double.BYTES);
    Format format = Format.of(wider.element);
    long[] strides = shape.stridesWithin(stretched, fortranOrder);
    long length = stretched.fromEnd(0);
    long step = strides.length == 0 ? 0 : strides[strides.length - 1];
    for (long row = 0; row < size; row += length) {
      long start = stretched.position(row, strides);
      for (long index = 0; index < length; index++) {
        for (int part = 0; part < type.components; part++) {
          double value = type.load(data, (start + index * step) * type.components + part, swapped);
          format.store(converted, (row + index) * wider.components + part, value);
        }
      }
    }
    return converted;
  }
}
