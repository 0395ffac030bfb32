// Rounds to odd: of the two floats around an inexact value, the one whose last bit is set. That is
// never halfway between two 16-bit numbers, so rounding it to 16 bits is the same as rounding once.
INLINE float rounded_to_odd(double value) {
  const float nearest = (float)value;
  const bits32 toward_zero = AS_BITS(nearest) - (fabs((double)nearest) > fabs(value) ? 1 : 0);
  return AS_FLOAT(toward_zero | ((double)nearest != value ? 1u : 0u));
}
