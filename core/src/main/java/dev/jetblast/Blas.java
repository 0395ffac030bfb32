package dev.jetblast;

import dev.jetblast.internal.operation.Executor;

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
public final class Blas extends BlasExtensions {
  Blas(Device device, Executor executor, Runnable afterClose) {
    super(device, executor, afterClose);
  }

  /**
   * Works on the caller's OpenCL queue, in its context. Queues of one context share their buffers.
   *
   * @param queue an in-order {@code cl_command_queue}, which is retained until the result is closed
   * @return the queue with its routines
   * @throws IllegalArgumentException if the queue runs out of order
   */
  public static Blas wrapOpenClQueue(long queue) {
    return GpuDevice.adoptQueue(queue);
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
    if (device instanceof GpuDevice gpu && device.backend() == Backend.CUDA) {
      Blas blas = gpu.adoptStream(stream);
      // A stream cannot be retained, so a close in the background might find it destroyed.
      var _ = blas.queueHandle();
      return blas;
    }
    throw new IllegalArgumentException(device + " is not a CUDA device");
  }
}
