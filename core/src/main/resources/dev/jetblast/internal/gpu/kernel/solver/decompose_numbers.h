// The arithmetic of Real.java. NVIDIA's division and square root branch to code for extreme arguments,
// which the methods do not have, so there an estimate is refined in a few multiply-adds.

INLINE real binade(real value) {
#if IS_DOUBLE
  return AS_DOUBLE(AS_BITS64(value) & (bits64)0x7ff << 52);
#else
  return AS_FLOAT(AS_BITS(value) & 0x7f800000u);
#endif
}

#if COMPUTE_CAPABILITY > 0

INLINE real reciprocal(real value) {
  real estimate;
#if IS_DOUBLE
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(estimate) : "d"(value));
#else
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(estimate) : "f"(value));
#endif
  const real error = fma(-value, estimate, (real)1);
  return fma(IS_DOUBLE ? fma(error, error, error) : error, estimate, estimate);
}

INLINE real reciprocal_root(real value) {
  real estimate;
#if IS_DOUBLE
  asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(estimate) : "d"(value));
#else
  asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(estimate) : "f"(value));
#endif
  const real error = fma(-value * estimate, estimate, (real)1);
  return fma(error * estimate, IS_DOUBLE ? fma(error, (real)0.375f, (real)0.5f) : (real)0.5f, estimate);
}

INLINE real quotient(real value, real divisor) {
  const real estimate = value * reciprocal(divisor);
  return fma(fma(-estimate, divisor, value), reciprocal(divisor), estimate);
}

// The least normal number changes only such a value as would have no reciprocal root.
INLINE real root(real value) {
#if IS_DOUBLE
  const real factor = reciprocal_root(value + 0x1p-1022);
#else
  const real factor = reciprocal_root(value + 0x1p-126f);
#endif
  const real estimate = value * factor;
  return fma(fma(-estimate, estimate, value), factor / 2, estimate);
}

#else

INLINE real reciprocal(real value) { return 1 / value; }
INLINE real reciprocal_root(real value) { return 1 / sqrt(value); }
INLINE real quotient(real value, real divisor) { return value / divisor; }
INLINE real root(real value) { return sqrt(value); }

#endif
