package dev.jetblast.internal.cpu.solver;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Int;
import dev.jetblast.internal.cpu.code.Pointer;
import dev.jetblast.internal.cpu.code.Span;
import dev.jetblast.internal.cpu.code.Storage;
import dev.jetblast.internal.cpu.code.Target;
import dev.jetblast.internal.cpu.code.Vec;
import dev.jetblast.internal.cpu.kernel.Block;
import dev.jetblast.internal.cpu.kernel.Elements;
import dev.jetblast.internal.cpu.kernel.KernelCache;
import dev.jetblast.internal.cpu.kernel.Key;
import dev.jetblast.internal.cpu.kernel.Loop;
import dev.jetblast.internal.cpu.kernel.Multiplier;
import dev.jetblast.internal.operation.Precision;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Steps of LU with row swaps, for each item. A step subtracts an outer product from all that is
 * left, along whichever of rows and columns are the runs.
 */
record LuLoop(Precision precision, int lanes, boolean byRows) implements Loop {
  private static final KernelCache COMPILED = new KernelCache();

  /**
   * In lines with fewer real numbers, the vectors of neighbours overlap and wait for each other.
   */
  private static final int FEWEST_COMPONENTS = 16;

  /** A float counts so many rows exactly. */
  private static final int COUNTED_ROWS = 1 << 23;

  LuLoop(Block a, long side) {
    this(
        a.precision(),
        side * (a.precision().isComplex() ? 2 : 1) < FEWEST_COMPONENTS ? SINGLE : WIDEST,
        a.rowStride() != 1);
  }

  /**
   * What the steps write beside the matrix, from a first item on.
   *
   * @param earlierSteps those of the panels before this one
   */
  record Outputs(Block pivots, Block status, long earlierSteps) {}

  void run(
      Block a, long rows, long columns, long items, long firstStep, long steps, Outputs outputs) {
    long[] numbers = {
      a.position(),
      outputs.pivots.position(),
      outputs.status.position(),
      a.rowStep(),
      a.columnStep(),
      rows,
      columns,
      a.itemStep(),
      items,
      firstStep,
      steps,
      outputs.earlierSteps,
      outputs.pivots.itemStride(),
      outputs.status.itemStride()
    };
    COMPILED.get(key(), this).run(a.data(), outputs.pivots.data(), outputs.status.data(), numbers);
  }

  Key key() {
    return Key.EMPTY.and(precision).and(lanes).and(byRows);
  }

  @Override
  public Code write(Target target) {
    Code code = Loop.begin(target, precision, lanes);
    Pointer a = code.operand(Loop.storage(precision));
    Pointer pivots = code.operand(Storage.INT64);
    Pointer status = code.operand(Storage.INT64);
    Int rowStep = code.number();
    Int columnStep = code.number();
    Int rows = code.number();
    Int columns = code.number();
    Int itemStep = code.number();
    Int items = code.number();
    Int firstStep = code.number();
    Int steps = code.number();
    Int earlier = code.number();
    Int pivotsStep = code.number();
    Int statusStep = code.number();
    Int zero = code.integer(0);
    code.repeat(
        items,
        _ -> {
          code.ifLess(
              firstStep.plus(earlier), code.integer(1), () -> status.storeInteger(zero, zero));
          code.repeat(
              steps,
              count -> {
                Int index = count.plus(firstStep);
                Pointer corner = a.plus(index.times(rowStep.plus(columnStep)));
                Int rest = rows.minus(index).plus(-1);
                new Step(code, byRows, corner, rowStep, columnStep, index, earlier, rest, status)
                    .eliminate(pivots, columns);
              });
          a.advance(itemStep);
          pivots.advance(pivotsStep);
          status.advance(statusStep);
        });
    return code;
  }

  /**
   * One step.
   *
   * @param corner its element of the diagonal
   * @param rest how many rows lie below that
   */
  private record Step(
      Code code,
      boolean byRows,
      Pointer corner,
      Int rowStep,
      Int columnStep,
      Int index,
      Int earlier,
      Int rest,
      Pointer status) {

    void eliminate(Pointer pivots, Int columns) {
      Int pivot = findPivot();
      pivots.storeInteger(index, index.plus(earlier).plus(pivot));
      code.ifLess(
          code.integer(0),
          pivot,
          () -> {
            Pointer row = corner.plus(code.integer(0).minus(index).times(columnStep));
            SwapLoop.swap(code, row, row.plus(pivot.times(rowStep)), columns, columnStep, byRows);
          });
      Vec divisor = Elements.broadcast(code, corner);
      Vec size = Elements.size(divisor);
      Vec zero = code.zero();
      report(size.ifEqual(zero, code.constant(1), zero));
      Vec one = code.isComplex() ? code.constant(1, 0) : code.constant(1);
      divideColumn(Elements.dividingBy(size.ifEqual(zero, one, divisor)));
      Int right = columns.minus(index).plus(-1);
      subtractProduct(byRows ? rest : right, byRows ? right : rest, byRows ? rowStep : columnStep);
    }

    /**
     * Takes a few vectors of the pivot's line at a time through all later lines, from the last. A
     * store under a mask reaches into the next line, and a load from there would wait for it.
     */
    private void subtractProduct(Int lines, Int length, Int lineStep) {
      Pointer first = corner.plus(code.components());
      Int back = code.integer(0).minus(lineStep);
      code.sweep(
          components(length),
          code.unrolled(4),
          spans -> {
            List<Vec> sources = spans.stream().map(first::load).toList();
            Pointer line = corner.plus(lines.times(lineStep)).variable();
            code.repeat(
                lines,
                _ -> {
                  Multiplier factor = Multiplier.at(code, line, false);
                  Pointer target = line.plus(code.components());
                  for (int vector = 0; vector < spans.size(); vector++) {
                    Vec element = target.load(spans.get(vector));
                    factor.subtractFrom(element, sources.get(vector));
                    target.store(spans.get(vector), element);
                  }
                  line.advance(back);
                });
          });
    }

    /** The first of the largest elements, counted from the diagonal. A NaN is the largest. */
    private Int findPivot() {
      Int pivot = code.integer(0).variable();
      Vec record = code.constant(-1);
      Int rows = rest.plus(1);
      code.repeat(
          rest.plus(COUNTED_ROWS),
          new int[] {COUNTED_ROWS},
          (first, _) ->
              search(first, rows.minus(first).min(code.integer(COUNTED_ROWS)), record, pivot));
      return pivot;
    }

    /** Makes one of some rows the pivot if it beats the record. Each lane first finds its own. */
    private void search(Int first, Int rows, Vec record, Int pivot) {
      Pointer start = corner.plus(first.times(rowStep));
      Vec largest = code.constant(-1);
      Vec best = code.zero();
      Vec infinity = code.constant(Double.POSITIVE_INFINITY);
      // Rows are negated, so that the greatest is the first.
      Vec row =
          code.constant(
              IntStream.range(0, code.lanes())
                  .mapToDouble(lane -> -Math.floorDiv(lane, code.components()))
                  .toArray());
      Consumer<Span> compare =
          span -> {
            Vec size = Elements.size(start.load(span));
            Vec key = size.ifEqual(size, size, infinity);
            best.set(largest.ifLess(key, row, best));
            largest.raiseTo(key);
            row.add(code.constant(-Math.floorDiv(span.lanes(), code.components())));
          };
      if (byRows) {
        code.repeat(rows, count -> compare.accept(code.elementAt(count.times(rowStep))));
      } else {
        code.sweep(components(rows), 1, spans -> spans.forEach(compare));
      }
      Vec size = Elements.greatest(largest);
      Vec zero = code.zero();
      Vec chosen = Elements.greatest(largest.ifEqual(size, best, zero.minus(infinity)));
      code.ifLess(
          code.integer(0),
          record.ifLess(size, code.constant(1), zero).toInteger(),
          () -> pivot.set(first.plus(chosen.abs().toInteger())));
      record.raiseTo(size);
    }

    private void divideColumn(UnaryOperator<Vec> division) {
      Pointer below = corner.plus(rowStep);
      Consumer<Span> divide = span -> below.store(span, division.apply(below.load(span)));
      if (byRows) {
        code.repeat(rest, row -> divide.accept(code.elementAt(row.times(rowStep))));
      } else {
        code.sweep(components(rest), 1, spans -> spans.forEach(divide));
      }
    }

    /** Makes this step the item's status if the flag is 1 and no earlier step has failed. */
    private void report(Vec failed) {
      Int zero = code.integer(0);
      code.ifLess(
          status.loadInteger(zero),
          failed.toInteger(),
          () -> status.storeInteger(zero, index.plus(earlier).plus(1)));
    }

    private Int components(Int elements) {
      return elements.times(code.components());
    }
  }
}
