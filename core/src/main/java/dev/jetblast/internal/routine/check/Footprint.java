package dev.jetblast.internal.routine.check;

import dev.jetblast.internal.operation.Batch;
import dev.jetblast.internal.operation.View;

/**
 * The bytes that a dense view covers: for each item, evenly spaced runs of adjacent bytes.
 *
 * @param start the address of the lowest byte of an item whose start is 0
 * @param runStep the distance between runs; more than the run's length unless there is only one
 */
record Footprint(
    long start, long runLength, long runs, long runStep, int elementBytes, Batch batch) {

  /** The footprint of a view that is not empty. */
  static Footprint of(View view) {
    int bytes = view.precision().bytes();
    long rows = view.rowStride() == 0 ? 1 : view.rows();
    long columns = view.columnStride() == 0 ? 1 : view.columns();
    long rowStep = Math.abs(view.rowStride());
    long columnStep = Math.abs(view.columnStride());
    long length;
    long runs;
    long step;
    if (columns == 1 || rows == 1) {
      length = 1;
      runs = rows * columns;
      step = columns == 1 ? rowStep : columnStep;
    } else {
      length = rowStep == 1 ? rows : columns;
      runs = rowStep == 1 ? columns : rows;
      step = rowStep == 1 ? columnStep : rowStep;
    }
    if (step == length || runs == 1) {
      length *= runs;
      runs = 1;
      step = 0;
    }
    long lowest = Math.min(view.offset(), view.position(rows - 1, columns - 1));
    return new Footprint(
        view.memory().address() + lowest * bytes,
        length * bytes,
        runs,
        step * bytes,
        bytes,
        view.batch());
  }

  /** The distance from an item's first byte to just past its last. */
  long span() {
    return (runs - 1) * runStep + runLength;
  }

  long itemStart(long item) {
    return start + batch.start(item) * elementBytes;
  }

  /** The start of the item that is number {@code rank} in order of address. */
  long ascendingStart(long rank) {
    return batch instanceof Batch.Listed listed
        ? start + listed.table().inOrder((int) rank) * elementBytes
        : low() + rank * itemStep();
  }

  long itemStep() {
    return batch.count() > 1 ? Math.abs(batch.stride()) * elementBytes : 0;
  }

  long low() {
    return start + batch.lowestStart() * elementBytes;
  }

  /** The address of the last byte. */
  long high() {
    return start + batch.highestStart() * elementBytes + span() - 1;
  }

  /** The same with the gaps inside each item counted as covered. */
  Footprint filled() {
    return new Footprint(start, span(), 1, 0, elementBytes, batch);
  }

  /** The first item from {@code firstItem} on that covers the address, or -1. */
  long itemAt(long address, long firstItem) {
    for (long item = firstItem; item < batch.count(); item++) {
      long inside = address - itemStart(item);
      if (inside >= 0 && inside < span() && (runs == 1 || inside % runStep < runLength)) {
        return item;
      }
    }
    return -1;
  }
}
