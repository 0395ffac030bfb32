package dev.jetblast;

import dev.jetblast.internal.operation.Precision;

/** IEEE double precision, Java's {@code double}. The one instance is {@link ElementType#F64}. */
public final class F64 extends ElementType {
  F64() {
    super(Precision.F64);
  }
}
