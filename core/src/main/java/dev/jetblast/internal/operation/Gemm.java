package dev.jetblast.internal.operation;

/**
 * {@code c = alpha a b + beta c}, on the stored part of {@code c}, whose row stride is 1. The
 * inputs are dense with one stride of 1. The depth may be 0. On a GPU, {@code c} may be F32 where
 * the inputs have 16 bits.
 */
public record Gemm(Scalar alpha, View a, View b, Scalar beta, View c) implements Operation {
  public long depth() {
    return a.columns();
  }
}
