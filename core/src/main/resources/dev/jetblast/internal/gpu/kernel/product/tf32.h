// Rounds floats to TF32, which has a float's exponent and 11 bits of significand, and splits them into
// a high and a low TF32 part for the 3xTF32 method.

INLINE float round_to_tf32(float value) {
  bits32 rounded;
  asm("cvt.rna.tf32.f32 %0, %1;" : "=r"(rounded) : "f"(value));
  return AS_FLOAT(rounded);
}

// The high part of a split value. An infinity gets the high part 1 and an infinite low part. Otherwise
// it would be multiplied by the other operand's low part, which may be 0 or have the opposite sign, and
// give NaN.
INLINE float tf32_high(float value) {
  const float size = fabs(value);
  const float high = size < 0x1p127f ? round_to_tf32(value) : AS_FLOAT(AS_BITS(value) & 0xffffe000u);
  return size <= 0x1.fffffep127f ? high : copysign(1.0f, value);
}

INLINE float tf32_low(float value, float high) { return round_to_tf32(value - high); }
