// The operators of formulas that the C library lacks.

#if IS_DOUBLE
INLINE real normal_tail(real distance) { return 0.5 * erfc(distance * 0.70710678118654752440); }
#else
// 1 - Phi(distance) for the standard normal distribution, within 1e-7. Its base-2 logarithm is a
// polynomial that was fitted on [0, 7] and keeps falling beyond. erfc would slow a tensor-core product
// by a fifth.
INLINE real normal_tail(real distance) {
  real logarithm = MAD(-7.96062807e-07f, distance, 1.47315595e-05f);
  logarithm = MAD(logarithm, distance, -7.16554714e-05f);
  logarithm = MAD(logarithm, distance, -3.99085053e-04f);
  logarithm = MAD(logarithm, distance, 7.37689855e-03f);
  logarithm = MAD(logarithm, distance, -5.26865721e-02f);
  logarithm = MAD(logarithm, distance, -4.59156215e-01f);
  logarithm = MAD(logarithm, distance, -1.15110970f);
  logarithm = MAD(logarithm, distance, -1.0f);
#if COMPUTE_CAPABILITY
  asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(logarithm));
  return logarithm;
#else
  return exp2(logarithm);
#endif
}
#endif

#if SPLITS_TF32
#include "product/tf32.h"
#endif

#if IS_COMPLEX
#include "solver/division.h"

INLINE number divide_numbers(number value, number by) {
  Divisor divisor;
  set_divisor(&divisor, by);
  return divide(value, &divisor);
}
#endif
