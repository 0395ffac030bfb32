package dev.jetblast.internal.routine.check;

import static dev.jetblast.internal.routine.check.Extents.requireNotNegative;
import static java.lang.Math.addExact;
import static java.lang.Math.multiplyExact;

import dev.jetblast.internal.operation.Batch;
import dev.jetblast.internal.operation.Memory;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.View;
import java.util.function.LongSupplier;

/** Makes batch views from a caller's numbers, and checks that every item lies inside the memory. */
public final class BatchExtents {
  private BatchExtents() {}

  /** A batch whose items have the shape of a dense view, each shifted by its start. */
  public static View batch(View first, Batch batch) {
    requireNotNegative("count", batch.count());
    requireOpen(batch);
    View view = first.with(batch);
    if (!view.isEmpty()) {
      requireInside(view, batch::lowestStart, batch::lowestItem);
      requireInside(view, batch::highestStart, batch::highestItem);
    }
    return view;
  }

  /** Matrices without gaps from the start of the memory. An empty batch needs no room at all. */
  public static View compactBatch(
      Memory memory, Precision precision, boolean rowMajor, long count, long rows, long columns) {
    requireNotNegative("rows", rows);
    requireNotNegative("columns", columns);
    if (count == 0) {
      View none =
          View.compact(memory, precision, rowMajor ? columns : rows, rowMajor ? rows : columns);
      return (rowMajor ? none.transposed() : none).with(new Batch.Strided(0, 0));
    }
    View first =
        Extents.matrix(memory, precision, rowMajor, 0, rows, columns, rowMajor ? columns : rows);
    return batch(first, new Batch.Strided(count, rows * columns));
  }

  /** One item of a batch. */
  public static View item(View batch, long item) {
    if (item < 0 || item >= batch.count()) {
      throw new IllegalArgumentException(
          "there is no item " + item + " in a batch of " + batch.count());
    }
    requireOpen(batch.batch());
    return batch.item(item);
  }

  private static void requireOpen(Batch batch) {
    if (batch instanceof Batch.Listed listed && !listed.table().memory().isOpen()) {
      throw new IllegalStateException("the offsets are closed");
    }
  }

  private static void requireInside(View view, LongSupplier itemStart, LongSupplier item) {
    long capacity = Extents.capacity(view.memory(), view.precision());
    long corner = view.position(view.rows() - 1, view.columns() - 1);
    String place = "beyond element 2^63";
    try {
      long start = itemStart.getAsLong();
      long low = addExact(start, Math.min(view.offset(), corner));
      long high = addExact(start, Math.max(view.offset(), corner));
      if (low >= 0 && high < capacity) {
        return;
      }
      place = "at elements " + low + " to " + high;
    } catch (ArithmeticException overflow) {
      // The position overflows, which the message reports as "beyond element 2^63".
    }
    throw Check.error(
        "item %s of the batch (%sx%s) lies %s, outside its buffer of %s elements",
        item.getAsLong(), view.rows(), view.columns(), place, capacity);
  }

  /** The elements of so many matrices. */
  public static long length(long count, long rows, long columns) {
    requireNotNegative("count", count);
    requireNotNegative("rows", rows);
    requireNotNegative("columns", columns);
    try {
      return multiplyExact(multiplyExact(count, rows), columns);
    } catch (ArithmeticException overflow) {
      throw new IllegalArgumentException(
          count + " matrices of " + rows + "x" + columns + " are more than 2^63 elements",
          overflow);
    }
  }
}
