package dev.jetblast;

import dev.jetblast.internal.operation.Fusion;

/**
 * A function that an {@link Epilogue} applies to each element. All keep a NaN. Later releases may
 * add functions.
 */
public enum Activation {
  /** The greater of x and 0. */
  RELU(Fusion.Function.RELU),

  /** x times the standard normal distribution function at x; not the approximation by tanh. */
  GELU(Fusion.Function.GELU),

  /** x / (1 + exp(-x)). */
  SILU(Fusion.Function.SILU);

  final Fusion.Function function;

  Activation(Fusion.Function function) {
    this.function = function;
  }
}
