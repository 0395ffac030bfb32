package dev.jetblast;

import dev.jetblast.internal.operation.Precision;

/**
 * Bfloat16, the upper half of a {@code float}. It is storage only: arithmetic and sums are in
 * single precision. The one instance is {@link ElementType#BF16}.
 */
public final class BF16 extends ElementType {
  BF16() {
    super(Precision.BF16);
  }
}
