package dev.jetblast.internal.gpu.kernel;

import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.View;

/** How many elements of a view one load can fetch. All results are powers of two. */
public final class Alignment {
  /** The widest load of a GPU thread. */
  public static final int PACK_BYTES = 16;

  private Alignment() {}

  public static int widest(Precision precision) {
    return PACK_BYTES / precision.bytes();
  }

  /** The largest power of two up to the limit that divides the value; 0 has every divisor. */
  public static int dividing(long value, int limit) {
    return (int) Long.lowestOneBit(value | limit);
  }

  /** The alignment of the view's own offset. */
  public static int ofOffset(View view) {
    long element = view.memory().address() / view.precision().bytes() + view.offset();
    return dividing(element, widest(view.precision()));
  }

  /** The alignment that the first elements of all items share. */
  public static int ofItems(View view) {
    return dividing(view.batch().startBits(), ofOffset(view));
  }

  /** The alignment that the starts of all columns share; 1 if their elements are not adjacent. */
  public static int ofColumnStarts(View view) {
    if (view.rowStride() != 1 || view.structure().isPacked()) {
      return 1;
    }
    return dividing(view.columns() > 1 ? view.columnStride() : 0, ofItems(view));
  }

  /**
   * The widest load if the columns of all views are aligned to it, else 1. Widths in between would
   * each cost a compile.
   */
  public static int widestOrOne(View... views) {
    int widest = widest(views[0].precision());
    for (View view : views) {
      if (ofColumnStarts(view) != widest) {
        return 1;
      }
    }
    return widest;
  }

  /** The widest aligned load that also divides the length of a column. */
  public static int ofColumns(View view) {
    return dividing(view.rows(), ofColumnStarts(view));
  }

  /** The view if it is column-major, else its transpose. */
  public static View columnMajor(View view) {
    return view.rowStride() == 1 ? view : view.transposed();
  }

  /** The exponent of the smallest power of two that is at least the value. */
  public static int ceilLog2(long value) {
    return value <= 1 ? 0 : Long.SIZE - Long.numberOfLeadingZeros(value - 1);
  }
}
