// Division by the diagonal, which is on the critical path of a triangular solve.

typedef struct {
  number value;
  real reciprocal;
} Divisor;

#if IS_COMPLEX

INLINE Divisor divisor_of(number value) {
  const Divisor divisor = {value, 0};
  return divisor;
}

// Smith's method, which squares nothing and so does not overflow on the way.
INLINE number divide(number value, Divisor divisor) {
  const number by = divisor.value;
  if (by.y == 0) return make_number(value.x / by.x, value.y / by.x);
  if (fabs(by.x) >= fabs(by.y)) {
    const real ratio = by.y / by.x;
    const real size = fma(by.y, ratio, by.x);
    return make_number(fma(value.y, ratio, value.x) / size, fma(-value.x, ratio, value.y) / size);
  }
  const real ratio = by.x / by.y;
  const real size = fma(by.x, ratio, by.y);
  return make_number(fma(value.x, ratio, value.y) / size, fma(value.y, ratio, -value.x) / size);
}

#else

INLINE Divisor divisor_of(number value) {
  // Where the reciprocal would lose bits it becomes NaN, which sends every quotient the slow way.
  const bool ordinary = fabs(value) > 1e-30f && fabs(value) < 1e30f;
  const Divisor divisor = {value, ordinary ? 1 / value : (real)AS_FLOAT(0x7fc00000)};
  return divisor;
}

// One correction makes the product with the reciprocal as good as a division, and exact where the
// quotient is, in a third of the time.
INLINE number divide(number value, Divisor divisor) {
  const real estimate = value * divisor.reciprocal;
  real quotient = fma(fma(-estimate, divisor.value, value), divisor.reciprocal, estimate);
  if (!(quotient - quotient == 0)) quotient = value / divisor.value;
  return quotient;
}

#endif
