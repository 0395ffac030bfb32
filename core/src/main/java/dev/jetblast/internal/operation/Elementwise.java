package dev.jetblast.internal.operation;

import java.util.List;

/**
 * A formula applied to each element of vectors, or of batches of vectors. An operand that the
 * formula does not use is set to one that it does use.
 *
 * @param factors alpha, beta, gamma and delta, as far as the formula has them; only alpha may
 *     differ by item
 */
public record Elementwise(Formula formula, List<Scalar> factors, View x, View y, View z)
    implements Operation {
  public enum Formula {
    /** {@code y = x}, bit for bit. */
    COPY,
    /** {@code y = alpha x + y}. */
    AXPY,
    /** {@code y = alpha y}. */
    SCALE,
    /** Exchanges {@code x} and {@code y}, bit for bit. */
    SWAP,
    /** {@code (x, y) = (alpha x + beta y, gamma x + delta y)}. */
    ROTATE,
    /** {@code y = alpha x z + beta y}. */
    PRODUCT,
    /**
     * Splits F32 for 3xTF32: {@code x} keeps the high TF32 part, and {@code y} gets the low one.
     */
    SPLIT;

    public boolean writesX() {
      return this == SWAP || this == ROTATE || this == SPLIT;
    }
  }

  public Scalar alpha() {
    return factors.isEmpty() ? Scalar.ONE : factors.getFirst();
  }

  /** Whether an output has increment 0, so that the elements must be taken in order. */
  public boolean isSequential() {
    return y.rows() > 1 && (y.rowStride() == 0 || (formula.writesX() && x.rowStride() == 0));
  }
}
