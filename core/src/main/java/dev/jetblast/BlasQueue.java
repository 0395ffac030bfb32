package dev.jetblast;

import dev.jetblast.internal.api.ManagedQueue;
import dev.jetblast.internal.operation.Executor;
import dev.jetblast.internal.operation.Scalar;

/**
 * The part of {@link Blas} that is a queue. That class inherits its methods from a chain of hidden
 * classes, one for each group of routines, so that each file has one job.
 */
abstract class BlasQueue implements AutoCloseable {
  private static final long LEAST_WORKSPACE = 1 << 16;

  final ManagedQueue executor;
  private final Device device;

  BlasQueue(Device device, Executor executor, Runnable afterClose) {
    this.device = device;
    this.executor = new ManagedQueue(executor, afterClose);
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
    return new Event(executor.mark());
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
    return executor.handle();
  }

  /**
   * Waits for the queued calls, then frees the buffers, offsets, groups and events that this queue
   * made. A wrapped queue stays the caller's. Closing again does nothing.
   */
  @Override
  public void close() {
    executor.close();
  }
}
