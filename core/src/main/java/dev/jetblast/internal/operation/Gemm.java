package dev.jetblast.internal.operation;

/**
 * {@code c = alpha a b + beta c}, on the stored part of {@code c}, whose row stride is 1. The
 * inputs are dense with one stride of 1. The depth may be 0.
 */
public record Gemm(Scalar alpha, View a, View b, Scalar beta, View c) implements Operation {
  public long depth() {
    return a.columns();
  }
}
