package dev.jetblast.internal.gpu.kernel.product;

import dev.jetblast.internal.gpu.kernel.Alignment;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.View;

/**
 * How {@code tensor_slices.h} copies one input to shared memory.
 *
 * @param width the elements that are copied at once
 * @param shifted whether the lines start anywhere in such a pack
 */
record SliceCopy(int width, boolean shifted) {
  /** Shorter elements are never copied singly, which would cost more than shifted lines do. */
  private static final int LONG_ELEMENT_BYTES = 8;

  static SliceCopy aligned(Precision precision) {
    return new SliceCopy(Alignment.widest(precision), false);
  }

  /** For a or b as the operation has it. A single row has other lines than its transpose. */
  static SliceCopy of(View input) {
    Precision precision = input.precision();
    int alignment = Alignment.ofColumnStarts(Alignment.columnMajor(input));
    // The pack that holds the first element must not start before the buffer.
    boolean canShift = input.memory().address() % Alignment.PACK_BYTES == 0;
    return alignment == 1 && precision.bytes() < LONG_ELEMENT_BYTES && canShift
        ? new SliceCopy(Alignment.widest(precision), true)
        : new SliceCopy(alignment, false);
  }

  boolean isAligned(Precision precision) {
    return equals(aligned(precision));
  }
}
