// A warp's part of gemm_tensor.cl: loading fragments from shared memory, and multiplying them.

#include "product/sums.h"
#include "product/tf32.h"

#define COLUMN_BLOCKS (WARP_COLUMNS / 16)
// Through OpenCL, which cannot cap registers, deeper steps would leave room for too few groups.
#ifdef __CUDA_ARCH__
#define TWICE_AS_DEEP (DEEP_STEPS && COMPUTE_CAPABILITY >= 90)
#else
#define TWICE_AS_DEEP 0
#endif
#define STEP (IS_NARROW ? 16 : DOUBLE_SUMS && !TWICE_AS_DEEP ? 4 : 8)

// Where a lane reads one input in shared memory. `next_depth` is the distance to the element that is one
// depth further, which in a shifted input depends on the lane.
typedef struct {
  SHARED const storage* first;
  int next_depth;
} Reader;

// Each kind of element type defines Fragments, which are a warp's inputs for STEP depths, and the
// functions that load and multiply them. As in mma_f64, PTX's left operand is our b.

#if IS_NARROW

typedef struct {
  bits32 a[ROW_BLOCKS / 2][4], b[COLUMN_BLOCKS][4];
} Fragments;

// A fragment is four 8 x 8 matrices, of each of which a lane gets two adjacent depths of one row or
// column. The matrices of a go along the depth first, and those of b along the side.
#define A_SIDE_OF(matrix) ((matrix) / 2 % 2 * 8)
#define A_DEPTH_OF(matrix) ((matrix) % 2 * 8)
#define B_SIDE_OF(matrix) A_DEPTH_OF(matrix)
#define B_DEPTH_OF(matrix) A_SIDE_OF(matrix)

// For ldmatrix a lane gives the address of one line of one matrix. That must be aligned, so the lanes
// read a shifted input element by element.
#define LANE_DEPTH (THREAD % 4 * 2)
#define LANE_OFFSET(X)                                  \
  (X##_SHIFTED ? OFFSET(X, THREAD % 32 / 4, LANE_DEPTH) \
               : OFFSET(X, X##_SIDE_OF(THREAD / 8), X##_DEPTH_OF(THREAD / 8)) + THREAD % 8 * PITCH(X))

INLINE void load_matrices(bits32* to, SHARED const storage* line, bool k_major) {
#define LOAD_MATRICES(transposition)                                                               \
  asm volatile("ldmatrix.sync.aligned.m8n8.x4" transposition ".shared.b16 {%0, %1, %2, %3}, [%4];" \
               : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3])                                \
               : "r"(SHARED_ADDRESS(line))                                                         \
               : "memory")
  if (k_major) {
    LOAD_MATRICES("");
  } else {
    LOAD_MATRICES(".trans");
  }
}

#define LOAD_FRAGMENT(X, to, from, next_depth)                                                       \
  if (X##_SHIFTED) {                                                                                 \
    UNROLLED for (int matrix = 0; matrix < 4; matrix++) {                                            \
      SHARED const storage* const pair = from + OFFSET(X, X##_SIDE_OF(matrix), X##_DEPTH_OF(matrix)); \
      to[matrix] = pair[0] | (bits32)pair[next_depth] << 16;                                         \
    }                                                                                                \
  } else {                                                                                           \
    load_matrices(to, from, X##_K_MAJOR);                                                            \
  }

INLINE void load_fragments(Fragments* to, const Reader* a, const Reader* b, int stage, int depth) {
  UNROLLED for (int block = 0; block < COLUMN_BLOCKS; block++) {
    LOAD_FRAGMENT(B, to->b[block], b->first + stage * BUFFER(B) + OFFSET(B, 16 * block, depth), b->next_depth)
  }
  UNROLLED for (int block = 0; block < ROW_BLOCKS / 2; block++) {
    LOAD_FRAGMENT(A, to->a[block], a->first + stage * BUFFER(A) + OFFSET(A, 16 * block, depth), a->next_depth)
  }
}

INLINE void multiply_fragments(Sum sums[][4 * ROW_BLOCKS], const Fragments* from, int a_conjugate, int b_conjugate) {
  UNROLLED for (int row = 0; row < ROW_BLOCKS; row++) {
    UNROLLED for (int column = 0; column < COLUMN_BLOCKS; column++) {
      mma_16_bits(&sums[column][4 * row], &sums[column][4 * row + 2], from->a[row / 2] + row % 2 * 2, from->b[column]);
    }
  }
}

#else

// A lane holds every fourth depth of one row of each block, and of two columns.
typedef struct {
  number a[ROW_BLOCKS][STEP / 4], b[COLUMN_BLOCKS][STEP / 2];
} Fragments;

#define LANE_DEPTH (THREAD % 4)
#define LANE_OFFSET(X) OFFSET(X, THREAD % 32 / 4, LANE_DEPTH)

INLINE void load_fragments(Fragments* to, const Reader* a, const Reader* b, int stage, int depth) {
  UNROLLED for (int block = 0; block < COLUMN_BLOCKS; block++) {
    UNROLLED for (int part = 0; part < STEP / 2; part++) {
      to->b[block][part] = b->first[stage * BUFFER(B) + OFFSET(B, 16 * block + part % 2 * 8, depth + part / 2 * 4)];
    }
  }
  UNROLLED for (int block = 0; block < ROW_BLOCKS; block++) {
    UNROLLED for (int part = 0; part < STEP / 4; part++) {
      to->a[block][part] = a->first[stage * BUFFER(A) + OFFSET(A, 8 * block, depth + 4 * part)];
    }
  }
}

#if !DOUBLE_SUMS

INLINE void mma_tf32(number* sums, const float* left, const float* right) {
  asm volatile("mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32"
               " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
               : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
               : "r"(AS_BITS(left[0])), "r"(AS_BITS(left[1])), "r"(AS_BITS(left[2])), "r"(AS_BITS(left[3])),
                 "r"(AS_BITS(right[0])), "r"(AS_BITS(right[1])));
}

INLINE void split_tf32(float value, float* high, float* low) {
  *high = MULTIPLICATION == MULTIPLICATION_SPLIT_IN_TWO ? tf32_high(value) : round_to_tf32(value);
  *low = MULTIPLICATION == MULTIPLICATION_SPLIT_IN_TWO ? tf32_low(value, *high) : 0;
}

INLINE void multiply_fragments(Sum sums[][4 * ROW_BLOCKS], const Fragments* from, int a_conjugate, int b_conjugate) {
  float b_high[COLUMN_BLOCKS][4], b_low[COLUMN_BLOCKS][4];
  UNROLLED for (int block = 0; block < COLUMN_BLOCKS; block++) {
    UNROLLED for (int part = 0; part < 4; part++) split_tf32(from->b[block][part], &b_high[block][part], &b_low[block][part]);
  }
  UNROLLED for (int row = 0; row < ROW_BLOCKS; row++) {
    float a_high[2], a_low[2];
    UNROLLED for (int part = 0; part < 2; part++) split_tf32(from->a[row][part], &a_high[part], &a_low[part]);
    UNROLLED for (int column = 0; column < COLUMN_BLOCKS; column++) {
      number* const to = &sums[column][4 * row];
#if MULTIPLICATION == MULTIPLICATION_SPLIT_IN_TWO
      // Tensor cores truncate when they accumulate, so the long sum is kept outside them.
      number product[4] = {0, 0, 0, 0};
      mma_tf32(product, b_low[column], a_high);
      mma_tf32(product, b_high[column], a_low);
      mma_tf32(product, b_high[column], a_high);
      UNROLLED for (int index = 0; index < 4; index++) to[index] += product[index];
#else
      mma_tf32(to, b_high[column], a_high);
#endif
    }
  }
}

#elif TWICE_AS_DEEP

// One instruction rounds as two of mma_f64 do.
INLINE void multiply_fragments(Sum sums[][4 * ROW_BLOCKS], const Fragments* from, int a_conjugate, int b_conjugate) {
  UNROLLED for (int row = 0; row < ROW_BLOCKS; row++) {
    UNROLLED for (int column = 0; column < COLUMN_BLOCKS; column++) {
      Sum* const to = &sums[column][4 * row];
      const number *const a = from->a[row], *const b = from->b[column];
      asm volatile("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64"
                   " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                   : "+d"(to[0]), "+d"(to[1]), "+d"(to[2]), "+d"(to[3])
                   : "d"((Sum)b[0]), "d"((Sum)b[1]), "d"((Sum)b[2]), "d"((Sum)b[3]), "d"((Sum)a[0]), "d"((Sum)a[1]));
    }
  }
}

#else

INLINE void multiply_fragments(Sum sums[][4 * ROW_BLOCKS], const Fragments* from, int a_conjugate, int b_conjugate) {
  Sum b[COLUMN_BLOCKS][2];
  UNROLLED for (int block = 0; block < COLUMN_BLOCKS; block++) {
    UNROLLED for (int part = 0; part < 2; part++) b[block][part] = to_factor(from->b[block][part], b_conjugate);
  }
  UNROLLED for (int row = 0; row < ROW_BLOCKS; row++) {
    const Sum a = to_factor(from->a[row][0], a_conjugate);
    // The second term of each sum comes well after the first, so that it need not wait for it.
    UNROLLED for (int term = 0; term < TERMS; term++) {
      UNROLLED for (int column = 0; column < COLUMN_BLOCKS; column++) {
        mma_term(term, &sums[column][4 * row], &sums[column][4 * row + 2], a, b[column][0], b[column][1]);
      }
    }
  }
}

#endif
#endif

// `unshifted` is where the lane would read if the lines, from `start` on, had no shifts.
INLINE Reader reader_of(const Slice* slice, SHARED const storage* unshifted, GLOBAL const storage* start, int64 leading_dimension) {
  GLOBAL const storage* const line = start + (slice->k_major ? THREAD % 32 / 4 : LANE_DEPTH) * leading_dimension;
  const int shift = shift_of(slice, line);
  const Reader reader = {unshifted + shift, slice->k_major ? 1 : slice->pitch + shift_of(slice, line + leading_dimension) - shift};
  return reader;
}
