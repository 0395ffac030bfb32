// The steps that the panels of Cholesky share.

// As in LAPACK, a column is multiplied by the reciprocal of its root. NaN stands for a failure.
INLINE real reciprocal_root(real square) {
#if COMPUTE_CAPABILITY > 0
  const real reciprocal = rsqrt(square);
#else
  const real reciprocal = 1 / sqrt(square);
#endif
  return square > 0 ? reciprocal : (real)AS_FLOAT(0x7fc00000);
}

// The root from that, with one step of Newton's method.
INLINE real root_from(real square, real reciprocal) {
  const real estimate = square * reciprocal;
  return reciprocal == 0 ? square : MAD(residual(square, estimate, estimate), reciprocal / 2, estimate);
}

INLINE number times_real(number value, real factor) { return make_number(real_of(value) * factor, imaginary_of(value) * factor); }
