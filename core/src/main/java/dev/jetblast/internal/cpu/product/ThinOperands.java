package dev.jetblast.internal.cpu.product;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Int;
import dev.jetblast.internal.cpu.code.Pointer;
import dev.jetblast.internal.cpu.code.Span;
import dev.jetblast.internal.cpu.code.Target;
import dev.jetblast.internal.cpu.code.Vec;
import dev.jetblast.internal.cpu.kernel.Loop;
import dev.jetblast.internal.cpu.kernel.Multiplier;
import dev.jetblast.internal.cpu.kernel.Scale;
import dev.jetblast.internal.operation.Precision;

/** The start of each of the {@link ThinKernels}. Strides count components, and sizes elements. */
final class ThinOperands {
  final Code code;
  final Pointer a;
  final Pointer b;
  final Pointer c;
  final Int aRow;
  final Int aDepth;
  final Int bDepth;
  final Int bColumn;
  final Int cColumn;
  final Int rows;
  final Int columns;
  final Int depth;

  private final Multiplication.Style style;
  private final int factors;

  ThinOperands(Target target, Multiplication.Style style, Precision ofA) {
    this.style = style;
    code = Loop.begin(target, ofA, Loop.WIDEST);
    a = code.operand(Loop.storage(ofA));
    b = code.operand(Loop.storage(style.precision()));
    c = code.operand(Loop.storage(style.precision()));
    factors = code.reserve(4);
    aRow = code.number();
    aDepth = code.number();
    bDepth = code.number();
    bColumn = code.number();
    cColumn = code.number();
    rows = code.number();
    columns = code.number();
    depth = code.number();
  }

  /** The starts of so many lines that are a step apart. */
  static Pointer[] lines(Pointer first, Int step, int count) {
    Pointer[] lines = new Pointer[count];
    for (int index = 0; index < count; index++) {
      lines[index] = index == 0 ? first : lines[index - 1].plus(step);
    }
    return lines;
  }

  /** Turns one vector of sums into elements of c. */
  void store(Pointer column, Span span, Vec sums) {
    Multiplier alpha = style.alpha().fetch(code, factors);
    if (style.beta() == Scale.ZERO) {
      column.store(span, alpha.times(sums));
    } else {
      Vec old = style.beta().fetch(code, factors + 2).times(column.load(span));
      column.store(span, alpha.timesPlus(sums, old));
    }
  }
}
