package dev.jetblast.internal.cpu.product;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Int;
import dev.jetblast.internal.cpu.code.Pointer;
import dev.jetblast.internal.cpu.code.Vec;
import dev.jetblast.internal.cpu.kernel.Elements;
import java.util.Arrays;

/**
 * Writes the innermost loop of a product, with the sums of a tile in registers. A complex column of
 * b counts as two real ones, whose sums are joined at the end.
 */
public record TileSums(Code code, Tile tile, boolean conjugateA, boolean conjugateB) {
  static final int UNROLLED_STEPS = 4;

  /**
   * Distances in components: along the depth in a and b, and to the next tile or column. The
   * components of a column of a are adjacent, unless each vector is a single one.
   */
  public record Strides(long aRow, Int aDepth, Int aTile, Int bDepth, Int bColumn, Int cColumn) {}

  /** Asks for memory ahead of the loops. */
  public interface Prefetcher {
    Prefetcher NONE = new Prefetcher() {};

    /** Before a column of tiles, with its part of b. */
    default void beforeColumn(Pointer b) {}

    /** Before each tile. */
    default void beforeTile(Pointer c) {}

    /** Before the steps that are unrolled, with the tile's columns of b and the place in them. */
    default void atTurn(Pointer[] b, Int step) {}

    /** At each step of the depth, with the step's place among those that are unrolled. */
    default void atStep(Pointer a, int place) {}
  }

  /** Returns the tile by column and vector. */
  public Vec[][] of(Pointer aRows, Pointer bColumns, Strides strides, Int depth, Prefetcher ahead) {
    Vec[][] sums = sum(aRows, bColumns, strides, depth, ahead);
    return code.isComplex() ? joined(sums) : sums;
  }

  /** Returns the sums by real column and vector. */
  private Vec[][] sum(
      Pointer aRows, Pointer bColumns, Strides strides, Int depth, Prefetcher ahead) {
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
          ahead.atTurn(right, index);
          // Steps at constant distances need no instruction between them.
          int together = strides.aDepth.isConstant() && strides.bDepth.isConstant() ? steps : 1;
          for (int step = 0; step < steps; step++) {
            Pointer rows = left.plus(strides.aDepth.times(step % together));
            Int place = index.plus(strides.bDepth.times(step % together));
            ahead.atStep(rows, step);
            Vec[] vectors = new Vec[tile.vectors()];
            Arrays.setAll(
                vectors,
                vector -> rows.load(tile.span(code, vector).times(code.integer(strides.aRow))));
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

  /** Joins the sums of a times the real parts of b and of a times the imaginary parts. */
  private Vec[][] joined(Vec[][] sums) {
    boolean alike = conjugateA == conjugateB;
    Vec signs = code.constant(alike ? -1 : 1, conjugateB ? -1 : 1);
    Vec[][] products = new Vec[sums.length / 2][sums[0].length];
    for (int column = 0; column < products.length; column++) {
      for (int vector = 0; vector < products[column].length; vector++) {
        Vec byReal = Elements.conjugated(sums[2 * column][vector], conjugateA);
        products[column][vector] =
            sums[2 * column + 1][vector].exchanged(1).timesPlus(signs, byReal);
      }
    }
    return products;
  }
}
