package dev.jetblast.internal.operation;

import java.util.ArrayList;
import java.util.List;

/**
 * A real expression that turns each element of {@code alpha a b + beta c} into the result, before
 * that is rounded. Its first input is the {@link Argument.Implicit#PRODUCT}. The others have the
 * shape of c, share no element with it, and are no wider than its arithmetic.
 */
public record GemmEpilogue(Expression expression, List<Argument> inputs) {
  public static final GemmEpilogue NONE = identity();

  private static GemmEpilogue identity() {
    List<Node> product = List.of(Node.input());
    return new GemmEpilogue(
        new Expression("NONE", product, product), List.of(Argument.Implicit.PRODUCT));
  }

  @SuppressWarnings("ReferenceEquality") // Any other epilogue is computed, even if it does nothing.
  public boolean isNone() {
    return this == NONE;
  }

  /** The same for the transposed result. */
  public GemmEpilogue transposed() {
    if (isNone()) {
      return this;
    }
    List<Argument> changed = new ArrayList<>(inputs);
    changed.replaceAll(Argument::transposed);
    return new GemmEpilogue(expression, changed);
  }
}
