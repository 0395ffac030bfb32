package dev.jetblast.internal.cpu.vector;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Int;
import dev.jetblast.internal.cpu.code.Kernel;
import dev.jetblast.internal.cpu.code.Pointer;
import dev.jetblast.internal.cpu.code.Target;
import dev.jetblast.internal.cpu.kernel.Band;
import dev.jetblast.internal.cpu.kernel.Block;
import dev.jetblast.internal.cpu.kernel.KernelCache;
import dev.jetblast.internal.cpu.kernel.Kernels;
import dev.jetblast.internal.cpu.kernel.Key;
import dev.jetblast.internal.cpu.kernel.Loop;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Structure;

/**
 * Adds the product of part of a matrix and x to y. Both vectors are runs in the type of the sums.
 * Several columns are taken together: under masks where their rows differ, and without masks only
 * where they do not.
 *
 * @param ragged whether the columns of a group may begin and end in different rows
 * @param alongRows whether {@code y += a x}
 * @param alongColumns whether {@code y += transpose(a) x}. For a mirrored matrix this is the term
 *     of the half that is not stored, with that of the diagonal.
 * @param subtracts whether the terms are subtracted instead
 */
public record MatVecLoop(
    Precision precision,
    boolean conjugate,
    Structure.Kind kind,
    boolean ragged,
    boolean alongRows,
    boolean alongColumns,
    boolean subtracts)
    implements Loop {
  private static final KernelCache COMPILED = new KernelCache();

  /** So many rows of a vector stay in the nearest cache. */
  public static final int MOST_ROWS = 4096;

  /** Where a triangle is cut into a rectangle and a small triangle. */
  static final int PANEL = 32;

  private static final int MOST_ELEMENTS = 1 << 18;

  public static MatVecLoop of(
      Columns a, boolean alongRows, boolean alongColumns, boolean subtracts) {
    return of(
        a.block().precision(),
        a.block().conjugate(),
        a.structure(),
        alongRows,
        alongColumns,
        subtracts);
  }

  static MatVecLoop of(
      Precision precision,
      boolean conjugate,
      Structure structure,
      boolean alongRows,
      boolean alongColumns,
      boolean subtracts) {
    return new MatVecLoop(
        precision,
        conjugate,
        structure.isMirrored() ? structure.kind() : Structure.Kind.PLAIN,
        !structure.isDense() && Kernels.TARGET.hasMasks(precision.isNarrow()),
        alongRows,
        alongColumns,
        subtracts);
  }

  /** Takes the stored elements within a rectangle of any size. The vectors are the whole ones. */
  public void run(Columns a, Block x, Block y, long top, long bottom, long left, long right) {
    Kernel kernel = COMPILED.get(key(), this);
    Band stored = Band.stored(a.structure());
    Band ordinary = Band.ordinary(a.structure());
    long first = Math.max(left, top - stored.end() + 1);
    long end = Math.min(right, bottom - stored.first());
    long bandwidth = stored.end() - stored.first();
    long height = Math.clamp(Math.min(bottom - top, bandwidth), 4 * PANEL, MOST_ROWS);
    long width =
        ragged
                || bandwidth < 2 * PANEL
                || ordinary.from(top, first).covers(bottom - top, end - first)
            ? MOST_ELEMENTS >> (Long.SIZE - Long.numberOfLeadingZeros(height - 1))
            : PANEL;
    for (long column = first; column < end; column += width) {
      long columns = Math.min(width, end - column);
      long from = Math.max(top, stored.first() + column);
      long to = Math.min(bottom, stored.end() + column + columns - 1);
      long fullFrom = Math.clamp(ordinary.first() + column + columns - 1, from, to);
      long fullTo = Math.clamp(ordinary.end() + column, fullFrom, to);
      if (ragged || (fullTo - fullFrom < PANEL && (from < fullFrom || fullTo < to))) {
        run(kernel, a, x, y, from, to, column, columns, ragged);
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
      boolean inGroups) {
    for (long row = top; row < bottom; row += MOST_ROWS) {
      Band band = Band.ordinary(a.structure()).from(row, column);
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
        inGroups ? columns : 0
      };
      kernel.run(a.block().data(), x.data(), y.data(), numbers);
    }
  }

  Key key() {
    return Key.EMPTY
        .and(precision)
        .and(conjugate)
        .and(kind)
        .and(ragged)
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
    write(code, start, x, y);
    return code;
  }

  /** Asks for eight numbers. */
  void write(Code code, Pointer start, Pointer x, Pointer y) {
    Columns.Cursor a = new Columns.Cursor(code, start);
    Band.Rows rows = new Band.Rows(code);
    Int diagonal = code.number();
    Int columns = code.number();
    Int together = code.number();
    // A column needs a register for each part of its factor and of its sum.
    int registers = code.components() * (alongRows && alongColumns ? 2 : 1);
    Target target = code.target();
    int most =
        target.isMachineCode()
            ? Math.min(8, (target.registers() + 1) / 2 / registers)
            : 8 / registers;
    // Under masks, a group that is wider than a vector is long would mostly load nothing.
    most = ragged ? Math.min(most, Math.max(4, code.lanes() / code.components())) : most;
    int fewer = target.isMachineCode() ? most / 2 : most;
    Int done =
        code.repeat(
            together,
            new int[] {most, fewer, ragged ? 1 : fewer},
            (first, count) -> {
              ColumnGroup group =
                  ColumnGroup.next(this, code, a, x, y, first.plus(diagonal), count);
              if (ragged) {
                group.takeBand(rows, first);
              } else {
                group.take(code.integer(0), rows.all());
              }
              group.finish(ragged ? rows : null);
            });
    if (!ragged) {
      code.repeat(
          columns.minus(done),
          index -> {
            Int column = index.plus(done);
            Int first = rows.start(column);
            ColumnGroup group = ColumnGroup.next(this, code, a, x, y, column.plus(diagonal), 1);
            group.take(first, rows.length(column, first));
            group.finish(rows);
          });
    }
  }
}
