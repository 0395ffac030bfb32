// A Sum is what a GEMM kernel accumulates in. With DOUBLE_SUMS, the FP64 tensor cores multiply, whether
// the inputs are F32, F64, C32 or C64, and a sum is rounded to the inputs' precision once, at the end.

#if !DOUBLE_SUMS

typedef number Sum;

#define NO_SUM ZERO
INLINE number round_sum(Sum sum) { return sum; }

#elif !IS_COMPLEX

typedef double Sum;

#define NO_SUM 0
#define TERMS 1
INLINE number round_sum(Sum sum) { return sum; }
INLINE Sum to_factor(number value, int conjugate) { return value; }

INLINE void mma_term(int term, Sum* left_sums, Sum* right_sums, Sum a, Sum left_b, Sum right_b) {
  mma_f64(left_sums, right_sums, a, left_b, right_b);
}

#else

typedef double2 Sum;

INLINE Sum make_sum(double real_part, double imaginary_part) {
  Sum sum;
  sum.x = real_part;
  sum.y = imaginary_part;
  return sum;
}

// Flips the sign bit with an integer instruction, since the floating-point unit is the bottleneck.
INLINE double negate_if(int condition, double value) {
  asm("{ .reg .b32 low, high; mov.b64 {low, high}, %0; xor.b32 high, high, %1; mov.b64 %0, {low, high}; }"
      : "+d"(value) : "r"((bits32)condition << 31));
  return value;
}

#define NO_SUM make_sum(0, 0)
#define TERMS 2
INLINE number round_sum(Sum sum) { return make_number(sum.x, sum.y); }
INLINE Sum to_factor(number value, int conjugate) { return make_sum(value.x, negate_if(conjugate, value.y)); }

// As mma_f64. The first term has the real part of a, and the second its imaginary part.
INLINE void mma_term(int term, Sum* left_sums, Sum* right_sums, Sum a, Sum left_b, Sum right_b) {
  double reals[4] = {left_sums[0].x, left_sums[1].x, right_sums[0].x, right_sums[1].x};
  double imaginaries[4] = {left_sums[0].y, left_sums[1].y, right_sums[0].y, right_sums[1].y};
  if (term == 0) {
    mma_f64(reals, reals + 2, a.x, left_b.x, right_b.x);
    mma_f64(imaginaries, imaginaries + 2, a.x, left_b.y, right_b.y);
  } else {
    mma_f64(reals, reals + 2, negate_if(1, a.y), left_b.y, right_b.y);
    mma_f64(imaginaries, imaginaries + 2, a.y, left_b.x, right_b.x);
  }
  UNROLLED for (int row = 0; row < 2; row++) {
    left_sums[row] = make_sum(reals[row], imaginaries[row]);
    right_sums[row] = make_sum(reals[2 + row], imaginaries[2 + row]);
  }
}

// The same for only 8 columns, with the same rounding: their real parts go left, and the imaginary ones right.
INLINE void mma_column_term(int term, Sum* sums, Sum a, Sum b) {
  double reals[2] = {sums[0].x, sums[1].x};
  double imaginaries[2] = {sums[0].y, sums[1].y};
  if (term == 0) {
    mma_f64(reals, imaginaries, a.x, b.x, b.y);
  } else {
    mma_f64(reals, imaginaries, a.y, negate_if(1, b.y), b.x);
  }
  UNROLLED for (int row = 0; row < 2; row++) sums[row] = make_sum(reals[row], imaginaries[row]);
}

#endif
