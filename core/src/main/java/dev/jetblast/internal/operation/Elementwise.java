package dev.jetblast.internal.operation;

import java.util.List;

/**
 * Evaluates an expression at each element of some dense outputs of one shape. All inputs of an
 * element are read before its results are written, in their order.
 *
 * @param arithmetic complex if any step or operand is
 * @param outputs one for each result
 */
public record Elementwise(
    Expression expression, Precision arithmetic, List<Argument> inputs, List<View> outputs)
    implements Operation {

  /** A view with the shape of the call. */
  public View shape() {
    return outputs.get(0);
  }

  /** Whether an output has increment 0, so that the rows must be taken in order. */
  public boolean isSequential() {
    return shape().rows() > 1 && (shape().rowStride() == 0 || outputs.getLast().rowStride() == 0);
  }
}
