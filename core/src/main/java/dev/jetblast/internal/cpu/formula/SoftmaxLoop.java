package dev.jetblast.internal.cpu.formula;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Int;
import dev.jetblast.internal.cpu.code.Kernel;
import dev.jetblast.internal.cpu.code.Pointer;
import dev.jetblast.internal.cpu.code.Span;
import dev.jetblast.internal.cpu.code.Target;
import dev.jetblast.internal.cpu.code.Vec;
import dev.jetblast.internal.cpu.kernel.Block;
import dev.jetblast.internal.cpu.kernel.Elements;
import dev.jetblast.internal.cpu.kernel.KernelCache;
import dev.jetblast.internal.cpu.kernel.Key;
import dev.jetblast.internal.cpu.kernel.Loop;
import dev.jetblast.internal.operation.Precision;
import java.lang.foreign.MemorySegment;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * Softmax of each row, in three passes: for the greatest element, for the sum, and for the shares.
 */
record SoftmaxLoop(Precision precision, Walk walk, Passes passes) implements Loop {
  private static final KernelCache COMPILED = new KernelCache();

  /** What the lanes of a vector hold. */
  enum Walk {
    PART_OF_A_ROW,
    PART_OF_A_COLUMN,
    ONE_ELEMENT
  }

  /** A row that is too long for one call takes each pass by itself, in pieces. */
  enum Passes {
    ALL,
    GREATEST,
    SUM,
    SHARES
  }

  /**
   * Runs the passes. A later one by itself is given the results of the earlier ones.
   *
   * @return the result of the first or the second pass, if that is the only one
   */
  double run(Block a, Block b, long rows, long columns, long items, double greatest, double sum) {
    long[] numbers = {
      a.position(),
      b.position(),
      a.columnStep(),
      b.columnStep(),
      columns,
      a.rowStep(),
      b.rowStep(),
      a.itemStep(),
      b.itemStep(),
      rows,
      items,
      Kernel.factor(greatest),
      Kernel.factor(sum)
    };
    COMPILED.get(key(), this).run(a.data(), b.data(), MemorySegment.NULL, numbers);
    return Kernel.result(numbers, 0);
  }

  private record Row(Int aStep, Int bStep, Int length, int given) {}

  Key key() {
    return Key.EMPTY.and(precision).and(walk).and(passes);
  }

  @Override
  public Code write(Target target) {
    Code code = Loop.begin(target, precision, walk == Walk.ONE_ELEMENT ? SINGLE : WIDEST);
    Pointer a = code.operand(Loop.storage(precision));
    Pointer b = code.operand(Loop.storage(precision));
    Int aStep = code.number();
    Int bStep = code.number();
    Int length = code.number();
    Int aRow = code.number();
    Int bRow = code.number();
    Int aItem = code.number();
    Int bItem = code.number();
    Int rows = code.number();
    Int items = code.number();
    Row row = new Row(aStep, bStep, length, code.reserve(2));
    Consumer<Span> normalise =
        span ->
            normalise(
                code,
                row,
                a.plus(span.start().times(aRow)),
                b.plus(span.start().times(bRow)),
                span.lanes());
    code.repeat(
        items,
        _ -> {
          if (walk == Walk.PART_OF_A_COLUMN) {
            code.sweep(rows, 1, spans -> spans.forEach(normalise));
          } else {
            code.repeat(rows, index -> normalise.accept(code.elementAt(index)));
          }
          a.advance(aItem);
          b.advance(bItem);
        });
    return code;
  }

  /** Takes one row, or as many as the lanes say. */
  private void normalise(Code code, Row row, Pointer a, Pointer b, int lanes) {
    boolean folds = walk == Walk.PART_OF_A_ROW;
    Vec greatest = code.factorAt(row.given);
    Vec sum = code.factorAt(row.given + 1);
    if (passes == Passes.ALL || passes == Passes.GREATEST) {
      Vec none = code.constant(Double.NEGATIVE_INFINITY);
      greatest.set(none);
      walk(code, row, lanes, (from, _) -> greatest.raiseTo(a.load(from).within(from, none)));
      greatest.set(folds ? Elements.greatest(greatest) : greatest);
    }
    if (passes == Passes.ALL || passes == Passes.SUM) {
      sum.set(code.zero());
      walk(
          code,
          row,
          lanes,
          (from, _) ->
              sum.add(Functions.exp(a.load(from).minus(greatest)).within(from, code.zero())));
      sum.set(folds ? Elements.sum(sum, 1) : sum);
    }
    if (passes == Passes.ALL || passes == Passes.SHARES) {
      walk(
          code,
          row,
          lanes,
          (from, to) -> b.store(to, Functions.exp(a.load(from).minus(greatest)).over(sum)));
    } else {
      code.result(0, passes == Passes.SUM ? sum : greatest);
    }
  }

  private void walk(Code code, Row row, int lanes, BiConsumer<Span, Span> body) {
    if (walk == Walk.PART_OF_A_ROW) {
      code.sweep(row.length, 1, spans -> body.accept(spans.getFirst(), spans.getFirst()));
    } else {
      code.repeat(
          row.length,
          column ->
              body.accept(
                  new Span(column.times(row.aStep), lanes),
                  new Span(column.times(row.bStep), lanes)));
    }
  }
}
