package dev.jetblast.internal.gpu.kernel;

import dev.jetblast.internal.operation.Batch;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Structure;
import dev.jetblast.internal.operation.View;

/**
 * How {@code staged_items.h} lays the items of one operand out in shared memory, in elements.
 *
 * @param sideKept 1 if a run matters only from the diagonal on, -1 if only up to it, else 0
 */
record StagedItems(
    Access access, int runs, int runLength, int sideKept, int start, int pitch, int itemPitch) {

  /** So many packs lie on different banks. */
  private static final int PACKS_IN_BANKS = 8;

  /**
   * How the operand lies in global memory.
   *
   * @param turned whether its lines cross the runs
   */
  record Access(int width, boolean turned, boolean contiguous, boolean listed) {
    /** For a view whose columns are to be the runs. */
    static Access of(View view) {
      View lines = Alignment.inLines(view).with(Structure.DENSE);
      return new Access(
          Alignment.ofColumns(lines),
          view.rowStride() != 1,
          lines.isContiguous() && lines.batch().stride() == lines.rows() * lines.columns(),
          view.batch() instanceof Batch.Listed);
    }
  }

  /**
   * Pads runs and items to odd numbers of packs, which keeps neighbours on different banks.
   *
   * @param lanes the threads that read neighbouring runs of one item
   */
  static StagedItems of(
      Precision precision,
      Access access,
      int runs,
      int runLength,
      int sideKept,
      int start,
      int lanes) {
    int pack = Alignment.widest(precision);
    int pitch = Math.ceilDiv(runLength, pack) | 1;
    int grain = lanes % PACKS_IN_BANKS == 0 ? 1 : Integer.lowestOneBit(lanes);
    int itemPitch = (Math.ceilDiv(runs * pitch + (runs - 1) / 8, grain) | 1) * grain;
    return new StagedItems(
        access, runs, runLength, sideKept, start, pitch * pack, itemPitch * pack);
  }

  /** Where the next operand may start. */
  int end(int items) {
    return start + items * itemPitch;
  }
}
