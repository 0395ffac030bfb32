package dev.jetblast.internal.cpu.solver;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Int;
import dev.jetblast.internal.cpu.code.Pointer;
import dev.jetblast.internal.cpu.code.Span;
import dev.jetblast.internal.cpu.code.Storage;
import dev.jetblast.internal.cpu.code.Target;
import dev.jetblast.internal.cpu.code.Vec;
import dev.jetblast.internal.cpu.kernel.Block;
import dev.jetblast.internal.cpu.kernel.KernelCache;
import dev.jetblast.internal.cpu.kernel.Key;
import dev.jetblast.internal.cpu.kernel.Loop;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.RowSwaps;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Swaps rows of b in turn with the rows that their pivots name, unless those name no row. */
record SwapLoop(Precision precision, boolean rowsAreRuns) implements Loop {
  private static final KernelCache COMPILED = new KernelCache();

  /** Columns that are runs go so many at a time, which stay in a cache through all swaps. */
  private static final int COLUMNS_TOGETHER = 4;

  /** Takes some columns of some items. */
  static void run(RowSwaps swaps, Block pivots, Block b, long columns, long items) {
    long steps = swaps.pivots().rows();
    long[] numbers = {
      pivots.start() - swaps.first(),
      b.position(),
      pivots.itemStride(),
      b.rowStep(),
      b.columnStep(),
      b.itemStep(),
      swaps.b().rows(),
      steps,
      columns,
      items,
      swaps.first() + (swaps.backwards() ? steps - 1 : 0),
      swaps.backwards() ? -1 : 1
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
    Int steps = code.number();
    Int columns = code.number();
    Int items = code.number();
    Int firstRow = code.number();
    Int direction = code.number();
    Consumer<BiConsumer<Int, Int>> forEachSwap =
        swap ->
            code.repeat(
                steps,
                count -> {
                  Int row = count.times(direction).plus(firstRow);
                  Int pivot = pivots.loadInteger(row);
                  Runnable valid = () -> swap.accept(row.times(rowStep), pivot.times(rowStep));
                  code.ifLess(code.integer(-1), pivot, () -> code.ifLess(pivot, rows, valid));
                });
    Code.Steps group =
        (first, count) -> {
          Pointer[] starts = new Pointer[count];
          Arrays.setAll(starts, index -> b.plus(first.plus(index).times(columnStep)));
          forEachSwap.accept(
              (own, other) -> {
                for (Pointer column : starts) {
                  Vec kept = column.load(code.elementAt(own));
                  column.storeBits(code.elementAt(own), column.load(code.elementAt(other)));
                  column.storeBits(code.elementAt(other), kept);
                }
              });
        };
    code.repeat(
        items,
        _ -> {
          if (rowsAreRuns) {
            forEachSwap.accept(
                (own, other) -> swap(code, b.plus(own), b.plus(other), columns, columnStep, true));
          } else {
            code.repeat(columns, new int[] {code.unrolled(COLUMNS_TOGETHER), 1}, group);
          }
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
