// Applies a formula to vectors or batches of them. An item is served by 2^lane_bits threads, so a group
// takes several short items or one chunk of a long one. A thread has DEPTH loads of each operand in
// flight.

#include "vector/vectors.h"
#if FORMULA == FORMULA_SPLIT
#include "product/tf32.h"
#endif

#define WRITES_X (FORMULA == FORMULA_SWAP || FORMULA == FORMULA_ROTATE || FORMULA == FORMULA_SPLIT)

typedef struct {
  Pack x, y, z;
} Packs;

typedef struct {
  number alpha, beta, gamma, delta;
  int x_conjugate, z_conjugate;
} Factors;

INLINE void apply(Packs* packs, Factors factors) {
  UNROLLED for (int index = 0; index < WIDTH; index++) {
    const storage x_bits = AT(packs->x, index);
    const number x = conjugate_if(factors.x_conjugate, widen(x_bits));
    const number y = widen(AT(packs->y, index));
#if FORMULA == FORMULA_COPY && IS_COMPLEX
    SET(packs->y, index, x);
#elif FORMULA == FORMULA_COPY
    SET(packs->y, index, x_bits);
#elif FORMULA == FORMULA_AXPY
    SET(packs->y, index, narrow(multiply_add(factors.alpha, x, y)));
#elif FORMULA == FORMULA_SCALE
    SET(packs->y, index, narrow(is_zero(factors.alpha) ? ZERO : scale(factors.alpha, y)));
#elif FORMULA == FORMULA_SWAP
    SET(packs->x, index, AT(packs->y, index));
    SET(packs->y, index, x_bits);
#elif FORMULA == FORMULA_ROTATE
    SET(packs->x, index, narrow(add(scale(factors.alpha, x), scale(factors.beta, y))));
    SET(packs->y, index, narrow(add(scale(factors.gamma, x), scale(factors.delta, y))));
#elif FORMULA == FORMULA_PRODUCT
    const number product = multiply_add(x, conjugate_if(factors.z_conjugate, widen(AT(packs->z, index))), ZERO);
    SET(packs->y, index, narrow(blend(factors.alpha, product, factors.beta, y)));
#elif FORMULA == FORMULA_SPLIT
    SET(packs->x, index, tf32_high(x));
    SET(packs->y, index, tf32_low(x, tf32_high(x)));
#endif
  }
}

// A short call is bound by the host, whose time grows with each argument. So a PLAIN_CALL passes only
// these.
#define VECTOR(name) GLOBAL storage *name, int64 name##_offset, int64 name##_row_stride

KERNEL run(GRID, int64 length,
#if PLAIN_CALL
           number alpha, VECTOR(x), VECTOR(y)
#else
           int64 count, int lane_bits, int64 chunks, SCALAR(alpha), VIEW(storage, x), VIEW(storage, y)
#endif
#if FORMULA == FORMULA_ROTATE
           , number beta, number gamma, number delta
#elif FORMULA == FORMULA_PRODUCT
           , number beta, VIEW(const storage, z)
#endif
) {
  WAIT_FOR_PREVIOUS_KERNEL();
#if PLAIN_CALL
  const int lane = THREAD, step = WIDTH * THREADS;
  const int64 item = 0, chunk = GROUP;
  Factors factors = {alpha, ONE, ONE, ONE, 0, 0};
  GLOBAL storage* const xs = x + x_offset;
  GLOBAL storage* const ys = y + y_offset;
#else
  const int64 item_group = count == 1 ? 0 : GROUP / chunks;
  const int64 chunk = GROUP - item_group * chunks;
  const int64 item = item_group * (THREADS >> lane_bits) + (THREAD >> lane_bits);
  if (item >= count) return;
  Factors factors = {SCALAR_OF(alpha, item), ONE, ONE, ONE, x_conjugate, 0};
  GLOBAL storage* const xs = ITEM(x, item);
  GLOBAL storage* const ys = ITEM(y, item);
  const int lane = THREAD & ((1 << lane_bits) - 1);
  const int step = WIDTH << lane_bits;
#endif
#if FORMULA == FORMULA_ROTATE
  factors.beta = beta;
  factors.gamma = gamma;
  factors.delta = delta;
#elif FORMULA == FORMULA_PRODUCT
  factors.beta = beta;
  factors.z_conjugate = z_conjugate;
#endif
  if (FORMULA == FORMULA_AXPY && is_zero(factors.alpha)) return;
  const bool reads_y = FORMULA == FORMULA_PRODUCT ? !is_zero(factors.beta) : FORMULA != FORMULA_COPY && FORMULA != FORMULA_SPLIT;
  int64 first = chunk * DEPTH * step + lane * WIDTH;

  // With an output increment of 0 each result feeds the next, so one thread takes them in turn.
  do {
    Packs packs[DEPTH];
    UNROLLED for (int pass = 0; pass < DEPTH; pass++) {
      const int64 element = first + pass * step;
      if (element < length) {
        packs[pass].x = FORMULA == FORMULA_SCALE ? zero_pack() : fetch(xs, x_row_stride, element, length);
        packs[pass].y = reads_y ? fetch(ys, y_row_stride, element, length) : zero_pack();
#if FORMULA == FORMULA_PRODUCT
        packs[pass].z = fetch(ITEM(z, item), z_row_stride, element, length);
#endif
      }
    }
    UNROLLED for (int pass = 0; pass < DEPTH; pass++) {
      const int64 element = first + pass * step;
      if (element < length) {
        apply(&packs[pass], factors);
        if (WRITES_X) put(xs, x_row_stride, element, length, packs[pass].x);
        put(ys, y_row_stride, element, length, packs[pass].y);
      }
    }
  } while (SEQUENTIAL && ++first < length);
}
