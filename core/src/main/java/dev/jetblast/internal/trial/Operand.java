package dev.jetblast.internal.trial;

import dev.jetblast.Blas;
import dev.jetblast.Complex;
import dev.jetblast.DeviceBuffer;
import dev.jetblast.DeviceVector;
import dev.jetblast.ElementType;
import dev.jetblast.internal.operation.Precision;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Optional;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** A buffer, with what it holds before a call and must hold after it. All else in it is NaN. */
final class Operand<T extends ElementType> {
  private static final int BLOCK_ELEMENTS = 1 << 16;

  /** Where an element lies in its item, or -1 if it is not stored. */
  interface Placement {
    long of(long row, long column);
  }

  /** The elements of a batch, whose items are so many elements apart. */
  record Extent(long rows, long columns, long count, long stride, Placement placement) {}

  final DeviceBuffer<T> buffer;
  final Extent extent;
  final Values values;
  private final Precision precision;
  private Values result;
  private @Nullable MemorySegment before;
  private @Nullable MemorySegment after;

  Operand(DeviceBuffer<T> buffer, Extent extent, Values values) {
    this.buffer = buffer;
    this.extent = extent;
    this.values = values;
    precision = Precision.valueOf(buffer.type().toString());
    result = values;
  }

  /** Makes this an output. */
  void becomes(Values wanted) {
    result = wanted;
  }

  boolean isOutput() {
    return !result.equals(values);
  }

  /** Writes the values to the device. */
  void reset(Arena arena) {
    if (before == null) {
      before = image(values, arena);
    }
    buffer.write(0, before);
  }

  /** Keeps a copy of the buffer, and returns the call that queues its way back. */
  Runnable restorer(Blas blas) {
    DeviceVector<T> spare = blas.allocate(buffer.type(), buffer.length()).asVector();
    DeviceVector<T> own = buffer.asVector();
    blas.copy(own, spare);
    return () -> blas.copy(spare, own);
  }

  /** Writes fractions instead: quickly made, and as costly to multiply as real data. */
  void fillWithNoise(Arena arena) {
    Random random = new Random(buffer.length());
    MemorySegment block = arena.allocate((long) BLOCK_ELEMENTS * precision.bytes());
    for (long index = 0; index < (long) BLOCK_ELEMENTS * precision.components(); index++) {
      precision.store(block, index, random.nextDouble(-1, 1));
    }
    for (long done = 0; done < buffer.length(); done += BLOCK_ELEMENTS) {
      long elements = Math.min(BLOCK_ELEMENTS, buffer.length() - done);
      buffer.write(done, block.asSlice(0, elements * precision.bytes()));
    }
  }

  /** Describes the first element of the buffer that is not what it must be. */
  Optional<String> firstFault(Arena arena) {
    if (after == null) {
      after = before == null || isOutput() ? image(result, arena) : before;
    }
    try (Arena scratch = Arena.ofConfined()) {
      MemorySegment actual = scratch.allocate(after.byteSize());
      buffer.read(0, actual);
      long components = actual.mismatch(after) < 0 ? 0 : buffer.length() * precision.components();
      for (long index = 0; index < components; index++) {
        double is = precision.load(actual, index);
        double wanted = precision.load(after, index);
        // Zeros of either sign are equal, and so are all NaNs.
        if (is != wanted && !(Double.isNaN(is) && Double.isNaN(wanted))) {
          return Optional.of(
              "element "
                  + index / precision.components()
                  + " of "
                  + buffer.length()
                  + " is "
                  + is
                  + ", not "
                  + wanted);
        }
      }
      return Optional.empty();
    }
  }

  private MemorySegment image(Values contents, Arena arena) {
    // In every type, all bits set is a NaN.
    MemorySegment image = arena.allocate(buffer.length() * precision.bytes()).fill((byte) -1);
    for (long item = 0; item < Math.min(extent.count, Values.ITEM_PERIOD); item++) {
      for (long column = 0; column < extent.columns; column++) {
        for (long row = 0; row < extent.rows; row++) {
          long place = extent.placement.of(row, column);
          if (place >= 0) {
            Complex value = contents.at(item, row, column);
            long index = (item * extent.stride + place) * precision.components();
            precision.store(image, index, value.real());
            if (precision.isComplex()) {
              precision.store(image, index + 1, value.imaginary());
            }
          }
        }
      }
    }
    long itemBytes = extent.stride * precision.bytes();
    for (long item = Values.ITEM_PERIOD; item < extent.count; item++) {
      MemorySegment.copy(
          image, item % Values.ITEM_PERIOD * itemBytes, image, item * itemBytes, itemBytes);
    }
    return image;
  }
}
