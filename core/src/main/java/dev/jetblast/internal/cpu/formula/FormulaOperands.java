package dev.jetblast.internal.cpu.formula;

import dev.jetblast.internal.cpu.code.Kernel;
import dev.jetblast.internal.cpu.formula.FormulaSignature.Layout;
import dev.jetblast.internal.operation.Precision;
import java.util.Arrays;

/**
 * How the kernels of a formula reach its arrays. Most are direct: taken where they lie. The others
 * are staged: copied to or from a plane of scratch. Each plane holds a tile of the arithmetic type,
 * and further planes carry values from one kernel to the next.
 */
final class FormulaOperands {
  /** The components that a plane holds. */
  static final int PLANE = 1024;

  /** The distance between planes, which spreads them over the sets of the cache. */
  static final int PLANE_STEP = PLANE + 80;

  final FormulaSignature signature;

  /** The direct arrays and then the staged ones. An array that is given twice is listed once. */
  final int[] arrays;

  final int directArrays;

  /** The inputs that are numbers. */
  final int[] numbers;

  final boolean usesScratch;

  /** Whether kernels go element by element, with any increments. */
  final boolean strided;

  /** Whether some array is staged to transpose it. */
  final boolean transposes;

  /**
   * Sorts the operands.
   *
   * @param severalKernels whether scratch is needed even if nothing is staged
   */
  FormulaOperands(FormulaSignature signature, boolean severalKernels) {
    this.signature = signature;
    int[] direct = new int[signature.operands()];
    int[] staged = new int[direct.length];
    int[] scalars = new int[direct.length];
    int directCount = 0;
    int stagedCount = 0;
    int scalarCount = 0;
    for (int operand = 0; operand < direct.length; operand++) {
      if (signature.layout(operand) == Layout.NUMBER) {
        scalars[scalarCount++] = operand;
      } else if (signature.firstAlike(operand) == operand && mustBeStaged(operand)) {
        staged[stagedCount++] = operand;
      } else if (signature.firstAlike(operand) == operand) {
        direct[directCount++] = operand;
      }
    }
    usesScratch = severalKernels || stagedCount > 0 || directCount > Kernel.MOST_OPERANDS;
    directArrays = Math.min(directCount, Kernel.MOST_OPERANDS - (usesScratch ? 1 : 0));
    arrays = Arrays.copyOf(direct, directCount + stagedCount);
    System.arraycopy(staged, 0, arrays, directCount, stagedCount);
    numbers = Arrays.copyOf(scalars, scalarCount);
    boolean anyStrided = false;
    boolean anyTransposed = false;
    for (int operand = 0; operand < direct.length; operand++) {
      Layout layout = signature.layout(operand);
      if (layout == Layout.STRIDED || layout == Layout.TRANSPOSED) {
        anyStrided |= isDirect(operand);
        anyTransposed |= layout == Layout.TRANSPOSED;
      }
    }
    strided = anyStrided;
    transposes = anyTransposed;
  }

  /** Complex kernels keep a real number in both lanes of an element, which takes a copy. */
  private boolean mustBeStaged(int operand) {
    Precision type = signature.type(operand);
    return (type == Precision.INDEX && operand < signature.expression.inputs())
        || type.isComplex() != signature.arithmetic.isComplex()
        || (signature.layout(operand) == Layout.TRANSPOSED
            && !(type.isNarrow() && signature.keepsBits()));
  }

  /** The place of an operand among the {@link #arrays}. */
  int array(int operand) {
    int place = 0;
    while (arrays[place] != signature.firstAlike(operand)) {
      place++;
    }
    return place;
  }

  boolean isDirect(int operand) {
    return array(operand) < directArrays;
  }

  int stagedArrays() {
    return arrays.length - directArrays;
  }
}
