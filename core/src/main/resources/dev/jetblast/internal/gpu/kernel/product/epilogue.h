// The epilogue of every GEMM kernel, which turns a sum into an element of c: alpha and beta, a bias, an
// activation.

#define HAS_BIAS (BIAS != BIAS_NONE)
#define HAS_ACTIVATION (ACTIVATION != FUNCTION_NONE)
#define FUSED (HAS_BIAS || HAS_ACTIVATION)

typedef struct {
  number alpha, beta;
  GLOBAL const RESULT_TYPE* bias;
  int64 bias_stride, last_bias;
} Epilogue;

#if HAS_BIAS
#define BIAS_PARAMETER , VIEW(const RESULT_TYPE, bias)
#define EPILOGUE_OF(alpha, beta, item, m, n) \
  {alpha, beta, ITEM(bias, item), bias_row_stride, (BIAS == BIAS_BY_ROW ? (m) : (n)) - 1}
#else
#define BIAS_PARAMETER
#define EPILOGUE_OF(alpha, beta, item, m, n) {alpha, beta, 0, 0, 0}
#endif

// Past the edge of c it reads the last value again, for sums that are never stored.
INLINE number bias_at(const Epilogue* epilogue, int64 row, int64 column) {
  if (!HAS_BIAS) return ZERO;
  return RESULT_WIDEN(epilogue->bias[MIN(BIAS == BIAS_BY_ROW ? row : column, epilogue->last_bias) * epilogue->bias_stride]);
}

#if HAS_ACTIVATION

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

// The clamps act only where the other factor is already 0, and keep an infinity from being multiplied
// by it. A NaN stays a NaN.
INLINE real activate(real value) {
  const real positive = value < 0 ? 0 : value;
  if (ACTIVATION == FUNCTION_RELU) return positive;
  if (ACTIVATION == FUNCTION_SILU) return (value < -800 ? -800 : value) / (1 + exp(-value));
  const real distance = fmin(fabs(value), (real)40);
  return MAD(-distance, normal_tail(distance), positive);
}

#else
INLINE number activate(number value) { return value; }
#endif

INLINE number apply_epilogue(const Epilogue* epilogue, number sum, number old, number bias) {
  const number blended = blend(epilogue->alpha, sum, epilogue->beta, old);
  return activate(HAS_BIAS ? add(blended, bias) : blended);
}

// Applies the epilogue to an element in place, reading it only if beta is not zero.
INLINE void store_result(GLOBAL RESULT_TYPE* to, const Epilogue* epilogue, number sum, int64 row, int64 column) {
  *to = RESULT_NARROW(apply_epilogue(epilogue, sum, is_zero(epilogue->beta) ? ZERO : RESULT_WIDEN(*to), bias_at(epilogue, row, column)));
}
