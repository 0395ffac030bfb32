package dev.jetblast.internal.operation;

/**
 * What an input of an {@link Expression} stands for. In an operation a view has the whole shape of
 * the call, with a stride of 0 along each side that it is broadcast over.
 */
public sealed interface Argument permits View, Argument.Value, Argument.Implicit {
  /** A number from the host. Kernels get it at each call. */
  record Value(double real, double imaginary, boolean isComplex) implements Argument {}

  /** What a kernel knows of each element without reading anything. */
  enum Implicit implements Argument {
    ROW,
    COLUMN,
    /** In a GEMM's epilogue, {@code alpha a b + beta c}. */
    PRODUCT;

    @Override
    public Implicit transposed() {
      return this == ROW ? COLUMN : this == COLUMN ? ROW : this;
    }
  }

  default boolean isComplex() {
    return this instanceof View view && view.precision().isComplex();
  }

  /** The same for the transposed call. */
  default Argument transposed() {
    return this;
  }
}
