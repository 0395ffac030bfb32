// Division by the diagonal, which is on the critical path of a triangular solve. It has no
// branches, so that an unrolled solver stays short and the compiler can overlap its steps.

// `size` is the divisor times `shift`, a power of two that keeps the reciprocal a normal number. For a
// complex divisor, `ratio` is its smaller part over its larger, and `swapped` says that the imaginary
// part is the larger.
typedef struct {
  real size, reciprocal, shift, ratio;
  bool swapped;
} Divisor;

#if IS_DOUBLE
#define EXTREME 0x1p900
#define SHIFT 0x1p200
#else
#define EXTREME 0x1p100f
#define SHIFT 0x1p64f
#endif

// Where a zero or an infinity is involved, the correction gives NaN and the estimate is already exact.
INLINE real unless_nan(real corrected, real estimate) { return corrected == corrected ? corrected : estimate; }

// An approximation with at least two thirds of its bits right, which is enough for divide_part. With
// `ordinary`, the value must be neither zero nor infinite.
INLINE real reciprocal_of(real value, bool ordinary) {
#if COMPUTE_CAPABILITY > 0 && IS_DOUBLE
  real estimate;
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(estimate) : "d"(value));
  const real error = fma(-value, estimate, (real)1), corrected = fma(fma(error, error, error), estimate, estimate);
  return ordinary ? corrected : unless_nan(corrected, estimate);
#elif COMPUTE_CAPABILITY > 0
  real estimate;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(estimate) : "f"(value));
  return estimate;
#else
  return 1 / value;
#endif
}

// value - quotient * size, which must not round the product. Without a fused multiply-add, the factors
// are split into halves whose products are exact (Dekker's method).
INLINE real residual(real value, real quotient, real size) {
#if HAS_FMA || IS_DOUBLE
  return fma(-quotient, size, value);
#else
  const real quotient_high = AS_FLOAT(AS_BITS(quotient) & 0xfffff000u), quotient_low = quotient - quotient_high;
  const real size_high = AS_FLOAT(AS_BITS(size) & 0xfffff000u), size_low = size - size_high;
  return value - quotient_high * size_high - quotient_high * size_low - quotient_low * size_high - quotient_low * size_low;
#endif
}

// Multiplies by the reciprocal and applies one Newton step. Unless a value is extreme, that is as accurate
// as a division, exact where the quotient is representable, and three times as fast.
INLINE real divide_ordinary(real value, const Divisor* divisor) {
  const real estimate = value * divisor->reciprocal;
  return MAD(residual(value, estimate, divisor->size), divisor->reciprocal, estimate);
}

INLINE real divide_part(real value, const Divisor* divisor) {
  return unless_nan(divide_ordinary(value, divisor), value * divisor->reciprocal) * divisor->shift;
}

// The same where the divisor is not extreme, and the dividend is not larger.
INLINE real divide_smaller(real value, real divisor) {
  const real reciprocal = reciprocal_of(divisor, true), estimate = value * reciprocal;
  return MAD(residual(value, estimate, divisor), reciprocal, estimate);
}

// A complex divisor is reduced to a real one by Smith's method, which squares nothing.
INLINE void set_divisor(Divisor* divisor, number value) {
  divisor->swapped = IS_COMPLEX && fabs(imaginary_of(value)) > fabs(real_of(value));
  const real unscaled = divisor->swapped ? imaginary_of(value) : real_of(value);
  divisor->shift = fabs(unscaled) > EXTREME ? 1 / SHIFT : fabs(unscaled) < 1 / EXTREME ? SHIFT : 1;
  const real larger = unscaled * divisor->shift;
  const real smaller = (divisor->swapped ? real_of(value) : imaginary_of(value)) * divisor->shift;
  divisor->ratio = !IS_COMPLEX || smaller == 0 ? 0 : smaller / larger;
  divisor->size = IS_COMPLEX ? MAD(smaller, divisor->ratio, larger) : larger;
  divisor->reciprocal = reciprocal_of(divisor->size, false);
}

// A small dividend is scaled up first, since its residual would underflow. Smith's numerator is a sum of
// the two parts, so a large complex one is scaled down.
INLINE number divide(number value, const Divisor* divisor) {
  const real larger = IS_COMPLEX ? fmax(fabs(real_of(value)), fabs(imaginary_of(value))) : fabs(real_of(value));
  const bool is_large = IS_COMPLEX && larger > EXTREME;
  const real shift = is_large ? (real)0.25f : larger < 1 / EXTREME ? SHIFT : 1;
  const real undo = is_large ? 4 : larger < 1 / EXTREME ? 1 / SHIFT : 1;
#if IS_COMPLEX
  const number rotation = divisor->swapped ? make_number(divisor->ratio, -1) : make_number(1, -divisor->ratio);
  value = multiply_add(rotation, make_number(value.x * shift, value.y * shift), ZERO);
  return make_number(divide_part(value.x, divisor) * undo, divide_part(value.y, divisor) * undo);
#else
  return divide_part(value * shift, divisor) * undo;
#endif
}
