package dev.jetblast;

import static dev.jetblast.Blas.queue;

import dev.jetblast.internal.device.HostRows;
import dev.jetblast.internal.operation.Memory;
import dev.jetblast.internal.operation.OffsetTable;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.routine.check.BatchExtents;
import dev.jetblast.internal.routine.check.Extents;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;

/**
 * The methods that put data on a device. What they return belongs to this queue, and is closed with
 * it at the latest.
 *
 * {@snippet :
 * DeviceBuffer<F32> floats = blas.upload(new float[] {1, 2, 3});
 * DeviceBuffer<F16> halves = blas.upload(F16, new float[] {1, 2, 3});
 * DeviceBuffer<C32> complex = blas.upload(C32, new float[] {0, 1}); // the number i
 * DeviceBuffer<F32> zeros = blas.allocate(F32, 1000);
 * DeviceMatrix<F64> matrix = blas.upload(new double[][] {{1, 2}, {3, 4}});
 * }
 */
public sealed interface BlasBuffers permits Blas {
  /**
   * Makes a buffer of zeros.
   *
   * @param <T> the element type
   * @param type the element type
   * @param length the number of elements
   * @return the buffer
   * @throws IllegalArgumentException if the length is negative, or the device does not support the
   *     type
   * @throws IllegalStateException if this queue is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> DeviceBuffer<T> allocate(T type, long length) {
    return create(type, length, buffer -> queue(this).fillWithZeros(buffer.memory));
  }

  /**
   * Makes a vector of zeros in a buffer of its own.
   *
   * @param <T> the element type
   * @param type the element type
   * @param length the number of elements
   * @return the vector
   * @throws IllegalArgumentException if a size is negative, or the device does not support the type
   * @throws IllegalStateException if this queue is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> DeviceVector<T> allocateVector(T type, long length) {
    return allocate(type, length).asVector();
  }

  /**
   * Makes a row-major matrix of zeros in a buffer of its own. For a column-major one, swap the
   * sizes and transpose the result.
   *
   * @param <T> the element type
   * @param type the element type
   * @param rows the number of rows
   * @param columns the number of columns
   * @return the matrix
   * @throws IllegalArgumentException if a size is negative, or the device does not support the type
   * @throws IllegalStateException if this queue is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> DeviceMatrix<T> allocateMatrix(T type, long rows, long columns) {
    return allocate(type, BatchExtents.length(1, rows, columns)).asRowMajor(rows, columns);
  }

  /**
   * Makes a row-major identity matrix in a buffer of its own.
   *
   * @param <T> the element type
   * @param type the element type
   * @param size the number of rows and of columns
   * @return the matrix
   * @throws IllegalArgumentException if a size is negative, or the device does not support the type
   * @throws IllegalStateException if this queue is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> DeviceMatrix<T> identity(T type, long size) {
    DeviceMatrix<T> matrix = allocateMatrix(type, size, size);
    matrix.buffer.memory.fillOrClose(() -> matrix.diagonal().fill(1));
    return matrix;
  }

  /**
   * Makes matrices of zeros that follow each other without gaps, in a buffer of their own. Closing
   * {@link MatrixBatch#buffer} frees them.
   *
   * @param <T> the element type
   * @param type the element type
   * @param layout whether rows or columns are adjacent
   * @param count the number of matrices
   * @param rows the rows of each
   * @param columns the columns of each
   * @return the batch
   * @throws IllegalArgumentException if a size is negative, or the device does not support the type
   * @throws IllegalStateException if this queue is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> MatrixBatch<T> allocateBatch(
      T type, Layout layout, long count, long rows, long columns) {
    return allocate(type, BatchExtents.length(count, rows, columns))
        .asBatch(layout, count, rows, columns);
  }

  /**
   * Copies an array to a new buffer.
   *
   * @param values the elements, which may be changed as soon as this returns
   * @return the buffer
   * @throws IllegalStateException if this queue is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default DeviceBuffer<F32> upload(float[] values) {
    return upload(ElementType.F32, values);
  }

  /**
   * Copies an array to a new buffer.
   *
   * @param values the elements, which may be changed as soon as this returns
   * @return the buffer
   * @throws IllegalArgumentException if the device has no double precision
   * @throws IllegalStateException if this queue is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default DeviceBuffer<F64> upload(double[] values) {
    return upload(ElementType.F64, values);
  }

  /**
   * Copies an array to a new buffer of any type, rounding once, to nearest.
   *
   * @param <T> the element type
   * @param type the element type
   * @param values the elements; for a complex type, pairs of real and imaginary parts
   * @return the buffer
   * @throws IllegalArgumentException if a complex type gets an odd number of values, or the device
   *     does not support the type
   * @throws IllegalStateException if this queue is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> DeviceBuffer<T> upload(T type, float[] values) {
    return create(
        type, values.length / type.precision.components(), buffer -> buffer.write(0, values));
  }

  /**
   * Copies an array to a new buffer of any type, rounding once, to nearest.
   *
   * @param <T> the element type
   * @param type the element type
   * @param values the elements; for a complex type, pairs of real and imaginary parts
   * @return the buffer
   * @throws IllegalArgumentException if a complex type gets an odd number of values, or the device
   *     does not support the type
   * @throws IllegalStateException if this queue is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> DeviceBuffer<T> upload(T type, double[] values) {
    return create(
        type, values.length / type.precision.components(), buffer -> buffer.write(0, values));
  }

  /**
   * Copies rows to a new row-major matrix.
   *
   * @param rows arrays of one length, which may be changed as soon as this returns
   * @return the matrix
   * @throws IllegalArgumentException if a row is null or has another length than the first
   * @throws IllegalStateException if this queue is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default DeviceMatrix<F32> upload(float[][] rows) {
    return upload(ElementType.F32, rows);
  }

  /**
   * Copies rows to a new row-major matrix of any type, rounding once, to nearest.
   *
   * @param <T> the element type
   * @param type the element type
   * @param rows arrays of one length; for a complex type, of pairs of real and imaginary parts
   * @return the matrix
   * @throws IllegalArgumentException if a row is null or has another length than the first, a
   *     complex type gets an odd number of values, or the device does not support the type
   * @throws IllegalStateException if this queue is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> DeviceMatrix<T> upload(T type, float[][] rows) {
    return uploadRows(type, rows);
  }

  /**
   * Copies rows to a new row-major matrix.
   *
   * @param rows arrays of one length, which may be changed as soon as this returns
   * @return the matrix
   * @throws IllegalArgumentException if a row is null or has another length than the first, or the
   *     device has no double precision
   * @throws IllegalStateException if this queue is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default DeviceMatrix<F64> upload(double[][] rows) {
    return upload(ElementType.F64, rows);
  }

  /**
   * Copies rows to a new row-major matrix of any type, rounding once, to nearest.
   *
   * @param <T> the element type
   * @param type the element type
   * @param rows arrays of one length; for a complex type, of pairs of real and imaginary parts
   * @return the matrix
   * @throws IllegalArgumentException if a row is null or has another length than the first, a
   *     complex type gets an odd number of values, or the device does not support the type
   * @throws IllegalStateException if this queue is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> DeviceMatrix<T> upload(T type, double[][] rows) {
    return uploadRows(type, rows);
  }

  private <T extends ElementType> DeviceMatrix<T> uploadRows(T type, Object[] rows) {
    int columns = HostRows.columns(rows, type.precision);
    return create(
            type,
            (long) rows.length * columns,
            buffer -> HostRows.write(queue(this), rows, type.precision, buffer.memory))
        .asRowMajor(rows.length, columns);
  }

  /**
   * Copies a segment's bytes to a new buffer.
   *
   * @param <T> the element type
   * @param type the element type
   * @param source whole elements in their stored form and the host's byte order
   * @return the buffer
   * @throws IllegalArgumentException if the bytes are not a whole number of elements, or the device
   *     does not support the type
   * @throws IllegalStateException if this queue is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> DeviceBuffer<T> upload(T type, MemorySegment source) {
    return create(
        type,
        Extents.elements(type.precision, source.byteSize()),
        buffer -> buffer.write(0, source));
  }

  private <T extends ElementType> DeviceBuffer<T> create(
      T type, long length, Consumer<DeviceBuffer<T>> fill) {
    Memory memory = queue(this).allocate(Extents.bytes(supported(type), length));
    DeviceBuffer<T> buffer = new DeviceBuffer<>(queue(this), type, memory);
    memory.fillOrClose(() -> fill.accept(buffer));
    return buffer;
  }

  private Precision supported(ElementType type) {
    if (!((Blas) this).device().supports(type)) {
      throw new IllegalArgumentException(
          ((Blas) this).device() + " has no double precision, so it cannot hold " + type);
    }
    return type.precision;
  }

  /**
   * Allocates pinned host memory, which the device reads and writes directly. {@link
   * DeviceBuffer#enqueueWrite} and {@link DeviceBuffer#enqueueRead} move it, or any slice of it, at
   * the speed of the link and without waiting. It serves every queue that shares this one's
   * buffers, and outlives them. On {@code cpu} it is ordinary memory of the arena.
   *
   * <p>Pinning takes far longer than a transfer, and the memory cannot be paged out, so allocate a
   * few segments and reuse them.
   *
   * {@snippet :
   * try (Arena arena = Arena.ofConfined();
   *     DeviceBuffer<F32> x = blas.allocate(F32, 1000)) {
   *   MemorySegment host = blas.allocatePinned(1000 * Float.BYTES, arena);
   *   host.setAtIndex(ValueLayout.JAVA_FLOAT, 0, 3);
   *   x.enqueueWrite(0, host);
   *   blas.scal(2, x.asVector());
   *   x.enqueueRead(0, host);
   *   blas.finish();
   *   assert host.getAtIndex(ValueLayout.JAVA_FLOAT, 0) == 6;
   * }
   * }
   *
   * @param bytes the size
   * @param arena frees the memory when it is closed, after waiting for the transfers that use it
   * @return zeros, aligned to at least 64 bytes
   * @throws IllegalArgumentException if the size is negative
   * @throws IllegalStateException if this queue or the arena is closed
   * @throws WrongThreadException if the arena is confined to another thread
   * @throws DriverException if the driver fails or cannot pin so much
   */
  default MemorySegment allocatePinned(long bytes, Arena arena) {
    if (bytes < 0) {
      throw new IllegalArgumentException("the size of pinned memory is negative: " + bytes);
    }
    return queue(this).allocatePinned(bytes, arena);
  }

  /**
   * Uses an array as a buffer on {@code cpu}, without a copy. There is nothing to close, and the
   * queue keeps no reference to the buffer or the array.
   *
   * @param array the elements, which routines read and write in place
   * @return the buffer
   * @throws UnsupportedOperationException on other devices
   * @throws IllegalStateException if this queue is closed
   */
  default DeviceBuffer<F32> wrap(float[] array) {
    return new DeviceBuffer<>(
        queue(this), ElementType.F32, wrapArray(MemorySegment.ofArray(array)));
  }

  /**
   * Uses an array as a buffer on {@code cpu}, without a copy. There is nothing to close, and the
   * queue keeps no reference to the buffer or the array.
   *
   * @param array the elements, which routines read and write in place
   * @return the buffer
   * @throws UnsupportedOperationException on other devices
   * @throws IllegalStateException if this queue is closed
   */
  default DeviceBuffer<F64> wrap(double[] array) {
    return new DeviceBuffer<>(
        queue(this), ElementType.F64, wrapArray(MemorySegment.ofArray(array)));
  }

  private Memory wrapArray(MemorySegment array) {
    requireHost("array");
    return queue(this).wrapArray(array);
  }

  private void requireHost(String what) {
    if (!queue(this).isHost()) {
      throw new UnsupportedOperationException(
          ((Blas) this).device().id() + " cannot work in host memory; upload the " + what);
    }
  }

  /**
   * Uses host memory as a buffer on {@code cpu}, without a copy. It is never freed here.
   *
   * @param <T> the element type
   * @param type the element type
   * @param segment whole elements; it may be an array, a mapped file, or read-only for an input
   * @return the buffer
   * @throws UnsupportedOperationException on other devices
   * @throws IllegalArgumentException if the bytes are not a whole number of elements
   * @throws IllegalStateException if this queue is closed
   */
  default <T extends ElementType> DeviceBuffer<T> wrap(T type, MemorySegment segment) {
    requireHost("segment");
    Extents.elements(type.precision, segment.byteSize());
    return new DeviceBuffer<>(queue(this), type, queue(this).wrap(segment));
  }

  /**
   * Uses the caller's device memory as a buffer, without a copy. It is never freed here, and must
   * outlive the calls that use it.
   *
   * @param <T> the element type
   * @param type the element type
   * @param handle a CUDA device pointer aligned to one element, or a {@code cl_mem} of this queue's
   *     context
   * @param length the number of elements
   * @return the buffer
   * @throws IllegalArgumentException if the memory is shorter, misaligned or on another device
   * @throws UnsupportedOperationException on {@code cpu}
   * @throws IllegalStateException if this queue is closed
   */
  default <T extends ElementType> DeviceBuffer<T> wrap(T type, long handle, long length) {
    Memory memory = queue(this).wrap(handle, Extents.bytes(supported(type), length));
    if (memory.address() % type.bytes() != 0) {
      throw new IllegalArgumentException(
          "memory for " + type + " must be aligned to " + type.bytes() + " bytes");
    }
    return new DeviceBuffer<>(queue(this), type, memory);
  }

  /**
   * Checks and uploads the offsets of a batch's items.
   *
   * @param offsets for each item, a distance in elements; the array is copied
   * @return the list, for {@link DeviceMatrix#batch(Offsets)} and {@link
   *     DeviceVector#batch(Offsets)}
   * @throws IllegalArgumentException if an offset is negative
   * @throws IllegalStateException if this queue is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default Offsets offsets(long... offsets) {
    int[] words = ((Blas) this).spareArrays.take(offsets.length);
    return OffsetTable.narrow(offsets, words)
        ? uploadOffsets(words, false)
        : uploadOffsets(OffsetTable.split(offsets), true);
  }

  /**
   * Checks and uploads the offsets of a batch's items, as {@link #offsets(long...)} does.
   *
   * @param offsets for each item, a distance in elements
   * @return the list
   * @throws IllegalArgumentException if an offset is negative
   * @throws IllegalStateException if this queue is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default Offsets offsets(int[] offsets) {
    int[] words = ((Blas) this).spareArrays.take(offsets.length);
    System.arraycopy(offsets, 0, words, 0, offsets.length);
    return uploadOffsets(words, false);
  }

  private Offsets uploadOffsets(int[] words, boolean wide) {
    // On cpu the array is not recycled, since a call of another thread may still be reading it.
    Runnable recycle =
        ((Blas) this).device().backend() != Backend.CPU
            ? () -> ((Blas) this).spareArrays.give(words)
            : () -> {};
    return new Offsets(new OffsetTable(words, wide, queue(this)), recycle);
  }

  /**
   * Makes a buffer for the indices that reductions and factorizations write.
   *
   * @param length the number of indices, which start as zeros
   * @return the buffer
   * @throws IllegalArgumentException if the length is negative
   * @throws IllegalStateException if this queue is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default IndexBuffer allocateIndices(long length) {
    Memory memory = queue(this).allocate(Extents.bytes(Precision.INDEX, length));
    memory.fillOrClose(() -> queue(this).fillWithZeros(memory));
    return new IndexBuffer(queue(this), memory);
  }
}
