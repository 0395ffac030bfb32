package dev.jetblast.internal.cpu;

import dev.jetblast.internal.operation.Gemm;

/** The operands of a product, at hand. */
record GemmOperands(Factor alpha, Operand a, Operand b, Factor beta, Operand c) {
  GemmOperands(Gemm gemm) {
    this(
        new Factor(gemm.alpha()),
        new Operand(gemm.a()),
        new Operand(gemm.b()),
        new Factor(gemm.beta()),
        new Operand(gemm.c()));
  }
}
