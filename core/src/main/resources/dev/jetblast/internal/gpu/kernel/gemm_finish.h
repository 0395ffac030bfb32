// How every GEMM kernel turns a sum into an element of c: the factors, a bias, an activation.

#define HAS_BIAS (BIAS != BIAS_NONE)
#define HAS_ACTIVATION (ACTIVATION != FUNCTION_NONE)
#define FUSED (HAS_BIAS || HAS_ACTIVATION)

typedef struct {
  number alpha, beta;
  GLOBAL const RESULT_TYPE* bias;
  int64 bias_stride, last_bias;
} Finish;

#if HAS_BIAS
#define BIAS_PARAMETER , VIEW(const RESULT_TYPE, bias)
#define FINISH_OF(alpha, beta, item, m, n) \
  {alpha, beta, ITEM(bias, item), bias_row_stride, (BIAS == BIAS_BY_ROW ? (m) : (n)) - 1}
#else
#define BIAS_PARAMETER
#define FINISH_OF(alpha, beta, item, m, n) {alpha, beta, 0, 0, 0}
#endif

// Past the edge of c it reads the last value again, for sums that are never stored.
INLINE number bias_at(const Finish* finish, int64 row, int64 column) {
  if (!HAS_BIAS) return ZERO;
  return RESULT_WIDEN(finish->bias[LESSER(BIAS == BIAS_BY_ROW ? row : column, finish->last_bias) * finish->bias_stride]);
}

#if HAS_ACTIVATION

#if IS_DOUBLE
INLINE real normal_tail(real distance) { return 0.5 * erfc(distance * 0.70710678118654752440); }
#else
// The chance that a normal variable exceeds the distance, within 1e-7. Its logarithm is a polynomial
// fitted on [0, 7] that keeps falling beyond; erfc would cost a tensor-core product a fifth more.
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

// The bounds are past where a tail is 0, and keep an infinity from meeting it. A NaN stays a NaN.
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

INLINE number finished(const Finish* finish, number sum, number old, number bias) {
  const number blended = blend(finish->alpha, sum, finish->beta, old);
  return activate(HAS_BIAS ? add(blended, bias) : blended);
}

// Finishes an element in place, reading it only if beta asks for that.
INLINE void finish_at(GLOBAL RESULT_TYPE* to, const Finish* finish, number sum, int64 row, int64 column) {
  *to = RESULT_NARROW(finished(finish, sum, is_zero(finish->beta) ? ZERO : RESULT_WIDEN(*to), bias_at(finish, row, column)));
}
