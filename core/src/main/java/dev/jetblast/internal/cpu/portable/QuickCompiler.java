package dev.jetblast.internal.cpu.portable;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Instruction;
import dev.jetblast.internal.cpu.code.Span;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;

/**
 * HotSpot's C1 runs out of registers when it adds profiling to a long kernel of the Vector API. If
 * it has already compiled that kernel without a profile, the kernel is never optimised, and stays
 * fifty times too slow. So long kernels go from the interpreter straight to the optimising
 * compiler. Shorter ones must not, since that compiler does better with C1's profiles.
 */
final class QuickCompiler {
  /**
   * This and the weights are fitted to 850 kernels, and catch 51 of the 55 that JDK 25 gives up on.
   */
  private static final int MOST_WEIGHT = 72;

  private QuickCompiler() {}

  static boolean mayGiveUpOn(Code code) {
    return code.instructions().stream().mapToInt(step -> weight(step, code.lanes())).sum()
        > MOST_WEIGHT;
  }

  /** The code that C1 inlines for an access, in loads of a whole vector. */
  private static int weight(Instruction step, int lanes) {
    return switch (step.op()) {
      case LOAD, STORE ->
          step.lanes() == Span.MASKED ? 12 : step.lanes() < lanes ? 1 + 2 * step.lanes() : 1;
      case BROADCAST -> 3;
      default -> 0;
    };
  }

  /** C1 refuses at once a method whose handler is also reached by a jump. This one never runs. */
  static void keepOut(CodeBuilder out) {
    Label start = out.newBoundLabel();
    Label handler = out.newLabel();
    Label body = out.newLabel();
    out.aload(Locals.NUMBERS).arraylength().ifge(body).aconst_null().goto_(handler);
    out.labelBinding(handler).athrow().labelBinding(body);
    out.exceptionCatchAll(start, handler, handler);
  }
}
