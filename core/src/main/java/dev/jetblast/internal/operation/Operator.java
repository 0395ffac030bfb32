package dev.jetblast.internal.operation;

import java.util.Locale;

/** What one step of an {@link Expression} does with its operands a, b, c and d. */
public enum Operator {
  INPUT(Typing.GIVEN),
  CONSTANT(Typing.REAL_ONLY),

  // A real operand beside a complex one has no imaginary part, not a zero one. So it scales the two
  // parts separately, and an infinity in one of them leaves the other intact.
  ADD(Typing.WIDEST),
  SUBTRACT(Typing.WIDEST),
  MULTIPLY(Typing.WIDEST),
  DIVIDE(Typing.WIDEST),
  /** {@code a b + c}, rounded once if the device can do that. */
  MULTIPLY_ADD(Typing.WIDEST),
  NEGATE(Typing.WIDEST),
  CONJUGATE(Typing.WIDEST),

  /** Of a complex number, the modulus. */
  ABS(Typing.TO_REAL),
  REAL(Typing.TO_REAL),
  IMAGINARY(Typing.TO_REAL),
  /** {@code a + b i}. */
  COMPLEX(Typing.TO_COMPLEX),

  /** {@code a < b ? c : d}. */
  IF_LESS(Typing.CHOICE),
  /** {@code a == b ? c : d}. */
  IF_EQUAL(Typing.CHOICE),

  SQRT(Typing.REAL_ONLY),
  EXP(Typing.REAL_ONLY),
  LOG(Typing.REAL_ONLY),
  POW(Typing.REAL_ONLY),
  TANH(Typing.REAL_ONLY),
  ERF(Typing.REAL_ONLY),
  SIN(Typing.REAL_ONLY),
  COS(Typing.REAL_ONLY),
  /** The chance that a standard normal variable exceeds a, which is from 0 to 40. */
  NORMAL_TAIL(Typing.REAL_ONLY),

  /** The high part of a float for 3xTF32. Only NVIDIA's GPUs have this and the next. */
  TF32_HIGH(Typing.REAL_ONLY),
  /** The low part of a, whose high part is b. */
  TF32_LOW(Typing.REAL_ONLY);

  /** Which operands may be complex, and when the result is. */
  enum Typing {
    GIVEN,
    REAL_ONLY,
    WIDEST,
    TO_REAL,
    TO_COMPLEX,
    /** Compares two real numbers, and is complex if one of the other two operands is. */
    CHOICE
  }

  final Typing typing;

  Operator(Typing typing) {
    this.typing = typing;
  }

  public boolean isTranscendental() {
    return compareTo(EXP) >= 0 && compareTo(NORMAL_TAIL) <= 0;
  }

  /** The name of a function, which is the same in the API and in kernels. */
  public String functionName() {
    return name().toLowerCase(Locale.ROOT);
  }
}
