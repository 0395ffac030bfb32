// How the operands of a formula are loaded and stored. They differ in type and in access, which are
// constants at each call of these functions, so that only a few instructions remain.

#if IS_DOUBLE
#include "rounding.h"
#endif

// The values of an operand that a thread takes at a time lie in a pack, and each has its place. `flat`
// counts the elements of the call down the columns, item after item. Where they suffice, coordinates and
// strides in bytes have 32 bits, so that one instruction adds their product to an address.
typedef FORMULA_COORDINATE coordinate;
typedef struct {
  int64 flat;
  coordinate row, column, item;
} Place;

// Neither is negative, and a division without signs is shorter.
INLINE coordinate whole_times(coordinate a, coordinate b) { return sizeof(coordinate) == 4 ? (coordinate)((bits32)a / (bits32)b) : a / b; }

// A number from the host, or an array with the fields of a VIEW.
typedef struct {
  GLOBAL char* start;
  int64 row_stride, column_stride, item_stride;
  GLOBAL const bits32* starts;
  number value;
} Operand;

INLINE int bytes_of(int type) {
  return type == PRECISION_F16 || type == PRECISION_BF16 ? 2 : type == PRECISION_F32 ? 4 : type == PRECISION_C64 ? 16 : 8;
}

INLINE GLOBAL char* address_of(const Operand* operand, int type, int access, const Place* place) {
  if (access == ACCESS_FLAT) return operand->start + place->flat * bytes_of(type);
  GLOBAL char* address = operand->start;
  address += bytes_of(type) * (operand->starts ? START_IN_LIST(operand->starts, operand->item_stride, place->item) : place->item * operand->item_stride);
  address += (int64)place->column * (coordinate)(operand->column_stride * bytes_of(type));
  return address + (int64)place->row * (coordinate)(operand->row_stride * bytes_of(type));
}

INLINE void load_words(bits32* words, GLOBAL const char* from, int bytes) {
  if (bytes == 16) {
    const uint4 all = *(GLOBAL const uint4*)from;
    words[0] = all.x, words[1] = all.y, words[2] = all.z, words[3] = all.w;
  } else if (bytes == 8) {
    const uint2 both = *(GLOBAL const uint2*)from;
    words[0] = both.x, words[1] = both.y;
  } else {
    words[0] = bytes == 4 ? *(GLOBAL const bits32*)from : *(GLOBAL const bits16*)from;
  }
}

INLINE void store_words(GLOBAL char* to, const bits32* words, int bytes) {
  if (bytes == 16) {
    uint4 all;
    all.x = words[0], all.y = words[1], all.z = words[2], all.w = words[3];
    *(GLOBAL uint4*)to = all;
  } else if (bytes == 8) {
    uint2 both;
    both.x = words[0], both.y = words[1];
    *(GLOBAL uint2*)to = both;
  } else if (bytes == 4) {
    *(GLOBAL bits32*)to = words[0];
  } else {
    *(GLOBAL bits16*)to = words[0];
  }
}

// A kernel that only moves 16-bit numbers carries them in the upper half of a float, where even a NaN
// keeps its bits.
#ifndef KEEPS_BITS
#define KEEPS_BITS 0
#endif
INLINE real component_at(const bits32* words, int type, int index) {
  if (bytes_of(type) == 2) {
    const bits16 bits = words[index / 2] >> index % 2 * 16;
    return type == PRECISION_F16 && !KEEPS_BITS ? widen_f16(bits) : widen_bf16(bits);
  }
  if (type == PRECISION_INDEX) return (real)(int64)(words[2 * index] | (bits64)words[2 * index + 1] << 32);
#if IS_DOUBLE
  if (type == PRECISION_F64 || type == PRECISION_C64) return AS_DOUBLE(words[2 * index] | (bits64)words[2 * index + 1] << 32);
#endif
  return AS_FLOAT(words[index]);
}

// The words must start as zeros.
INLINE void set_component(bits32* words, int type, int index, real value) {
  if (type == PRECISION_INDEX) {
    words[2 * index] = (bits32)(int64)value;
    words[2 * index + 1] = (bits32)((int64)value >> 32);
    return;
  }
#if IS_DOUBLE
  if (type == PRECISION_F64 || type == PRECISION_C64) {
    words[2 * index] = (bits32)AS_BITS64(value);
    words[2 * index + 1] = (bits32)(AS_BITS64(value) >> 32);
    return;
  }
  const float single = bytes_of(type) == 2 ? rounded_to_odd(value) : (float)value;
#else
  const float single = value;
#endif
  if (bytes_of(type) == 2) {
    const bits32 bits = KEEPS_BITS ? AS_BITS(single) >> 16 : type == PRECISION_F16 ? narrow_f16(single) : narrow_bf16(single);
    words[index / 2] |= bits << index % 2 * 16;
  } else {
    words[index] = AS_BITS(single);
  }
}

INLINE bool is_complex(int type) { return type == PRECISION_C32 || type == PRECISION_C64; }

INLINE number element_at(const bits32* words, int type, int conjugate, int index) {
  if (!is_complex(type)) return make_number(component_at(words, type, index), 0);
  return conjugate_if(conjugate, make_number(component_at(words, type, 2 * index), component_at(words, type, 2 * index + 1)));
}

// Gives the first `width` values of an input, which is 1 or the WIDTH of a pack.
INLINE void load_operand(number* values, const Operand* operand, int type, int access, int conjugate, const Place* places, int width) {
  const bool in_one_load = access == ACCESS_FLAT || access == ACCESS_PACKED;
  bits32 words[4];
  if (in_one_load) load_words(words, address_of(operand, type, access, places), width * bytes_of(type));
  UNROLLED for (int index = 0; index < FORMULA_WIDTH; index++) {
    if (index >= width) continue;
    if (access == ACCESS_NUMBER) {
      values[index] = operand->value;
    } else if (access == ACCESS_ROW || access == ACCESS_COLUMN) {
      values[index] = make_number((real)(access == ACCESS_ROW ? places[index].row : places[index].column), 0);
    } else {
      if (!in_one_load) load_words(words, address_of(operand, type, access, places + index), bytes_of(type));
      values[index] = element_at(words, type, conjugate, in_one_load ? index : 0);
    }
  }
}

// An output is FLAT or PACKED wherever the width is more than 1.
INLINE void store_operand(const number* values, const Operand* operand, int type, int access, const Place* place, int width) {
  bits32 words[4] = {0, 0, 0, 0};
  UNROLLED for (int index = 0; index < FORMULA_WIDTH; index++) {
    if (index >= width) continue;
    set_component(words, type, is_complex(type) ? 2 * index : index, real_of(values[index]));
    if (is_complex(type)) set_component(words, type, 2 * index + 1, imaginary_of(values[index]));
  }
  store_words(address_of(operand, type, access, place), words, width * bytes_of(type));
}
