package dev.jetblast.internal.operation;

/**
 * A formula applied to each element of vectors, or of batches of vectors. Operands that the formula
 * does not name repeat one that it does.
 */
public record Elementwise(Formula formula, Scalar alpha, View x, View y) implements Operation {
  /** The kernels know these by their ordinals. */
  public enum Formula {
    /** {@code y = x}, bit for bit. */
    COPY,
    /** {@code y = alpha x + y}. */
    AXPY
  }

  /** Whether an output has increment 0, so that the elements must be taken in order. */
  public boolean isSequential() {
    return y.rows() > 1 && y.rowStride() == 0;
  }
}
