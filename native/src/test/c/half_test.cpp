// Our conversions against CLBlast's, for every half and the floats around it.
#include <math.h>
#include <stdint.h>
#include <string.h>

namespace theirs {
#include <clblast_half.h>
}
#undef CLBLAST_HALF_H_
#include "clblast_half.h"

int main() {
  int wrong = 0;
  for (int bits = 0; bits <= UINT16_MAX; bits++) {
    float value = HalfToFloat(bits), expected = theirs::HalfToFloat(bits);
    if (isnan(expected)) {
      wrong += !isnan(value) || !isnan(HalfToFloat(FloatToHalf(value)));
      continue;
    }
    wrong += memcmp(&value, &expected, sizeof value) != 0;
    const float neighbours[] = {value, nextafterf(value, 0), value * 1.0007f, value * 4};
    for (float near : neighbours) wrong += FloatToHalf(near) != theirs::FloatToHalf(near);
  }
  return wrong > 0;
}
