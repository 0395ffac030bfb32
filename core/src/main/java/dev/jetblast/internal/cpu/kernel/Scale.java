package dev.jetblast.internal.cpu.kernel;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.operation.Scalar;

/** What a kernel knows of a factor when it is compiled. */
public enum Scale {
  /** What it scales is not read. */
  ZERO,
  ONE,
  /** The two parts of a complex number are scaled separately, so an infinite one stays alone. */
  REAL,
  COMPLEX;

  public static Scale of(Scalar factor) {
    return factor.isZero() ? ZERO : factor.isOne() ? ONE : general(factor);
  }

  /** For a factor that is not zero, where a kernel of its own for 1 would gain nothing. */
  public static Scale general(Scalar factor) {
    return factor.imaginary() == 0 ? REAL : COMPLEX;
  }

  /** Fetches a factor whose two parts are among the call's numbers. */
  public Multiplier fetch(Code code, int index) {
    return switch (this) {
      case ZERO, ONE -> Multiplier.ONE;
      case REAL -> new Multiplier(code.factorAt(index), null);
      case COMPLEX -> Multiplier.of(code.factorAt(index), code.factorAt(index + 1));
    };
  }
}
