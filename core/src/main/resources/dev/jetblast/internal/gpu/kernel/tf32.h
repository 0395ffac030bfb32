// Cuts floats down to TF32, which has their exponent and eleven bits of significand.

INLINE float round_to_tf32(float value) {
  bits32 rounded;
  asm("cvt.rna.tf32.f32 %0, %1;" : "=r"(rounded) : "f"(value));
  return AS_FLOAT(rounded);
}

// The leading piece of a value that is split in two. That of an infinity is 1, which leaves the
// infinity to the rest: only leading pieces meet the other operand's rest, which may be 0 or of
// either sign.
INLINE float leading_piece(float value) {
  const float size = fabs(value);
  const float cut = size < 0x1p127f ? round_to_tf32(value) : AS_FLOAT(AS_BITS(value) & 0xffffe000u);
  return size <= 0x1.fffffep127f ? cut : copysign(1.0f, value);
}

INLINE float remaining_piece(float value, float leading) { return round_to_tf32(value - leading); }
