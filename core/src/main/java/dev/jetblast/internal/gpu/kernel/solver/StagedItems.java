package dev.jetblast.internal.gpu.kernel.solver;

import dev.jetblast.internal.gpu.kernel.Alignment;
import dev.jetblast.internal.operation.Batch;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Structure;
import dev.jetblast.internal.operation.View;

/**
 * How {@code staged_items.h} lays the items of one operand out in shared memory, in elements.
 *
 * @param vectors the rows or columns of an item, whichever the kernel reads whole
 * @param triangle 1 if a vector is used only from the diagonal on, -1 if only up to it, else 0
 */
record StagedItems(
    Access access,
    int vectors,
    int vectorLength,
    int triangle,
    int start,
    int pitch,
    int itemPitch) {

  /** The number of packs that covers each bank of shared memory once. */
  private static final int PACKS_IN_BANKS = 8;

  /**
   * How the operand lies in global memory.
   *
   * @param transposed whether its lines run across the vectors
   */
  record Access(int width, boolean transposed, boolean contiguous, boolean listed) {
    /** For a view whose columns are to be the vectors. */
    static Access of(View view) {
      View lines = Alignment.columnMajor(view).with(Structure.DENSE);
      return new Access(
          Alignment.ofColumns(lines),
          view.rowStride() != 1,
          lines.isContiguous() && lines.batch().stride() == lines.rows() * lines.columns(),
          view.batch() instanceof Batch.Listed);
    }
  }

  /**
   * Pads vectors and items to odd numbers of packs, which avoids bank conflicts.
   *
   * @param lanes the threads that read neighbouring vectors of one item
   */
  static StagedItems of(
      Precision precision,
      Access access,
      int vectors,
      int vectorLength,
      int triangle,
      int start,
      int lanes) {
    int pack = Alignment.widest(precision);
    int pitch = Math.ceilDiv(vectorLength, pack) | 1;
    int multiple = lanes % PACKS_IN_BANKS == 0 ? 1 : Integer.lowestOneBit(lanes);
    int itemPitch = (Math.ceilDiv(vectors * pitch + (vectors - 1) / 8, multiple) | 1) * multiple;
    return new StagedItems(
        access, vectors, vectorLength, triangle, start, pitch * pack, itemPitch * pack);
  }

  /** Where the next operand may start. */
  int end(int items) {
    return start + items * itemPitch;
  }
}
