package dev.jetblast;

import dev.jetblast.internal.operation.Precision;

/** IEEE single precision, Java's {@code float}. The one instance is {@link ElementType#F32}. */
public final class F32 extends ElementType {
  F32() {
    super(Precision.F32);
  }
}
