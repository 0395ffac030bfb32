package dev.jetblast;

import dev.jetblast.internal.device.GpuDevice;
import dev.jetblast.internal.device.ManagedQueue;
import dev.jetblast.internal.device.PhysicalDevice;
import dev.jetblast.internal.device.SpareArrays;
import dev.jetblast.internal.operation.Scalar;
import java.util.Optional;

/**
 * One in-order queue on a device, with the routines that run on it.
 *
 * <p>On CUDA and OpenCL a routine returns once its work is queued; downloads, {@link #finish} and
 * reductions that return a value wait. On {@code cpu} every call is done when it returns. A queue
 * may be shared between threads.
 *
 * <p>All routines keep one contract:
 *
 * <ul>
 *   <li>A bad argument throws {@link IllegalArgumentException} before anything is written. That
 *       includes outputs that share elements with each other or with an input. A closed operand
 *       throws {@link IllegalStateException}, and a driver failure {@link DriverException}.
 *   <li>A factor of zero means that what it scales is not read, so a NaN there has no effect.
 *   <li>Nothing outside a view is written or affects a result.
 *   <li>In a batched call the output gives the number of items. Input batches and per-item factors
 *       have as many; a single input serves all.
 * </ul>
 */
public final class Blas
    implements AutoCloseable,
        BlasBuffers,
        BlasLevel1,
        BlasReductions,
        BlasLevel2,
        BlasGemm,
        BlasLevel3,
        BlasRankUpdates,
        BlasSolvers,
        BlasExtensions {
  private static final long LEAST_WORKSPACE = 1 << 16;

  final SpareArrays spareArrays = new SpareArrays();
  private final Device device;
  private final ManagedQueue queue;

  Blas(Device device, ManagedQueue queue) {
    this.device = device;
    this.queue = queue;
  }

  /**
   * Works on the caller's OpenCL queue, in its context. Queues of one context share their buffers.
   *
   * @param queue an in-order {@code cl_command_queue}, which is retained until the result is closed
   * @return the queue with its routines
   * @throws IllegalArgumentException if the queue runs out of order
   */
  public static Blas wrapOpenClQueue(long queue) {
    for (PhysicalDevice device : Backend.OPENCL.discover().devices()) {
      Optional<ManagedQueue> adopted = ((GpuDevice) device).adoptQueue(queue);
      if (adopted.isPresent()) {
        return new Blas(Device.from(device), adopted.get());
      }
    }
    throw new IllegalArgumentException(
        "the queue is on none of the OpenCL devices: "
            + Device.whyUnavailable(Backend.OPENCL).orElse("sub-devices are not supported"));
  }

  /**
   * Works on the caller's CUDA stream.
   *
   * @param device the stream's device
   * @param stream a {@code CUstream} of the device's primary context, or 0 for the default stream;
   *     it must stay valid until the result is closed
   * @return the queue with its routines
   * @throws IllegalArgumentException if the stream is of another device or context
   */
  public static Blas wrapCudaStream(Device device, long stream) {
    if (device.physical instanceof GpuDevice gpu && device.backend() == Backend.CUDA) {
      return new Blas(device, gpu.adoptStream(stream));
    }
    throw new IllegalArgumentException(device + " is not a CUDA device");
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
    queue.limitWorkspace(bytes);
  }

  /** {@return an event that completes when all calls made so far, whole, are done} */
  public Event event() {
    return new Event(queue.mark());
  }

  /**
   * Holds back the later calls of this queue until an event is complete. The host does not wait,
   * unless the event is of another device or this one is {@code cpu}.
   *
   * @param event an event of any queue
   */
  public void waitFor(Event event) {
    queue.waitFor(event.completion);
  }

  /** Waits until all calls made so far are done. */
  public void finish() {
    queue.finish();
  }

  /**
   * Returns the {@code CUstream} or {@code cl_command_queue}, for the caller's own kernels. A
   * stream is in the device's primary context.
   *
   * @return the handle, valid until this queue is closed
   * @throws UnsupportedOperationException on {@code cpu}
   */
  public long queueHandle() {
    return queue.handle();
  }

  /**
   * Waits for the queued calls, then frees the buffers, offsets, groups and events that this queue
   * made. A wrapped queue stays the caller's. Closing again does nothing.
   */
  @Override
  public void close() {
    queue.close();
  }

  /** The chapters are interfaces, which have no fields, and only this class implements them. */
  static ManagedQueue queue(Object chapter) {
    return ((Blas) chapter).queue;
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
}
