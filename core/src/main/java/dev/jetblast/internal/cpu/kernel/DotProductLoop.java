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
 * @param columns of a tile, which has up to four rows
 */
public record DotProductLoop(Precision precision, int columns, Scale alpha, Scale beta)
    implements Loop {
  private static final KernelCache COMPILED = new KernelCache();
  private static final int MOST_ROWS = 4;

  /** Takes a single dense item. */
  public static void run(Multiplication product) {
    // A column needs a register for each row, and one for its vector of b.
    int most = (Kernels.TARGET.registers() - 1) / (MOST_ROWS + 1);
    int columns = (int) product.columns();
    int groups = Math.ceilDiv(columns, most);
    int narrow = columns / groups;
    int wide = columns % groups;
    run(product, 0, narrow + 1, wide);
    run(product, wide * (narrow + 1), narrow, groups - wide);
  }

  private static void run(Multiplication product, int left, int width, int groups) {
    if (groups == 0) {
      return;
    }
    Block a = product.a();
    Block b = product.b();
    Block c = product.c();
    Numbers numbers = new Numbers().and(a.position()).and(b.position() + left * b.columnStep());
    numbers.and(c.position() + left * c.columnStep());
    numbers.and(a.rowStep()).and(b.columnStep()).and(c.columnStep());
    numbers.and(product.rows()).and(groups).and(product.depth());
    numbers.and(product.alpha()).and(product.beta());
    DotProductLoop loop =
        new DotProductLoop(
            a.precision(), width, Scale.of(product.alpha()), Scale.of(product.beta()));
    COMPILED.get(loop.key(), loop).run(a.data(), b.data(), c.data(), numbers.array());
  }

  Key key() {
    return Key.EMPTY.and(precision).and(columns).and(alpha).and(beta);
  }

  @Override
  public Code write(Target target) {
    Code code = Loop.begin(target, precision, WIDEST);
    Pointer a = code.operand(Loop.storage(precision));
    Pointer b = code.operand(Loop.storage(precision.arithmetic()));
    Pointer c = code.operand(Loop.storage(precision.arithmetic()));
    Int aStep = code.number();
    Int bStep = code.number();
    Int cStep = code.number();
    Int rows = code.number();
    Int groups = code.number();
    Int depth = code.number();
    int factors = code.reserve(4);
    code.repeat(
        groups,
        _ -> {
          Pointer[] right = lines(b, bStep, columns);
          code.repeat(
              rows,
              new int[] {MOST_ROWS, 2, 1},
              (top, height) -> {
                Pointer[] left = lines(a.plus(top.times(aStep)), aStep, height);
                Pointer column = c;
                for (Vec[] terms : sum(code, left, right, depth)) {
                  store(column, new Span(top, height), Elements.totals(terms), factors);
                  column = column.plus(cStep);
                }
              });
          b.advance(bStep.times(columns));
          c.advance(cStep.times(columns));
        });
    return code;
  }

  private void store(Pointer column, Span span, Vec totals, int factors) {
    Multiplier forSums = alpha.fetch(totals.code(), factors);
    if (beta == Scale.ZERO) {
      column.store(span, forSums.times(totals));
    } else {
      Vec old = beta.fetch(totals.code(), factors + 2).times(column.load(span));
      column.store(span, forSums.timesPlus(totals, old));
    }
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
    int rows = left.length;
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
