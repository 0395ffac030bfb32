package dev.jetblast.internal.trial;

import java.util.stream.IntStream;

/**
 * Keeps the item of an input that was last asked for, row after row, for a check that passes over
 * all of it many times. Its elements are rounded to double precision.
 */
final class StoredItem implements Values {
  /** From so many elements on, all cores work on an item. */
  private static final long FEWEST_SHARED = 1 << 18;

  private final Values values;
  private final long rows;
  private final long columns;
  private double[] parts = {};
  private long stored = -1;

  StoredItem(Values values, long rows, long columns) {
    this.values = values;
    this.rows = rows;
    this.columns = columns;
  }

  @Override
  public Exact at(long item, long row, long column) {
    if (item != stored) {
      store(item);
    }
    int index = (int) (2 * (row * columns + column));
    return Exact.of(parts[index], parts[index + 1]);
  }

  private void store(long item) {
    parts = new double[Math.toIntExact(2 * rows * columns)];
    eachRow().forEach(row -> store(item, row));
    stored = item;
  }

  private void store(long item, int row) {
    for (int column = 0; column < columns; column++) {
      Exact value = values.at(item, row, column);
      int index = (int) (2 * (row * columns + column));
      parts[index] = value.real().high();
      parts[index + 1] = value.imaginary().high();
    }
  }

  private IntStream eachRow() {
    IntStream all = IntStream.range(0, (int) rows);
    return rows * columns >= FEWEST_SHARED ? all.parallel() : all;
  }

  /** The product of an item with a column. */
  Exact[] times(long item, Exact[] column) {
    if (item != stored) {
      store(item);
    }
    return eachRow().mapToObj(row -> dot(item, row, column)).toArray(Exact[]::new);
  }

  private Exact dot(long item, int row, Exact[] column) {
    Exact.Sum sum = new Exact.Sum();
    for (int step = 0; step < columns; step++) {
      sum.add(at(item, row, step), column[step]);
    }
    return sum.value();
  }
}
