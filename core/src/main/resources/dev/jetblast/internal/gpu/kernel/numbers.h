// The element type: `storage` is what memory holds, `number` what arithmetic uses, and `real` one
// component of a number. Kernels compute only through these functions, so one source serves all.

#if IS_DOUBLE
typedef double real;
#else
typedef float real;
#endif

// a * b + c. Every sum of products goes through this, so all kernels of a device round alike. A device
// without the instruction would emulate fma() in integer arithmetic, many times more slowly.
#if HAS_FMA || IS_DOUBLE
#define MAD(a, b, c) fma(a, b, c)
#else
#define MAD(a, b, c) ((a) * (b) + (c))
#endif

#if IS_COMPLEX

typedef TYPE number;

INLINE number make_number(real real_part, real imaginary_part) {
  number value;
  value.x = real_part;
  value.y = imaginary_part;
  return value;
}
INLINE real real_of(number value) { return value.x; }
INLINE real imaginary_of(number value) { return value.y; }
INLINE number multiply_add(number a, number b, number sum) {
  return make_number(MAD(-a.y, b.y, MAD(a.x, b.x, sum.x)), MAD(a.y, b.x, MAD(a.x, b.y, sum.y)));
}

#else

typedef real number;

INLINE number make_number(real real_part, real imaginary_part) { return real_part; }
INLINE real real_of(number value) { return value; }
INLINE real imaginary_of(number value) { return 0; }
INLINE number multiply_add(number a, number b, number sum) { return MAD(a, b, sum); }

#endif

#define ZERO make_number(0, 0)
#define ONE make_number(1, 0)

INLINE bool is_zero(number value) { return real_of(value) == 0 && imaginary_of(value) == 0; }

INLINE number conjugate_if(int conjugate, number value) {
  return make_number(real_of(value), conjugate ? -imaginary_of(value) : imaginary_of(value));
}

INLINE number add(number a, number b) {
  return make_number(real_of(a) + real_of(b), imaginary_of(a) + imaginary_of(b));
}

// The measure by which BLAS compares complex numbers.
INLINE real abs1(number value) { return IS_COMPLEX ? fabs(real_of(value)) + fabs(imaginary_of(value)) : fabs(real_of(value)); }

INLINE number negate(number value) { return make_number(-real_of(value), -imaginary_of(value)); }

// A real factor scales the parts separately, so that an infinite part leaves the other intact.
INLINE number scale(number factor, number value) {
  if (imaginary_of(factor) == 0) {
    return make_number(real_of(factor) * real_of(value), real_of(factor) * imaginary_of(value));
  }
  return multiply_add(factor, value, ZERO);
}

// alpha * value + beta * old, where a zero factor hides even a NaN.
INLINE number blend(number alpha, number value, number beta, number old) {
  const number kept = is_zero(beta) ? ZERO : scale(beta, old);
  return is_zero(alpha) ? kept : multiply_add(alpha, value, kept);
}

// The types that are storage only. The preludes convert f16.
typedef bits16 f16;
typedef bits16 bf16;

INLINE float widen_bf16(bf16 value) { return AS_FLOAT((bits32)value << 16); }
INLINE bf16 narrow_bf16(float value) {
#if COMPUTE_CAPABILITY >= 80
  bits16 rounded;
  asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(rounded) : "f"(value));
  return rounded;
#else
  const bits32 bits = AS_BITS(value);
  // Rounding a NaN's bits could carry into the sign or leave an infinity.
  return value != value ? 0x7fc0 : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
#endif
}

typedef TYPE storage;
INLINE number widen(storage value) { return WIDEN(value); }
INLINE storage narrow(number value) { return NARROW(value); }

// Sets an element to alpha * value + beta * element, and reads it only if beta is not zero.
INLINE void blend_into(GLOBAL storage* element, number alpha, number value, number beta) {
  *element = narrow(blend(alpha, value, beta, is_zero(beta) ? ZERO : widen(*element)));
}
