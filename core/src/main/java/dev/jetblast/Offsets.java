package dev.jetblast;

import dev.jetblast.internal.operation.OffsetTable;
import java.util.concurrent.atomic.AtomicReference;

/**
 * The offsets of a batch's items, from {@link Blas#offsets(long...)}. The list is checked and
 * uploaded once, and then serves any number of batches and calls at about the speed of a stride. It
 * is closed with its queue at the latest.
 *
 * {@snippet :
 * DeviceBuffer<F32> buffer = blas.upload(new float[] {1, 2, 3, 4, 5});
 * try (Offsets offsets = blas.offsets(3, 0)) {
 *   blas.scal(10, buffer.asVector(0, 2, 1).batch(offsets));
 * }
 * assert Arrays.equals(buffer.toFloatArray(), new float[] {10, 20, 3, 40, 50});
 * }
 */
public final class Offsets implements AutoCloseable {
  final OffsetTable table;
  private final AtomicReference<Runnable> afterClose;

  Offsets(OffsetTable table, Runnable afterClose) {
    this.table = table;
    this.afterClose = new AtomicReference<>(afterClose);
  }

  /** {@return the number of items} */
  public long count() {
    return table.count();
  }

  /**
   * Releases the list without waiting. Calls that are already queued still see it.
   *
   * @throws DriverException if the device fails
   */
  @Override
  public void close() {
    table.memory().close();
    afterClose.getAndSet(() -> {}).run();
  }
}
