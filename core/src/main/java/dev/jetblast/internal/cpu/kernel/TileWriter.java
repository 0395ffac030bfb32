package dev.jetblast.internal.cpu.kernel;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Int;
import dev.jetblast.internal.cpu.code.Pointer;
import dev.jetblast.internal.cpu.code.Span;
import dev.jetblast.internal.cpu.code.Storage;
import dev.jetblast.internal.cpu.code.Target;
import dev.jetblast.internal.cpu.code.Vec;
import dev.jetblast.internal.cpu.kernel.TileSums.Prefetcher;
import dev.jetblast.internal.cpu.kernel.TileSums.Strides;

/** Writes the loops of a product. Its sizes and strides may be constants or numbers of the call. */
final class TileWriter {
  final Code code;
  final Pointer a;
  final Pointer b;
  final Pointer c;

  /** What the tiles read for a: that operand itself, or a fourth one. */
  final Pointer left;

  private final Multiplication.Style style;
  private final Int items;
  private final Int[] itemSteps;
  private final int factors;

  /** Starts a kernel with the operands and the numbers that all products have. */
  TileWriter(Target target, Multiplication.Style style, int lanes, boolean copiesA) {
    this.style = style;
    code = Loop.begin(target, style.precision(), lanes);
    Storage storage = Loop.storage(style.precision());
    a = code.operand(storage);
    b = code.operand(storage);
    c = code.operand(storage);
    left = copiesA ? code.operand(storage) : a;
    items = code.number();
    itemSteps = new Int[] {code.number(), code.number(), code.number()};
    factors = code.reserve(4);
  }

  /** The components in a line of the cache. */
  int line() {
    return code.isDouble() ? 8 : 16;
  }

  void forEachItem(Runnable body) {
    code.repeat(
        items,
        _ -> {
          body.run();
          a.advance(itemSteps[0]);
          b.advance(itemSteps[1]);
          c.advance(itemSteps[2]);
        });
  }

  /** Equal tiles, column after column, from a first component of a column and a first column. */
  record Grid(Tile tile, long top, long left, Int down, Int across) {}

  void write(Grid grid, Strides strides, Int depth, Prefetcher prefetcher) {
    Tile tile = grid.tile;
    if (grid.across.is(0)) {
      return;
    }
    TileSums sums = new TileSums(code, tile, style.conjugateA(), style.conjugateB());
    Pointer bColumns = walker(b.plus(strides.bColumn().times(grid.left)), grid.across);
    Pointer cColumns =
        walker(c.plus(strides.cColumn().times(grid.left)).plus(grid.top), grid.across);
    code.repeat(
        grid.across,
        _ -> {
          Pointer aRows = walker(left.plus(grid.top * strides.aRow()), grid.down);
          Pointer cRows = walker(cColumns, grid.down);
          prefetcher.beforeColumn(bColumns);
          code.repeat(
              grid.down,
              _ -> {
                prefetcher.beforeTile(cRows);
                finish(tile, sums.of(aRows, bColumns, strides, depth, prefetcher), cRows, strides);
                if (!grid.down.is(1)) {
                  aRows.advance(strides.aTile());
                  cRows.advance(code.integer((long) tile.vectors() * tile.lanes()));
                }
              });
          if (!grid.across.is(1)) {
            bColumns.advance(strides.bColumn().times(tile.columns()));
            cColumns.advance(strides.cColumn().times(tile.columns()));
          }
        });
  }

  /** A pointer for a loop to advance. In a tiny product, a needless copy would show. */
  private static Pointer walker(Pointer start, Int turns) {
    return turns.is(1) ? start : start.variable();
  }

  private void finish(Tile tile, Vec[][] products, Pointer corner, Strides strides) {
    Multiplier alpha = style.alpha().fetch(code, factors);
    Multiplier beta = style.beta().fetch(code, factors + 2);
    Pointer column = corner;
    for (Vec[] vectors : products) {
      for (int vector = 0; vector < vectors.length; vector++) {
        Span span = tile.span(code, vector);
        if (style.beta() == Scale.ZERO) {
          column.store(span, alpha.times(vectors[vector]));
        } else {
          Vec result = beta.times(column.load(span));
          alpha.addTo(result, vectors[vector]);
          column.store(span, result);
        }
      }
      column = column.plus(strides.cColumn());
    }
  }
}
