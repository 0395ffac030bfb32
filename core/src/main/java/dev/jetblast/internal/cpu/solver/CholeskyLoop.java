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
import dev.jetblast.internal.cpu.kernel.Kernels;
import dev.jetblast.internal.cpu.kernel.Key;
import dev.jetblast.internal.cpu.kernel.Loop;
import dev.jetblast.internal.cpu.kernel.Multiplier;
import dev.jetblast.internal.operation.Precision;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/**
 * Left-looking Cholesky of the lower triangle of each item: a column stays in registers while all
 * earlier ones are subtracted from it. All but tiny items are factored in a copy whose columns are
 * padded to whole vectors, so that only the copying needs masks. No result depends on the padding
 * or on the copy's upper triangle.
 */
record CholeskyLoop(Precision precision, int lanes, boolean byRows) implements Loop {
  private static final KernelCache COMPILED = new KernelCache();

  /** Smaller items are faster where they lie, one element at a time. */
  private static final int SMALLEST_COPIED = 14;

  private static final int LINE_BYTES = 64;

  /** Columns that are a multiple of this apart compete for the same sets of the cache. */
  private static final int CONFLICTING_BYTES = 256;

  /** So many independent sums hide the latency of a multiply-add. */
  private static final int MOST_SUMS = 8;

  CholeskyLoop(Block a, long side) {
    this(a.precision(), side < SMALLEST_COPIED ? SINGLE : WIDEST, a.rowStride() != 1);
  }

  /** The elements of one column of the copy. */
  static long paddedSide(Precision precision, long side) {
    int vector = Kernels.elements(precision);
    long padded = Math.ceilDiv(side, vector) * vector;
    boolean conflicts = padded * precision.bytes() % CONFLICTING_BYTES == 0;
    return conflicts ? padded + LINE_BYTES / precision.bytes() : padded;
  }

  /**
   * Factors so many items.
   *
   * @param copy room for one item, with columns of {@link #paddedSide}
   * @param earlierSteps those of the panels before this one
   */
  void run(Block a, long side, long items, Block copy, Block status, long earlierSteps) {
    long[] numbers = {
      a.position(),
      copy.position(),
      status.position(),
      a.rowStep(),
      a.columnStep(),
      copy.columnStep(),
      side,
      earlierSteps,
      items,
      a.itemStep(),
      status.itemStride()
    };
    COMPILED.get(key(), this).run(a.data(), copy.data(), status.data(), numbers);
  }

  Key key() {
    return Key.EMPTY.and(precision).and(lanes).and(byRows);
  }

  @Override
  public Code write(Target target) {
    Code code = Loop.begin(target, precision, lanes);
    Pointer a = code.operand(Loop.storage(precision));
    Pointer copy = code.operand(Loop.storage(precision));
    Pointer status = code.operand(Storage.INT64);
    Int rowStep = code.number();
    Int columnStep = code.number();
    Int pitch = code.number();
    Int side = code.number();
    Int earlier = code.number();
    Int items = code.number();
    Int itemStep = code.number();
    Int statusStep = code.number();
    Item item = new Item(code, byRows, a, rowStep, columnStep, copy, pitch, side, status, earlier);
    Int zero = code.integer(0);
    code.repeat(
        items,
        _ -> {
          code.ifLess(earlier, code.integer(1), () -> status.storeInteger(zero, zero));
          if (lanes == SINGLE) {
            code.repeat(side, item::factorInPlace);
          } else {
            code.repeat(side, item::copyIn);
            code.repeat(
                side,
                column -> {
                  item.subtractEarlierColumns(column);
                  item.divideByRoot(column);
                });
            code.repeat(side, item::copyOut);
          }
          a.advance(itemStep);
          status.advance(statusStep);
        });
    return code;
  }

  /** A place in an operand and the lanes there. */
  private record Place(Pointer start, Span span) {
    void copyTo(Place target) {
      target.start.store(target.span, start.load(span));
    }
  }

  private record Item(
      Code code,
      boolean byRows,
      Pointer a,
      Int rowStep,
      Int columnStep,
      Pointer copy,
      Int pitch,
      Int side,
      Pointer status,
      Int earlierSteps) {

    void factorInPlace(Int column) {
      Pointer pivotRow = a.plus(column.times(rowStep));
      Int across = column.times(columnStep);
      Vec sum = remainder(pivotRow, pivotRow, column, across);
      // The imaginary part of the diagonal is ignored, and the real part divides both lanes.
      Vec root = takeRoot(code.isComplex() ? sum.blended(1, sum.exchanged(1)) : sum, column);
      Pointer row = pivotRow.variable();
      code.repeat(
          side.minus(column).plus(-1),
          _ -> {
            row.advance(rowStep);
            row.store(code.elementAt(across), remainder(row, pivotRow, column, across).over(root));
          });
    }

    /** A row's element in a column, less the products of what lies before it in both rows. */
    private Vec remainder(Pointer row, Pointer pivotRow, Int column, Int across) {
      Vec sum = row.load(code.elementAt(across));
      code.repeat(
          column,
          earlier -> {
            Int at = earlier.times(columnStep);
            Multiplier.at(code, pivotRow, at, true).subtractFrom(sum, row.load(code.elementAt(at)));
          });
      return sum;
    }

    void copyIn(Int column) {
      if (code.lanes() > code.components()) {
        // Subnormal numbers that were left in the padding would slow the arithmetic down.
        Pointer start = copy.plus(column.times(pitch));
        start.store(code.vectorAt(top(column)), code.zero());
        start.store(code.vectorAt(top(side.plus(-1))), code.zero());
      }
      forRows(column, column, Place::copyTo);
    }

    void copyOut(Int column) {
      forRows(column.plus(1), column, (original, copied) -> copied.copyTo(original));
    }

    /** Walks down a column of the item and of its copy. */
    private void forRows(Int first, Int column, BiConsumer<Place, Place> body) {
      Pointer original = a.plus(first.times(rowStep)).plus(column.times(columnStep));
      Pointer copied = copy.plus(components(first)).plus(column.times(pitch));
      if (byRows) {
        code.repeat(
            side.minus(first),
            row ->
                body.accept(
                    new Place(original, code.elementAt(row.times(rowStep))),
                    new Place(copied, code.elementAt(components(row)))));
      } else {
        code.sweep(
            components(side.minus(first)),
            1,
            spans ->
                spans.forEach(
                    span -> body.accept(new Place(original, span), new Place(copied, span))));
      }
    }

    void subtractEarlierColumns(Int column) {
      Int top = top(column);
      Int row = components(column);
      // In machine code, whatever is left after the longest passes takes a single one. The JIT
      // would need too long for so many lengths.
      IntStream lengths =
          code.target().isMachineCode()
              ? IntStream.iterate(MOST_SUMS, sums -> sums > 0, sums -> sums - 1)
              : IntStream.of(MOST_SUMS / 2, 1);
      int[] sizes = lengths.map(sums -> sums * code.lanes()).toArray();
      code.repeat(
          end().minus(top),
          sizes,
          (first, size) -> {
            List<Span> spans =
                IntStream.range(0, size / code.lanes())
                    .mapToObj(index -> code.vectorAt(code.integer((long) index * code.lanes())))
                    .toList();
            Pointer earlier = copy.plus(top.plus(first)).variable();
            Pointer target = earlier.plus(column.times(pitch));
            Int toFactor = row.minus(top.plus(first));
            List<Vec> sums = spans.stream().map(target::load).toList();
            code.repeat(
                column,
                _ -> {
                  Multiplier factor = Multiplier.at(code, earlier, toFactor, true);
                  for (int index = 0; index < spans.size(); index++) {
                    factor.subtractFrom(sums.get(index), earlier.load(spans.get(index)));
                  }
                  earlier.advance(pitch);
                });
            for (int index = 0; index < spans.size(); index++) {
              target.store(spans.get(index), sums.get(index));
            }
          });
    }

    void divideByRoot(Int column) {
      Pointer start = copy.plus(column.times(pitch));
      Vec root = takeRoot(start.broadcast(components(column)), column);
      Int top = top(column);
      Pointer rest = start.plus(top);
      code.repeat(
          end().minus(top),
          new int[] {code.lanes()},
          (first, _) ->
              rest.store(code.vectorAt(first), rest.load(code.vectorAt(first)).over(root)));
    }

    /** Writes the item's diagonal element, and its status if this is the first without a root. */
    private Vec takeRoot(Vec square, Int column) {
      Vec zero = code.zero();
      Vec root = zero.ifLess(square, square.sqrt(), code.constant(Double.NaN));
      a.store(
          code.elementAt(column.times(rowStep.plus(columnStep))),
          code.isComplex() ? root.blended(1, zero) : root);
      Int start = code.integer(0);
      code.ifLess(
          status.loadInteger(start),
          zero.ifLess(square, zero, code.constant(1)).toInteger(),
          () -> status.storeInteger(start, column.plus(earlierSteps).plus(1)));
      return root;
    }

    /** Where the vector that holds a row starts in a column of the copy. */
    private Int top(Int row) {
      return components(row).roundedDown(code.lanes());
    }

    private Int end() {
      return top(side.plus(-1)).plus(code.lanes());
    }

    private Int components(Int elements) {
      return elements.times(code.components());
    }
  }
}
