package dev.jetblast.internal.cpu;

import dev.jetblast.internal.operation.Fusion;
import dev.jetblast.internal.operation.Gemm;
import org.jspecify.annotations.Nullable;

/** The operands of a product, at hand. */
record GemmOperands(
    Factor alpha,
    Operand a,
    Operand b,
    Factor beta,
    Operand c,
    Fusion fusion,
    @Nullable Operand bias) {
  GemmOperands(Gemm gemm) {
    this(
        new Factor(gemm.alpha()),
        new Operand(gemm.a()),
        new Operand(gemm.b()),
        new Factor(gemm.beta()),
        new Operand(gemm.c()),
        gemm.fusion(),
        gemm.fusion().values() == null ? null : new Operand(gemm.fusion().values()));
  }

  /** Turns the sum for an element of {@code c} into that element. */
  void finish(long item, long row, long column, Value alpha, Value sum, Value beta, Value scratch) {
    long position = c.start(item) + row + column * c.view().columnStride();
    if (fusion.isNone()) {
      c.blend(position, alpha, sum, beta, c.view().structure().isRealAt(row, column), scratch);
      return;
    }
    double value = alpha.isZero() ? 0 : alpha.real * sum.real;
    if (!beta.isZero()) {
      value += beta.real * c.load(position, scratch).real;
    }
    if (bias != null) {
      long index = fusion.form().bias() == Fusion.Bias.BY_ROW ? row : column;
      value += bias.load(bias.start(item) + index * bias.view().rowStride(), scratch).real;
    }
    c.store(position, scratch.set(Activations.apply(fusion.form().activation(), value), 0));
  }
}
