package dev.jetblast;

import dev.jetblast.internal.operation.Activations;

/**
 * A function that an {@link Epilogue} applies to each element. All keep a NaN. Later releases may
 * add functions.
 */
public enum Activation {
  /** The greater of x and 0. */
  RELU(Activations.RELU),

  /** x times the standard normal distribution function at x; not the approximation by tanh. */
  GELU(Activations.GELU),

  /** x / (1 + exp(-x)). */
  SILU(Activations.SILU);

  @SuppressWarnings("ImmutableEnumChecker") // An expression never changes once it is made.
  final Activations function;

  Activation(Activations function) {
    this.function = function;
  }
}
