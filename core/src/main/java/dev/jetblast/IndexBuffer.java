package dev.jetblast;

import dev.jetblast.internal.device.HostArrays;
import dev.jetblast.internal.gpu.GpuMemory;
import dev.jetblast.internal.operation.Executor;
import dev.jetblast.internal.operation.HostData;
import dev.jetblast.internal.operation.Memory;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.View;
import dev.jetblast.internal.routine.Copies;
import dev.jetblast.internal.routine.Extents;
import java.lang.foreign.MemorySegment;

/**
 * 64-bit indices on a device, from {@link Blas#allocateIndices}, which reductions and
 * factorizations fill without waiting. It is closed with its queue at the latest. In a {@link
 * Formula} on a batch, its indices serve every item, or are those of one item after another.
 *
 * {@snippet :
 * IndexBuffer largest = blas.allocateIndices(1);
 * blas.iamax(blas.upload(new float[] {1, -7, 3}).asVector(), largest, 0);
 * assert largest.toArray()[0] == 1;
 * }
 */
public final class IndexBuffer implements AutoCloseable {
  private final Executor executor;
  private final Memory memory;

  IndexBuffer(Executor executor, Memory memory) {
    this.executor = executor;
    this.memory = memory;
  }

  View at(long position) {
    return Extents.vector(memory, Precision.INDEX, position, 1, 1);
  }

  View all() {
    return View.compact(memory, Precision.INDEX, length(), 1);
  }

  /** {@return the number of indices} */
  public long length() {
    return memory.bytes() / Long.BYTES;
  }

  /**
   * {@return the indices as every row of a matrix, for a {@link Formula}: element j is in column j}
   */
  public Broadcast inEveryRow() {
    return new Broadcast(all().transposed());
  }

  /**
   * {@return the indices as every column of a matrix, for a {@link Formula}: element i is in row i}
   */
  public Broadcast inEveryColumn() {
    return new Broadcast(all());
  }

  /**
   * Waits for the queue, then returns all indices.
   *
   * @return the indices
   * @throws IllegalArgumentException if they are too many for a Java array
   * @throws IllegalStateException if the buffer is closed
   * @throws DriverException if the device fails
   */
  public long[] toArray() {
    long[] indices = new long[HostArrays.components(all())];
    Copies.download(executor, all(), HostData.of(MemorySegment.ofArray(indices)));
    return indices;
  }

  /**
   * Returns the CUDA device pointer or the {@code cl_mem}, for the caller's own kernels.
   *
   * @return the handle; the buffer then lives until it is closed, even if it is unreachable
   * @throws UnsupportedOperationException on {@code cpu}
   * @throws IllegalStateException if the buffer is closed
   */
  public long handle() {
    return GpuMemory.handleOf(memory);
  }

  /**
   * Frees the buffer once the calls already queued on it are done.
   *
   * @throws DriverException if the device fails
   */
  @Override
  public void close() {
    memory.close();
  }
}
