package dev.jetblast.internal.cpu.formula;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Int;
import dev.jetblast.internal.cpu.code.Kernel;
import dev.jetblast.internal.cpu.code.Pointer;
import dev.jetblast.internal.cpu.code.Span;
import dev.jetblast.internal.cpu.code.Target;
import dev.jetblast.internal.cpu.code.Vec;
import dev.jetblast.internal.cpu.kernel.Elements;
import dev.jetblast.internal.cpu.kernel.KernelCache;
import dev.jetblast.internal.cpu.kernel.Key;
import dev.jetblast.internal.cpu.kernel.Loop;
import dev.jetblast.internal.operation.Operator;
import dev.jetblast.internal.operation.Precision;
import java.lang.foreign.MemorySegment;

/**
 * Applies a transcendental function to a run of scratch. The few arguments that vector code cannot
 * serve, such as the sine of a huge number, are done again by the JDK.
 *
 * @param precision F32 or F64
 */
record FunctionLoop(Operator function, Precision precision) implements Loop {
  private static final KernelCache COMPILED = new KernelCache();

  /** The places count components. Only a power reads y. */
  void run(MemorySegment scratch, int x, int y, int result, long count) {
    // A power of doubles would need a logarithm with more bits than they have.
    boolean byJdk = function == Operator.POW && precision.isDouble();
    if (!byJdk) {
      long[] numbers = {x, y, result, count};
      COMPILED.get(key(), this).run(scratch, scratch, scratch, numbers);
      if (Kernel.result(numbers, 0) == 0) {
        return;
      }
    }
    for (int index = 0; index < count; index++) {
      double a = precision.load(scratch, x + index);
      double b = precision.load(scratch, y + index);
      if (function != Operator.POW && Math.abs(a) > Functions.LARGEST_ANGLE) {
        double value = function == Operator.SIN ? StrictMath.sin(a) : StrictMath.cos(a);
        precision.store(scratch, result + index, value);
      } else if (function == Operator.POW && (byJdk || !(a > 0 && Double.isFinite(a + b)))) {
        precision.store(scratch, result + index, power(a, b));
      }
    }
  }

  /** C's pow gives 1 in two cases where Java's gives NaN. */
  private static double power(double x, double y) {
    return x == 1 || (x == -1 && Double.isInfinite(y)) ? 1 : Math.pow(x, y);
  }

  Key key() {
    return Key.EMPTY.and(function).and(precision);
  }

  /** The kernel returns 1 if it has met an argument that it cannot serve. */
  @Override
  public Code write(Target target) {
    boolean inDouble =
        function == Operator.POW || function == Operator.SIN || function == Operator.COS;
    Code code = Loop.begin(target, precision, inDouble ? Precision.F64 : precision, WIDEST);
    Pointer x = code.operand(Loop.storage(precision));
    Pointer y = code.operand(Loop.storage(precision));
    Pointer result = code.operand(Loop.storage(precision));
    Int count = code.number();
    Vec unserved = code.zero();
    code.sweep(
        count,
        1,
        spans -> {
          Span span = spans.getFirst();
          Vec a = x.load(span);
          Vec b = function == Operator.POW ? y.load(span) : a;
          if (inDouble) {
            unserved.raiseTo(isUnserved(a, b).within(span, code.zero()));
          }
          result.store(span, value(a, b));
        });
    code.result(0, Elements.greatest(unserved));
    return code;
  }

  private Vec isUnserved(Vec a, Vec b) {
    Vec no = a.code().zero();
    Vec yes = a.code().constant(1);
    if (function != Operator.POW) {
      return a.code().constant(Functions.LARGEST_ANGLE).ifLess(a.abs(), yes, no);
    }
    Vec infinity = a.code().constant(Double.POSITIVE_INFINITY);
    return no.ifLess(a, a.plus(b).abs().ifLess(infinity, no, yes), yes);
  }

  private Vec value(Vec a, Vec b) {
    return switch (function) {
      case EXP -> Functions.exp(a);
      case LOG -> Functions.log(a);
      case POW -> Functions.exp(b.times(Functions.log(a)));
      case TANH -> Functions.tanh(a);
      case ERF -> Functions.erf(a);
      case SIN -> Functions.sine(a, 0, precision.isDouble());
      case COS -> Functions.sine(a, 1, precision.isDouble());
      default -> Functions.normalTail(a);
    };
  }
}
