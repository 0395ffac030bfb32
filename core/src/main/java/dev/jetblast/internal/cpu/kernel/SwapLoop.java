package dev.jetblast.internal.cpu.kernel;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Int;
import dev.jetblast.internal.cpu.code.Pointer;
import dev.jetblast.internal.cpu.code.Span;
import dev.jetblast.internal.cpu.code.Storage;
import dev.jetblast.internal.cpu.code.Target;
import dev.jetblast.internal.cpu.code.Vec;
import dev.jetblast.internal.operation.Precision;
import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;

/** Swaps each row of b in turn with the row that its pivot names, unless that names no row. */
public record SwapLoop(Precision precision, boolean rowsAreRuns) implements Loop {
  private static final KernelCache COMPILED = new KernelCache();

  /** The pivots are 64-bit indices. */
  public static void run(
      Block pivots, boolean backwards, Block b, long rows, long columns, long items) {
    long[] numbers = {
      pivots.start(),
      b.position(),
      pivots.itemStride(),
      b.rowStep(),
      b.columnStep(),
      b.itemStep(),
      rows,
      columns,
      items,
      backwards ? rows - 1 : 0,
      backwards ? -1 : 1
    };
    SwapLoop loop = new SwapLoop(b.precision(), b.columnStride() == 1);
    COMPILED.get(loop.key(), loop).run(pivots.data(), b.data(), MemorySegment.NULL, numbers);
  }

  Key key() {
    return Key.EMPTY.and(precision).and(rowsAreRuns);
  }

  @Override
  public Code write(Target target) {
    Code code = Loop.begin(target, precision, rowsAreRuns ? WIDEST : SINGLE);
    Pointer pivots = code.operand(Storage.INT64);
    Pointer b = code.operand(Loop.storage(precision));
    Int pivotsItem = code.number();
    Int rowStep = code.number();
    Int columnStep = code.number();
    Int itemStep = code.number();
    Int rows = code.number();
    Int columns = code.number();
    Int items = code.number();
    Int firstRow = code.number();
    Int direction = code.number();
    Consumer<Int> step =
        count -> {
          Int row = count.times(direction).plus(firstRow);
          Int pivot = pivots.loadInteger(row);
          Runnable swap =
              () -> {
                Pointer own = b.plus(row.times(rowStep));
                swap(code, own, b.plus(pivot.times(rowStep)), columns, columnStep, rowsAreRuns);
              };
          code.ifLess(code.integer(-1), pivot, () -> code.ifLess(pivot, rows, swap));
        };
    code.repeat(
        items,
        _ -> {
          code.repeat(rows, step);
          pivots.advance(pivotsItem);
          b.advance(itemStep);
        });
    return code;
  }

  /** Swaps two lines of so many elements, which are runs or else have the given step. */
  static void swap(Code code, Pointer one, Pointer other, Int count, Int step, boolean areRuns) {
    Consumer<Span> swap =
        span -> {
          Vec kept = one.load(span);
          one.storeBits(span, other.load(span));
          other.storeBits(span, kept);
        };
    if (areRuns) {
      code.sweep(count.times(code.components()), 1, spans -> spans.forEach(swap));
    } else {
      code.repeat(count, index -> swap.accept(code.elementAt(index.times(step))));
    }
  }
}
