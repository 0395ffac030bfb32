package dev.jetblast.internal.cpu.product;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Int;
import dev.jetblast.internal.cpu.code.Span;
import dev.jetblast.internal.cpu.code.Target;
import dev.jetblast.internal.cpu.code.Vec;
import dev.jetblast.internal.cpu.kernel.Loop;
import dev.jetblast.internal.cpu.kernel.Transposition;
import java.util.Arrays;

/**
 * A product with fewer rows than a vector has elements, where the rows of b are runs. The sums lie
 * along the rows of c, and are transposed in registers on their way there.
 *
 * @param aByColumns whether the columns of a are runs
 */
record TransposedProductLoop(Multiplication.Style style, int rows, boolean aByColumns)
    implements Loop {
  private static final int MOST_VECTORS = 4;

  @Override
  public Code write(Target target) {
    return new Writer(new ThinOperands(target, style, style.precision())).write();
  }

  private final class Writer {
    private final ThinOperands operands;
    private final Code code;
    private final TileSums.Strides strides;

    /** The elements of a column of c, rounded up to a power of two. */
    private final int group = Integer.highestOneBit(2 * rows - 1);

    Writer(ThinOperands operands) {
      this.operands = operands;
      code = operands.code;
      Int aRow = aByColumns ? code.integer(code.components()) : operands.aRow;
      // The tiles are those of the transposed product, in which a and b change places.
      strides =
          new TileSums.Strides(
              1, operands.bDepth, code.integer(0), operands.aDepth, aRow, operands.cColumn);
    }

    Code write() {
      Int width = operands.columns.times(code.components());
      int lanes = code.lanes();
      int most = vectors();
      Int done =
          code.repeat(
              width,
              new int[] {most * lanes},
              (_, size) -> {
                writeTile(new Tile(lanes, most, lanes, rows), code.integer(lanes));
                operands.b.advance(code.integer(size));
              });
      // The rest is one tile, since each pass over the depth waits for its additions.
      for (int vectors = 1; vectors <= most; vectors++) {
        Tile tile = new Tile(lanes, vectors, Span.MASKED, rows);
        Int last = width.minus(done).plus((1L - vectors) * lanes);
        Runnable masked =
            () -> {
              code.mask(last);
              writeTile(tile, last);
            };
        code.ifLess(
            code.integer(0), last, () -> code.ifLess(last, code.integer(lanes + 1L), masked));
      }
      return code;
    }

    /** As many in a row of a tile as leave registers for the inputs, and later for the stores. */
    private int vectors() {
      int registers = code.target().registers();
      int whileSumming = (registers - 3) / (rows * code.components() + 1);
      int whileStoring = (registers - 4 - 2 * code.components() - group) / rows + 1;
      return Math.clamp(Math.min(whileSumming, whileStoring), 1, MOST_VECTORS);
    }

    private void writeTile(Tile tile, Int lastLanes) {
      Vec[][] sums =
          new TileSums(code, tile, style.conjugateB(), style.conjugateA())
              .of(operands.b, operands.a, strides, operands.depth, TileSums.Prefetcher.NONE);
      Span column = code.first(rows * code.components());
      for (int vector = 0; vector < tile.vectors(); vector++) {
        int place = vector;
        Vec[] ofRows = Arrays.stream(sums).map(row -> row[place]).toArray(Vec[]::new);
        Vec[] squares = Transposition.squares(ofRows, group, code.components());
        for (int index = 0; index < code.lanes() / code.components(); index++) {
          int next = index;
          if (vector + 1 < tile.vectors() || lastLanes.isConstant()) {
            store(squares, next, column);
          } else {
            Int lane = code.integer((long) index * code.components());
            code.ifLess(lane, lastLanes, () -> store(squares, next, column));
          }
        }
      }
    }

    private void store(Vec[] squares, int index, Span column) {
      int first = index / group * group * code.components();
      Vec sums = squares[index % group];
      operands.store(operands.c, column, first == 0 ? sums : sums.permuted(lane -> lane ^ first));
      operands.c.advance(strides.cColumn());
    }
  }
}
