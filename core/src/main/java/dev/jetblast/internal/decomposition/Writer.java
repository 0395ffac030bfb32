package dev.jetblast.internal.decomposition;

import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Slot;
import dev.jetblast.internal.operation.Slot.Size;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Writes the code for one item, which a back end runs for many. Four rules let that code serve a
 * vector lane, a thread, and a team of threads that shares out either columns or rows:
 *
 * <ul>
 *   <li>Data never choose an address, except in {@link #swap}. They choose among values.
 *   <li>Cells are set only inside {@link #parallel}, {@link #parallelRows}, {@link #pairs} and
 *       {@link #once}. These do not nest, and set no variable from outside. All other code is run
 *       by each thread of a team.
 *   <li>The index of {@link #parallelRows}, {@link #update} and {@link #sum} is a row, and is used
 *       as it is. Only {@link Tridiagonal} breaks this rule, so its rows are never shared out.
 *   <li>At most 15 real numbers are alive at a time, so constants are made where they are used.
 * </ul>
 */
public abstract class Writer {
  protected final Precision precision;

  protected Writer(Precision precision) {
    this.precision = precision;
  }

  protected abstract Real constant(double value);

  /** The operation's parameter. */
  protected abstract Real parameter();

  /** An index as a number. */
  protected abstract Real ordinal(Index index);

  protected abstract Index start();

  protected abstract Index size(Size size);

  /** One part of a column, or of a row. */
  protected abstract Cells cells(Slot slot, int part, boolean isRow, Index line);

  /** Swaps one part of a column or row with that of the one that its {@link Slot#PIVOTS} names. */
  protected abstract void swap(Slot slot, int part, boolean isRow, Index line);

  /** Runs the body for each index from the first up to the end, in order. */
  protected abstract void loop(Index first, Index end, Consumer<Index> body);

  /**
   * A loop whose body returns its stores. No turn reads what an earlier one stores, so several may
   * load before the first stores.
   */
  protected abstract void update(Index first, Index end, Function<Index, Runnable> body);

  /** A loop over columns, whose turns are independent of each other. */
  protected abstract void parallel(Index first, Index end, Consumer<Index> body);

  /** The same over rows. */
  protected void parallelRows(Index first, Index end, Consumer<Index> body) {
    parallel(first, end, body);
  }

  /** A loop that only adds to some variables, which are 0 before it. The writer picks the order. */
  protected void sum(Index first, Index end, List<Real> sums, Consumer<Index> body) {
    loop(first, end, body);
  }

  /**
   * A loop over the columns of A. Turn k reads and writes column k, and treats all columns alike in
   * other respects. So a writer may move them on by one in each turn, and roll up the loop.
   */
  protected void cycle(Consumer<Index> body) {
    loop(start(), n(), body);
  }

  /**
   * The same over the diagonal, where turn k treats the columns after k alike, up to an end, and
   * leaves the others and the rows above k alone.
   */
  protected void descend(Index end, Consumer<Index> body) {
    loop(start(), size(Size.STEPS), body);
  }

  /**
   * Finds the first row of A from k on with the largest size, notes it in {@link Slot#PIVOTS}, and
   * swaps it with row k. A writer may only renumber the two, until columns are swapped or another
   * row than k is read. So long, loops over rows may use a vector only for what they have put there
   * since the last pivot.
   */
  protected void pivot(Index k, Function<Index, Real> sizeOfRow) {
    Real largest = zero().variable();
    Real chosen = ordinal(k).variable();
    loop(
        k,
        n(),
        row -> {
          Real size = sizeOfRow.apply(row);
          chosen.set(largest.ifLess(size, ordinal(row), chosen));
          largest.set(largest.max(size));
        });
    once(() -> reals(Slot.PIVOTS).set(k, chosen));
    swapRows(Slot.A, k);
  }

  /** Visits each pair of the n columns, the lower first. Disjoint pairs may run in parallel. */
  protected abstract void pairs(BiConsumer<Index, Index> body);

  /** May skip the body where the flag is 0 and not 1. It must change nothing for such an item. */
  protected abstract void where(Real flag, Runnable body);

  /**
   * Repeats the body, at most so often, while a flag is 1 for any item that runs with this one. It
   * must change nothing for an item whose flag is 0.
   */
  protected abstract void iterate(int mostTurns, Supplier<Real> unfinished, Runnable body);

  final void once(Runnable body) {
    parallel(start(), start().plus(1), _ -> body.run());
  }

  final void backwards(Index first, Index end, Consumer<Index> body) {
    loop(first, end, turn -> body.accept(mirrored(first, end, turn)));
  }

  /** The index that is as far from the last as the given one is from the first. */
  static Index mirrored(Index first, Index end, Index index) {
    return end.plus(first).minus(index).plus(-1);
  }

  final Index m() {
    return size(Size.M);
  }

  final Index n() {
    return size(Size.N);
  }

  /** The columns of A and B together. */
  final Index width() {
    return size(Size.WIDTH);
  }

  final Line column(Slot slot, Index column) {
    return line(slot, false, column);
  }

  final Line row(Slot slot, Index row) {
    return line(slot, true, row);
  }

  final Line vector(Slot slot) {
    return column(slot, start());
  }

  final Cells reals(Slot slot) {
    return cells(slot, 0, false, start());
  }

  /** The value of a slot that has only one. */
  final Real get(Slot slot) {
    return reals(slot).get(start());
  }

  final void set(Slot slot, Real value) {
    reals(slot).set(start(), value);
  }

  private Line line(Slot slot, boolean isRow, Index line) {
    return new Line(
        cells(slot, 0, isRow, line),
        slot.parts(precision) == 2 ? cells(slot, 1, isRow, line) : null);
  }

  final void swapRows(Slot slot, Index row) {
    for (int part = 0; part < slot.parts(precision); part++) {
      swap(slot, part, true, row);
    }
  }

  final void swapColumns(Slot slot, Index column) {
    for (int part = 0; part < slot.parts(precision); part++) {
      swap(slot, part, false, column);
    }
  }

  final Real zero() {
    return constant(0);
  }

  final Real one() {
    return constant(1);
  }

  final Element element(Real real) {
    return new Element(real, precision.isComplex() ? zero() : null);
  }

  /** A sum that starts at zero. */
  final Element newSum() {
    return element(zero()).variable();
  }

  /** The distance from 1 to the next number. */
  final double epsilon() {
    return precision.epsilon();
  }

  final double leastNormal() {
    return precision.isDouble() ? Double.MIN_NORMAL : Float.MIN_NORMAL;
  }

  /** Sets each element of a part of a line from its old value. */
  final void map(Line line, Index first, Index end, Function<Element, Element> change) {
    update(first, end, index -> line.setting(index, change.apply(line.get(index))));
  }

  final void clear(Line line, Index first, Index end) {
    update(first, end, index -> line.setting(index, element(zero())));
  }

  /** The sum of the products of the conjugates of x with y. */
  final Element dot(Line x, Line y, Index first, Index end) {
    Element dot = newSum();
    sum(first, end, dot.parts(), row -> dot.set(dot.plusProduct(x.get(row), true, y.get(row))));
    return dot;
  }

  /** The sum of the squares of some elements. */
  final Real squares(Function<Index, Element> elements, Index first, Index end) {
    Real sum = zero().variable();
    sum(first, end, List.of(sum), row -> sum.set(elements.apply(row).squarePlus(sum)));
    return sum;
  }

  /** {@code y -= factor x}. */
  final void subtractMultiple(Line y, Element factor, Line x, Index first, Index end) {
    update(
        first,
        end,
        index -> y.setting(index, y.get(index).minusProduct(factor, false, x.get(index))));
  }

  /** Sets a line to 1 at a position and to 0 elsewhere. */
  final void setUnitVector(Line line, Index length, Real position) {
    update(
        start(),
        length,
        index -> line.setting(index, element(ordinal(index).ifEqual(position, one(), zero()))));
  }

  /** The greatest of the first n cells of a slot, and at least 0. */
  final Real greatest(Slot slot) {
    Real greatest = zero().variable();
    Cells cells = reals(slot);
    loop(start(), n(), index -> greatest.set(greatest.max(cells.get(index))));
    return greatest;
  }
}
