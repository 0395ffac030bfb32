package dev.jetblast.internal.cpu.formula;

import static dev.jetblast.internal.cpu.formula.FormulaOperands.PLANE;
import static dev.jetblast.internal.cpu.formula.FormulaOperands.PLANE_STEP;
import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.util.Objects.requireNonNull;

import dev.jetblast.internal.cpu.code.Kernel;
import dev.jetblast.internal.cpu.kernel.Block;
import dev.jetblast.internal.cpu.kernel.CopyLoop;
import dev.jetblast.internal.cpu.kernel.Kernels;
import dev.jetblast.internal.cpu.kernel.Key;
import dev.jetblast.internal.operation.Argument;
import dev.jetblast.internal.operation.Expression;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Scalar;
import java.lang.foreign.MemorySegment;
import java.util.LinkedHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A compiled formula: its {@link FormulaPasses passes}, and the copies around them. */
final class FormulaPlan {
  private static final int MOST_KEPT = 1024;
  private static final int RECENT_BITS = 9;

  /** The least recently used is first. */
  private static final LinkedHashMap<FormulaSignature, FormulaPlan> KEPT =
      new LinkedHashMap<>(64, 0.75f, true);

  /**
   * Lets most calls skip the lock. A plan's fields are final, so any thread may use one it sees.
   */
  private static final @Nullable FormulaPlan[] RECENT = new FormulaPlan[1 << RECENT_BITS];

  private final FormulaSignature signature;
  private final FormulaOperands operands;
  private final FormulaPasses.Pass[] passes;
  private final int planes;
  private final int numberCount;

  private FormulaPlan(FormulaSignature signature) {
    this.signature = signature;
    FormulaPasses cut = FormulaPasses.of(signature);
    operands = cut.operands;
    passes = cut.compile();
    planes = cut.planes();
    numberCount = FormulaLoop.numberCount(operands);
  }

  /**
   * Finds or compiles the plan for a call.
   *
   * @param blocks the inputs and then the outputs. A number has none. An input of {@link
   *     Precision#INDEX} without memory stands for the positions of its own elements.
   */
  static FormulaPlan of(
      Expression expression,
      Precision arithmetic,
      List<Argument> inputs,
      @Nullable Block[] blocks,
      long rows,
      long columns,
      long items) {
    return of(
        new FormulaSignature(expression, arithmetic, inputs, blocks, rows, columns, items, 0));
  }

  /**
   * The same for real columns that are shorter than a vector. As many of them as a vector has lanes
   * are a group, which fills whole vectors and counts as one column of the blocks. An operand has
   * no gaps, or is broadcast.
   */
  static FormulaPlan ofGroups(
      Expression expression,
      Precision arithmetic,
      List<Argument> inputs,
      @Nullable Block[] blocks,
      int rows) {
    long height = (long) rows * Kernels.lanes(arithmetic);
    return of(new FormulaSignature(expression, arithmetic, inputs, blocks, height, 2, 1, rows));
  }

  private static FormulaPlan of(FormulaSignature signature) {
    int slot = Key.hash(signature.hashCode(), RECENT_BITS);
    FormulaPlan plan = RECENT[slot];
    if (plan == null || !plan.signature.equals(signature)) {
      plan = find(signature);
      RECENT[slot] = plan;
    }
    return plan;
  }

  private static synchronized FormulaPlan find(FormulaSignature signature) {
    FormulaPlan plan = KEPT.get(signature);
    if (plan == null) {
      plan = new FormulaPlan(signature);
      KEPT.put(signature, plan);
      if (KEPT.size() > MOST_KEPT) {
        KEPT.pollFirstEntry();
      }
    }
    return plan;
  }

  /** The elements of scratch that a run needs, which may be 0. */
  long scratchElements() {
    return (long) planes * PLANE_STEP / signature.arithmetic.components();
  }

  /** The kernel, if one does all the work on the operands where they lie. */
  @Nullable Kernel onlyKernel() {
    return operands.usesScratch ? null : passes[0].kernel();
  }

  /** The most elements of one run, if it needs scratch. */
  int tileElements() {
    return PLANE / signature.arithmetic.components();
  }

  /** Whether tiles should be square. */
  boolean transposes() {
    return operands.transposes;
  }

  /** Evaluates a tile of the call that it was found for, which may be all of it. */
  void run(
      List<Argument> inputs,
      @Nullable Block[] blocks,
      MemorySegment scratch,
      long rows,
      long columns,
      long items) {
    long[] numbers = new long[numberCount];
    int next = operands.directArrays + (operands.usesScratch ? 1 : 0);
    numbers[next++] = rows;
    if (signature.hasBlocks) {
      numbers[next++] = columns;
      numbers[next++] = items;
    }
    for (int input : operands.numbers) {
      if (inputs.get(input) instanceof Argument.Value value) {
        numbers[next] = Kernel.factor(value.real());
        numbers[next + 1] = Kernel.factor(value.imaginary());
      }
      next += 2;
    }
    for (int array = 0; array < operands.directArrays; array++) {
      Block block = block(blocks, array);
      numbers[array] = block.position();
      next = putSteps(numbers, next, block, columns);
    }
    if (operands.usesScratch) {
      runStaged(blocks, scratch, numbers, next, rows, columns, items);
    } else {
      run(requireNonNull(passes[0].kernel()), blocks, scratch, numbers);
    }
  }

  private Block block(@Nullable Block[] blocks, int array) {
    return requireNonNull(blocks[operands.arrays[array]]);
  }

  private int putSteps(long[] numbers, int index, Block block, long columns) {
    int next = index;
    if (operands.strided) {
      numbers[next++] = block.rowStep();
    }
    if (signature.hasBlocks) {
      numbers[next++] = block.columnStep();
      numbers[next++] = block.itemStep() - columns * block.columnStep();
    }
    return next;
  }

  private void run(Kernel kernel, @Nullable Block[] blocks, MemorySegment scratch, long[] numbers) {
    kernel.run(
        segment(blocks, 0, scratch),
        segment(blocks, 1, scratch),
        segment(blocks, 2, scratch),
        segment(blocks, 3, scratch),
        segment(blocks, 4, scratch),
        numbers);
  }

  private MemorySegment segment(@Nullable Block[] blocks, int array, MemorySegment scratch) {
    int direct = operands.directArrays;
    return array < direct ? block(blocks, array).data() : array == direct ? scratch : NULL;
  }

  private void runStaged(
      @Nullable Block[] blocks,
      MemorySegment scratch,
      long[] numbers,
      int firstStep,
      long rows,
      long columns,
      long items) {
    Precision arithmetic = signature.arithmetic;
    Block first = new Block(scratch, arithmetic, 0, 1, rows, rows * columns, false);
    int next = firstStep;
    for (int array = operands.directArrays; array < operands.arrays.length; array++) {
      Block plane = plane(first, array);
      if (operands.arrays[array] < signature.expression.inputs()) {
        plane = stage(block(blocks, array), plane, rows, columns, items);
      }
      next = putSteps(numbers, next, plane, columns);
    }
    putSteps(numbers, next, first, columns);
    for (FormulaPasses.Pass pass : passes) {
      Kernel kernel = pass.kernel();
      if (kernel != null) {
        run(kernel, blocks, scratch, numbers);
      }
      pass.applyFunction(scratch, rows * columns * items * arithmetic.components());
    }
    for (int output = signature.expression.inputs(); output < blocks.length; output++) {
      if (!operands.isDirect(output)) {
        Block plane = plane(first, operands.array(output));
        unstage(plane, requireNonNull(blocks[output]), rows, columns, items);
      }
    }
  }

  private Block plane(Block first, int array) {
    int index = array - operands.directArrays;
    return first.at((long) index * PLANE_STEP / signature.arithmetic.components(), 0);
  }

  /** Copies an input, but what is broadcast only once. Kernels see to conjugates themselves. */
  private static Block stage(Block given, Block plane, long rows, long columns, long items) {
    Block source = given.conjugate() ? given.conjugated() : given;
    long height = source.rowStride() == 0 ? 1 : rows;
    long width = source.columnStride() == 0 ? 1 : columns;
    long depth = source.itemStride() == 0 ? 1 : items;
    Block target = plane.withStrides(1, height, height * width);
    boolean doubled = plane.precision().isComplex() && !source.precision().isComplex();
    for (int part = 0; part < (doubled ? 2 : 1); part++) {
      Block to = doubled ? target.part(part) : target;
      if (source.precision() == Precision.INDEX) {
        convertIndices(source, to, height, width, depth);
      } else {
        CopyLoop.copy(Scalar.ONE, source, to, height, width, depth);
      }
    }
    return plane.withStrides(
        height == 1 ? 0 : 1, width == 1 ? 0 : height, depth == 1 ? 0 : height * width);
  }

  private static void convertIndices(Block source, Block to, long rows, long columns, long items) {
    boolean stored = source.data().byteSize() > 0;
    for (long line = 0; line < columns * items; line++) {
      long from = source.at(0, line % columns, line / columns).start();
      long start = to.at(0, line % columns, line / columns).start();
      for (long row = 0; row < rows; row++) {
        long place = from + row * source.rowStride();
        long index = stored ? source.data().getAtIndex(JAVA_LONG_UNALIGNED, place) : place;
        to.precision().store(to.data(), start + row * to.rowStride(), (double) index);
      }
    }
  }

  private static void unstage(Block plane, Block output, long rows, long columns, long items) {
    boolean doubled = plane.precision().isComplex() && !output.precision().isComplex();
    Block source = doubled ? plane.part(0) : plane;
    if (output.rowStride() != 1 && output.columnStride() == 1) {
      CopyLoop.copy(Scalar.ONE, source.transposed(), output.transposed(), columns, rows, items);
    } else {
      CopyLoop.copy(Scalar.ONE, source, output, rows, columns, items);
    }
  }
}
