package dev.jetblast.internal.cpu.formula;

import static dev.jetblast.internal.cpu.formula.FormulaOperands.PLANE_STEP;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Int;
import dev.jetblast.internal.cpu.code.Pointer;
import dev.jetblast.internal.cpu.code.Span;
import dev.jetblast.internal.cpu.code.Storage;
import dev.jetblast.internal.cpu.code.Target;
import dev.jetblast.internal.cpu.code.Vec;
import dev.jetblast.internal.cpu.formula.FormulaSignature.Layout;
import dev.jetblast.internal.cpu.kernel.Elements;
import dev.jetblast.internal.cpu.kernel.Loop;
import dev.jetblast.internal.operation.Expression;
import dev.jetblast.internal.operation.Expression.Step;
import dev.jetblast.internal.operation.Operator;
import dev.jetblast.internal.operation.Precision;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** The kernel of one pass of a formula. {@link FormulaPlan#run} gives it its numbers. */
final class FormulaLoop implements Loop {
  /** A shorter column does not repay aligning its stores. */
  private static final int SHORTEST_ALIGNED = 256;

  /** A formula of more steps gains nothing from unrolling. */
  private static final int MOST_UNROLLED_STEPS = 24;

  private final FormulaOperands operands;
  private final FormulaSignature signature;
  private final Expression expression;
  private final int[] planes;
  private final BitSet stored;
  private final BitSet exports;
  private final boolean writesOutputs;
  private final boolean hoists;

  /**
   * A pass that computes whatever it needs and does not find in a plane.
   *
   * @param planes that of each step
   * @param stored the steps that are in their planes
   * @param exports the steps to put there
   * @param hoists whether values that are the same down a column stay in registers
   */
  FormulaLoop(
      FormulaOperands operands,
      int[] planes,
      BitSet stored,
      BitSet exports,
      boolean writesOutputs,
      boolean hoists) {
    this.operands = operands;
    this.planes = planes;
    this.stored = stored;
    this.exports = exports;
    this.writesOutputs = writesOutputs;
    this.hoists = hoists;
    signature = operands.signature;
    expression = signature.expression;
  }

  static int numberCount(FormulaOperands operands) {
    int scratch = operands.usesScratch ? 1 : 0;
    int blocks = operands.signature.hasBlocks ? 2 : 0;
    int sizes = 1 + blocks;
    int steps = (operands.arrays.length + scratch) * ((operands.strided ? 1 : 0) + blocks);
    return operands.directArrays + scratch + sizes + 2 * operands.numbers.length + steps;
  }

  @Override
  public Code write(Target target) {
    Storage arithmetic = Loop.storage(signature.arithmetic);
    boolean converts = false;
    for (int array = 0; array < operands.directArrays; array++) {
      converts |= storage(array) != arithmetic;
    }
    boolean isShort = signature.shortLanes > 0 && target.hasMasks(converts) && !operands.strided;
    int lanes = operands.strided ? SINGLE : isShort ? signature.shortLanes : WIDEST;
    Code code = new Code(target, arithmetic, signature.arithmetic.components(), lanes, converts);
    new Writer(code, isShort).write();
    return code;
  }

  private Storage storage(int array) {
    Precision type = signature.type(operands.arrays[array]);
    // BF16 is the one 16-bit type that is widened without any change to its bits.
    if (type.isNarrow() && signature.keepsBits()) {
      return Storage.BF16;
    }
    return type == Precision.INDEX ? Storage.F64 : Loop.storage(type);
  }

  private final class Writer {
    private final Code code;
    private final boolean isShort;
    private final int arrays = operands.arrays.length;

    /** Those of the arrays, and then that of the planes. They move from column to column. */
    private final Pointer[] tops = new Pointer[arrays + 1];

    private final Int[] rowSteps = new Int[tops.length];
    private final Int[] columnSteps = new Int[tops.length];
    private final Int[] itemJumps = new Int[tops.length];
    private final int moving = arrays + (operands.usesScratch ? 1 : 0);
    private final BitSet needed = new BitSet();
    private int factors;

    /** Where the vector that is being written begins in its group of columns. */
    private int inGroup;

    Writer(Code code, boolean isShort) {
      this.code = code;
      this.isShort = isShort;
    }

    void write() {
      openOperands();
      Int rows = code.number();
      Int columns = signature.hasBlocks ? code.number() : code.integer(1);
      Int items = signature.hasBlocks ? code.number() : code.integer(1);
      factors = code.reserve(2 * operands.numbers.length);
      for (int array = 0; array < moving; array++) {
        rowSteps[array] = operands.strided ? code.number() : code.integer(0);
        columnSteps[array] = signature.hasBlocks ? code.number() : code.integer(0);
        itemJumps[array] = signature.hasBlocks ? code.number() : code.integer(0);
      }
      findNeeded();
      StepValues numbers = hoisted(new StepValues(code, signature), Layout.NUMBER);
      if (isShort) {
        code.mask(rows.times(code.components()));
      } else if (signature.period > 0) {
        code.mask(code.integer(signature.period));
      }
      code.repeat(
          items,
          _ -> {
            code.repeat(
                columns,
                _ -> {
                  writeColumn(hoisted(numbers, Layout.SPREAD), rows);
                  advance(tops, columnSteps);
                });
            advance(tops, itemJumps);
          });
    }

    private void openOperands() {
      for (int array = 0; array < operands.directArrays; array++) {
        tops[array] = code.operand(storage(array));
      }
      // A pass without scratch that would use planes is only measured, and then written again.
      tops[arrays] =
          operands.usesScratch ? code.operand(Loop.storage(signature.arithmetic)) : tops[0];
      for (int array = operands.directArrays; array < arrays; array++) {
        tops[array] =
            tops[arrays].plus((array - operands.directArrays) * (long) PLANE_STEP).variable();
      }
    }

    private void findNeeded() {
      needed.or(exports);
      for (int result : writesOutputs ? expression.results() : List.<Integer>of()) {
        needed.set(result);
      }
      for (int step = needed.length() - 1; step >= 0; step--) {
        if (needed.get(step) && !stored.get(step)) {
          for (int operand : expression.steps().get(step).operands()) {
            needed.set(operand);
          }
        }
      }
    }

    /** Adds the inputs of a layout. An increment of 0 may be that of an output, so it is left. */
    private StepValues hoisted(StepValues outer, Layout layout) {
      StepValues values = new StepValues(outer);
      for (int index = 0; hoists && index < needed.length(); index++) {
        Step step = expression.steps().get(index);
        boolean isInput = step.operator() == Operator.INPUT;
        if (needed.get(index)
            && step.operands().isEmpty()
            && (isInput ? signature.layout(step.input()) : Layout.NUMBER) == layout
            && !(layout == Layout.SPREAD && operands.strided)) {
          values.keep(index, leaf(step, tops, code.vectorAt(code.integer(0))));
        }
      }
      return values;
    }

    private void advance(Pointer[] pointers, Int[] steps) {
      for (int array = 0; array < moving; array++) {
        pointers[array].advance(steps[array]);
      }
    }

    private void writeColumn(StepValues fixed, Int rows) {
      if (signature.period > 0) {
        for (inGroup = 0; inGroup < signature.period * code.lanes(); inGroup += code.lanes()) {
          writeSpan(fixed, tops, code.vectorAt(code.integer(inGroup)));
        }
        return;
      }
      if (isShort) {
        writeSpan(fixed, tops, new Span(code.integer(0), Span.MASKED));
        return;
      }
      Pointer[] at = tops.clone();
      for (int array = 0; array < moving && signature.hasBlocks; array++) {
        at[array] = tops[array].variable();
      }
      int unrolled = code.unrolled(needed.cardinality() <= MOST_UNROLLED_STEPS ? 4 : 1);
      if (operands.strided) {
        code.repeat(
            rows,
            new int[] {unrolled, 1},
            (_, steps) -> {
              for (int step = 0; step < steps; step++) {
                writeSpan(fixed, at, code.elementAt(code.integer(0)));
                advance(at, rowSteps);
              }
            });
        return;
      }
      Int length = rows.times(code.components()).variable();
      if (code.hasMasks() && writesOutputs && !operands.usesScratch) {
        code.ifLess(code.integer(SHORTEST_ALIGNED), length, () -> writeHead(fixed, at, length));
      }
      code.sweep(
          length,
          unrolled,
          spans -> {
            for (Span span : spans) {
              writeSpan(fixed, at, span);
            }
          });
    }

    /**
     * An array begins anywhere in a line of the cache, and a store across two lines costs twice.
     */
    private void writeHead(StepValues fixed, Pointer[] at, Int length) {
      Int head = at[operands.array(signature.operands() - 1)].distanceToLine();
      code.sweep(head, 1, spans -> writeSpan(fixed, at, spans.getFirst()));
      Int[] steps = new Int[moving];
      Arrays.setAll(steps, array -> isRun(array) ? head : code.integer(0));
      advance(at, steps);
      length.set(length.minus(head));
    }

    private boolean isRun(int array) {
      return signature.layout(operands.arrays[array]) == Layout.RUN;
    }

    private void writeSpan(StepValues fixed, Pointer[] at, Span span) {
      for (int array = 0; array < operands.directArrays; array++) {
        if (isRun(array) && isShort) {
          at[array].prefetchAfter(code.vectorAt(span.start()));
        } else if (signature.layout(operands.arrays[array]) == Layout.STRETCHED && inGroup == 0) {
          at[array].prefetchAfter(span);
        } else if (isRun(array)) {
          at[array].prefetchAfter(span);
        }
      }
      StepValues values = new StepValues(fixed);
      for (int index = 0; index < needed.length(); index++) {
        Step step = expression.steps().get(index);
        if (needed.get(index) && !stored.get(index) && !step.operands().isEmpty()) {
          for (int operand : step.operands()) {
            fetch(values, operand, at, span);
          }
          values.compute(index);
        }
        if (exports.get(index)) {
          fetch(values, index, at, span);
          plane(at, index).store(span, values.of(index));
        }
      }
      if (writesOutputs) {
        writeOutputs(values, at, span);
      }
    }

    private Pointer plane(Pointer[] at, int step) {
      return at[arrays].plus((long) planes[step] * PLANE_STEP);
    }

    private void fetch(StepValues values, int step, Pointer[] at, Span span) {
      if (!values.has(step)) {
        values.set(
            step,
            stored.get(step)
                ? plane(at, step).load(span)
                : leaf(expression.steps().get(step), at, span));
      }
    }

    private Vec leaf(Step step, Pointer[] at, Span span) {
      if (step.operator() == Operator.CONSTANT) {
        return code.constant(step.value());
      }
      int input = step.input();
      if (signature.layout(input) == Layout.NUMBER) {
        int index = factors + 2 * Arrays.binarySearch(operands.numbers, input);
        Vec real = code.factorAt(index);
        return signature.type(input).isComplex() ? real.blended(1, code.factorAt(index + 1)) : real;
      }
      Pointer array = at[operands.array(input)];
      int period = signature.period;
      if (signature.layout(input) == Layout.STRETCHED) {
        return array
            .load(code.vectorAt(code.integer(0)))
            .permuted(lane -> (inGroup + lane) / period);
      } else if (signature.layout(input) == Layout.REPEATED) {
        return array
            .load(new Span(code.integer(0), Span.MASKED))
            .permuted(lane -> (inGroup + lane) % period);
      }
      return Elements.conjugated(
          signature.layout(input) == Layout.SPREAD
              ? Elements.broadcast(code, array)
              : array.load(span),
          signature.isConjugate(input));
    }

    private void writeOutputs(StepValues values, Pointer[] at, Span span) {
      List<Vec> results = new ArrayList<>();
      for (int step : expression.results()) {
        fetch(values, step, at, span);
        boolean toComplex = signature.type(expression.inputs() + results.size()).isComplex();
        results.add(toComplex ? values.asComplex(step) : values.of(step));
      }
      for (int result = 0; result < results.size(); result++) {
        int output = expression.inputs() + result;
        Pointer array = at[operands.array(output)];
        if (signature.type(output) == Precision.INDEX) {
          array.storeBits(span, asInteger(results.get(result)));
        } else if (signature.keepsBits()) {
          array.storeBits(span, results.get(result));
        } else {
          array.store(span, results.get(result));
        }
      }
    }

    /** In a sum with this double, a whole number fills the low bits. */
    private Vec asInteger(Vec whole) {
      double rounder = 0x1.8p52;
      return whole
          .plus(code.constant(rounder))
          .plusBits(whole.bitsLike(-Double.doubleToLongBits(rounder)));
    }
  }
}
