package dev.jetblast.internal.cpu.vector;

import static java.util.Objects.requireNonNull;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Int;
import dev.jetblast.internal.cpu.code.Pointer;
import dev.jetblast.internal.cpu.code.Span;
import dev.jetblast.internal.cpu.code.Vec;
import dev.jetblast.internal.cpu.kernel.Band;
import dev.jetblast.internal.cpu.kernel.Dot;
import dev.jetblast.internal.cpu.kernel.Elements;
import dev.jetblast.internal.cpu.kernel.Multiplier;
import dev.jetblast.internal.operation.Structure;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Adjacent columns of a {@link MatVecLoop}, which share their loads of the vectors. */
public final class ColumnGroup {
  /** In components. */
  private static final int AHEAD = 128;

  private final MatVecLoop loop;
  private final Code code;
  private final Pointer x;
  private final Pointer y;
  private final Int own;
  private final int count;
  private final int vectors;
  private final Pointer[] columns;
  private final Multiplier[] factors;
  private final Dot[] dots;
  private final Int ahead;

  /**
   * Takes the cursor's next columns.
   *
   * @param own the row that has the same index as the first of them
   */
  static ColumnGroup next(
      MatVecLoop loop, Code code, Columns.Cursor a, Pointer x, Pointer y, Int own, int count) {
    Int ahead = loop.ragged() ? ahead(code, a.step(), count) : code.integer(0);
    return new ColumnGroup(loop, code, a.take(count), x, y, own, ahead);
  }

  /**
   * Takes the given columns.
   *
   * @param ahead how far from its loads a ragged group prefetches
   */
  public ColumnGroup(
      MatVecLoop loop, Code code, Pointer[] columns, Pointer x, Pointer y, Int own, Int ahead) {
    this.loop = loop;
    this.code = code;
    this.x = x;
    this.y = y;
    this.own = own;
    this.columns = columns;
    this.ahead = ahead;
    count = columns.length;
    factors = new Multiplier[count];
    Pointer terms = x.plus(own.times(code.components()));
    for (int column = 0; column < count; column++) {
      factors[column] =
          loop.alongRows() ? factor(terms.plus((long) column * code.components())) : Multiplier.ONE;
    }
    vectors = code.unrolled(count == 1 || !loop.alongColumns() ? 2 : 1);
    dots = new Dot[loop.alongColumns() ? count * vectors : 0];
    Arrays.setAll(dots, _ -> new Dot(code));
  }

  /** The imaginary part is for {@link RowSums}, so its lanes are exchanged. */
  private Multiplier factor(Pointer element) {
    Multiplier factor = Multiplier.at(code, element, false).conjugating(loop.conjugate());
    Vec imaginary = factor.imaginary();
    return new Multiplier(factor.real(), imaginary == null ? null : imaginary.exchanged(1));
  }

  /**
   * Some rows of y. The products with the imaginary parts of the factors are summed apart, so that
   * their lanes are exchanged once for all columns.
   */
  private final class RowSums {
    private final Span span;
    private final Vec sum;
    private @Nullable Vec crossTerms;

    RowSums(Span span) {
      this.span = span;
      sum = y.load(span);
    }

    void add(Multiplier factor, Vec elements) {
      Vec real = requireNonNull(factor.real());
      if (loop.subtracts()) {
        sum.subtractProduct(elements, real);
      } else {
        sum.addProduct(elements, real);
      }
      Vec imaginary = factor.imaginary();
      if (imaginary != null && crossTerms != null) {
        crossTerms.addProduct(elements, imaginary);
      } else if (imaginary != null) {
        crossTerms = elements.times(imaginary);
      }
    }

    void store() {
      Vec rest = crossTerms == null ? null : crossTerms.exchanged(1);
      y.store(span, rest == null ? sum : loop.subtracts() ? sum.minus(rest) : sum.plus(rest));
    }
  }

  /**
   * Short columns are fetched two groups ahead, since the processor sees no stream in them while
   * they are read side by side.
   */
  private static Int ahead(Code code, Int step, int count) {
    Int distance = code.integer(AHEAD).variable();
    code.ifLess(
        step, code.integer(2 * AHEAD), () -> distance.add(step.times(2L * count).plus(AHEAD)));
    return distance;
  }

  /** Takes the same range of components in each column. */
  public void take(Int start, Int length) {
    code.sweep(
        length,
        vectors,
        spans -> {
          for (int index = 0; index < spans.size(); index++) {
            Span span = spans.get(index);
            step(new Span(span.start().plus(start), span.lanes()), index * count);
          }
        });
  }

  /**
   * Takes what each column has of a band. Vectors lie on one grid for all groups, so that a load of
   * y finds a whole earlier store.
   */
  public void takeBand(Band.Rows rows, Int column) {
    int components = code.components();
    int lanes = code.lanes();
    // Those of the first column. Each further one begins and ends an element later.
    Int first = rows.first().plus(column).max(code.integer(-count)).times(components);
    Int end = rows.endRow(column).max(code.integer(-count)).times(components);
    Int all = rows.all();
    long skew = (count - 1L) * components;
    Int last = end.plus(skew).min(all);
    Int row = first.max(code.integer(0)).roundedDown(lanes);
    Code.Steps edge = (offset, _) -> maskedStep(row.plus(offset), first, end, all);
    Code.Steps middle =
        (offset, size) -> {
          Int start = row.plus(offset);
          for (int index = 0; index < size / lanes; index++) {
            step(code.vectorAt(start.plus((long) index * lanes)), index * count);
          }
        };
    row.add(
        code.repeat(
            first.plus(skew).min(last).minus(row).plus(lanes - 1), new int[] {lanes}, edge));
    row.add(code.repeat(end.minus(row), new int[] {vectors * lanes, lanes}, middle));
    code.repeat(last.minus(row).plus(lanes - 1), new int[] {lanes}, edge);
  }

  private void step(Span span, int firstDot) {
    prefetch(span);
    RowSums sum = loop.alongRows() ? new RowSums(span) : null;
    Vec factor = loop.alongColumns() ? x.load(span) : null;
    Vec swapped = factor == null ? null : Dot.swapped(factor);
    for (int column = 0; column < count; column++) {
      Vec elements = columns[column].load(span);
      if (sum != null) {
        sum.add(factors[column], elements);
      }
      if (factor != null && swapped != null) {
        dots[firstDot + column].add(elements, factor, swapped);
      }
    }
    if (sum != null) {
      sum.store();
    }
  }

  /** Both factors are zero outside a column's rows, since either might be infinite. */
  private void maskedStep(Int start, Int first, Int end, Int all) {
    Span span = new Span(start, Span.MASKED);
    Int rest = all.minus(start).min(code.integer(code.lanes()));
    Int from = nearVector(first.minus(start));
    Int to = nearVector(end.minus(start));
    prefetch(span);
    code.mask(rest);
    RowSums sum = loop.alongRows() ? new RowSums(span) : null;
    Vec terms = loop.alongColumns() ? x.load(span) : null;
    for (int column = 0; column < count; column++) {
      long shift = (long) column * code.components();
      code.mask(from.plus(shift), to.plus(shift).min(rest));
      Vec elements = columns[column].load(span);
      if (sum != null) {
        sum.add(factors[column].within(span), elements);
      }
      if (terms != null) {
        Vec factor = terms.within(span, code.zero());
        dots[column].add(elements, factor, Dot.swapped(factor));
      }
    }
    if (sum != null) {
      code.mask(rest);
      sum.store();
    }
  }

  private void prefetch(Span span) {
    if (loop.ragged()) {
      Int later = span.start().plus(ahead);
      for (Pointer column : columns) {
        column.prefetch(later);
      }
    }
  }

  private Int nearVector(Int lane) {
    return lane.max(code.integer((long) -count * code.components()))
        .min(code.integer(code.lanes()));
  }

  /**
   * Adds the sums along the columns to y, with the elements of a mirrored diagonal that are among
   * the rows.
   */
  public void finish(Band.@Nullable Rows rows) {
    if (!loop.alongColumns()) {
      return;
    }
    boolean conjugate = loop.conjugate() != (loop.kind() == Structure.Kind.HERMITIAN);
    Vec[] terms = new Vec[count];
    for (int index = 0; index < dots.length; index++) {
      Vec more = dots[index].terms(conjugate, false);
      terms[index % count] = index < count ? more : terms[index % count].plus(more);
    }
    Int ownIndex = own.times(code.components());
    for (int next = 0;
        rows != null && loop.kind() != Structure.Kind.PLAIN && next < count;
        next++) {
      int column = next;
      Int index = ownIndex.plus((long) column * code.components());
      rows.ifHasRow(
          own.plus(column), () -> addDiagonal(terms[column], columns[column].plus(index), index));
    }
    addTotals(terms, y.plus(ownIndex));
  }

  private void addDiagonal(Vec terms, Pointer element, Int index) {
    Multiplier diagonal =
        loop.kind() == Structure.Kind.HERMITIAN
            ? new Multiplier(element.broadcast(code.integer(0)), null)
            : Multiplier.at(code, element, loop.conjugate());
    Span span = code.elementAt(index);
    terms.add(diagonal.times(x.load(span)).within(span, code.zero()));
  }

  /** Folds the terms of as many columns as a vector has elements into one vector of totals. */
  private void addTotals(Vec[] terms, Pointer totals) {
    int components = code.components();
    int together = Math.min(count, code.lanes() / components);
    for (int first = 0; first < count; first += together) {
      Vec sums = Elements.totals(Arrays.copyOfRange(terms, first, first + together));
      Span span = new Span(code.integer((long) first * components), together * components);
      Vec old = totals.load(span);
      totals.store(span, loop.subtracts() ? old.minus(sums) : old.plus(sums));
    }
  }
}
