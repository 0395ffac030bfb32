package dev.jetblast.internal.cpu.product;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Int;
import dev.jetblast.internal.cpu.code.Pointer;
import dev.jetblast.internal.cpu.code.Span;
import dev.jetblast.internal.cpu.code.Storage;
import dev.jetblast.internal.cpu.code.Target;
import dev.jetblast.internal.cpu.code.Vec;
import dev.jetblast.internal.cpu.kernel.Loop;
import dev.jetblast.internal.cpu.kernel.Multiplier;
import dev.jetblast.internal.cpu.kernel.Scale;
import dev.jetblast.internal.cpu.product.TileSums.Prefetcher;
import dev.jetblast.internal.cpu.product.TileSums.Strides;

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
  private boolean masksRows;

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

  /**
   * Equal tiles, column after column, from a first component of a column and a first column.
   *
   * @param diagonal for a triangle, the component of c's first column at which the diagonal lies
   * @param maskedLanes those of a tile's last vector, if that is masked
   */
  record Grid(
      Tile tile, long top, long left, Int down, Int across, Int diagonal, Int maskedLanes) {}

  void write(Grid grid, Strides strides, Int depth, Prefetcher prefetcher) {
    Tile tile = grid.tile;
    if (grid.across.is(0)) {
      return;
    }
    Pointer bColumns = walker(b.plus(strides.bColumn().times(grid.left)), grid.across);
    Pointer cColumns =
        walker(c.plus(strides.cColumn().times(grid.left)).plus(grid.top), grid.across);
    code.repeat(
        grid.across,
        across -> {
          Pointer aRows = walker(left.plus(grid.top * strides.aRow()), grid.down);
          Pointer cRows = walker(cColumns, grid.down);
          prefetcher.beforeColumn(bColumns);
          code.repeat(
              grid.down,
              down -> {
                Place place = new Place(aRows, bColumns, cRows, strides, depth, prefetcher);
                if (style.stored() == Stored.ALL) {
                  writeWhole(tile, place);
                } else {
                  Int column =
                      across.times(tile.columns()).plus(grid.left).times(code.components());
                  Int top = down.times((long) tile.vectors() * tile.lanes()).plus(grid.top);
                  writeInTriangle(grid, place, grid.diagonal.plus(column).minus(top));
                }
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

  /** The operands of one tile. */
  private record Place(
      Pointer a, Pointer b, Pointer c, Strides strides, Int depth, Prefetcher prefetcher) {
    Place below(long components) {
      return new Place(
          a.plus(components * strides.aRow()), b, c.plus(components), strides, depth, prefetcher);
    }
  }

  private Vec[][] sums(Tile tile, Place place) {
    place.prefetcher.beforeTile(place.c);
    return new TileSums(code, tile, style.conjugateA(), style.conjugateB())
        .of(place.a, place.b, place.strides, place.depth, place.prefetcher);
  }

  private void writeWhole(Tile tile, Place place) {
    Vec[][] sums = sums(tile, place);
    Factors both = new Factors();
    Pointer column = place.c;
    for (Vec[] vectors : sums) {
      for (int vector = 0; vector < vectors.length; vector++) {
        both.store(column, tile.span(code, vector), vectors[vector]);
      }
      column = column.plus(place.strides.cColumn());
    }
  }

  /**
   * A tile that the diagonal crosses is written under masks, and only with the vectors that it
   * needs.
   *
   * @param diagonal the component of the tile's first column at which that lies
   */
  private void writeInTriangle(Grid grid, Place place, Int diagonal) {
    Tile tile = grid.tile;
    boolean lower = style.stored().isLower();
    long height = (long) tile.vectors() * tile.lanes();
    long skew = (tile.columns() - 1L) * code.components();
    // How many components of the longest column are stored, from the far edge on.
    Int reach =
        lower ? code.integer(height).minus(diagonal) : diagonal.plus(skew + code.components());
    code.ifLess(code.integer(height + skew), reach, () -> writeWhole(tile, place));
    for (int count = 1; count <= tile.vectors(); count++) {
      long dropped = lower ? (long) (tile.vectors() - count) * tile.lanes() : 0;
      boolean hasLast = lower || count == tile.vectors();
      Tile part =
          new Tile(tile.lanes(), count, hasLast ? tile.lastLanes() : tile.lanes(), tile.columns());
      long most = count == tile.vectors() ? height + skew : (long) count * tile.lanes();
      code.ifLess(
          code.integer((count - 1L) * tile.lanes()),
          reach,
          () ->
              code.ifLess(
                  reach,
                  code.integer(most + 1),
                  () ->
                      writeOnDiagonal(
                          part, place.below(dropped), diagonal.plus(-dropped), grid.maskedLanes)));
    }
  }

  private void writeOnDiagonal(Tile tile, Place place, Int diagonal, Int maskedLanes) {
    Vec[][] sums = sums(tile, place);
    Factors both = new Factors();
    Int zero = code.integer(0);
    Int last = tile.lastLanes() == Span.MASKED ? maskedLanes : code.integer(tile.lastLanes());
    Pointer column = place.c;
    Int own = diagonal;
    for (Vec[] vectors : sums) {
      for (int vector = 0; vector < vectors.length; vector++) {
        long start = (long) vector * tile.lanes();
        Int lanes = vector == vectors.length - 1 ? last : code.integer(tile.lanes());
        if (style.stored().isLower()) {
          code.mask(own.plus(-start).max(zero).min(lanes), lanes);
        } else {
          code.mask(own.plus(code.components() - start).max(zero).min(lanes));
        }
        both.store(column, new Span(code.integer(start), Span.MASKED), vectors[vector]);
      }
      if (style.stored().isHermitian()) {
        clearImaginary(column, own, last.plus((tile.vectors() - 1L) * tile.lanes()));
      }
      column = column.plus(place.strides.cColumn());
      own = own.plus(code.components());
    }
    if (masksRows) {
      code.mask(maskedLanes);
    }
  }

  private void clearImaginary(Pointer column, Int element, Int height) {
    code.ifLess(
        code.integer(-1),
        element,
        () ->
            code.ifLess(
                element, height, () -> column.store(new Span(element.plus(1), 1), code.zero())));
  }

  /** Turns one vector of sums into elements of c. */
  void store(Pointer column, Span span, Vec sums) {
    new Factors().store(column, span, sums);
  }

  /** Sets the mask for the last vectors of columns, which tiles then keep. */
  void maskRows(Int lanes) {
    masksRows = true;
    code.mask(lanes);
  }

  /** Alpha and beta, which are fetched once the sums no longer need the registers of a and b. */
  private final class Factors {
    private final Multiplier alpha = style.alpha().fetch(code, factors);
    private final Multiplier beta = style.beta().fetch(code, factors + 2);

    void store(Pointer column, Span span, Vec sum) {
      if (style.beta() == Scale.ZERO) {
        column.store(span, alpha.times(sum));
      } else {
        Vec result = beta.times(column.load(span));
        alpha.addTo(result, sum);
        column.store(span, result);
      }
    }
  }
}
