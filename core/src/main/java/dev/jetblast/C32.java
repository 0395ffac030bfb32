package dev.jetblast;

import dev.jetblast.internal.operation.Precision;

/**
 * Complex single precision: two {@code float} values, the real part first. The one instance is
 * {@link ElementType#C32}.
 */
public final class C32 extends ElementType {
  C32() {
    super(Precision.C32);
  }
}
