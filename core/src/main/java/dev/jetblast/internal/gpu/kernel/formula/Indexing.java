package dev.jetblast.internal.gpu.kernel.formula;

import dev.jetblast.internal.gpu.kernel.Alignment;
import dev.jetblast.internal.operation.Argument;
import dev.jetblast.internal.operation.Batch;
import dev.jetblast.internal.operation.View;
import java.util.List;

/**
 * How a kernel walks over the elements of a call.
 *
 * @param rank 1 for one column, 2 for one item, and else 3
 * @param width the elements that a thread takes with one load of each operand that is not broadcast
 * @param wraps whether a pack can reach into the next column
 * @param huge whether a coordinate, or a stride in bytes, may need more than 30 bits
 */
record Indexing(int rank, int width, boolean wraps, boolean huge) {
  static final int ANY_WIDTH = Alignment.PACK_BYTES;

  /** Element by element, for a call of any size. */
  static final Indexing GENERAL = new Indexing(3, 1, false, true);

  /**
   * The widest packs that the operands allow.
   *
   * @param shape has the columns and the items of the call
   * @param widest the most elements that a pack may have
   */
  static Indexing of(List<Argument> operands, long rows, View shape, int widest) {
    boolean listed = shape.batch() instanceof Batch.Listed;
    int bytes = 0;
    double reach = (double) Math.max(1, rows) * shape.columns() * shape.count();
    reach = Math.max(reach, longestStride(shape));
    for (Argument operand : operands) {
      if (operand instanceof View view) {
        listed |= view.batch() instanceof Batch.Listed;
        reach = Math.max(reach, longestStride(view));
        bytes = view.isBroadcastOver(shape) ? bytes : Math.max(bytes, view.precision().bytes());
      }
    }
    int rank = listed || shape.count() > 1 ? 3 : shape.columns() > 1 ? 2 : 1;
    boolean huge = rank == 1 || reach >= 0x1p30;
    int width = bytes > 0 ? Math.min(widest, Alignment.PACK_BYTES / bytes) : 1;
    Indexing wide = new Indexing(rank, width, rank > 1 && rows % width != 0, huge);
    for (Argument operand : operands) {
      if (operand instanceof View view
          && !view.isBroadcastOver(shape)
          && !wide.isFlat(view, shape)
          && !wide.isPacked(view)) {
        return new Indexing(rank, 1, false, huge);
      }
    }
    return wide;
  }

  private static double longestStride(View view) {
    long down = view.rows() > 1 ? Math.abs(view.rowStride()) : 0;
    long across = view.columns() > 1 ? Math.abs(view.columnStride()) : 0;
    return (double) Math.max(down, across) * view.precision().bytes();
  }

  /** Kernels that go element by element know nothing of the strides, so that they stay few. */
  Access accessOf(View view, View shape) {
    if (width == 1) {
      return Access.STRIDED;
    }
    if (isFlat(view, shape)) {
      return Access.FLAT;
    }
    if (isPacked(view)) {
      return Access.PACKED;
    }
    return Access.byStrides(view);
  }

  private boolean isFlat(View view, View shape) {
    return view.isContiguous()
        && view.count() == shape.count()
        && Alignment.ofOffset(view) >= width;
  }

  private boolean isPacked(View view) {
    return !wraps && Alignment.ofColumnStarts(view) >= width;
  }
}
