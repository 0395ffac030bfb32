package dev.jetblast.internal.routine.check;

import java.util.Comparator;
import java.util.PriorityQueue;

/** Lists the runs of a footprint in order of address, merging those of items that interleave. */
final class Runs {
  static final long END = Long.MAX_VALUE;

  private static final class Cursor {
    long address;
    long runsLeft;
  }

  private final Footprint footprint;
  private final PriorityQueue<Cursor> begun =
      new PriorityQueue<>(Comparator.comparingLong(cursor -> cursor.address));
  private long nextRank;

  Runs(Footprint footprint) {
    this.footprint = footprint;
  }

  /** The address of the next run, or {@link #END}. */
  long next() {
    long fresh = nextRank < footprint.batch().count() ? footprint.ascendingStart(nextRank) : END;
    Cursor cursor = begun.peek();
    if (cursor != null && cursor.address <= fresh) {
      begun.remove();
    } else if (fresh == END) {
      return END;
    } else {
      nextRank++;
      if (footprint.runs() == 1) {
        return fresh;
      }
      cursor = new Cursor();
      cursor.address = fresh;
      cursor.runsLeft = footprint.runs();
    }
    long address = cursor.address;
    if (--cursor.runsLeft > 0) {
      cursor.address += footprint.runStep();
      begun.add(cursor);
    }
    return address;
  }
}
