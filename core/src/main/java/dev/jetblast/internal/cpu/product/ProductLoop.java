package dev.jetblast.internal.cpu.product;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Int;
import dev.jetblast.internal.cpu.code.Kernel;
import dev.jetblast.internal.cpu.code.Pointer;
import dev.jetblast.internal.cpu.code.Span;
import dev.jetblast.internal.cpu.code.Target;
import dev.jetblast.internal.cpu.kernel.KernelCache;
import dev.jetblast.internal.cpu.kernel.Key;
import dev.jetblast.internal.cpu.kernel.Loop;

/**
 * A grid of equal tiles of a {@link Multiplication}, of any size and depth.
 *
 * @param strip the components in a column of a strip of a, if a is packed and the columns of b are
 *     runs; else 0
 * @param panel whether those columns are packed too
 */
record ProductLoop(Multiplication.Style style, Tile tile, int strip, boolean panel)
    implements Loop {
  private static final KernelCache COMPILED = new KernelCache();

  /** How far ahead a packed strip is fetched from the second-level cache, in steps of the depth. */
  private static final int STEPS_AHEAD = 8;

  Kernel kernel() {
    return COMPILED.get(key(), this);
  }

  Key key() {
    return style
        .key()
        .and(tile.lanes())
        .and(tile.vectors())
        .and(tile.lastLanes())
        .and(tile.columns())
        .and(panel ? 2 : strip > 0 ? 1 : 0);
  }

  @Override
  public Code write(Target target) {
    TileWriter writer = new TileWriter(target, style, tile.lanes(), false);
    Code code = writer.code;
    TileSums.Strides given =
        new TileSums.Strides(
            1, code.number(), code.number(), code.number(), code.number(), code.number());
    TileSums.Strides strides =
        strip == 0
            ? given
            : new TileSums.Strides(
                1,
                code.integer(strip),
                given.aTile(),
                code.integer(code.components()),
                panel ? code.integer(Multiplication.PACKED_COLUMN) : given.bColumn(),
                given.cColumn());
    Int depth = code.number();
    Int down = code.number();
    Int across = code.number();
    TileWriter.Grid grid =
        new TileWriter.Grid(tile, 0, 0, down, across, code.number(), code.number());
    if (tile.lastLanes() == Span.MASKED) {
      writer.maskRows(grid.maskedLanes());
    }
    Ahead ahead = new Ahead(writer, strides);
    writer.forEachItem(() -> writer.write(grid, strides, depth, ahead));
    return code;
  }

  /** Fetches the tile of c, and of packed inputs the next steps of a and the next columns of b. */
  private final class Ahead implements TileSums.Prefetcher {
    private final Code code;
    private final int line;
    private final Int cColumn;
    private final Int toNextColumns;
    private Pointer nextColumns;

    Ahead(TileWriter writer, TileSums.Strides strides) {
      cColumn = strides.cColumn();
      toNextColumns = strides.bColumn().times(tile.columns());
      code = writer.code;
      line = writer.line();
      nextColumns = writer.b;
    }

    @Override
    public void beforeColumn(Pointer b) {
      if (panel) {
        nextColumns = b.plus(toNextColumns).variable();
      }
    }

    @Override
    public void beforeTile(Pointer c) {
      int height = tile.vectors() * tile.lanes();
      Pointer column = c;
      for (int index = 0; index < tile.columns() && height >= line; index++) {
        for (int row = 0; row <= height; row += line) {
          column.prefetch(code.integer(Math.min(row, height - 1)));
        }
        column = column.plus(cColumn);
      }
    }

    @Override
    public void atTurn(Pointer[] b, Int step) {
      if (strip > 0 && !panel) {
        Int next = step.plus(toNextColumns);
        for (Pointer column : b) {
          column.prefetchFar(next);
        }
      }
    }

    @Override
    public void atStep(Pointer a, int place) {
      if (strip == 0) {
        return;
      }
      for (int row = 0; row < tile.vectors() * tile.lanes(); row += line) {
        a.prefetch(code.integer((long) STEPS_AHEAD * strip + row));
      }
      if (panel && place == 0) {
        nextColumns.prefetchFar(code.integer(0));
        nextColumns.advance(code.integer(line));
      }
    }
  }
}
