package dev.jetblast.internal.trial;

import org.jspecify.annotations.Nullable;

/**
 * The product of two matrices. Fetching an element takes longer than multiplying it, so the lines
 * of a shallow product are kept. Two threads may fetch the same element, which does no harm.
 */
final class ProductValues implements Values {
  private static final int DEEPEST_KEPT = 1024;
  private static final int KEPT_LINES = 256;

  /** A row of the left factor or a column of the right one, as far as it has been fetched. */
  @SuppressWarnings("ArrayRecordComponent") // Lines are never compared.
  private record Line(long item, long index, @Nullable Exact[] elements) {}

  private final Values left;
  private final Values right;
  private final long depth;
  private final @Nullable Line[] rows = new Line[KEPT_LINES];
  private final @Nullable Line[] columns = new Line[KEPT_LINES];

  ProductValues(Values left, Values right, long depth) {
    this.left = left;
    this.right = right;
    this.depth = depth;
  }

  @Override
  public Exact at(long item, long row, long column) {
    @Nullable Exact[] ofRow = line(rows, item, row);
    @Nullable Exact[] ofColumn = line(columns, item, column);
    Exact.Sum sum = new Exact.Sum();
    for (long step = 0; step < depth; step++) {
      Exact factor = element(ofRow, step, left, item, row, step);
      if (!factor.isZero()) {
        sum.add(factor, element(ofColumn, step, right, item, step, column));
      }
    }
    return sum.value();
  }

  private @Nullable Exact[] line(@Nullable Line[] kept, long item, long index) {
    int slot = (int) (index % KEPT_LINES);
    Line line = kept[slot];
    if (line == null || line.item != item || line.index != index) {
      line = new Line(item, index, new Exact[depth <= DEEPEST_KEPT ? (int) depth : 0]);
      kept[slot] = line;
    }
    return line.elements;
  }

  private static Exact element(
      @Nullable Exact[] line, long step, Values values, long item, long row, long column) {
    if (step >= line.length) {
      return values.at(item, row, column);
    }
    Exact known = line[(int) step];
    if (known == null) {
      known = values.at(item, row, column);
      line[(int) step] = known;
    }
    return known;
  }
}
