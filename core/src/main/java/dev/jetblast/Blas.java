package dev.jetblast;

import dev.jetblast.internal.device.GpuDevice;
import dev.jetblast.internal.device.ManagedQueue;
import dev.jetblast.internal.device.PhysicalDevice;
import dev.jetblast.internal.device.SpareArrays;
import dev.jetblast.internal.operation.Completion;
import dev.jetblast.internal.operation.Scalar;
import java.lang.ref.Reference;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * One in-order queue on a device, with the routines that run on it.
 *
 * {@snippet :
 * try (Blas blas = Device.best().open()) {
 *   DeviceMatrix<F32> a = blas.upload(new float[] {1, 2, 3, 4}).asRowMajor(2, 2);
 *   DeviceMatrix<F32> c = blas.allocate(F32, 4).asRowMajor(2, 2);
 *   blas.gemm(1, a, a, 0, c);
 *   assert Arrays.equals(c.toFloatArray(), new float[] {7, 10, 15, 22});
 * }
 * }
 *
 * <p>The methods come in chapters:
 *
 * <ul>
 *   <li>{@link BlasBuffers}: allocating, uploading and wrapping memory
 *   <li>{@link BlasLevel1} and {@link BlasReductions}: vectors
 *   <li>{@link BlasFormulas}: your own formulas, and reductions of rows, columns and batches
 *   <li>{@link BlasLevel2}: matrices times vectors
 *   <li>{@link BlasGemm} and {@link BlasLevel3}: matrices times matrices
 *   <li>{@link BlasRankUpdates}: {@code ger}, {@code syr}, {@code syrk} and their kin
 *   <li>{@link BlasSolvers}: {@code trsm}, LU and Cholesky
 *   <li>{@link BlasDecompositions}: QR, least squares, inverses, eigenvalues and the SVD
 *   <li>{@link BlasExtensions}: copies, conversions, softmax and convolution
 * </ul>
 *
 * <p>On CUDA and OpenCL a routine returns once its work is queued; downloads, {@link #finish},
 * reductions that return a value, and {@linkplain BlasDecompositions large eigenproblems and SVDs}
 * wait. On {@code cpu} every call is done when it returns. A queue may be shared between threads.
 *
 * <p>All routines keep one contract:
 *
 * <ul>
 *   <li>A bad argument throws {@link IllegalArgumentException} before anything is written. Beside
 *       the cases that each method lists, that is an operand on another device, a batch with
 *       another number of items, and an output that is conjugated, is read-only or has items that
 *       overlap. Views overlap only if they share an element.
 *   <li>A closed queue or operand throws {@link IllegalStateException}, and a failure of the device
 *       {@link DriverException}. A device with too little local memory for a routine throws {@link
 *       UnsupportedOperationException}.
 *   <li>A factor of zero means that what it scales is not read, so a NaN there has no effect.
 *   <li>Nothing outside a view is written or affects a result.
 *   <li>In a batched call the output gives the number of items. Input batches and per-item factors
 *       have as many; a single input serves all.
 * </ul>
 *
 * <p>Closing is the prompt way to free a queue and what it has made. What becomes unreachable is
 * freed after a garbage collection, behind the work that uses it. A queue, buffer or event that has
 * given out its handle or segment lives until it is closed.
 */
public final class Blas
    implements AutoCloseable,
        BlasBuffers,
        BlasLevel1,
        BlasReductions,
        BlasFormulas,
        BlasLevel2,
        BlasGemm,
        BlasLevel3,
        BlasRankUpdates,
        BlasSolvers,
        BlasDecompositions,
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
   * @throws IllegalArgumentException if the queue runs out of order, or is on a device that is not
   *     listed
   * @throws DriverException if the driver fails, or has failed its check with known answers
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
   * @throws IllegalArgumentException if the device is not a CUDA device, or the stream is of
   *     another device or context
   * @throws DriverException if the device fails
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
   * another order. Only what cannot be split goes past the cap: a few vectors' worth of sums, one
   * item of a decomposition, one image's patches in {@code convgemm}, and an F32 copy of a 16-bit
   * triangle.
   *
   * @param bytes at least 65,536; {@link Long#MAX_VALUE}, the default, for no cap
   * @throws IllegalArgumentException if it is less
   * @throws IllegalStateException if this queue is closed
   */
  public void limitWorkspace(long bytes) {
    if (bytes < LEAST_WORKSPACE) {
      throw new IllegalArgumentException(
          "the cap on workspace is " + bytes + " bytes, but must be at least " + LEAST_WORKSPACE);
    }
    queue.limitWorkspace(bytes);
  }

  /**
   * Caps the threads of the host that work on each later call of a {@code cpu} queue, or on each
   * transfer of any queue, the caller's included. Results keep their bits. The default, and the
   * most, is the number of processors, or {@code JETBLAST_THREADS} if that is less.
   *
   * @param threads at least 1
   * @throws IllegalArgumentException if it is less
   * @throws IllegalStateException if this queue is closed
   */
  public void limitThreads(int threads) {
    if (threads < 1) {
      throw new IllegalArgumentException(
          "the cap on threads is " + threads + ", but must be at least 1");
    }
    queue.limitThreads(threads);
  }

  /**
   * Marks the present end of this queue.
   *
   * @return an event that completes when all calls made so far are done
   * @throws IllegalStateException if this queue is closed
   * @throws DriverException if the device fails
   */
  public Event event() {
    Completion mark = queue.mark();
    return new Event(mark, queue.lease(mark));
  }

  /**
   * Holds back the later calls of this queue until an event is complete. The host does not wait,
   * unless the event is of another device or this one is {@code cpu}.
   *
   * @param event an event of any queue
   * @throws IllegalStateException if this queue or the event is closed
   * @throws DriverException if the device fails
   */
  public void waitFor(Event event) {
    try {
      queue.waitFor(event.completion);
    } finally {
      Reference.reachabilityFence(event);
    }
  }

  /**
   * Waits until all calls made so far are done.
   *
   * @throws IllegalStateException if this queue is closed
   * @throws DriverException if the device fails
   */
  public void finish() {
    queue.finish();
  }

  /**
   * Runs a routine on one matrix, waits for it, and throws if it has failed: {@code
   * blas.requireSuccess(status -> blas.gels(a, b, status))}. For a batch, use {@link
   * #allocateIndices} and {@link IndexBuffer#requireSuccess}.
   *
   * @param call gets an index buffer of length 1, and passes it as the status to a routine of this
   *     queue
   * @throws ArithmeticException naming the cause of a failure
   * @throws IllegalStateException if this queue is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  public void requireSuccess(Consumer<IndexBuffer> call) {
    try (IndexBuffer status = allocateIndices(1)) {
      call.accept(status);
      status.requireSuccess();
    }
  }

  /**
   * Returns the {@code CUstream} or {@code cl_command_queue}, for the caller's own kernels. A
   * stream is in the device's primary context.
   *
   * @return the handle, valid until this queue is closed
   * @throws UnsupportedOperationException on {@code cpu}
   * @throws IllegalStateException if this queue is closed
   */
  public long queueHandle() {
    return queue.handle();
  }

  /**
   * Waits for the queued calls, then frees the buffers, offsets, groups and events that this queue
   * made. A wrapped queue stays the caller's. Closing again does nothing.
   *
   * @throws DriverException if the device fails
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
    // The two most common factors take no object. A zero keeps its sign.
    return value == 1
        ? Scalar.ONE
        : Double.compare(value, 0) == 0 ? Scalar.ZERO : Scalar.of(value, 0);
  }

  static Scalar scalar(Complex value) {
    return Scalar.of(value.real(), value.imaginary());
  }

  static Scalar scalar(DeviceVector<?> values) {
    return Scalar.perItem(values.view);
  }
}
