package dev.jetblast.internal.routine.check;

import dev.jetblast.internal.operation.Batch;
import dev.jetblast.internal.operation.OffsetTable;
import dev.jetblast.internal.operation.Structure;
import dev.jetblast.internal.operation.View;
import java.util.Optional;

/**
 * Decides exactly whether views share memory. For strided views that takes only arithmetic. A batch
 * by offsets is scanned once, and its table remembers the outcome.
 */
public final class Overlap {
  private static final long NONE = Long.MIN_VALUE;

  /** Two items that share memory. */
  record Collision(long item, long otherItem) {}

  private record Disjoint(Footprint first, Footprint second) {}

  private Overlap() {}

  /** Finds two items of a batch that share memory. */
  static Optional<Collision> within(View view) {
    if (view.isEmpty() || view.count() == 1) {
      return Optional.empty();
    }
    if (!view.structure().isDense()) {
      return withinTriangles(view);
    }
    Footprint footprint = Footprint.of(view);
    if (view.batch() instanceof Batch.Listed listed) {
      return withinListed(footprint, listed.table());
    }
    // All items are alike, so if any two overlap then the first overlaps some other.
    for (long item = 1;
        item < view.count() && item * footprint.itemStep() < footprint.span();
        item++) {
      long distance = item * footprint.itemStep();
      if (footprint.runs() == 1
          || distance % footprint.runStep() < footprint.runLength()
          || footprint.runStep() - distance % footprint.runStep() < footprint.runLength()) {
        return Optional.of(new Collision(0, item));
      }
    }
    return Optional.empty();
  }

  /** One item's triangle may lie in the unused part of another. */
  private static Optional<Collision> withinTriangles(View triangles) {
    if (within(triangles.with(Structure.DENSE)).isEmpty()) {
      return Optional.empty();
    }
    View matrix = triangles.hasColumnRuns() ? triangles : triangles.transposed();
    Optional<Collision> collision = Optional.empty();
    for (long column = 0; column < matrix.columns() && collision.isEmpty(); column++) {
      collision = within(storedPart(matrix, column));
      for (long earlier = 0; earlier < column && collision.isEmpty(); earlier++) {
        collision = between(storedPart(matrix, earlier), storedPart(matrix, column));
      }
    }
    return collision;
  }

  private static Optional<Collision> withinListed(Footprint footprint, OffsetTable table) {
    if (table.knows(footprint) || table.hasGapsOf(footprint.span() / footprint.elementBytes())) {
      return Optional.empty();
    }
    Runs runs = new Runs(footprint);
    long previous = runs.next();
    for (long run = runs.next(); run != Runs.END; run = runs.next()) {
      if (run - previous < footprint.runLength()) {
        long item = footprint.itemAt(run, 0);
        return Optional.of(new Collision(item, footprint.itemAt(run, item + 1)));
      }
      previous = run;
    }
    table.remember(footprint);
    return Optional.empty();
  }

  /** Finds an item of each view such that the two share memory. */
  public static Optional<Collision> between(View first, View second) {
    if (first.isEmpty() || second.isEmpty() || !mayShare(first, second)) {
      return Optional.empty();
    }
    if (!first.structure().isDense()) {
      return storedPartMeets(first, second);
    }
    if (!second.structure().isDense()) {
      return between(second, first)
          .map(collision -> new Collision(collision.otherItem, collision.item));
    }
    Footprint one = Footprint.of(first);
    Footprint other = Footprint.of(second);
    if (one.high() < other.low() || other.high() < one.low() || provedDisjoint(one, other)) {
      return Optional.empty();
    }
    long shared =
        firstShared(one.filled(), other.filled()) == NONE ? NONE : firstShared(one, other);
    if (shared != NONE) {
      return Optional.of(new Collision(one.itemAt(shared, 0), other.itemAt(shared, 0)));
    }
    tableOf(one, other).ifPresent(table -> table.remember(new Disjoint(one, other)));
    return Optional.empty();
  }

  /** Whether the views name the same elements in the same order. */
  public static boolean identical(View first, View second) {
    int bytes = first.precision().bytes();
    return mayShare(first, second)
        && first.memory().address() + first.offset() * bytes
            == second.memory().address() + second.offset() * bytes
        && first.rows() == second.rows()
        && first.columns() == second.columns()
        && (first.rows() == 1 || first.rowStride() == second.rowStride())
        && (first.columns() == 1 || first.columnStride() == second.columnStride())
        && sameStarts(first.batch(), second.batch());
  }

  private static boolean sameStarts(Batch first, Batch second) {
    if (first.equals(second)) {
      return true;
    }
    long item = 0;
    while (item < first.count()
        && item < second.count()
        && first.start(item) == second.start(item)) {
      item++;
    }
    return item == first.count() && item == second.count();
  }

  /** Whether the memories of the views have any byte in common. */
  public static boolean mayShare(View first, View second) {
    return first.memory().overlaps(second.memory());
  }

  private static boolean provedDisjoint(Footprint one, Footprint other) {
    Optional<OffsetTable> table = tableOf(one, other);
    if (table.isPresent()) {
      return table.get().knows(new Disjoint(one, other));
    }
    // A byte of one view is low + a sum of its strides, and a byte of the other is high - a sum of
    // its own. They are the same byte exactly if the two sums add up to high - low.
    return !terms(terms(new Lattice(), one), other).contains(other.high() - one.low());
  }

  private static Lattice terms(Lattice lattice, Footprint footprint) {
    return lattice
        .add(1, footprint.runLength() - 1)
        .add(footprint.runStep(), footprint.runs() - 1)
        .add(footprint.itemStep(), footprint.batch().count() - 1);
  }

  private static Optional<OffsetTable> tableOf(Footprint one, Footprint other) {
    if (one.batch() instanceof Batch.Listed listed) {
      return Optional.of(listed.table());
    }
    return other.batch() instanceof Batch.Listed listed
        ? Optional.of(listed.table())
        : Optional.empty();
  }

  private static long firstShared(Footprint one, Footprint other) {
    Runs ones = new Runs(one);
    Runs others = new Runs(other);
    long first = ones.next();
    long second = others.next();
    while (first != Runs.END && second != Runs.END) {
      if (first + one.runLength() <= second) {
        first = ones.next();
      } else if (second + other.runLength() <= first) {
        second = others.next();
      } else {
        return Math.max(first, second);
      }
    }
    return NONE;
  }

  /** Checks a triangle or band column by column, since its unused part may hold another operand. */
  private static Optional<Collision> storedPartMeets(View structured, View other) {
    View matrix = structured.hasColumnRuns() ? structured : structured.transposed();
    Structure structure = matrix.structure();
    long columns = Math.min(matrix.columns(), matrix.rows() + structure.above());
    long end = matrix.position(structure.endRow(columns - 1, matrix.rows()) - 1, columns - 1) + 1;
    if (between(matrix.reshaped(matrix.offset(), end - matrix.offset(), 1, 1, 0), other)
        .isEmpty()) {
      return Optional.empty();
    }
    Optional<Collision> collision = Optional.empty();
    for (long column = 0; column < columns && collision.isEmpty(); column++) {
      collision = between(storedPart(matrix, column), other);
    }
    return collision;
  }

  /** The stored elements of one column of a column-major triangle or band. */
  private static View storedPart(View matrix, long column) {
    Structure structure = matrix.structure();
    boolean unit = structure.kind() == Structure.Kind.UNIT_DIAGONAL;
    long first = structure.firstRow(column) + (unit && structure.isLower() ? 1 : 0);
    long end = structure.endRow(column, matrix.rows()) - (unit && !structure.isLower() ? 1 : 0);
    return matrix.reshaped(matrix.position(first, column), end - first, 1, 1, 0);
  }
}
