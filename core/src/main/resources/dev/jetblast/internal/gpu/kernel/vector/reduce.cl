// Reduces a vector in two passes: many groups each write a partial result, then one group reduces
// those. The order depends only on the length and the grid, so the result is reproducible. A thread has
// DEPTH loads of each vector in flight.

#include "vector/vectors.h"

#if DOUBLE_SUMS
typedef double total;
#else
typedef real total;
#endif

// A norm sums the squares of large, medium and small elements separately, each scaled by a power of two
// so that 2^40 of them can neither overflow nor underflow (Blue's algorithm).
#if IS_DOUBLE
#define LARGE 0x1p480
#define SHRINK 0x1p-544
#define SMALL 0x1p-500
#define GROW 0x1p600
#else
#define LARGE 0x1p40f
#define SHRINK 0x1p-88f
#define SMALL 0x1p-50f
#define GROW 0x1p90f
#endif

// For a sum, the real and imaginary parts. For a norm, the sums of medium, large and small squares. For
// an index search, the largest key so far and its index.
typedef struct {
  total first, second, third;
  int64 index;
} Partial;

INLINE real key_of(number x) {
  const real size = abs1(x);
  return KIND == KIND_LARGEST ? real_of(x) : KIND == KIND_SMALLEST ? -real_of(x) : KIND == KIND_SMALLEST_ABSOLUTE ? -size : size;
}

INLINE void add_square(Partial* partial, real value) {
  const real size = fabs(value);
  if (size > LARGE) {
    partial->second = MAD((total)(size * SHRINK), (total)(size * SHRINK), partial->second);
  } else if (size < SMALL) {
    partial->third = MAD((total)(size * GROW), (total)(size * GROW), partial->third);
  } else {
    partial->first = MAD((total)size, (total)size, partial->first);
  }
}

// A thread visits its elements in ascending order, so it keeps the first of equal keys.
INLINE void take(Partial* partial, number x, number y, int64 index) {
  if (KIND == KIND_DOT) {
    partial->first = MAD((total)real_of(x), (total)real_of(y), partial->first);
    if (IS_COMPLEX) {
      partial->first = MAD((total)-imaginary_of(x), (total)imaginary_of(y), partial->first);
      partial->second = MAD((total)real_of(x), (total)imaginary_of(y), partial->second);
      partial->second = MAD((total)imaginary_of(x), (total)real_of(y), partial->second);
    }
  } else if (KIND == KIND_NORM) {
    add_square(partial, real_of(x));
    if (IS_COMPLEX) add_square(partial, imaginary_of(x));
  } else if (KIND == KIND_ABSOLUTE_SUM) {
    partial->first += key_of(x);
  } else if (KIND == KIND_SUM) {
    partial->first += IS_COMPLEX ? real_of(x) + imaginary_of(x) : real_of(x);
  } else if (key_of(x) > partial->first) {
    partial->first = key_of(x);
    partial->index = index;
  }
}

INLINE void merge(Partial* partial, Partial other) {
  if (!FINDS_INDEX) {
    partial->first += other.first;
    partial->second += other.second;
    partial->third += other.third;
  } else if (other.first > partial->first || (other.first == partial->first && other.index < partial->index)) {
    partial->first = other.first;
    partial->index = other.index;
  }
}

INLINE total norm_of(Partial squares) {
  if (squares.second > 0) return sqrt(squares.second + squares.first * SHRINK * SHRINK) * (1 / SHRINK);
  if (squares.first == 0) return sqrt(squares.third) * (1 / GROW);
  return sqrt(squares.first + squares.third * (1 / GROW) * (1 / GROW));
}

KERNEL run(GRID, int second_pass, int groups, int64 length, VIEW(const storage, x), VIEW(const storage, y),
           GLOBAL Partial* partials, real start, GLOBAL RESULT_TYPE* result, int64 result_offset) {
  WAIT_FOR_PREVIOUS_KERNEL();
  DECLARE_SHARED(memory);
  SHARED Partial* const tree = (SHARED Partial*)memory;
  GLOBAL const storage* const xs = x + x_offset;
  GLOBAL const storage* const ys = y + y_offset;

  Partial partial = {FINDS_INDEX ? (total)AS_FLOAT(0xff800000) : 0, 0, 0, 0};
  if (second_pass) {
    for (int group = THREAD; group < groups; group += THREADS) merge(&partial, partials[group]);
  } else {
#define TAKE_PACK(x_pack, y_pack, element, valid)                               \
  UNROLLED for (int part = 0; part < WIDTH; part++) {                           \
    if (part < valid) {                                                         \
      take(&partial, conjugate_if(x_conjugate, widen(AT(x_pack, part))),        \
           conjugate_if(y_conjugate, widen(AT(y_pack, part))), element + part); \
    }                                                                           \
  }
    const int step = THREADS * WIDTH;
    int64 first = GROUP * DEPTH * step + THREAD * WIDTH;
    for (; first + (DEPTH - 1) * step + WIDTH <= length; first += (int64)groups * DEPTH * step) {
      Pack x_packs[DEPTH];
      Pack y_packs[DEPTH];
      UNROLLED for (int pass = 0; pass < DEPTH; pass++) {
        const int64 element = first + pass * step;
        x_packs[pass] = load_global(xs + element * (WIDTH == 1 ? x_row_stride : 1), WIDTH);
        y_packs[pass] = KIND == KIND_DOT ? load_global(ys + element * (WIDTH == 1 ? y_row_stride : 1), WIDTH) : zero_pack();
      }
      UNROLLED for (int pass = 0; pass < DEPTH; pass++) {
        TAKE_PACK(x_packs[pass], y_packs[pass], first + pass * step, WIDTH)
      }
    }
    for (; first < length; first += step) {
      const Pack x_pack = fetch(xs, x_row_stride, first, length);
      const Pack y_pack = KIND == KIND_DOT ? fetch(ys, y_row_stride, first, length) : zero_pack();
      TAKE_PACK(x_pack, y_pack, first, length - first)
    }
  }

#define STORE_PARTIAL                   \
  tree[THREAD].first = partial.first;   \
  tree[THREAD].second = partial.second; \
  tree[THREAD].third = partial.third;   \
  tree[THREAD].index = partial.index;
  STORE_PARTIAL
  for (int distance = THREADS / 2; distance > 0; distance /= 2) {
    SYNCHRONIZE();
    if (THREAD < distance) {
      merge(&partial, tree[THREAD + distance]);
      STORE_PARTIAL
    }
  }
  if (THREAD != 0) return;
  if (!second_pass && groups > 1) {
    partials[GROUP] = partial;
    return;
  }
#if FINDS_INDEX
  // If the first element is NaN the reference BLAS returns its index, since nothing compares greater.
  const real first_key = length > 0 ? key_of(widen(*xs)) : 0;
  result[result_offset] = length == 0 ? -1 : first_key != first_key ? 0 : partial.index;
#elif RESULT_IS_COMPLEX
  result[result_offset] = make_number(partial.first + start, partial.second);
#else
  result[result_offset] = RESULT_NARROW(KIND == KIND_NORM ? norm_of(partial) : partial.first + start);
#endif
}
