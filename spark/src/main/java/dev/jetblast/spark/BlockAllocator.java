package dev.jetblast.spark;

import dev.jetblast.Blas;
import dev.jetblast.DeviceBuffer;
import dev.jetblast.DeviceMatrix;
import dev.jetblast.ElementType;
import dev.jetblast.F64;
import dev.jetblast.Layout;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/**
 * A bump allocator for blocks on a device, over a few buffers that double in length. A buffer for
 * each small block would take longer to allocate and free than its products take.
 */
final class BlockAllocator implements AutoCloseable {
  /** 16 MiB: a queue pools buffers up to this size for the next task. */
  private static final long LONGEST_SHARED_BUFFER = 1 << 21;

  /** Wide loads need blocks to start at multiples of this many elements. */
  private static final long ALIGNMENT = 16;

  /** A matrix without gaps, and where it starts in its buffer. */
  record Slot(DeviceMatrix<F64> matrix, long offset) {
    /** Waits for the queue. */
    double[] download() {
      double[] values = new double[Block.elements(matrix.rows(), matrix.columns())];
      matrix.buffer().read(offset, MemorySegment.ofArray(values));
      return values;
    }
  }

  private final Blas blas;
  private final List<DeviceBuffer<F64>> buffers = new ArrayList<>();
  private int current;
  private long used;

  BlockAllocator(Blas blas) {
    this.blas = blas;
  }

  /** Allocates a matrix, which holds zeros unless {@link #reuse} has been called. */
  Slot take(int rows, int columns, Layout layout) {
    long length = Block.elements(rows, columns);
    while (current < buffers.size() && used + length > buffers.get(current).length()) {
      current++;
      used = 0;
    }
    long padded = Math.ceilDiv(length, ALIGNMENT) * ALIGNMENT;
    if (current == buffers.size()) {
      long doubled = buffers.isEmpty() ? 0 : 2 * buffers.getLast().length();
      long room = Math.max(padded, Math.min(doubled, LONGEST_SHARED_BUFFER));
      buffers.add(blas.allocate(ElementType.F64, room));
    }
    long offset = used;
    used += padded;
    int leadingDimension = layout == Layout.ROW_MAJOR ? columns : rows;
    return new Slot(
        buffers.get(current).asMatrix(layout, offset, rows, columns, leadingDimension), offset);
  }

  /** Copies a block to the device, without waiting. */
  DeviceMatrix<F64> upload(Block block) {
    DenseBlock dense = block.dense();
    Slot slot = take(dense.rows(), dense.columns(), dense.layout());
    slot.matrix.buffer().write(slot.offset, dense.values());
    return slot.matrix;
  }

  /**
   * Starts again at the first buffer. The queue runs in order, so earlier calls see the old blocks.
   */
  void reuse() {
    current = 0;
    used = 0;
  }

  @Override
  public void close() {
    buffers.forEach(DeviceBuffer::close);
  }
}
