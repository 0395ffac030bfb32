package dev.jetblast.internal.cpu.kernel;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Int;
import dev.jetblast.internal.cpu.code.Pointer;
import dev.jetblast.internal.cpu.code.Span;
import dev.jetblast.internal.cpu.code.Storage;
import dev.jetblast.internal.cpu.code.Target;
import dev.jetblast.internal.cpu.code.Vec;
import java.util.Arrays;

/**
 * Writes the loops of a product. Its sizes and strides may be constants or numbers of the call. A
 * complex column of b counts as two real ones, whose sums are joined at the end.
 */
final class TileWriter {
  static final int UNROLLED_STEPS = 4;

  /**
   * Distances in components: along the depth in a and b, and to the next tile or column. The
   * components of a column of a are adjacent, unless each vector is a single one.
   */
  record Strides(long aRow, Int aDepth, Int aTile, Int bDepth, Int bColumn, Int cColumn) {}

  /** Asks for memory ahead of the loops. */
  interface Prefetcher {
    /** Before a column of tiles, with its part of b. */
    default void beforeColumn(Pointer b) {}

    /** Before each tile. */
    default void beforeTile(Pointer c) {}

    /** At each step of the depth, with the step's place among those that are unrolled. */
    default void atStep(Pointer a, int place) {}
  }

  final Code code;
  final Pointer a;
  final Pointer b;
  final Pointer c;
  private final Multiplication.Style style;
  private final Int items;
  private final Int[] itemSteps;
  private final int factors;

  /** Starts a kernel with the operands and the numbers that all products have. */
  TileWriter(Target target, Multiplication.Style style, int lanes) {
    this.style = style;
    code = Loop.begin(target, style.precision(), lanes);
    Storage storage = Loop.storage(style.precision());
    a = code.operand(storage);
    b = code.operand(storage);
    c = code.operand(storage);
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
    Pointer bColumns = walker(b.plus(strides.bColumn.times(grid.left)), grid.across);
    Pointer cColumns = walker(c.plus(strides.cColumn.times(grid.left)).plus(grid.top), grid.across);
    code.repeat(
        grid.across,
        _ -> {
          Pointer aRows = walker(a.plus(grid.top * strides.aRow), grid.down);
          Pointer cRows = walker(cColumns, grid.down);
          prefetcher.beforeColumn(bColumns);
          code.repeat(
              grid.down,
              _ -> {
                prefetcher.beforeTile(cRows);
                finish(
                    tile, sum(tile, aRows, bColumns, strides, depth, prefetcher), cRows, strides);
                if (!grid.down.is(1)) {
                  aRows.advance(strides.aTile);
                  cRows.advance(code.integer((long) tile.vectors() * tile.lanes()));
                }
              });
          if (!grid.across.is(1)) {
            bColumns.advance(strides.bColumn.times(tile.columns()));
            cColumns.advance(strides.cColumn.times(tile.columns()));
          }
        });
  }

  /** A pointer for a loop to advance. In a tiny product, a needless copy would show. */
  private static Pointer walker(Pointer start, Int turns) {
    return turns.is(1) ? start : start.variable();
  }

  /** Returns the sums by real column and vector. */
  private Vec[][] sum(
      Tile tile, Pointer aRows, Pointer bColumns, Strides strides, Int depth, Prefetcher ahead) {
    int components = code.components();
    Vec[][] sums = new Vec[tile.columns() * components][tile.vectors()];
    for (Vec[] column : sums) {
      Arrays.setAll(column, _ -> code.zero());
    }
    Pointer left = aRows.variable();
    // Columns at constant distances move as one pointer. Others stay, and share a moving index.
    boolean movesAsOne = strides.bColumn.isConstant();
    Int index = movesAsOne ? code.integer(0) : code.integer(0).variable();
    Pointer[] right = new Pointer[tile.columns()];
    for (int column = 0; column < right.length; column++) {
      right[column] = column == 0 ? bColumns.variable() : right[column - 1].plus(strides.bColumn);
    }
    code.repeat(
        depth,
        new int[] {code.unrolled(UNROLLED_STEPS), 1},
        (_, steps) -> {
          // Steps at constant distances need no instruction between them.
          int together = strides.aDepth.isConstant() && strides.bDepth.isConstant() ? steps : 1;
          for (int step = 0; step < steps; step++) {
            Pointer rows = left.plus(strides.aDepth.times(step % together));
            Int place = index.plus(strides.bDepth.times(step % together));
            ahead.atStep(rows, step);
            Vec[] vectors = new Vec[tile.vectors()];
            Arrays.setAll(
                vectors, vector -> rows.load(span(tile, vector).times(code.integer(strides.aRow))));
            for (int column = 0; column < sums.length; column++) {
              Vec factor = right[column / components].broadcast(place.plus(column % components));
              for (int vector = 0; vector < vectors.length; vector++) {
                sums[column][vector].addProduct(vectors[vector], factor);
              }
            }
            if ((step + 1) % together == 0) {
              left.advance(strides.aDepth.times(together));
              if (movesAsOne) {
                right[0].advance(strides.bDepth.times(together));
              } else {
                index.add(strides.bDepth.times(together));
              }
            }
          }
        });
    return sums;
  }

  private void finish(Tile tile, Vec[][] sums, Pointer corner, Strides strides) {
    Vec[][] products = code.isComplex() ? joined(sums) : sums;
    Multiplier alpha = style.alpha().fetch(code, factors);
    Multiplier beta = style.beta().fetch(code, factors + 2);
    Pointer column = corner;
    for (Vec[] vectors : products) {
      for (int vector = 0; vector < vectors.length; vector++) {
        Span span = span(tile, vector);
        if (style.beta() == Scale.ZERO) {
          column.store(span, alpha.times(vectors[vector]));
        } else {
          Vec result = beta.times(column.load(span));
          alpha.addTo(result, vectors[vector]);
          column.store(span, result);
        }
      }
      column = column.plus(strides.cColumn);
    }
  }

  /** Joins the sums of a times the real parts of b and of a times the imaginary parts. */
  private Vec[][] joined(Vec[][] sums) {
    boolean alike = style.conjugateA() == style.conjugateB();
    Vec signs = code.constant(alike ? -1 : 1, style.conjugateB() ? -1 : 1);
    Vec[][] products = new Vec[sums.length / 2][sums[0].length];
    for (int column = 0; column < products.length; column++) {
      for (int vector = 0; vector < products[column].length; vector++) {
        Vec byReal = Elements.conjugated(sums[2 * column][vector], style.conjugateA());
        products[column][vector] =
            sums[2 * column + 1][vector].exchanged(1).timesPlus(signs, byReal);
      }
    }
    return products;
  }

  private Span span(Tile tile, int vector) {
    int lanes = vector == tile.vectors() - 1 ? tile.lastLanes() : tile.lanes();
    return new Span(code.integer((long) vector * tile.lanes()), lanes);
  }
}
