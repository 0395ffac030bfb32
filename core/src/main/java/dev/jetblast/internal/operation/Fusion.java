package dev.jetblast.internal.operation;

import org.jspecify.annotations.Nullable;

/**
 * The epilogue of a product: a bias is added and an activation applied before the result is
 * rounded.
 *
 * @param values the bias, a vector or a batch of them in the type of the result, if there is one
 */
public record Fusion(Form form, @Nullable View values) {
  public static final Fusion NONE = new Fusion(new Form(Bias.NONE, Function.NONE), null);

  /** Whether the bias has a value for each row or for each column. */
  public enum Bias {
    NONE,
    BY_ROW,
    BY_COLUMN
  }

  public enum Function {
    NONE,
    RELU,
    GELU,
    SILU
  }

  /** The part that kernels know at compile time. */
  public record Form(Bias bias, Function activation) {}

  public boolean isNone() {
    return form.bias == Bias.NONE && form.activation == Function.NONE;
  }

  /** The same for the transposed result. */
  public Fusion transposed() {
    return form.bias == Bias.NONE
        ? this
        : new Fusion(
            new Form(form.bias == Bias.BY_ROW ? Bias.BY_COLUMN : Bias.BY_ROW, form.activation),
            values);
  }
}
