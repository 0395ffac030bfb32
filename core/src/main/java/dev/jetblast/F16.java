package dev.jetblast;

import dev.jetblast.internal.operation.Precision;

/**
 * IEEE half precision. It is storage only: arithmetic and sums are in single precision. The one
 * instance is {@link ElementType#F16}.
 */
public final class F16 extends ElementType {
  F16() {
    super(Precision.F16);
  }
}
