package dev.jetblast.internal.cpu.vector;

import dev.jetblast.internal.cpu.kernel.Block;
import dev.jetblast.internal.cpu.kernel.Mapping;
import dev.jetblast.internal.cpu.runtime.Call;
import dev.jetblast.internal.cpu.runtime.Pieces;
import dev.jetblast.internal.cpu.runtime.Scratch;
import dev.jetblast.internal.cpu.runtime.Workers;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Structure;

/**
 * The sums of a matrix, or of its transpose, times a plain vector. The matrix is always read down
 * its columns. Long sums are split into parts that are added in order; the split depends on the
 * shape alone, so the number of threads does not show in the result.
 */
public record LineSums(
    Call call, Columns a, boolean transposed, Block x, long outputs, long terms) {
  private static final int MOST_PARTS = 32;

  /** The fewest elements that are worth a part or a block of their own. */
  private static final int SMALLEST_UNIT = 1 << 14;

  /** Clearing and adding a part's sums is cheap beside this many columns. */
  private static final int NARROWEST_PART = 64;

  /** Receives a range of finished sums, in any order and on any thread. */
  public interface Finish {
    void run(Block sums, long first, long count);
  }

  /** About the time that a core takes for a stored matrix. Each column of a band has a start. */
  public static double nanos(Precision precision, Structure structure, long rows, long columns) {
    long height = Math.min(rows, structure.below() + structure.above() + 1);
    return columns * (Pieces.nanos(precision) / 2 * height + (structure.isDense() ? 1 : 10));
  }

  public void run(Workers workers, Finish finish) {
    Structure structure = a.structure();
    long width = Math.min(terms, structure.below() + structure.above() + 1);
    double elements = (double) outputs * width;
    // A mirrored matrix is read once, for both its halves, unless it is a long and narrow band.
    boolean once = structure.isMirrored() && (4 * width >= terms || elements <= SMALLEST_UNIT);
    long block;
    long parts;
    if (once) {
      block = outputs;
      parts = terms / NARROWEST_PART;
    } else if (transposed || structure.isMirrored()) {
      block =
          Math.min(
              MatVecLoop.MOST_ROWS,
              Math.ceilDiv(SMALLEST_UNIT / width + 1, MatVecLoop.PANEL) * MatVecLoop.PANEL);
      parts = transposed && outputs < MOST_PARTS * block ? width / MatVecLoop.MOST_ROWS : 1;
    } else {
      block = MatVecLoop.MOST_ROWS;
      parts = Math.min(width / NARROWEST_PART, Math.ceilDiv(MOST_PARTS * block, outputs));
    }
    long repaid = (long) Math.min(MOST_PARTS, elements / SMALLEST_UNIT);
    Plan plan =
        new Plan(
            once,
            Math.min(block, outputs),
            Long.highestOneBit(Math.max(1, Math.min(parts, repaid))));
    double nanos =
        nanos(x.precision(), structure, transposed ? terms : outputs, transposed ? outputs : terms);
    if (plan.parts == 1) {
      runWhole(workers, plan, nanos, finish);
    } else {
      runInParts(workers, plan, nanos, finish);
    }
  }

  /** How many outputs are summed together, and in how many parts. */
  private record Plan(boolean once, long block, long parts) {}

  private void runWhole(Workers workers, Plan plan, double nanos, Finish finish) {
    long blocks = Math.ceilDiv(outputs, plan.block);
    workers.split(
        blocks,
        nanos / blocks + plan.block * Pieces.nanos(x.precision()),
        (from, to) -> {
          try (Scratch scratch = Scratch.take(call, x.precision(), plan.block)) {
            Block sums = scratch.vector(x.precision());
            for (long unit = from; unit < to; unit++) {
              long first = inPairs(unit, blocks) * plan.block;
              long count = Math.min(plan.block, outputs - first);
              sum(plan, sums.at(-first, 0), first, first + count, 0);
              finish.run(sums, first, count);
            }
          }
        });
  }

  private void runInParts(Workers workers, Plan plan, double nanos, Finish finish) {
    long blocks = Math.ceilDiv(outputs, plan.block);
    // Parts that shared a line of the cache would slow each other down.
    long stride = Math.ceilDiv(outputs, 32) * 32;
    try (Scratch scratch = Scratch.take(call, x.precision(), stride * plan.parts)) {
      Block sums = scratch.block(x.precision(), stride, 0);
      workers.split(
          blocks * plan.parts,
          nanos / blocks / plan.parts,
          (from, to) -> {
            for (long unit = from; unit < to; unit++) {
              long first = unit % blocks * plan.block;
              long part = unit / blocks;
              sum(plan, sums.at(0, part), first, Math.min(outputs, first + plan.block), part);
            }
          });
      new Pieces(outputs, 1, 1, Pieces.SIZE / MOST_PARTS, false)
          .forEach(
              workers,
              2 * plan.parts * Pieces.nanos(x.precision()),
              (first, _, _, count, _, _) -> {
                Block totals = sums.at(first, 0).withStrides(1, 0, 0);
                Mapping.ADD.apply(sums.at(first, 1), totals, count, plan.parts - 1, 1);
                finish.run(totals, first, count);
              });
    }
  }

  /** Sets a range of the sums to one part of their terms. */
  private void sum(Plan plan, Block sums, long first, long end, long part) {
    boolean startsWithX = part == 0 && a.structure().kind() == Structure.Kind.UNIT_DIAGONAL;
    Block own = sums.at(first, 0);
    (startsWithX ? Mapping.MOVE : Mapping.CLEAR)
        .apply(startsWithX ? x.at(first, 0) : own, own, end - first, 1, 1);
    if (plan.parts == 1 || !isTriangular()) {
      add(plan, sums, first, end, part, plan.parts);
    } else {
      add(plan, sums, first, end, inPairs(2 * part, 2 * plan.parts), 2 * plan.parts);
      add(plan, sums, first, end, inPairs(2 * part + 1, 2 * plan.parts), 2 * plan.parts);
    }
  }

  /** Adds one of some equal slices of the terms to a range of the sums. */
  private void add(Plan plan, Block sums, long first, long end, long slice, long slices) {
    long from = terms * slice / slices & -8;
    long to = slice + 1 == slices ? terms : terms * (slice + 1) / slices & -8;
    if (!transposed || plan.once) {
      MatVecLoop.of(a, true, plan.once, false).run(a, x, sums, first, end, from, to);
    }
    if (!plan.once && (transposed || a.structure().isMirrored())) {
      MatVecLoop.of(a, false, true, false).run(a, x, sums, from, to, first, end);
    }
  }

  /** Whether the columns differ much in length. */
  private boolean isTriangular() {
    Structure structure = a.structure();
    return !structure.isDense() && structure.below() + structure.above() >= terms / 4;
  }

  /**
   * Slices that lie opposite each other in a triangle have the work of any other two. Threads that
   * take them in pairs need not take over each other's, and a repeated call finds them in the same
   * caches.
   */
  private long inPairs(long index, long slices) {
    return !isTriangular() ? index : index % 2 == 0 ? index / 2 : slices - 1 - index / 2;
  }
}
