package dev.jetblast.internal.operation;

/**
 * Where the items of a view start, in elements from the view's own offset. The default methods are
 * those of evenly spaced items.
 */
public sealed interface Batch {
  long count();

  default long start(long item) {
    return Math.multiplyExact(item, stride());
  }

  /** The item with the lowest start. */
  default long lowestItem() {
    return stride() < 0 ? count() - 1 : 0;
  }

  /** The item with the highest start. */
  default long highestItem() {
    return stride() > 0 ? count() - 1 : 0;
  }

  default long lowestStart() {
    return start(lowestItem());
  }

  default long highestStart() {
    return start(highestItem());
  }

  /** The bitwise or of all starts: its trailing zeros give the alignment that they share. */
  default long startBits() {
    return count() > 1 ? stride() : 0;
  }

  /** The step between items, or 0 if they are not evenly spaced. */
  default long stride() {
    return 0;
  }

  /** A single matrix. As an input it is broadcast to every item of the call. */
  record Single() implements Batch {
    @Override
    public long count() {
      return 1;
    }
  }

  /** Evenly spaced items. */
  record Strided(long count, long stride) implements Batch {}

  /** Items at listed offsets. */
  record Listed(OffsetTable table) implements Batch {
    @Override
    public long count() {
      return table.count();
    }

    @Override
    public long start(long item) {
      return table.get((int) item);
    }

    @Override
    public long lowestItem() {
      return table.itemAt(table.lowest());
    }

    @Override
    public long highestItem() {
      return table.itemAt(table.highest());
    }

    @Override
    public long lowestStart() {
      return table.lowest();
    }

    @Override
    public long highestStart() {
      return table.highest();
    }

    @Override
    public long startBits() {
      return table.bits();
    }
  }
}
