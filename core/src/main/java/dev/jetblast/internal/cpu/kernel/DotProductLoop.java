package dev.jetblast.internal.cpu.kernel;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Int;
import dev.jetblast.internal.cpu.code.Pointer;
import dev.jetblast.internal.cpu.code.Span;
import dev.jetblast.internal.cpu.code.Target;
import dev.jetblast.internal.cpu.code.Vec;
import dev.jetblast.internal.operation.Precision;
import java.util.Arrays;

/**
 * A real product whose vectors lie along the depth: the rows of a and the columns of b are runs.
 * Each element of a tile has a vector of sums, which is folded at the end. Only a may have 16 bits.
 *
 * @param rows of a tile: 1, 2 or 4
 * @param adds whether the sums are added to those that are there
 */
public record DotProductLoop(Precision precision, int rows, int columns, boolean adds)
    implements Loop {
  private static final KernelCache COMPILED = new KernelCache();
  private static final int MOST_ROWS = 4;

  /** Sets or adds to the sums, whose columns are runs. */
  public static void run(
      Block a, Block b, Block sums, long rows, long columns, long depth, boolean adds) {
    // A column needs a register for each row, and one for its vector of b.
    int most = (Kernels.TARGET.registers() - 1) / (MOST_ROWS + 1);
    int groups = Math.ceilDiv((int) columns, most);
    for (int left = 0; groups > 0; groups--) {
      int width = Math.ceilDiv((int) columns - left, groups);
      long top = 0;
      for (int height = MOST_ROWS; top < rows; height /= 2) {
        long tiles = (rows - top) >> Integer.numberOfTrailingZeros(height);
        if (tiles > 0) {
          long[] numbers = {
            a.position() + top * a.rowStep(),
            b.position() + left * b.columnStep(),
            sums.position() + top + left * sums.columnStep(),
            a.rowStep(),
            b.columnStep(),
            sums.columnStep(),
            tiles,
            depth
          };
          DotProductLoop loop = new DotProductLoop(a.precision(), height, width, adds);
          COMPILED.get(loop.key(), loop).run(a.data(), b.data(), sums.data(), numbers);
          top += tiles * height;
        }
      }
      left += width;
    }
  }

  Key key() {
    return Key.EMPTY.and(precision).and(rows).and(columns).and(adds);
  }

  @Override
  public Code write(Target target) {
    Code code = Loop.begin(target, precision, WIDEST);
    Pointer a = code.operand(Loop.storage(precision));
    Pointer b = code.operand(Loop.storage(precision.arithmetic()));
    Pointer sums = code.operand(Loop.storage(precision.arithmetic()));
    Int aStep = code.number();
    Int bStep = code.number();
    Int sumsStep = code.number();
    Int tiles = code.number();
    Int depth = code.number();
    Pointer[] right = lines(b, bStep, columns);
    code.repeat(
        tiles,
        _ -> {
          Vec[][] tile = sum(code, lines(a, aStep, rows), right, depth);
          Pointer column = sums;
          Span span = new Span(code.integer(0), rows);
          for (Vec[] terms : tile) {
            Vec totals = Elements.totals(terms);
            column.store(span, adds ? totals.plus(column.load(span)) : totals);
            column = column.plus(sumsStep);
          }
          a.advance(aStep.times(rows));
          sums.advance(code.integer(rows));
        });
    return code;
  }

  private static Pointer[] lines(Pointer first, Int step, int count) {
    Pointer[] lines = new Pointer[count];
    for (int index = 0; index < count; index++) {
      lines[index] = index == 0 ? first : lines[index - 1].plus(step);
    }
    return lines;
  }

  /** Returns the sums by column and row. */
  private Vec[][] sum(Code code, Pointer[] left, Pointer[] right, Int depth) {
    Vec[][] tile = new Vec[columns][rows];
    for (Vec[] column : tile) {
      Arrays.setAll(column, _ -> code.zero());
    }
    code.sweep(
        depth,
        1,
        spans -> {
          Vec[] factors = new Vec[columns];
          Arrays.setAll(factors, column -> right[column].load(spans.getFirst()));
          for (int row = 0; row < rows; row++) {
            Vec elements = left[row].load(spans.getFirst());
            for (int column = 0; column < columns; column++) {
              tile[column][row].addProduct(elements, factors[column]);
            }
          }
        });
    return tile;
  }
}
