package dev.jetblast.internal.cpu.kernel;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Int;
import dev.jetblast.internal.cpu.code.Kernel;
import dev.jetblast.internal.cpu.code.Pointer;
import dev.jetblast.internal.cpu.code.Span;
import dev.jetblast.internal.cpu.code.Target;
import dev.jetblast.internal.cpu.code.Vec;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Structure;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Adds the product of part of a matrix and x to y. Both vectors are runs in the type of the sums.
 * Where all columns have the same rows, several are taken together.
 *
 * @param alongRows whether {@code y += a x}
 * @param alongColumns whether {@code y += transpose(a) x}. For a mirrored matrix this is the term
 *     of the half that is not stored, with that of the diagonal.
 * @param subtracts whether the terms are subtracted instead
 */
public record MatVecLoop(
    Precision precision,
    boolean conjugate,
    Structure.Kind kind,
    boolean alongRows,
    boolean alongColumns,
    boolean subtracts)
    implements Loop {
  private static final KernelCache COMPILED = new KernelCache();

  /** So many rows of a vector stay in the nearest cache. */
  public static final int MOST_ROWS = 4096;

  /** Where a triangle is cut into a rectangle and a small triangle. */
  public static final int PANEL = 32;

  private static final int MOST_ELEMENTS = 1 << 18;

  public MatVecLoop(Columns a, boolean alongRows, boolean alongColumns, boolean subtracts) {
    this(
        a.block().precision(),
        a.block().conjugate(),
        a.structure().isMirrored() ? a.structure().kind() : Structure.Kind.PLAIN,
        alongRows,
        alongColumns,
        subtracts);
  }

  /** Takes the stored elements within a rectangle of any size. The vectors are the whole ones. */
  public void run(Columns a, Block x, Block y, long top, long bottom, long left, long right) {
    Kernel kernel = COMPILED.get(key(), this);
    Band stored = Band.stored(a.structure());
    Band ordinary = a.ordinary();
    long first = Math.max(left, top - stored.end() + 1);
    long end = Math.min(right, bottom - stored.first());
    boolean narrow = stored.end() - stored.first() < 2 * PANEL;
    long height = Math.clamp(bottom - top, 2 * PANEL, MOST_ROWS);
    long width =
        narrow || ordinary.from(top, first).covers(bottom - top, end - first)
            ? MOST_ELEMENTS >> (Long.SIZE - Long.numberOfLeadingZeros(height - 1))
            : PANEL;
    for (long column = first; column < end; column += width) {
      long columns = Math.min(width, end - column);
      long from = Math.max(top, stored.first() + column);
      long to = Math.min(bottom, stored.end() + column + columns - 1);
      long fullFrom = Math.clamp(ordinary.first() + column + columns - 1, from, to);
      long fullTo = Math.clamp(ordinary.end() + column, fullFrom, to);
      if (fullTo - fullFrom < PANEL && (from < fullFrom || fullTo < to)) {
        run(kernel, a, x, y, from, to, column, columns, false);
      } else {
        run(kernel, a, x, y, from, fullFrom, column, columns, false);
        run(kernel, a, x, y, fullFrom, fullTo, column, columns, true);
        run(kernel, a, x, y, fullTo, to, column, columns, false);
      }
    }
  }

  private static void run(
      Kernel kernel,
      Columns a,
      Block x,
      Block y,
      long top,
      long bottom,
      long column,
      long columns,
      boolean full) {
    for (long row = top; row < bottom; row += MOST_ROWS) {
      Band band = a.ordinary().from(row, column);
      long[] numbers = {
        a.position(row, column),
        x.position() + row * x.rowStep(),
        y.position() + row * y.rowStep(),
        a.step(column),
        a.curve(),
        Math.min(MOST_ROWS, bottom - row),
        band.first(),
        band.end(),
        column - row,
        columns,
        full ? columns : 0
      };
      kernel.run(a.block().data(), x.data(), y.data(), numbers);
    }
  }

  Key key() {
    return Key.EMPTY
        .and(precision)
        .and(conjugate)
        .and(kind)
        .and(alongRows)
        .and(alongColumns)
        .and(subtracts);
  }

  @Override
  public Code write(Target target) {
    Code code = Loop.begin(target, precision, WIDEST);
    Pointer start = code.operand(Loop.storage(precision));
    Pointer x = code.operand(Loop.storage(precision.arithmetic()));
    Pointer y = code.operand(Loop.storage(precision.arithmetic()));
    Columns.Cursor a = new Columns.Cursor(code, start);
    Band.Rows rows = new Band.Rows(code);
    Int diagonal = code.number();
    Int columns = code.number();
    Int together = code.number();
    // A column needs a register for each part of its factor and of its sum.
    int registers = code.components() * (alongRows && alongColumns ? 2 : 1);
    int most = target.isMachineCode() ? 8 / registers : Math.min(4, 8 / registers);
    Int done =
        code.repeat(
            together,
            new int[] {most, most == 8 ? 4 : most},
            (first, count) ->
                new Group(this, code, a, x, y, first.plus(diagonal), count)
                    .write(code.integer(0), rows.all(), null));
    code.repeat(
        columns.minus(done),
        index -> {
          Int column = index.plus(done);
          Int first = rows.start(column);
          new Group(this, code, a, x, y, column.plus(diagonal), 1)
              .write(first, rows.length(column, first), rows);
        });
    return code;
  }

  /**
   * Adjacent columns that share their loads of the vectors.
   *
   * @param own the row that has the same index as the first column
   */
  private record Group(
      MatVecLoop loop, Code code, Columns.Cursor a, Pointer x, Pointer y, Int own, int count) {

    /** Takes a range of the components of each column, and its diagonal if that is in the rows. */
    void write(Int start, Int length, Band.@Nullable Rows rows) {
      int components = code.components();
      Int ownIndex = own.times(components);
      Pointer firstColumn = a.column().variable();
      Pointer[] columns = new Pointer[count];
      Multiplier[] factors = new Multiplier[count];
      for (int column = 0; column < count; column++) {
        columns[column] = a.column().variable().plus(start);
        a.advance();
        factors[column] =
            loop.alongRows
                ? Multiplier.at(code, x.plus(ownIndex).plus((long) column * components), false)
                    .conjugating(loop.conjugate)
                : Multiplier.ONE;
      }
      int vectors = code.unrolled(count == 1 || !loop.alongColumns ? 2 : 1);
      Dot[] dots = new Dot[loop.alongColumns ? count * vectors : 0];
      Arrays.setAll(dots, _ -> new Dot(code));
      Pointer xRows = x.plus(start);
      Pointer yRows = y.plus(start);
      code.sweep(
          length,
          vectors,
          spans -> {
            for (int index = 0; index < spans.size(); index++) {
              step(columns, factors, dots, index * count, xRows, yRows, spans.get(index));
            }
          });
      if (!loop.alongColumns) {
        return;
      }
      boolean conjugate = loop.conjugate != (loop.kind == Structure.Kind.HERMITIAN);
      Vec[] terms = new Vec[count];
      for (int index = 0; index < dots.length; index++) {
        Vec more = dots[index].terms(conjugate, false);
        terms[index % count] = index < count ? more : terms[index % count].plus(more);
      }
      if (rows != null && loop.kind != Structure.Kind.PLAIN) {
        rows.ifHasRow(own, () -> addDiagonal(terms[0], firstColumn.plus(ownIndex), ownIndex));
      }
      addTotals(terms, y.plus(ownIndex));
    }

    private void step(
        Pointer[] columns,
        Multiplier[] factors,
        Dot[] dots,
        int firstDot,
        Pointer xRows,
        Pointer yRows,
        Span span) {
      Vec sum = loop.alongRows ? yRows.load(span) : null;
      Vec factor = loop.alongColumns ? xRows.load(span) : null;
      Vec swapped = factor == null ? null : Dot.swapped(factor);
      for (int column = 0; column < count; column++) {
        Vec elements = columns[column].load(span);
        if (sum != null && loop.subtracts) {
          factors[column].subtractFrom(sum, elements);
        } else if (sum != null) {
          factors[column].addTo(sum, elements);
        }
        if (factor != null && swapped != null) {
          dots[firstDot + column].add(elements, factor, swapped);
        }
      }
      if (sum != null) {
        yRows.store(span, sum);
      }
    }

    private void addDiagonal(Vec terms, Pointer element, Int index) {
      Multiplier diagonal =
          loop.kind == Structure.Kind.HERMITIAN
              ? new Multiplier(element.broadcast(code.integer(0)), null)
              : Multiplier.at(code, element, loop.conjugate);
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
        totals.store(span, loop.subtracts ? old.minus(sums) : old.plus(sums));
      }
    }
  }
}
