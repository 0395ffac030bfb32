package dev.jetblast.internal.operation;

/**
 * {@code c = alpha a b + beta c}, then the fusion, on the stored part of {@code c}, whose row
 * stride is 1. The inputs are dense with one stride of 1. The depth may be 0. Where the inputs have
 * 16 bits, {@code c} may be F32.
 *
 * @param multiplication what the caller allows; an executor may always multiply in full
 */
public record Gemm(
    Scalar alpha, View a, View b, Scalar beta, View c, Fusion fusion, Multiplication multiplication)
    implements Operation {

  /**
   * How F32 is multiplied: exactly, in TF32, or as three TF32 products of high and low parts
   * (3xTF32).
   */
  public enum Multiplication {
    IN_FULL,
    TF32,
    SPLIT_IN_TWO
  }

  public Gemm(Scalar alpha, View a, View b, Scalar beta, View c) {
    this(alpha, a, b, beta, c, Fusion.NONE, Multiplication.IN_FULL);
  }

  public long depth() {
    return a.columns();
  }

  /** Whether {@code c} is F32 while the inputs have 16 bits. */
  public boolean isWidened() {
    return c.precision() != a.precision();
  }

  /** The same product from other inputs. */
  public Gemm from(View newA, View newB) {
    return new Gemm(alpha, newA, newB, beta, c, fusion, multiplication);
  }

  /** The transposed equation. */
  public Gemm transposed() {
    return new Gemm(
        alpha,
        b.transposed(),
        a.transposed(),
        beta,
        c.transposed(),
        fusion.transposed(),
        multiplication);
  }
}
