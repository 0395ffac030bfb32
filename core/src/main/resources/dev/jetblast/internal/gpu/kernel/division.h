// Division by the diagonal, which is on the critical path of a triangular solve.

typedef struct {
  real size, reciprocal, ratio;
  bool swapped;
} Divisor;

// One correction makes the product with the reciprocal as good as a division, and exact where the
// quotient is, in a third of the time.
INLINE real divide_part(real value, Divisor divisor) {
  const real estimate = value * divisor.reciprocal;
  real quotient = fma(fma(-estimate, divisor.size, value), divisor.reciprocal, estimate);
  if (!(quotient - quotient == 0)) quotient = value / divisor.size;
  return quotient;
}

// A complex divisor is reduced to a real one by Smith's method, which squares nothing and so does
// not overflow on the way.
INLINE Divisor divisor_of(number value) {
  Divisor divisor;
  divisor.swapped = fabs(imaginary_of(value)) > fabs(real_of(value));
  const real larger = divisor.swapped ? imaginary_of(value) : real_of(value);
  const real smaller = divisor.swapped ? real_of(value) : imaginary_of(value);
  divisor.ratio = smaller == 0 ? 0 : smaller / larger;
  divisor.size = IS_COMPLEX ? fma(smaller, divisor.ratio, larger) : real_of(value);
  // Where the reciprocal would lose bits it becomes NaN, which sends every quotient the slow way.
  const bool ordinary = fabs(divisor.size) > 1e-30f && fabs(divisor.size) < 1e30f;
  divisor.reciprocal = ordinary ? 1 / divisor.size : (real)AS_FLOAT(0x7fc00000);
  return divisor;
}

INLINE number divide(number value, Divisor divisor) {
#if IS_COMPLEX
  value = scale(divisor.swapped ? make_number(divisor.ratio, -1) : make_number(1, -divisor.ratio), value);
  return make_number(divide_part(value.x, divisor), divide_part(value.y, divisor));
#else
  return divide_part(value, divisor);
#endif
}
