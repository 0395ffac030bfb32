// A warp's part of gemm_tensor.cl: loading fragments from shared memory, and multiplying them.

#include "nvidia.h"
#include "product/tf32.h"

// Inputs keep their layout in shared memory. Their lines are padded, so that fragment loads have no
// bank conflicts.
#define LENGTH(X) (X##_K_MAJOR ? BLOCK_DEPTH : X##_SIDE)
#define LINES(X) (X##_K_MAJOR ? X##_SIDE : BLOCK_DEPTH)
#define PITCH(X) (LENGTH(X) + X##_PADDING)
#define BUFFER(X) (LINES(X) * PITCH(X))

#define OFFSET(X, at_side, at_depth) \
  (X##_K_MAJOR ? (at_side) * PITCH(X) + (at_depth) : (at_depth) * PITCH(X) + (at_side))
#define COLUMN_BLOCKS (WARP_COLUMNS / 16)
#define STEP (IS_NARROW ? 16 : DOUBLE_SUMS ? 4 : 8)

// Each kind of element type defines Fragments, which are a warp's inputs for STEP depths, and the
// functions that load and multiply them. As in mma_f64, PTX's left operand is our b.

#if IS_NARROW

typedef number Sum;
typedef struct {
  bits32 a[ROW_BLOCKS / 2][4], b[COLUMN_BLOCKS][4];
} Fragments;

#define LANE_OFFSET(X, side, depth) \
  OFFSET(X, side + (X##_K_MAJOR ? THREAD % 8 : 0), depth + (X##_K_MAJOR ? 0 : THREAD % 8))
#define A_LANE_OFFSET LANE_OFFSET(A, THREAD / 16 % 2 * 8, THREAD / 8 % 2 * 8)
#define B_LANE_OFFSET LANE_OFFSET(B, THREAD / 8 % 2 * 8, THREAD / 16 % 2 * 8)

// ldmatrix: loads four 8 x 8 matrices, for which each lane gives the address of one line. A lane
// receives pairs of elements that are adjacent in depth.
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

INLINE void load_fragments(Fragments* to, SHARED const storage* a, SHARED const storage* b) {
  UNROLLED for (int block = 0; block < COLUMN_BLOCKS; block++) {
    load_matrices(to->b[block], b + OFFSET(B, 16 * block, 0), B_K_MAJOR);
  }
  UNROLLED for (int block = 0; block < ROW_BLOCKS / 2; block++) {
    load_matrices(to->a[block], a + OFFSET(A, 16 * block, 0), A_K_MAJOR);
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

#define A_LANE_OFFSET OFFSET(A, THREAD % 32 / 4, THREAD % 4)
#define B_LANE_OFFSET OFFSET(B, THREAD % 32 / 4, THREAD % 4)

INLINE void load_fragments(Fragments* to, SHARED const storage* a, SHARED const storage* b) {
  UNROLLED for (int block = 0; block < COLUMN_BLOCKS; block++) {
    UNROLLED for (int part = 0; part < STEP / 2; part++) {
      to->b[block][part] = b[OFFSET(B, 16 * block + part % 2 * 8, part / 2 * 4)];
    }
  }
  UNROLLED for (int block = 0; block < ROW_BLOCKS; block++) {
    UNROLLED for (int part = 0; part < STEP / 4; part++) to->a[block][part] = a[OFFSET(A, 8 * block, 4 * part)];
  }
}

#if !DOUBLE_SUMS

typedef number Sum;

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

#else

#if IS_COMPLEX
typedef double2 Sum;
#else
typedef double Sum;
#endif

// Flips the sign bit with an integer instruction, since the floating-point unit is the bottleneck.
INLINE double negate_if(int condition, double value) {
  asm("{ .reg .b32 low, high; mov.b64 {low, high}, %0; xor.b32 high, high, %1; mov.b64 %0, {low, high}; }"
      : "+d"(value) : "r"((bits32)condition << 31));
  return value;
}

INLINE void multiply_fragments(Sum sums[][4 * ROW_BLOCKS], const Fragments* from, int a_conjugate, int b_conjugate) {
  double b_real[COLUMN_BLOCKS][2], b_imaginary[COLUMN_BLOCKS][2];
  UNROLLED for (int block = 0; block < COLUMN_BLOCKS; block++) {
    UNROLLED for (int part = 0; part < 2; part++) {
      b_real[block][part] = real_of(from->b[block][part]);
      b_imaginary[block][part] = negate_if(b_conjugate, imaginary_of(from->b[block][part]));
    }
  }
  UNROLLED for (int row = 0; row < ROW_BLOCKS; row++) {
    const double a_real = real_of(from->a[row][0]);
    const double a_imaginary = negate_if(a_conjugate, imaginary_of(from->a[row][0]));
    const double a_negated = negate_if(1, a_imaginary);
#if IS_COMPLEX
    // The second term of each sum comes well after the first, so that it need not wait for it.
    UNROLLED for (int term = 0; term < 2; term++) {
      UNROLLED for (int column = 0; column < COLUMN_BLOCKS; column++) {
        Sum* const to = &sums[column][4 * row];
        double reals[4] = {to[0].x, to[1].x, to[2].x, to[3].x};
        double imaginaries[4] = {to[0].y, to[1].y, to[2].y, to[3].y};
        if (term == 0) {
          mma_f64(reals, reals + 2, a_real, b_real[column][0], b_real[column][1]);
          mma_f64(imaginaries, imaginaries + 2, a_real, b_imaginary[column][0], b_imaginary[column][1]);
        } else {
          mma_f64(reals, reals + 2, a_negated, b_imaginary[column][0], b_imaginary[column][1]);
          mma_f64(imaginaries, imaginaries + 2, a_imaginary, b_real[column][0], b_real[column][1]);
        }
        UNROLLED for (int index = 0; index < 4; index++) {
          to[index].x = reals[index];
          to[index].y = imaginaries[index];
        }
      }
    }
#else
    UNROLLED for (int column = 0; column < COLUMN_BLOCKS; column++) {
      mma_f64(&sums[column][4 * row], &sums[column][4 * row + 2], a_real, b_real[column][0], b_real[column][1]);
    }
#endif
  }
}

#endif
#endif
