/* Conversions between float and the 16 bits of a half, under CLBlast's names. */
#ifndef CLBLAST_HALF_H_
#define CLBLAST_HALF_H_

#include <stdint.h>
#include <string.h>

typedef unsigned short half;

/* Rounds toward zero, as CLBlast does. From 2^16 on, the result is infinite. */
static inline half FloatToHalf(float value) {
  uint32_t bits;
  memcpy(&bits, &value, sizeof bits);
  uint32_t sign = bits >> 16 & 0x8000, size = bits & 0x7fffffff;
  if (size > 0x7f800000) return (half)(sign | 0x7e00);
  if (size >= 0x47800000) return (half)(sign | 0x7c00);
  /* A normal half has the same fields, with a bias that is less by 112. */
  if (size >= 0x38800000) return (half)(sign | (size - (112u << 23)) >> 13);
  /* A subnormal one counts units of 2^-24. */
  return (half)(sign | (uint32_t)((sign ? -value : value) * 16777216.0f));
}

static inline float HalfToFloat(half value) {
  uint32_t size = value & 0x7fffu;
  uint32_t bits = (size << 13) + ((size >= 0x7c00 ? 224u : 112u) << 23);
  float result = (float)size / 16777216.0f;
  if (size >= 0x400) memcpy(&result, &bits, sizeof result);
  return value & 0x8000 ? -result : result;
}

#endif
