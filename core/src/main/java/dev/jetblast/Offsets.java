package dev.jetblast;

import dev.jetblast.internal.operation.OffsetTable;

/**
 * The places of a batch's items, from {@link Blas#offsets(long...)}. The list is checked and
 * uploaded once, and then serves any number of batches and calls at about the speed of a stride. It
 * is closed with its queue at the latest.
 */
public final class Offsets implements AutoCloseable {
  final OffsetTable table;
  private final Resources owner;

  Offsets(Resources owner, OffsetTable table, Runnable afterClose) {
    this.owner = owner;
    this.table = table;
    owner.add(
        this,
        () -> {
          table.memory().close();
          afterClose.run();
        });
  }

  /** {@return the number of items} */
  public long count() {
    return table.count();
  }

  /** Releases the list without waiting. Calls that are already queued still see it. */
  @Override
  public void close() {
    owner.release(this);
  }
}
