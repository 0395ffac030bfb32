package dev.jetblast.internal.cpu.formula;

import static java.lang.foreign.MemorySegment.NULL;

import dev.jetblast.internal.cpu.kernel.Block;
import dev.jetblast.internal.cpu.kernel.Kernels;
import dev.jetblast.internal.cpu.runtime.Call;
import dev.jetblast.internal.cpu.runtime.Operand;
import dev.jetblast.internal.cpu.runtime.Pieces;
import dev.jetblast.internal.cpu.runtime.Scratch;
import dev.jetblast.internal.operation.Argument;
import dev.jetblast.internal.operation.Expression;
import dev.jetblast.internal.operation.GemmEpilogue;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.View;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An expression bound to its operands in host memory. It runs on one thread. */
public final class CpuFormula {
  /** The rows of a tile of which some operand is transposed. */
  static final int SQUARE_SIDE = 32;

  /** Fewer short columns do not repay a kernel that takes several at a time. */
  private static final int FEWEST_GROUPED = 256;

  private static final Block ROWS = new Block(NULL, Precision.INDEX, 0, 1, 0, 0, false);

  private final Call call;
  private final Expression expression;
  private final Precision arithmetic;
  private final List<Argument> inputs;

  /** The inputs and then the outputs; null for a number. */
  private final @Nullable Block[] blocks;

  /** The inputs matter only where they are numbers. */
  CpuFormula(
      Call call,
      Expression expression,
      Precision arithmetic,
      List<Argument> inputs,
      @Nullable Block... blocks) {
    this.call = call;
    this.expression = expression;
    this.arithmetic = arithmetic;
    this.inputs = inputs;
    this.blocks = blocks;
  }

  /** Takes the operands, which only the calling thread may do. The outputs may be set later. */
  public static CpuFormula of(
      Call call,
      Expression expression,
      Precision arithmetic,
      List<Argument> inputs,
      List<View> outputs) {
    int count = inputs.size();
    @Nullable Block[] blocks = new Block[count + expression.results().size()];
    for (int index = 0; index < count; index++) {
      Argument input = inputs.get(index);
      if (input instanceof View view && expression.reads(index)) {
        blocks[index] = call.block(view);
      } else if (input == Argument.Implicit.ROW || input == Argument.Implicit.COLUMN) {
        blocks[index] = input == Argument.Implicit.ROW ? ROWS : ROWS.transposed();
      }
    }
    for (int index = 0; index < outputs.size(); index++) {
      blocks[count + index] = call.block(outputs.get(index));
    }
    return new CpuFormula(call, expression, arithmetic, inputs, blocks);
  }

  /** An epilogue that finds the product in c. */
  public static CpuFormula inPlace(Call call, GemmEpilogue epilogue, View c) {
    CpuFormula formula =
        of(call, epilogue.expression(), c.precision(), epilogue.inputs(), List.of(c));
    formula.blocks[0] = formula.blocks[formula.blocks.length - 1];
    return formula;
  }

  /** About the time that a core takes for an element. */
  static double nanos(Expression expression, View shape) {
    double pass = shape.rowStride() == 1 ? Pieces.nanos(shape.precision()) : 1;
    return pass * Math.max(1, expression.cost() / 8.0);
  }

  /** Whether items can be taken several at a time. */
  public static boolean isEvenlySpaced(List<? extends Argument> operands) {
    for (Argument operand : operands) {
      if (operand instanceof View view && !new Operand(view, NULL).isEvenlySpaced()) {
        return false;
      }
    }
    return true;
  }

  /** This formula on another item of the batch. Pass the outputs that it was made with. */
  public CpuFormula item(long item, List<View> outputs) {
    if (item == 0) {
      return this;
    }
    @Nullable Block[] moved = blocks.clone();
    for (int index = 0; index < inputs.size() + outputs.size(); index++) {
      Block block = blocks[index];
      Argument operand =
          index < inputs.size() ? inputs.get(index) : outputs.get(index - inputs.size());
      if (block != null && operand instanceof View view) {
        moved[index] = new Operand(view, block.data()).block(item);
      }
    }
    return with(moved);
  }

  public CpuFormula at(long row, long column) {
    return at(row, column, 0);
  }

  public CpuFormula at(long row, long column, long item) {
    return (row | column | item) == 0 ? this : with(blocksAt(row, column, item));
  }

  public CpuFormula transposed() {
    @Nullable Block[] changed = blocks.clone();
    for (int index = 0; index < changed.length; index++) {
      Block block = blocks[index];
      changed[index] = block == null ? null : block.transposed();
    }
    return with(changed);
  }

  public Call call() {
    return call;
  }

  @Nullable Block operand(int index) {
    return blocks[index];
  }

  /** The same with another block for one operand. Outputs are counted from -1 for the last. */
  public CpuFormula with(int index, Block block) {
    @Nullable Block[] changed = blocks.clone();
    changed[Math.floorMod(index, changed.length)] = block;
    return with(changed);
  }

  private CpuFormula with(@Nullable Block[] changed) {
    return new CpuFormula(call, expression, arithmetic, inputs, changed);
  }

  private @Nullable Block[] blocksAt(long row, long column, long item) {
    @Nullable Block[] moved = new Block[blocks.length];
    for (int index = 0; index < moved.length; index++) {
      Block block = blocks[index];
      moved[index] = block == null ? null : block.at(row, column, item);
    }
    return moved;
  }

  /** Evaluates a piece that suits one call of a kernel. */
  public void run(long rows, long columns, long items) {
    if (rows == 1 && columns > 1) {
      transposed().run(/* rows= */ columns, /* columns= */ 1, items);
      return;
    }
    FormulaPlan plan = FormulaPlan.of(expression, arithmetic, inputs, blocks, rows, columns, items);
    if (plan.scratchElements() > 0) {
      runInTiles(plan, rows, columns, items);
      return;
    }
    long done = columns >= FEWEST_GROUPED && items == 1 ? runInGroups(rows, columns) : 0;
    plan.run(inputs, done == 0 ? blocks : blocksAt(0, done, 0), NULL, rows, columns - done, items);
  }

  /** Takes the first columns in groups that fill whole vectors if it can, and returns how many. */
  private long runInGroups(long rows, long columns) {
    int lanes = Kernels.lanes(arithmetic);
    if (rows == 1 || rows >= lanes || arithmetic.isComplex() || !Kernels.TARGET.isMachineCode()) {
      return 0;
    }

    @Nullable Block[] groups = new Block[blocks.length];
    for (int index = 0; index < groups.length; index++) {
      Block block = blocks[index];
      if (block != null && !suitsGroups(block, rows, index >= inputs.size())) {
        return 0;
      } else if (block != null) {
        groups[index] = block.withStrides(block.rowStride(), lanes * block.columnStride(), 0);
      }
    }
    FormulaPlan plan = FormulaPlan.ofGroups(expression, arithmetic, inputs, groups, (int) rows);
    if (plan.scratchElements() > 0) {
      return 0;
    }
    plan.run(inputs, groups, NULL, rows * lanes, columns / lanes, 1);
    return columns & -lanes;
  }

  private boolean suitsGroups(Block block, long rows, boolean isOutput) {
    boolean compact = block.rowStride() == 1 && block.columnStride() == rows;
    boolean broadcast =
        block.rowStride() >= 0
            && block.columnStride() >= 0
            && block.rowStride() + block.columnStride() <= 1;
    return (compact || (broadcast && !isOutput))
        && Kernels.TARGET.hasMasks(block.precision() != arithmetic);
  }

  private void runInTiles(FormulaPlan plan, long rows, long columns, long items) {
    long room = plan.tileElements();
    long height = Math.min(rows, plan.transposes() ? room / Math.min(columns, SQUARE_SIDE) : room);
    long width = Math.min(columns, room / height);
    long depth = room / (height * width);
    try (Scratch scratch = Scratch.take(call, arithmetic, plan.scratchElements())) {
      for (long item = 0; item < items; item += depth) {
        for (long column = 0; column < columns; column += width) {
          for (long row = 0; row < rows; row += height) {
            plan.run(
                inputs,
                at(row, column, item).blocks,
                scratch.vector(arithmetic).data(),
                Math.min(height, rows - row),
                Math.min(width, columns - column),
                Math.min(depth, items - item));
          }
        }
      }
    }
  }
}
