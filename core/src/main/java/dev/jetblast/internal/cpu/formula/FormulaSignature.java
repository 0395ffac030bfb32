package dev.jetblast.internal.cpu.formula;

import dev.jetblast.internal.cpu.code.Kernel;
import dev.jetblast.internal.cpu.kernel.Block;
import dev.jetblast.internal.cpu.kernel.Kernels;
import dev.jetblast.internal.operation.Argument;
import dev.jetblast.internal.operation.Expression;
import dev.jetblast.internal.operation.Precision;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that the kernels of a formula know at compile time. It is made at each call, so each operand
 * is packed into one integer. The operands are the inputs and then the outputs.
 */
@SuppressWarnings("EnumOrdinal") // A signature does not outlive the process.
final class FormulaSignature {
  /** How the elements of an operand's column lie. */
  enum Layout {
    /** There is nothing to read, or the number is one of the call's. */
    NUMBER,
    RUN,
    /** One element stands for the whole column. */
    SPREAD,
    /** The rows are runs, and long enough to be transposed in registers. */
    TRANSPOSED,
    STRIDED,
    /** In a group of columns, this one column stands for them all. */
    REPEATED,
    /** In a group of columns, this has an element for each. */
    STRETCHED
  }

  private static final Layout[] LAYOUTS = Layout.values();
  private static final Precision[] TYPES = Precision.values();
  private static final int SHORTEST_TRANSPOSED = 4;

  // Where the fields of an operand begin. Each has as many bits as lie below the next.
  private static final int TYPE = 3;
  private static final int CONJUGATE = 7;
  private static final int FIRST_ALIKE = 8;

  final Expression expression;
  final Precision arithmetic;

  /** Whether there are several columns or items. */
  final boolean hasBlocks;

  /** The lanes of a vector that holds a whole column, or 0 if columns are longer than any. */
  final int shortLanes;

  /** If columns are taken in groups, their rows; else 0. */
  final int period;

  private final int[] operands;
  private final int hash;

  /**
   * Describes a call.
   *
   * @param blocks null for an input that is a number
   * @param period see {@link FormulaPlan#ofGroups}
   */
  FormulaSignature(
      Expression expression,
      Precision arithmetic,
      List<Argument> inputs,
      @Nullable Block[] blocks,
      long rows,
      long columns,
      long items,
      int period) {
    this.period = period;
    this.expression = expression;
    this.arithmetic = arithmetic;
    hasBlocks = columns > 1 || items > 1;
    shortLanes = hasBlocks ? Kernels.lanesThatHold(arithmetic, rows) : 0;
    operands = new int[blocks.length];
    int mixed = expression.hashCode() + shortLanes + (hasBlocks ? 1 : 0) + 32 * period;
    for (int index = 0; index < blocks.length; index++) {
      Block block = blocks[index];
      if (block == null) {
        Precision type = inputs.get(index).isComplex() ? Precision.C64 : Precision.F64;
        operands[index] = type.ordinal() << TYPE | index << FIRST_ALIKE;
      } else {
        operands[index] =
            layoutOf(block, index >= inputs.size(), rows, columns).ordinal()
                | block.precision().ordinal() << TYPE
                | (block.conjugate() ? 1 : 0) << CONJUGATE
                | firstAlike(blocks, block) << FIRST_ALIKE;
      }
      mixed = 31 * mixed + operands[index];
    }
    hash = mixed;
  }

  private Layout layoutOf(Block block, boolean isOutput, long rows, long columns) {
    if (period > 0 && (block.rowStride() == 0) != (block.columnStride() == 0)) {
      return block.rowStride() == 0 ? Layout.STRETCHED : Layout.REPEATED;
    }
    if (block.rowStride() == 1 || rows == 1) {
      return Layout.RUN;
    }
    if (block.rowStride() == 0) {
      return isOutput ? Layout.STRIDED : Layout.SPREAD;
    }
    return block.columnStride() == 1 && Math.min(rows, columns) >= SHORTEST_TRANSPOSED
        ? Layout.TRANSPOSED
        : Layout.STRIDED;
  }

  private static int firstAlike(@Nullable Block[] blocks, Block block) {
    int index = 0;
    while (!block.liesWhere(blocks[index])) {
      index++;
    }
    return index;
  }

  int operands() {
    return operands.length;
  }

  Layout layout(int operand) {
    return LAYOUTS[operands[operand] & ((1 << TYPE) - 1)];
  }

  Precision type(int operand) {
    return TYPES[(operands[operand] & ((1 << CONJUGATE) - 1)) >> TYPE];
  }

  boolean isConjugate(int operand) {
    return (operands[operand] >> CONJUGATE & 1) == 1;
  }

  /** The first operand with the same elements, which may be the operand itself. */
  int firstAlike(int operand) {
    return operands[operand] >> FIRST_ALIKE;
  }

  /** Whether it only moves elements of one type, so that even a NaN should keep its bits. */
  boolean keepsBits() {
    boolean oneType = expression.onlyMoves() && type(0).arithmetic() == arithmetic;
    for (int operand = 0; operand < operands.length; operand++) {
      oneType &= type(operand) == type(0) && layout(operand) != Layout.NUMBER;
    }
    // With more operands some may be staged, and so converted.
    return oneType && type(0) != Precision.INDEX && operands.length <= Kernel.MOST_OPERANDS;
  }

  boolean[] complexSteps() {
    long complexInputs = 0;
    for (int input = 0; input < expression.inputs(); input++) {
      complexInputs |= type(input).isComplex() ? 1L << input : 0;
    }
    return expression.complexSteps(complexInputs);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof FormulaSignature that
        && expression.equals(that.expression)
        && arithmetic == that.arithmetic
        && hasBlocks == that.hasBlocks
        && shortLanes == that.shortLanes
        && period == that.period
        && Arrays.equals(operands, that.operands);
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
