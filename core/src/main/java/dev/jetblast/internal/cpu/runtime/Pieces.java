package dev.jetblast.internal.cpu.runtime;

import dev.jetblast.internal.cpu.kernel.Block;
import dev.jetblast.internal.cpu.kernel.Mapping;
import dev.jetblast.internal.operation.Precision;

/**
 * A batch of matrices cut into pieces that each suit one call of a kernel.
 *
 * @param mostRows the height of a piece
 * @param joinsItems whether a piece may hold several items
 * @param weight how many plain elements each one counts for
 */
public record Pieces(
    long rows, long columns, long items, long mostRows, boolean joinsItems, long weight) {
  /** About the most elements in a piece. */
  public static final int SIZE = 1 << 14;

  /** Starting a column or an item costs as much as this many elements. */
  private static final int START = 16;

  /** The estimate for a tiny item is too high, and a run must still repay its call. */
  private static final double RUN_NANOS = 100_000;

  /** The work on one piece, given its corner and its sizes. */
  public interface Work {
    void run(long row, long column, long item, long rows, long columns, long items);
  }

  public Pieces(long rows, long columns, long items, long mostRows, boolean joinsItems) {
    this(rows, columns, items, mostRows, joinsItems, 1);
  }

  public Pieces withWeight(long other) {
    return new Pieces(rows, columns, items, mostRows, joinsItems, Math.max(1, other));
  }

  /** About the time that a core takes to pass over an element that is in its caches. */
  public static double nanos(Precision precision) {
    return 0.04 * precision.arithmetic().bytes();
  }

  /**
   * A height for pieces of a vector. Longer ones save calls, as long as each thread has several.
   */
  public static long longRun(Workers workers, long length) {
    return Math.clamp(Long.highestOneBit(length / (8L * workers.threads())), SIZE / 2, 4 * SIZE);
  }

  /** Applies a formula of x and y to a single matrix of any size. */
  public static void map(
      Workers workers, Mapping mapping, Block x, Block y, long rows, long columns) {
    if (columns == 1 && rows <= SIZE) {
      mapping.apply(x, y, rows, 1, 1);
      return;
    }
    new Pieces(rows, columns, 1, longRun(workers, rows * columns), false)
        .forEach(
            workers,
            nanos(y.precision()),
            (row, column, _, height, width, _) ->
                mapping.apply(x.at(row, column), y.at(row, column), height, width, 1));
  }

  public void forEach(Workers workers, double nanosPerElement, Work work) {
    // Few elements are cut into a piece for each thread that they repay.
    double elements = (double) rows * columns * items;
    long size =
        (long)
            Math.clamp(
                elements / workers.fitting(elements * nanosPerElement).threads() + rows, 1, SIZE);
    if (rows <= mostRows
        && items == 1
        && (rows + START) * (double) columns <= SIZE
        && elements <= size) {
      work.run(0, 0, 0, rows, columns, 1);
      return;
    }
    long height = Math.min(rows, mostRows);
    long fitting = size / height;
    // Pieces of short columns then begin as the first does in a line of the cache.
    long width =
        Math.clamp(fitting < 256 || fitting >= columns ? fitting : fitting & -32, 1, columns);
    long cost = (height * weight + START) * width + START;
    long depth = joinsItems ? Math.clamp(SIZE / cost, 1, items) : 1;
    long down = Math.ceilDiv(rows, height);
    long perItem = down * Math.ceilDiv(columns, width);
    workers.split(
        perItem * Math.ceilDiv(items, depth),
        (double) cost * depth * nanosPerElement,
        (from, to) -> {
          for (long unit = from; unit < to; unit++) {
            long item = unit / perItem * depth;
            long row = unit % perItem % down * height;
            long column = unit % perItem / down * width;
            work.run(
                row,
                column,
                item,
                Math.min(height, rows - row),
                Math.min(width, columns - column),
                Math.min(depth, items - item));
          }
        });
  }

  /** Runs whole items, as many at a time as are allowed and take some microseconds. */
  public static void forRuns(Workers workers, long items, long most, double nanosPerItem, Run run) {
    long length = Math.clamp((long) (RUN_NANOS / nanosPerItem), 1, Math.max(1, most));
    workers.split(
        items,
        nanosPerItem,
        (from, to) -> {
          for (long item = from; item < to; item += length) {
            run.run(item, Math.min(length, to - item));
          }
        });
  }

  /** The work on adjacent items. */
  public interface Run {
    void run(long first, long count);
  }
}
