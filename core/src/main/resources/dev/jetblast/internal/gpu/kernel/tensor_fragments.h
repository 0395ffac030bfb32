// A warp's share of gemm_tensor.cl: it loads fragments of a staged slice and multiplies them.

#include "nvidia.h"
#include "tf32.h"

// Inputs keep their orientation, and the padding of their lines keeps fragment loads off shared
// banks in either.
#define A_SIDE BLOCK_ROWS
#define B_SIDE BLOCK_COLUMNS
#define LENGTH(X) (X##_ALONG_DEPTH ? BLOCK_DEPTH : X##_SIDE)
#define LINES(X) (X##_ALONG_DEPTH ? X##_SIDE : BLOCK_DEPTH)
#define PITCH(X) (LENGTH(X) + X##_PADDING)
#define BUFFER(X) (LINES(X) * PITCH(X))

#define OFFSET(X, along_side, along_depth) \
  (X##_ALONG_DEPTH ? (along_side) * PITCH(X) + (along_depth) : (along_depth) * PITCH(X) + (along_side))
#define COLUMN_BLOCKS (WARP_COLUMNS / 16)
#define STEP (IS_NARROW ? 16 : DOUBLE_SUMS ? 4 : 8)

// Each type has Fragments, a warp's inputs for STEP depths, which it loads from its lanes' own places
// in a slice and multiplies. As with multiply_blocks, PTX's left operand is our b.

#if IS_NARROW

typedef number Sum;
typedef struct {
  bits32 a[ROW_BLOCKS / 2][4], b[COLUMN_BLOCKS][4];
} Fragments;

#define LANE_OFFSET(X, side, depth) \
  OFFSET(X, side + (X##_ALONG_DEPTH ? THREAD % 8 : 0), depth + (X##_ALONG_DEPTH ? 0 : THREAD % 8))
#define A_LANE_OFFSET LANE_OFFSET(A, THREAD / 16 % 2 * 8, THREAD / 8 % 2 * 8)
#define B_LANE_OFFSET LANE_OFFSET(B, THREAD / 8 % 2 * 8, THREAD / 16 % 2 * 8)

// Loads four 8 x 8 matrices, of which each lane names one line. A lane gets pairs along the depth.
INLINE void load_matrices(bits32* to, SHARED const storage* line, bool along_depth) {
#define LOAD_MATRICES(transposition)                                                          \
  asm volatile("ldmatrix.sync.aligned.m8n8.x4" transposition ".shared.b16 {%0, %1, %2, %3}, [%4];" \
               : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3])                           \
               : "r"(SHARED_ADDRESS(line))                                                    \
               : "memory")
  if (along_depth) {
    LOAD_MATRICES("");
  } else {
    LOAD_MATRICES(".trans");
  }
}

INLINE void load_fragments(Fragments* to, SHARED const storage* a, SHARED const storage* b) {
  UNROLLED for (int block = 0; block < COLUMN_BLOCKS; block++) {
    load_matrices(to->b[block], b + OFFSET(B, 16 * block, 0), B_ALONG_DEPTH);
  }
  UNROLLED for (int block = 0; block < ROW_BLOCKS / 2; block++) {
    load_matrices(to->a[block], a + OFFSET(A, 16 * block, 0), A_ALONG_DEPTH);
  }
}

INLINE void multiply_fragments(Sum sums[][4 * ROW_BLOCKS], const Fragments* from, int a_conjugate, int b_conjugate) {
  UNROLLED for (int row = 0; row < ROW_BLOCKS; row++) {
    UNROLLED for (int column = 0; column < COLUMN_BLOCKS; column++) {
      Sum* const to = &sums[column][4 * row];
      const bits32* const left = from->b[column];
      const bits32* const right = from->a[row / 2] + row % 2 * 2;
      asm volatile("mma.sync.aligned.m16n8k16.row.col.f32." TYPE_NAME "." TYPE_NAME ".f32"
                   " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                   : "+f"(to[0]), "+f"(to[1]), "+f"(to[2]), "+f"(to[3])
                   : "r"(left[0]), "r"(left[1]), "r"(left[2]), "r"(left[3]), "r"(right[0]), "r"(right[1]));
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

INLINE void multiply_pieces(number* sums, const float* left, const float* right) {
  asm volatile("mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32"
               " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
               : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
               : "r"(AS_BITS(left[0])), "r"(AS_BITS(left[1])), "r"(AS_BITS(left[2])), "r"(AS_BITS(left[3])),
                 "r"(AS_BITS(right[0])), "r"(AS_BITS(right[1])));
}

INLINE void cut(float value, float* leading, float* rest) {
  *leading = MULTIPLICATION == MULTIPLICATION_SPLIT_IN_TWO ? leading_piece(value) : round_to_tf32(value);
  *rest = MULTIPLICATION == MULTIPLICATION_SPLIT_IN_TWO ? remaining_piece(value, *leading) : 0;
}

INLINE void multiply_fragments(Sum sums[][4 * ROW_BLOCKS], const Fragments* from, int a_conjugate, int b_conjugate) {
  float b_leading[COLUMN_BLOCKS][4], b_rest[COLUMN_BLOCKS][4];
  UNROLLED for (int block = 0; block < COLUMN_BLOCKS; block++) {
    UNROLLED for (int part = 0; part < 4; part++) cut(from->b[block][part], &b_leading[block][part], &b_rest[block][part]);
  }
  UNROLLED for (int row = 0; row < ROW_BLOCKS; row++) {
    float a_leading[2], a_rest[2];
    UNROLLED for (int part = 0; part < 2; part++) cut(from->a[row][part], &a_leading[part], &a_rest[part]);
    UNROLLED for (int column = 0; column < COLUMN_BLOCKS; column++) {
      number* const to = &sums[column][4 * row];
#if MULTIPLICATION == MULTIPLICATION_SPLIT_IN_TWO
      // Tensor cores truncate their sums, so the long one is kept outside them.
      number product[4] = {0, 0, 0, 0};
      multiply_pieces(product, b_rest[column], a_leading);
      multiply_pieces(product, b_leading[column], a_rest);
      multiply_pieces(product, b_leading[column], a_leading);
      UNROLLED for (int index = 0; index < 4; index++) to[index] += product[index];
#else
      multiply_pieces(to, b_leading[column], a_leading);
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

// A change of sign in the integer unit, since the floating-point one is busy.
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
          multiply_blocks(reals, reals + 2, a_real, b_real[column][0], b_real[column][1]);
          multiply_blocks(imaginaries, imaginaries + 2, a_real, b_imaginary[column][0], b_imaginary[column][1]);
        } else {
          multiply_blocks(reals, reals + 2, a_negated, b_imaginary[column][0], b_imaginary[column][1]);
          multiply_blocks(imaginaries, imaginaries + 2, a_imaginary, b_real[column][0], b_real[column][1]);
        }
        UNROLLED for (int index = 0; index < 4; index++) {
          to[index].x = reals[index];
          to[index].y = imaginaries[index];
        }
      }
    }
#else
    UNROLLED for (int column = 0; column < COLUMN_BLOCKS; column++) {
      multiply_blocks(&sums[column][4 * row], &sums[column][4 * row + 2], a_real, b_real[column][0], b_real[column][1]);
    }
#endif
  }
}

#endif
#endif
