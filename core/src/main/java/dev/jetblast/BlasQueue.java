package dev.jetblast;

import dev.jetblast.internal.cpu.CpuExecutor;
import dev.jetblast.internal.gpu.GpuExecutor;
import dev.jetblast.internal.operation.Executor;
import dev.jetblast.internal.operation.Memory;
import dev.jetblast.internal.operation.OffsetTable;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.routine.Extents;
import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;

/**
 * The part of {@link Blas} that manages memory and order. That class inherits its methods from a
 * chain of hidden classes, one for each group of routines, so that each file has one job.
 */
abstract class BlasQueue implements AutoCloseable {
  private static final long LEAST_WORKSPACE = 1 << 16;

  final Executor executor;
  final Resources resources = new Resources();
  private final SpareArrays spareArrays = new SpareArrays();
  private final Device device;
  private final Runnable afterClose;

  BlasQueue(Device device, Executor executor, Runnable afterClose) {
    this.device = device;
    this.executor = executor;
    this.afterClose = afterClose;
  }

  static Scalar scalar(double value) {
    return Scalar.of(value, 0);
  }

  static Scalar scalar(Complex value) {
    return Scalar.of(value.real(), value.imaginary());
  }

  static Scalar scalar(DeviceVector<?> values) {
    return Scalar.perItem(values.view);
  }

  /** {@return the device that this queue is on} */
  public Device device() {
    return device;
  }

  /**
   * Makes a buffer of zeros.
   *
   * @param <T> the element type
   * @param type the element type
   * @param length the number of elements
   * @return the buffer
   * @throws DriverException if the device has no room
   */
  public <T extends ElementType> DeviceBuffer<T> allocate(T type, long length) {
    return create(type, length, buffer -> executor.fillWithZeros(buffer.memory));
  }

  /**
   * Copies an array to a new buffer.
   *
   * @param values the elements, which may be changed as soon as this returns
   * @return the buffer
   */
  public DeviceBuffer<F32> upload(float[] values) {
    return upload(ElementType.F32, values);
  }

  /**
   * Copies an array to a new buffer.
   *
   * @param values the elements, which may be changed as soon as this returns
   * @return the buffer
   */
  public DeviceBuffer<F64> upload(double[] values) {
    return upload(ElementType.F64, values);
  }

  /**
   * Copies an array to a new buffer of any type, rounding to nearest.
   *
   * @param <T> the element type
   * @param type the element type
   * @param values the elements; for a complex type, pairs of real and imaginary parts
   * @return the buffer
   */
  public <T extends ElementType> DeviceBuffer<T> upload(T type, float[] values) {
    return create(
        type, values.length / type.precision.components(), buffer -> buffer.write(0, values));
  }

  /**
   * Copies an array to a new buffer of any type, rounding to nearest; to the 16-bit types, by way
   * of {@code float}.
   *
   * @param <T> the element type
   * @param type the element type
   * @param values the elements; for a complex type, pairs of real and imaginary parts
   * @return the buffer
   */
  public <T extends ElementType> DeviceBuffer<T> upload(T type, double[] values) {
    return create(
        type, values.length / type.precision.components(), buffer -> buffer.write(0, values));
  }

  /**
   * Copies a segment's bytes to a new buffer.
   *
   * @param <T> the element type
   * @param type the element type
   * @param source whole elements in their stored form and the host's byte order
   * @return the buffer
   */
  public <T extends ElementType> DeviceBuffer<T> upload(T type, MemorySegment source) {
    return create(
        type,
        Extents.elements(type.precision, source.byteSize()),
        buffer -> buffer.write(0, source));
  }

  private <T extends ElementType> DeviceBuffer<T> create(
      T type, long length, Consumer<DeviceBuffer<T>> fill) {
    Memory memory = executor.allocate(Extents.bytes(supported(type), length));
    DeviceBuffer<T> buffer = new DeviceBuffer<>(resources, executor, type, memory);
    try {
      fill.accept(buffer);
      return buffer;
    } catch (RuntimeException failure) {
      buffer.close();
      throw failure;
    }
  }

  private Precision supported(ElementType type) {
    if (!device.supports(type)) {
      throw new IllegalArgumentException(
          device + " has no double precision, so it cannot hold " + type);
    }
    return type.precision;
  }

  /**
   * Uses host memory as a buffer on {@code cpu}, without a copy. It is never freed here.
   *
   * @param <T> the element type
   * @param type the element type
   * @param segment whole elements; it may be an array, a mapped file, or read-only for an input
   * @return the buffer
   * @throws UnsupportedOperationException on other devices
   */
  public <T extends ElementType> DeviceBuffer<T> wrap(T type, MemorySegment segment) {
    if (!(executor instanceof CpuExecutor cpu)) {
      throw new UnsupportedOperationException(
          device.id() + " cannot work in host memory; upload the segment");
    }
    Extents.elements(type.precision, segment.byteSize());
    return new DeviceBuffer<>(resources, executor, type, cpu.wrap(segment));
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
   */
  public <T extends ElementType> DeviceBuffer<T> wrap(T type, long handle, long length) {
    Memory memory = gpu().wrap(handle, Extents.bytes(supported(type), length));
    if (memory.address() % type.bytes() != 0) {
      throw new IllegalArgumentException(
          "memory for " + type + " must be aligned to " + type.bytes() + " bytes");
    }
    return new DeviceBuffer<>(resources, executor, type, memory);
  }

  /**
   * Checks and uploads the places of a batch's items.
   *
   * @param offsets for each item, a distance in elements; the array is copied
   * @return the list, for {@link DeviceMatrix#batch(Offsets)} and {@link
   *     DeviceVector#batch(Offsets)}
   * @throws IllegalArgumentException if an offset is negative
   */
  public Offsets offsets(long... offsets) {
    int[] words = spareArrays.take(offsets.length);
    return OffsetTable.narrow(offsets, words)
        ? adopt(words, false)
        : adopt(OffsetTable.split(offsets), true);
  }

  /**
   * Checks and uploads the places of a batch's items, as {@link #offsets(long...)} does.
   *
   * @param offsets for each item, a distance in elements
   * @return the list
   */
  public Offsets offsets(int[] offsets) {
    int[] words = spareArrays.take(offsets.length);
    System.arraycopy(offsets, 0, words, 0, offsets.length);
    return adopt(words, false);
  }

  private Offsets adopt(int[] words, boolean wide) {
    // The host's kernels read the array itself, and another thread may still be running one.
    Runnable recycle = executor instanceof GpuExecutor ? () -> spareArrays.give(words) : () -> {};
    return new Offsets(resources, new OffsetTable(words, wide, executor), recycle);
  }

  /**
   * Makes room for indices that reductions find.
   *
   * @param length the number of indices, which start as zeros
   * @return the buffer
   */
  public IndexBuffer allocateIndices(int length) {
    Memory memory = executor.allocate(Extents.bytes(IndexBuffer.CARRIER, length));
    IndexBuffer buffer = new IndexBuffer(resources, executor, memory);
    try {
      executor.fillWithZeros(memory);
      return buffer;
    } catch (RuntimeException failure) {
      buffer.close();
      throw failure;
    }
  }

  /**
   * Caps the memory that each later call takes beside its operands, and what the queue keeps for
   * reuse. Routines then work in pieces or with other kernels, which may be slower and sum in
   * another order. Only what cannot be cut goes past the cap: a few vectors' worth of sums, one
   * image's patches in {@code convgemm}, and an F32 copy of a 16-bit triangle.
   *
   * @param bytes at least 65,536; {@link Long#MAX_VALUE}, the default, for no cap
   * @throws IllegalArgumentException if it is less
   */
  public void limitWorkspace(long bytes) {
    if (bytes < LEAST_WORKSPACE) {
      throw new IllegalArgumentException(
          "the cap on workspace is " + bytes + " bytes, but must be at least " + LEAST_WORKSPACE);
    }
    executor.limitWorkspace(bytes);
  }

  /** {@return an event that completes when all calls made so far, whole, are done} */
  public Event event() {
    return new Event(resources, executor.mark());
  }

  /**
   * Holds back the later calls of this queue until an event is complete. The host does not wait,
   * unless the event is of another device or this one is {@code cpu}.
   *
   * @param event an event of any queue
   */
  public void waitFor(Event event) {
    executor.waitFor(event.completion);
  }

  /** Waits until all calls made so far are done. */
  public void finish() {
    executor.finish();
  }

  /**
   * Returns the {@code CUstream} or {@code cl_command_queue}, for the caller's own kernels. A
   * stream is in the device's primary context.
   *
   * @return the handle, valid until this queue is closed
   * @throws UnsupportedOperationException on {@code cpu}
   */
  public long queueHandle() {
    return gpu().queueHandle();
  }

  private GpuExecutor gpu() {
    if (executor instanceof GpuExecutor gpu) {
      return gpu;
    }
    throw new UnsupportedOperationException("the cpu device has no native handles");
  }

  /**
   * Waits for the queued calls, then frees the buffers, offsets and events that this queue made. A
   * wrapped queue stays the caller's. Closing again does nothing.
   */
  @Override
  public void close() {
    resources.close(executor::close, afterClose);
  }
}
