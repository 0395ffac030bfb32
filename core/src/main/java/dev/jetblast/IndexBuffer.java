package dev.jetblast;

import dev.jetblast.internal.device.HostArrays;
import dev.jetblast.internal.device.ViewText;
import dev.jetblast.internal.gpu.GpuMemory;
import dev.jetblast.internal.operation.Executor;
import dev.jetblast.internal.operation.HostData;
import dev.jetblast.internal.operation.Memory;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.View;
import dev.jetblast.internal.routine.Copies;
import dev.jetblast.internal.routine.check.Extents;
import dev.jetblast.internal.routine.solver.StatusSources;
import dev.jetblast.internal.routine.solver.StatusSources.Source;
import java.lang.foreign.MemorySegment;

/**
 * 64-bit indices on a device, from {@link Blas#allocateIndices}, which reductions and
 * factorizations fill without waiting. It is closed with its queue at the latest. In a {@link
 * Formula} on a batch, it holds one vector for all items, or the items' vectors one after another.
 *
 * {@snippet :
 * IndexBuffer largest = blas.allocateIndices(1);
 * blas.iamax(blas.upload(new float[] {1, -7, 3}).asVector(), largest, 0);
 * assert largest.toArray()[0] == 1;
 * }
 */
public final class IndexBuffer implements AutoCloseable {
  private final Executor executor;
  private final View view;
  private final StatusSources sources;
  private final boolean isSlice;

  IndexBuffer(Executor executor, Memory memory) {
    this.executor = executor;
    view = View.compact(memory, Precision.INDEX, memory.bytes() / Long.BYTES, 1);
    sources = new StatusSources();
    isSlice = false;
  }

  private IndexBuffer(IndexBuffer whole, View part) {
    executor = whole.executor;
    view = part;
    sources = whole.sources;
    isSlice = true;
  }

  View at(long position) {
    return Extents.slice(view, position, 1);
  }

  View all() {
    return view;
  }

  /** Notes what a positive status here means from now on. */
  void filledBy(Source source) {
    sources.record(view.offset(), length(), source);
  }

  /** {@return the number of indices} */
  public long length() {
    return view.rows();
  }

  /**
   * Views some of the indices as a buffer of their own. Nothing is copied, and closing the slice
   * does nothing.
   *
   * @param first the position of its first index
   * @param length its number of indices
   * @return the slice, which can be used until the buffer that it was cut from is closed
   * @throws IllegalArgumentException if it does not lie in this buffer
   */
  public IndexBuffer slice(long first, long length) {
    return new IndexBuffer(this, Extents.slice(view, first, length));
  }

  /**
   * Overwrites indices, in the queue's order. The array may be changed as soon as this returns.
   *
   * @param offset the position of the first index to overwrite
   * @param indices the new ones
   * @throws IllegalArgumentException if they do not fit at the offset
   * @throws IllegalStateException if the buffer is closed
   * @throws DriverException if the device fails
   */
  public void write(long offset, long[] indices) {
    long first = Extents.slice(view, offset, indices.length).offset();
    HostData source = HostData.of(MemorySegment.ofArray(indices));
    executor.write(source, view.memory(), first * Long.BYTES);
    sources.record(first, indices.length, Source.UNKNOWN);
  }

  /**
   * Waits for the queue, and requires that these indices, as statuses, are all 0.
   *
   * @throws ArithmeticException naming the first failed item and the cause
   * @throws IllegalArgumentException if they are too many for a Java array
   * @throws IllegalStateException if the buffer is closed
   * @throws DriverException if the device fails
   */
  public void requireSuccess() {
    long[] statuses = toArray();
    for (int item = 0; item < statuses.length; item++) {
      if (statuses[item] != 0) {
        String cause = sources.cause(view.offset() + item, statuses[item]);
        throw new ArithmeticException(
            "item %s of %s %s (status %s)".formatted(item, statuses.length, cause, statuses[item]));
      }
    }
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
   * @throws UnsupportedOperationException on {@code cpu}, and for a slice
   * @throws IllegalStateException if the buffer is closed
   */
  public long handle() {
    if (isSlice) {
      throw new UnsupportedOperationException("a slice has no handle; ask its whole buffer");
    }
    return GpuMemory.handleOf(view.memory());
  }

  /**
   * Frees the buffer once the calls already queued on it are done.
   *
   * @throws DriverException if the device fails
   */
  @Override
  public void close() {
    if (!isSlice) {
      view.memory().close();
    }
  }

  /** {@return the length; up to 20 indices also the values, for which it waits} */
  @Override
  public String toString() {
    return "index buffer of " + length() + ViewText.ofIndices(length(), this::toArray);
  }
}
