package dev.jetblast.internal.cpu;

import static java.lang.foreign.MemorySegment.NULL;

import dev.jetblast.internal.cpu.code.Kernel;
import dev.jetblast.internal.cpu.kernel.Block;
import dev.jetblast.internal.cpu.kernel.FormulaPlan;
import dev.jetblast.internal.cpu.kernel.Kernels;
import dev.jetblast.internal.operation.Argument;
import dev.jetblast.internal.operation.Elementwise;
import dev.jetblast.internal.operation.Expression;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.View;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The short way to the kernel of a formula on numbers and up to three vectors of one type, as all
 * of level 1 is. It halves the time of a call such as axpy on a few elements. The kernels are those
 * of {@link CpuFormula}.
 */
@SuppressWarnings({"ReferenceEquality", "EnumOrdinal"}) // Both only find a kernel again.
final class BriefFormulas {
  private static final int SLOTS = 256;

  // A key has a digit for each operand: which of the vectors it is, or else the kind of number.
  private static final int DIGIT_BITS = 3;
  private static final int REAL = 3;
  private static final int COMPLEX = 4;

  /** Without a kernel if the formula needs several, or scratch. */
  private record Entry(Expression expression, long key, @Nullable Kernel kernel) {}

  /** An entry's fields are final, so a thread that sees it sees all of it. */
  private static final @Nullable Entry[] RECENT = new Entry[SLOTS];

  private BriefFormulas() {}

  /** Runs an operation on one column if it is of that kind, and says whether it did. */
  static boolean run(Elementwise operation, Call call) {
    List<Argument> inputs = operation.inputs();
    List<View> outputs = operation.outputs();
    Precision type = operation.shape().precision();
    View x = null;
    View y = null;
    View z = null;
    long key = 0;
    int values = 0;
    boolean strided = false;
    long odd = operation.shape().rows();
    int inputCount = inputs.size();
    for (int index = 0, count = inputCount + outputs.size(); index < count; index++) {
      Argument operand = index < inputCount ? inputs.get(index) : outputs.get(index - inputCount);
      if (operand instanceof Argument.Value value) {
        key = key << DIGIT_BITS | (value.isComplex() ? COMPLEX : REAL);
        values++;
      } else if (operand instanceof View view && isPlain(view, type)) {
        x = x == null ? view : x;
        y = y == null && view != x ? view : y;
        z = z == null && view != x && view != y ? view : z;
        if (view != x && view != y && view != z) {
          return false;
        }
        key = key << DIGIT_BITS | (view == x ? 0 : view == y ? 1 : 2);
        strided |= view.rowStride() != 1;
        odd |= view.offset();
      } else {
        return false;
      }
    }
    // Runs of 16-bit elements that are only moved go as half as many of F32.
    boolean inPairs =
        type.isNarrow()
            && !strided
            && values == 0
            && odd % 2 == 0
            && operation.expression().onlyMoves()
            && Kernels.TARGET.isMachineCode();
    type = inPairs ? Precision.F32 : type;
    Kernel kernel = find(operation, type, strided, key);
    if (kernel == null || x == null) {
      return false;
    }

    // The order is that of FormulaPlan.run.
    int vectors = z != null ? 3 : y != null ? 2 : 1;
    long[] numbers = new long[vectors + 1 + 2 * values + (strided ? vectors : 0)];
    int halving = inPairs ? 1 : 0;
    numbers[vectors] = operation.shape().rows() >> halving;
    int next = vectors + 1;
    for (int index = 0; next <= vectors + 2 * values; index++) {
      if (inputs.get(index) instanceof Argument.Value value) {
        numbers[next++] = Kernel.factor(value.real());
        numbers[next++] = Kernel.factor(value.imaginary());
      }
    }
    for (int index = 0; index < vectors; index++) {
      View view = index == 2 && z != null ? z : index == 1 && y != null ? y : x;
      numbers[index] = (view.offset() * type.components()) >> halving;
      if (strided) {
        numbers[next++] = view.rowStride() * type.components();
      }
    }
    kernel.run(
        call.segment(x.memory()),
        y == null ? NULL : call.segment(y.memory()),
        z == null ? NULL : call.segment(z.memory()),
        numbers);
    return true;
  }

  private static boolean isPlain(View view, Precision type) {
    return view.precision() == type && !view.conjugate() && view.batch().startBits() == 0;
  }

  private static @Nullable Kernel find(
      Elementwise operation, Precision type, boolean strided, long digits) {
    Expression expression = operation.expression();
    long key = (digits << 4 | type.ordinal()) << 1 | (strided ? 1 : 0);
    int slot = (int) (((key + expression.hashCode()) * 0x9E3779B97F4A7C15L) >>> 56) % SLOTS;
    Entry entry = RECENT[slot];
    if (entry == null || entry.key != key || !entry.expression.equals(expression)) {
      entry = new Entry(expression, key, compile(operation, type, strided, digits));
      RECENT[slot] = entry;
    }
    return entry.kernel;
  }

  /** Plans for stand-ins, since the kernel must serve any vectors with the same key. */
  private static @Nullable Kernel compile(
      Elementwise operation, Precision type, boolean strided, long digits) {
    @Nullable Block[] blocks = new Block[operation.inputs().size() + operation.outputs().size()];
    for (int index = 0; index < blocks.length; index++) {
      long digit = (digits >> (DIGIT_BITS * (blocks.length - 1 - index))) & ((1 << DIGIT_BITS) - 1);
      blocks[index] =
          digit < REAL ? new Block(NULL, type, digit, strided ? 2 : 1, 0, 0, false) : null;
    }
    return FormulaPlan.of(
            operation.expression(), operation.arithmetic(), operation.inputs(), blocks, 2, 1, 1)
        .onlyKernel();
  }
}
