package dev.jetblast.internal.trial;

/**
 * Keeps the item of an input that was last asked for, row after row, for a check that passes over
 * all of it many times. Its elements must be exact in double precision.
 */
final class StoredItem implements Values {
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
    for (int index = 0; index < parts.length; index += 2) {
      Exact value = values.at(item, index / 2 / columns, index / 2 % columns);
      parts[index] = value.real().high();
      parts[index + 1] = value.imaginary().high();
    }
    stored = item;
  }

  /** The product of an item with a column. */
  Exact[] times(long item, Exact[] column) {
    Exact[] product = new Exact[(int) rows];
    for (int row = 0; row < rows; row++) {
      Exact.Sum sum = new Exact.Sum();
      for (int step = 0; step < columns; step++) {
        sum.add(at(item, row, step), column[step]);
      }
      product[row] = sum.value();
    }
    return product;
  }
}
