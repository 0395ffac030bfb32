package dev.jetblast.internal.decomposition;

/** A real number of one item. Each method appends a step to the code that is being written. */
public interface Real {
  Real plus(Real other);

  Real minus(Real other);

  Real times(Real other);

  Real over(Real divisor);

  /** {@code this + a b}, fused where the device can. */
  Real plusProduct(Real a, Real b);

  /** {@code this - a b}, likewise. */
  Real minusProduct(Real a, Real b);

  /** Of a finite number. That of a subnormal one may be too small. */
  Real sqrt();

  /**
   * To within an ulp, and exact for a power of two. This and the next two are for a normal number
   * whose reciprocal is normal too, which saves a GPU the branches of a division.
   */
  Real reciprocal();

  /** {@code 1 / sqrt(this)}. */
  Real reciprocalRoot();

  /** As {@link #over}, but a quotient that overflows may be NaN. */
  default Real overNormal(Real divisor) {
    return over(divisor);
  }

  Real abs();

  Real log();

  /** The bits of the exponent alone: the next lower power of two, or 0 if this is subnormal. */
  Real binade();

  /** A comparison with a NaN is false. */
  Real ifLess(Real other, Real then, Real otherwise);

  Real ifEqual(Real other, Real then, Real otherwise);

  /** A copy that can be {@link #set}. */
  Real variable();

  void set(Real value);

  /** The greater, or this if either is NaN. */
  default Real max(Real other) {
    return ifLess(other, other, this);
  }

  /** The lesser, or this if either is NaN. */
  default Real min(Real other) {
    return other.ifLess(this, other, this);
  }
}
