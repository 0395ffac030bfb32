package dev.jetblast.internal.operation;

/**
 * {@code c = alpha a b + beta c}, then the epilogue, on the stored part of a column-major {@code
 * c}. If that is a triangle, it may have a rectangle on its stored side. The inputs are dense, in
 * either layout. The depth, which is BLAS's k, may be 0. With 16-bit inputs, {@code c} may be F32.
 *
 * @param multiplication the cheapest mode that the caller allows; full precision is always allowed
 * @param splitDepth if not 0, the inputs are single matrices, and each item of {@code c} gets the
 *     product over the next so many depths. Only a GPU's own kernels make such an operation.
 */
public record Gemm(
    Scalar alpha,
    View a,
    View b,
    Scalar beta,
    View c,
    GemmEpilogue epilogue,
    Multiplication multiplication,
    long splitDepth)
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
    this(alpha, a, b, beta, c, GemmEpilogue.NONE, Multiplication.IN_FULL);
  }

  public Gemm(
      Scalar alpha,
      View a,
      View b,
      Scalar beta,
      View c,
      GemmEpilogue epilogue,
      Multiplication multiplication) {
    this(alpha, a, b, beta, c, epilogue, multiplication, 0);
  }

  public long depth() {
    return a.columns();
  }

  public boolean isSplit() {
    return splitDepth > 0;
  }

  /** The most terms in an element of {@code c}. */
  public long itemDepth() {
    return isSplit() ? splitDepth : depth();
  }

  /** Whether {@code c} is F32 while the inputs have 16 bits. */
  public boolean isWidened() {
    return c.precision() != a.precision();
  }

  /** The same product from other inputs. */
  public Gemm from(View newA, View newB) {
    return new Gemm(alpha, newA, newB, beta, c, epilogue, multiplication, splitDepth);
  }

  /** The equivalent product for the transpose of c, with the inputs swapped and transposed. */
  public Gemm transposed() {
    return new Gemm(
        alpha,
        b.transposed(),
        a.transposed(),
        beta,
        c.transposed(),
        epilogue.transposed(),
        multiplication,
        splitDepth);
  }
}
