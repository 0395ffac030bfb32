package dev.jetblast.internal.operation;

/** Where the items of a view start, in elements from the view's own offset. */
public sealed interface Batch {
  long count();

  long start(long item);

  /** The item with the lowest start. */
  long lowestItem();

  /** The item with the highest start. */
  long highestItem();

  default long lowestStart() {
    return start(lowestItem());
  }

  default long highestStart() {
    return start(highestItem());
  }

  /** The bitwise or of all starts: its trailing zeros give the alignment that they share. */
  long startBits();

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

    @Override
    public long start(long item) {
      return 0;
    }

    @Override
    public long lowestItem() {
      return 0;
    }

    @Override
    public long highestItem() {
      return 0;
    }

    @Override
    public long startBits() {
      return 0;
    }
  }

  /** Evenly spaced items. */
  record Strided(long count, long stride) implements Batch {
    @Override
    public long start(long item) {
      return Math.multiplyExact(item, stride);
    }

    @Override
    public long lowestItem() {
      return stride < 0 ? count - 1 : 0;
    }

    @Override
    public long highestItem() {
      return stride > 0 ? count - 1 : 0;
    }

    @Override
    public long startBits() {
      return count > 1 ? stride : 0;
    }
  }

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
