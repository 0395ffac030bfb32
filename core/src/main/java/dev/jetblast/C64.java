package dev.jetblast;

import dev.jetblast.internal.operation.Precision;

/**
 * Complex double precision: two {@code double} values, the real part first. The one instance is
 * {@link ElementType#C64}.
 */
public final class C64 extends ElementType {
  C64() {
    super(Precision.C64);
  }
}
