package dev.jetblast;

import dev.jetblast.internal.operation.OffsetTable;
import java.util.concurrent.atomic.AtomicReference;

/**
 * The places of a batch's items, from {@link Blas#offsets(long...)}. The list is checked and
 * uploaded once, and then serves any number of batches and calls at about the speed of a stride. It
 * is closed with its queue at the latest.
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

  /** Releases the list without waiting. Calls that are already queued still see it. */
  @Override
  public void close() {
    table.memory().close();
    afterClose.getAndSet(() -> {}).run();
  }
}
