package dev.jetblast;

import dev.jetblast.internal.cpu.runtime.HostMemory;
import dev.jetblast.internal.device.HostArrays;
import dev.jetblast.internal.gpu.GpuMemory;
import dev.jetblast.internal.operation.Executor;
import dev.jetblast.internal.operation.HostData;
import dev.jetblast.internal.operation.Memory;
import dev.jetblast.internal.routine.check.BatchExtents;
import dev.jetblast.internal.routine.check.Extents;
import java.lang.foreign.MemorySegment;

/**
 * An array of elements on a device. Routines work on views of it, which cost nothing to make.
 *
 * <p>A buffer belongs to the {@link Blas} that made it: its transfers are ordered in that queue,
 * and it is closed with that queue at the latest. Other queues of the device may use it; order them
 * with {@link Blas#waitFor}. Offsets and lengths count elements. In arrays, a complex element is
 * two values, the real part first.
 *
 * {@snippet :
 * try (DeviceBuffer<F32> buffer = blas.upload(new float[] {1, 2, 3, 4, 5, 6})) {
 *   DeviceVector<F32> everyOther = buffer.asVector(0, 3, 2);
 *   blas.scal(10, everyOther);
 *   assert Arrays.equals(buffer.toFloatArray(), new float[] {10, 2, 30, 4, 50, 6});
 * }
 * }
 *
 * @param <T> the element type
 */
public final class DeviceBuffer<T extends ElementType> implements AutoCloseable {
  final Executor executor;
  final Memory memory;
  private final T type;

  DeviceBuffer(Executor executor, T type, Memory memory) {
    this.executor = executor;
    this.type = type;
    this.memory = memory;
  }

  /** {@return the element type} */
  public T type() {
    return type;
  }

  /** {@return the number of elements} */
  public long length() {
    return memory.bytes() / type.bytes();
  }

  /** {@return the whole buffer as a vector} */
  public DeviceVector<T> asVector() {
    return asVector(0, length(), 1);
  }

  /**
   * Views evenly spaced elements as a vector.
   *
   * @param offset the position of the element that lies first in the buffer
   * @param length the number of elements
   * @param increment the step; as in BLAS, a negative one makes the vector start at its far end
   * @return the view
   * @throws IllegalArgumentException if the offset or the size is negative, or the view would reach
   *     outside the buffer
   */
  public DeviceVector<T> asVector(long offset, long length, long increment) {
    return new DeviceVector<>(
        this, Extents.vector(memory, type.precision, offset, length, increment));
  }

  /**
   * Views the start of the buffer as a row-major matrix without gaps.
   *
   * @param rows the number of rows
   * @param columns the number of columns
   * @return the view
   * @throws IllegalArgumentException if a size is negative, or the view would reach outside the
   *     buffer
   */
  public DeviceMatrix<T> asRowMajor(long rows, long columns) {
    return asMatrix(Layout.ROW_MAJOR, 0, rows, columns, columns);
  }

  /**
   * Views the start of the buffer as a column-major matrix without gaps.
   *
   * @param rows the number of rows
   * @param columns the number of columns
   * @return the view
   * @throws IllegalArgumentException if a size is negative, or the view would reach outside the
   *     buffer
   */
  public DeviceMatrix<T> asColumnMajor(long rows, long columns) {
    return asMatrix(Layout.COLUMN_MAJOR, 0, rows, columns, rows);
  }

  /**
   * Views part of the buffer as a matrix.
   *
   * @param layout whether rows or columns are adjacent
   * @param offset the position of the first element
   * @param rows the number of rows
   * @param columns the number of columns
   * @param leadingDimension the step from row to row if row-major, else from column to column
   * @return the view
   * @throws IllegalArgumentException if an argument is negative, the leading dimension is too
   *     short, or the view would reach outside the buffer
   */
  public DeviceMatrix<T> asMatrix(
      Layout layout, long offset, long rows, long columns, long leadingDimension) {
    return new DeviceMatrix<>(
        this,
        layout,
        Extents.matrix(
            memory, type.precision, layout.isRowMajor(), offset, rows, columns, leadingDimension));
  }

  /**
   * Views the start of the buffer as matrices that follow each other without gaps. For other
   * arrangements, see {@link DeviceMatrix#batch(long, long)}.
   *
   * @param layout whether rows or columns are adjacent
   * @param count the number of matrices
   * @param rows the rows of each
   * @param columns the columns of each
   * @return the view
   * @throws IllegalArgumentException if a size is negative, or the view would reach outside the
   *     buffer
   */
  public MatrixBatch<T> asBatch(Layout layout, long count, long rows, long columns) {
    return new MatrixBatch<>(
        this,
        layout,
        BatchExtents.compactBatch(
            memory, type.precision, layout.isRowMajor(), count, rows, columns));
  }

  /**
   * Views part of the buffer as a matrix in BLAS band storage.
   *
   * @param layout whether the band is stored row by row or column by column
   * @param offset the position of the first stored row or column
   * @param rows the number of rows
   * @param columns the number of columns
   * @param below the number of diagonals below the main one
   * @param above the number of diagonals above it
   * @param leadingDimension the step between stored rows or columns, at least {@code below + above
   *     + 1}
   * @return the view
   * @throws IllegalArgumentException if an argument is negative, the leading dimension is too
   *     short, or the view would reach outside the buffer
   */
  public BandMatrix<T> asBand(
      Layout layout,
      long offset,
      long rows,
      long columns,
      long below,
      long above,
      long leadingDimension) {
    return new BandMatrix<>(
        Extents.band(
            memory,
            type.precision,
            layout.isRowMajor(),
            offset,
            rows,
            columns,
            below,
            above,
            leadingDimension));
  }

  /**
   * Views part of the buffer as a triangle in BLAS packed storage. For a symmetric or Hermitian
   * matrix, go on with {@link TriangularMatrix#symmetric} or {@link TriangularMatrix#hermitian}.
   *
   * @param layout whether the triangle is stored row by row or column by column
   * @param offset the position of the first element
   * @param size the number of rows and of columns
   * @param triangle which one is stored
   * @return the view
   * @throws IllegalArgumentException if the offset or the size is negative, or the view would reach
   *     outside the buffer
   */
  public TriangularMatrix<T> asPacked(Layout layout, long offset, long size, Triangle triangle) {
    return new TriangularMatrix<>(
        Extents.packed(
            memory, type.precision, layout.isRowMajor(), offset, size, triangle.isLower()));
  }

  /**
   * Overwrites elements, rounding the values to the element type. The array may be changed as soon
   * as this returns. Up to 8 MiB are staged without waiting for the queue.
   *
   * @param offset the position of the first element to overwrite
   * @param values the new values
   * @throws IllegalArgumentException if the data is not a whole number of elements, does not fit at
   *     the offset, or the buffer is read-only
   * @throws IllegalStateException if the buffer is closed
   * @throws DriverException if the device fails
   */
  public void write(long offset, float[] values) {
    write(offset, HostArrays.of(values, type.precision));
  }

  /**
   * Overwrites elements, as {@link #write(long, float[])} does.
   *
   * @param offset the position of the first element to overwrite
   * @param values the new values
   * @throws IllegalArgumentException if the data is not a whole number of elements, does not fit at
   *     the offset, or the buffer is read-only
   * @throws IllegalStateException if the buffer is closed
   * @throws DriverException if the device fails
   */
  public void write(long offset, double[] values) {
    write(offset, HostArrays.of(values, type.precision));
  }

  /**
   * Overwrites elements with a segment's bytes. The segment may be changed or freed as soon as this
   * returns. Up to 8 MiB are staged without waiting for the queue.
   *
   * @param offset the position of the first element to overwrite
   * @param source whole elements in their stored form and the host's byte order
   * @throws IllegalArgumentException if the data is not a whole number of elements, does not fit at
   *     the offset, or the buffer is read-only
   * @throws IllegalStateException if the buffer or the segment's arena is closed
   * @throws WrongThreadException if the segment is confined to another thread
   * @throws DriverException if the device fails
   */
  public void write(long offset, MemorySegment source) {
    write(offset, HostData.of(accessible(source)));
  }

  private void write(long offset, HostData source) {
    executor.write(source, memory, writableRange(offset, source.bytes()));
  }

  /**
   * Queues an upload from {@linkplain Blas#allocatePinned pinned memory} and returns at once. The
   * device reads the segment when the upload's turn comes, so the segment must not be changed until
   * {@link Blas#finish} or a later {@link Event} shows that it is done. Its arena may be closed at
   * any time, and then waits. Any other segment is moved as {@link #write(long, MemorySegment)}
   * does it.
   *
   * @param offset the position of the first element to overwrite
   * @param source whole elements in their stored form and the host's byte order
   * @throws IllegalArgumentException if the data is not a whole number of elements, does not fit at
   *     the offset, or the buffer is read-only
   * @throws IllegalStateException if the buffer or the segment's arena is closed
   * @throws WrongThreadException if the segment is confined to another thread
   * @throws DriverException if the device fails
   */
  public void enqueueWrite(long offset, MemorySegment source) {
    executor.enqueueWrite(accessible(source), memory, writableRange(offset, source.byteSize()));
  }

  /**
   * Waits for the queue, then fills an array with elements, exactly.
   *
   * @param offset the position of the first element to read
   * @param values room for a whole number of elements, all of which is filled
   * @throws IllegalArgumentException if the type is F64 or C64, which would be rounded, a complex
   *     type gets an odd number of values, or the range is outside the buffer
   * @throws IllegalStateException if the buffer is closed
   * @throws DriverException if the device fails
   */
  public void read(long offset, float[] values) {
    HostArrays.requireFitsFloats(type.precision, "a double array");
    read(offset, HostArrays.of(values, type.precision));
  }

  /**
   * Waits for the queue, then fills an array with elements of any type, exactly.
   *
   * @param offset the position of the first element to read
   * @param values room for a whole number of elements, all of which is filled
   * @throws IllegalArgumentException if a complex type gets an odd number of values, or the range
   *     is outside the buffer
   * @throws IllegalStateException if the buffer is closed
   * @throws DriverException if the device fails
   */
  public void read(long offset, double[] values) {
    read(offset, HostArrays.of(values, type.precision));
  }

  /**
   * Waits for the queue, then fills a segment with elements in their stored form.
   *
   * @param offset the position of the first element to read
   * @param target room for a whole number of elements
   * @throws IllegalArgumentException if the target is read-only or not a whole number of elements,
   *     or the range is outside the buffer
   * @throws IllegalStateException if the buffer or the segment's arena is closed
   * @throws WrongThreadException if the segment is confined to another thread
   * @throws DriverException if the device fails
   */
  public void read(long offset, MemorySegment target) {
    read(offset, HostData.of(writable(target)));
  }

  private void read(long offset, HostData target) {
    executor.read(memory, range(offset, target.bytes()), target);
  }

  /**
   * Queues a download into {@linkplain Blas#allocatePinned pinned memory} and returns at once. The
   * segment holds the elements once {@link Blas#finish} or a later {@link Event} shows that the
   * download is done. Its arena may be closed at any time, and then waits. Any other segment is
   * filled as {@link #read(long, MemorySegment)} does it, which waits for the queue.
   *
   * @param offset the position of the first element to read
   * @param target room for a whole number of elements
   * @throws IllegalArgumentException if the target is read-only or not a whole number of elements,
   *     or the range is outside the buffer
   * @throws IllegalStateException if the buffer or the segment's arena is closed
   * @throws WrongThreadException if the segment is confined to another thread
   * @throws DriverException if the device fails
   */
  public void enqueueRead(long offset, MemorySegment target) {
    executor.enqueueRead(memory, range(offset, target.byteSize()), writable(target));
  }

  /** Helper threads and the copy engine go by the address, so the JDK's own checks come here. */
  private static MemorySegment accessible(MemorySegment segment) {
    if (!segment.isAccessibleBy(Thread.currentThread())) {
      throw new WrongThreadException("the segment is confined to another thread");
    }
    if (!segment.scope().isAlive()) {
      throw new IllegalStateException("the segment's arena is closed");
    }
    return segment;
  }

  private static MemorySegment writable(MemorySegment segment) {
    if (segment.isReadOnly()) {
      throw new IllegalArgumentException("the segment to download into is read-only");
    }
    return accessible(segment);
  }

  /** Checks that so many bytes are whole elements inside the buffer, and returns their start. */
  private long range(long offset, long bytes) {
    if (!memory.isOpen()) {
      throw new IllegalStateException("the buffer is closed");
    }
    Extents.vector(memory, type.precision, offset, Extents.elements(type.precision, bytes), 1);
    return offset * type.bytes();
  }

  private long writableRange(long offset, long bytes) {
    long start = range(offset, bytes);
    if (!memory.isWritable()) {
      throw new IllegalArgumentException("the buffer's memory is read-only");
    }
    return start;
  }

  /**
   * Waits for the queue, then returns all elements.
   *
   * @return the values, exactly
   * @throws IllegalArgumentException if the type is F64 or C64, which would be rounded, or there
   *     are too many values for an array
   * @throws IllegalStateException if the buffer is closed
   * @throws DriverException if the device fails
   */
  public float[] toFloatArray() {
    return asVector().toFloatArray();
  }

  /**
   * Waits for the queue, then returns all elements of any type.
   *
   * @return the values, exactly
   * @throws IllegalArgumentException if there are too many values for an array
   * @throws IllegalStateException if the buffer is closed
   * @throws DriverException if the device fails
   */
  public double[] toDoubleArray() {
    return asVector().toDoubleArray();
  }

  /**
   * Returns the CUDA device pointer or the {@code cl_mem}, for the caller's own kernels. Work on it
   * that is not in the owning queue must be done before the buffer is closed.
   *
   * @return the handle; the buffer then lives until it is closed, even if it is unreachable
   * @throws UnsupportedOperationException on {@code cpu}
   * @throws IllegalStateException if the buffer is closed
   */
  public long handle() {
    return GpuMemory.handleOf(memory);
  }

  /**
   * Returns the memory of a buffer on {@code cpu}, without a copy.
   *
   * @return the segment; the buffer then lives until it is closed, even if it is unreachable
   * @throws UnsupportedOperationException on other devices
   * @throws IllegalStateException if the buffer is closed
   */
  public MemorySegment segment() {
    if (memory instanceof HostMemory onHost) {
      return onHost.segment();
    }
    throw new UnsupportedOperationException(
        "a buffer on CUDA or OpenCL has a handle, not a segment");
  }

  /**
   * Frees the buffer once the calls already queued on it are done. Wrapped memory is not freed.
   *
   * @throws DriverException if the device fails
   */
  @Override
  public void close() {
    memory.close();
  }

  @Override
  public String toString() {
    return type + " buffer of " + length();
  }
}
