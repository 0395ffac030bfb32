package dev.jetblast;

import dev.jetblast.internal.operation.Gemm.Multiplication;

/**
 * How a product of F32 matrices may be computed. The faster modes need the tensor cores of an
 * NVIDIA GPU from Ampere on. Elsewhere, and for shapes too small to gain, they compute as {@link
 * #STANDARD}. Later releases may add modes.
 */
public enum F32Mode {
  /** Full products, summed in at least F32, as without a mode. */
  STANDARD(Multiplication.IN_FULL),

  /** Inputs are rounded to eleven significant bits, and summed in F32. */
  TF32(Multiplication.TF32),

  /**
   * Each input is split into two TF32 pieces, and three of their four products are summed in F32.
   * That is about as accurate as plain F32 arithmetic, for inputs of 2<sup>-114</sup> or more. It
   * is used only on GPUs of the A100, H100 and B200 class.
   */
  SPLIT(Multiplication.SPLIT_IN_TWO);

  final Multiplication multiplication;

  F32Mode(Multiplication multiplication) {
    this.multiplication = multiplication;
  }
}
