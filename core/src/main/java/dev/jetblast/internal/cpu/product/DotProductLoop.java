package dev.jetblast.internal.cpu.product;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Int;
import dev.jetblast.internal.cpu.code.Pointer;
import dev.jetblast.internal.cpu.code.Span;
import dev.jetblast.internal.cpu.code.Target;
import dev.jetblast.internal.cpu.code.Vec;
import dev.jetblast.internal.cpu.kernel.Dot;
import dev.jetblast.internal.cpu.kernel.Elements;
import dev.jetblast.internal.cpu.kernel.Kernels;
import dev.jetblast.internal.cpu.kernel.Loop;
import dev.jetblast.internal.operation.Precision;
import java.util.Arrays;

/**
 * A product as dot products, for an a with contiguous rows and a b with contiguous columns. Each
 * element of a tile has a vector of sums, which is folded at the end. Only a may have 16 bits.
 *
 * @param columns of a tile, which has up to four rows
 * @param lastColumns of the narrower tiles at the edge, or 0
 */
record DotProductLoop(Multiplication.Style style, Precision ofA, int columns, int lastColumns)
    implements Loop {
  static final int MOST_ROWS = 4;

  /** The width of the tiles that cut so many columns about equally. */
  static int width(Precision precision, long all) {
    // A column needs a register for each row, and one for its vector of b.
    int most = (Kernels.TARGET.registers() - 1) / (MOST_ROWS + 1) / precision.components();
    return Math.ceilDiv((int) all, Math.ceilDiv((int) all, most));
  }

  @Override
  public Code write(Target target) {
    ThinOperands given = new ThinOperands(target, style, ofA);
    Code code = given.code;
    int components = code.components();
    int[] heights =
        code.lanes() / components < MOST_ROWS ? new int[] {2, 1} : new int[] {MOST_ROWS, 3, 2, 1};
    code.repeat(
        given.columns,
        new int[] {columns, lastColumns == 0 ? columns : lastColumns},
        (_, width) -> {
          Pointer[] right = ThinOperands.lines(given.b, given.bColumn, width);
          code.repeat(
              given.rows,
              heights,
              (top, height) -> {
                Pointer first = given.a.plus(top.times(given.aRow));
                Pointer[] left = ThinOperands.lines(first, given.aRow, height);
                Dot[][] tile = sum(code, left, right, given.depth.times(components));
                Span span = code.first(height * components);
                Pointer column = given.c.plus(top.times(components));
                for (Dot[] dots : tile) {
                  given.store(column, span, totals(dots));
                  column = column.plus(given.cColumn);
                }
              });
          given.b.advance(given.bColumn.times(width));
          given.c.advance(given.cColumn.times(width));
        });
    return code;
  }

  private Vec totals(Dot[] dots) {
    Vec[] terms = new Vec[Integer.highestOneBit(2 * dots.length - 1)];
    Arrays.setAll(
        terms,
        row ->
            row < dots.length
                ? dots[row].terms(style.conjugateA(), style.conjugateB())
                : terms[row - 1]);
    return Elements.totals(terms);
  }

  /** Returns the sums by column and row. */
  private static Dot[][] sum(Code code, Pointer[] left, Pointer[] right, Int depth) {
    int columns = right.length;
    int rows = left.length;
    Dot[][] tile = new Dot[columns][rows];
    for (Dot[] column : tile) {
      Arrays.setAll(column, _ -> new Dot(code));
    }
    code.sweep(
        depth,
        1,
        spans -> {
          Vec[] factors = new Vec[columns];
          Arrays.setAll(factors, column -> right[column].load(spans.getFirst()));
          Vec[] swapped = Arrays.stream(factors).map(Dot::swapped).toArray(Vec[]::new);
          for (int row = 0; row < rows; row++) {
            Vec elements = left[row].load(spans.getFirst());
            for (int column = 0; column < columns; column++) {
              tile[column][row].add(elements, factors[column], swapped[column]);
            }
          }
        });
    return tile;
  }
}
