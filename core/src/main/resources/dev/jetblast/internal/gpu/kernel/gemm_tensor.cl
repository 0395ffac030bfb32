// GEMM on NVIDIA's tensor cores through mma.sync, in 16 bits, TF32, F64 and C64. Slices of the depth
// pass through a ring of STAGES buffers in shared memory, filled by asynchronous copies, while each warp
// multiplies its own part of the tile. Inputs keep their orientation, and the padding of their lines
// keeps fragment loads off shared banks in either.

#define A_SIDE BLOCK_ROWS
#define B_SIDE BLOCK_COLUMNS
#define LENGTH(X) (X##_ALONG_DEPTH ? BLOCK_DEPTH : X##_SIDE)
#define LINES(X) (X##_ALONG_DEPTH ? X##_SIDE : BLOCK_DEPTH)
#define PITCH(X) (LENGTH(X) + X##_PADDING)
#define BUFFER(X) (LINES(X) * PITCH(X))

// A thread copies the same place in every LINE_STEP-th line.
#define LINE_STEP(X) (THREADS * WIDTH / LENGTH(X))
#define OWN_LINE(X) ((int)((bits32)THREAD / (LENGTH(X) / WIDTH)))
#define OWN_PLACE(X) ((int)((bits32)THREAD % (LENGTH(X) / WIDTH)) * WIDTH)

// `whole` tells that the slice lies inside the matrix. Elsewhere, what lies outside becomes zeros.
#define START_SLICE(X, staged, from, line_stride, side_left, depth_left, whole)              \
  UNROLLED for (int line = 0; line < LINES(X); line += LINE_STEP(X)) {                       \
    const int lines_left = (X##_ALONG_DEPTH ? side_left : depth_left) - OWN_LINE(X);         \
    const int places_left = (X##_ALONG_DEPTH ? depth_left : side_left) - OWN_PLACE(X);       \
    const int valid = whole ? WIDTH : line < lines_left ? GREATER(LESSER(places_left, WIDTH), 0) : 0; \
    if (LINE_STEP(X) <= LINES(X) || OWN_LINE(X) < LINES(X)) {                                \
      start_copy(staged + (OWN_LINE(X) + line) * PITCH(X) + OWN_PLACE(X), from + line * line_stride, \
                 STORAGE_BYTES * WIDTH, STORAGE_BYTES * valid);                              \
    }                                                                                        \
  }

#define STAGED_AT(X, staged, along_side, along_depth) \
  (staged + (X##_ALONG_DEPTH ? (along_side) * PITCH(X) + (along_depth) : (along_depth) * PITCH(X) + (along_side)))
#define COLUMN_BLOCKS (WARP_COLUMNS / 16)

#if STORAGE_BYTES == 2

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

#define LOAD_QUADRANTS(X, to, staged, side, depth)                                                \
  load_matrices(to, STAGED_AT(X, staged, side + (X##_ALONG_DEPTH ? THREAD % 8 : 0), depth + (X##_ALONG_DEPTH ? 0 : THREAD % 8)), \
                X##_ALONG_DEPTH)

// As with multiply_blocks, PTX's left operand is our b.
INLINE void multiply_step(number sums[][4 * ROW_BLOCKS], SHARED const storage* a, SHARED const storage* b, int step,
                          int a_conjugate, int b_conjugate) {
  const int low = THREAD / 8 % 2 * 8;
  const int high = THREAD / 16 % 2 * 8;
  bits32 b_fragment[COLUMN_BLOCKS][4];
  UNROLLED for (int block = 0; block < COLUMN_BLOCKS; block++) {
    LOAD_QUADRANTS(B, b_fragment[block], b, 16 * block + low, step + high);
  }
  UNROLLED for (int row = 0; row < ROW_BLOCKS; row += 2) {
    bits32 a_fragment[4];
    LOAD_QUADRANTS(A, a_fragment, a, 8 * row + high, step + low);
    UNROLLED for (int index = 0; index < 2 * COLUMN_BLOCKS; index++) {
      number* const to = &sums[index / 2][4 * (row + index % 2)];
      const bits32* const left = b_fragment[index / 2];
      asm volatile("mma.sync.aligned.m16n8k16.row.col.f32." PTX_TYPE "." PTX_TYPE ".f32"
                   " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                   : "+f"(to[0]), "+f"(to[1]), "+f"(to[2]), "+f"(to[3])
                   : "r"(left[0]), "r"(left[1]), "r"(left[2]), "r"(left[3]), "r"(a_fragment[index % 2 * 2]),
                     "r"(a_fragment[index % 2 * 2 + 1]));
    }
  }
}

#elif !IS_DOUBLE

INLINE void multiply_pieces(number* sums, const float* left, const float* right) {
  asm volatile("mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32"
               " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
               : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
               : "r"(AS_BITS(left[0])), "r"(AS_BITS(left[1])), "r"(AS_BITS(left[2])), "r"(AS_BITS(left[3])),
                 "r"(AS_BITS(right[0])), "r"(AS_BITS(right[1])));
}

INLINE void cut(float value, float* leading, float* rest) {
  *leading = MULTIPLICATION == SPLIT_IN_TWO ? leading_piece(value) : round_to_tf32(value);
  *rest = MULTIPLICATION == SPLIT_IN_TWO ? remaining_piece(value, *leading) : 0;
}

INLINE void multiply_step(number sums[][4 * ROW_BLOCKS], SHARED const storage* a, SHARED const storage* b, int step,
                          int a_conjugate, int b_conjugate) {
  const int along_side = THREAD % 32 / 4;
  const int along_depth = step + THREAD % 4;
  float b_leading[COLUMN_BLOCKS][4], b_rest[COLUMN_BLOCKS][4];
  UNROLLED for (int block = 0; block < COLUMN_BLOCKS; block++) {
    UNROLLED for (int part = 0; part < 4; part++) {
      cut(*STAGED_AT(B, b, 16 * block + part % 2 * 8 + along_side, part / 2 * 4 + along_depth), &b_leading[block][part],
          &b_rest[block][part]);
    }
  }
  UNROLLED for (int row = 0; row < ROW_BLOCKS; row++) {
    float a_leading[2], a_rest[2];
    UNROLLED for (int part = 0; part < 2; part++) {
      cut(*STAGED_AT(A, a, 8 * row + along_side, 4 * part + along_depth), &a_leading[part], &a_rest[part]);
    }
    UNROLLED for (int column = 0; column < COLUMN_BLOCKS; column++) {
      number* const to = &sums[column][4 * row];
#if MULTIPLICATION == SPLIT_IN_TWO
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

// As multiply_blocks, over STEP depths: a lane brings every fourth of them, for b from both columns.
INLINE void multiply_deep_blocks(double* sums, const double* a, const double* b) {
#define DEEP_SUMS "+d"(sums[0]), "+d"(sums[1]), "+d"(sums[2]), "+d"(sums[3])
#if STEP == 16
  asm volatile("mma.sync.aligned.m16n8k16.row.col.f64.f64.f64.f64"
               " {%0, %1, %2, %3}, {%4, %5, %6, %7, %8, %9, %10, %11}, {%12, %13, %14, %15}, {%0, %1, %2, %3};"
               : DEEP_SUMS
               : "d"(b[0]), "d"(b[1]), "d"(b[2]), "d"(b[3]), "d"(b[4]), "d"(b[5]), "d"(b[6]), "d"(b[7]), "d"(a[0]),
                 "d"(a[1]), "d"(a[2]), "d"(a[3]));
#elif STEP == 8
  asm volatile("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
               : DEEP_SUMS
               : "d"(b[0]), "d"(b[1]), "d"(b[2]), "d"(b[3]), "d"(a[0]), "d"(a[1]));
#else
  multiply_blocks(sums, sums + 2, a[0], b[0], b[1]);
#endif
}

// A change of sign in the integer unit, since the floating-point one is busy.
INLINE double negate_if(int condition, double value) {
  asm("{ .reg .b32 low, high; mov.b64 {low, high}, %0; xor.b32 high, high, %1; mov.b64 %0, {low, high}; }"
      : "+d"(value) : "r"((bits32)condition << 31));
  return value;
}

INLINE void multiply_step(number sums[][4 * ROW_BLOCKS], SHARED const storage* a, SHARED const storage* b, int step,
                          int a_conjugate, int b_conjugate) {
  const int along_side = THREAD % 32 / 4;
  const int along_depth = step + THREAD % 4;
  double b_real[COLUMN_BLOCKS][STEP / 2], b_imaginary[COLUMN_BLOCKS][STEP / 2];
  UNROLLED for (int block = 0; block < COLUMN_BLOCKS; block++) {
    UNROLLED for (int part = 0; part < STEP / 2; part++) {
      const number value = *STAGED_AT(B, b, 16 * block + part % 2 * 8 + along_side, part / 2 * 4 + along_depth);
      b_real[block][part] = real_of(value);
      b_imaginary[block][part] = negate_if(b_conjugate, imaginary_of(value));
    }
  }
  UNROLLED for (int row = 0; row < ROW_BLOCKS; row++) {
    double a_real[STEP / 4], a_imaginary[STEP / 4], a_negated[STEP / 4];
    UNROLLED for (int part = 0; part < STEP / 4; part++) {
      const number value = *STAGED_AT(A, a, 8 * row + along_side, 4 * part + along_depth);
      a_real[part] = real_of(value);
      a_imaginary[part] = negate_if(a_conjugate, imaginary_of(value));
      a_negated[part] = negate_if(!a_conjugate, imaginary_of(value));
    }
#if IS_COMPLEX
    // The second term of each sum comes well after the first, so that it need not wait for it.
    UNROLLED for (int term = 0; term < 2; term++) {
      UNROLLED for (int column = 0; column < COLUMN_BLOCKS; column++) {
        number* const to = &sums[column][4 * row];
        double reals[4] = {to[0].x, to[1].x, to[2].x, to[3].x};
        double imaginaries[4] = {to[0].y, to[1].y, to[2].y, to[3].y};
        if (term == 0) {
          multiply_deep_blocks(reals, a_real, b_real[column]);
          multiply_deep_blocks(imaginaries, a_real, b_imaginary[column]);
        } else {
          multiply_deep_blocks(reals, a_negated, b_imaginary[column]);
          multiply_deep_blocks(imaginaries, a_imaginary, b_real[column]);
        }
        UNROLLED for (int index = 0; index < 4; index++) to[index] = make_number(reals[index], imaginaries[index]);
      }
    }
#else
    UNROLLED for (int column = 0; column < COLUMN_BLOCKS; column++) {
      multiply_deep_blocks(&sums[column][4 * row], a_real, b_real[column]);
    }
#endif
  }
}

#endif

KERNEL run(GEMM_PARAMETERS) {
  DECLARE_SHARED(memory);
  SHARED storage* const staged_a = (SHARED storage*)memory;
  SHARED storage* const staged_b = staged_a + STAGES * BUFFER(A);

  const Tile tile = tile_of(GROUP, tiles_down, tiles_across);
  if (!is_needed(tile, c_below, c_above)) return;
  const number item_alpha = SCALAR_OF(alpha, tile.item);
  const int64 depth = is_zero(item_alpha) ? 0 : k;
  const int rows_left = (int)LESSER(m - tile.row, BLOCK_ROWS);
  const int columns_left = (int)LESSER(n - tile.column, BLOCK_COLUMNS);
  const int warp_row = THREAD / 32 % (BLOCK_ROWS / WARP_ROWS) * WARP_ROWS;
  const int warp_column = THREAD / 32 / (BLOCK_ROWS / WARP_ROWS) * WARP_COLUMNS;

  const int64 a_line_stride = A_ALONG_DEPTH ? a_row_stride : a_column_stride;
  const int64 b_line_stride = B_ALONG_DEPTH ? b_column_stride : b_row_stride;
  GLOBAL const storage* a_next = ITEM(a, tile.item) + (tile.row * a_row_stride + OWN_LINE(A) * a_line_stride + OWN_PLACE(A));
  GLOBAL const storage* b_next = ITEM(b, tile.item) + (tile.column * b_column_stride + OWN_LINE(B) * b_line_stride + OWN_PLACE(B));
  int64 unstarted = depth;

#define START_BOTH(stage, whole)                                                                       \
  START_SLICE(A, staged_a + (stage) * BUFFER(A), a_next, a_line_stride, rows_left, depth_left, whole) \
  START_SLICE(B, staged_b + (stage) * BUFFER(B), b_next, b_line_stride, columns_left, depth_left, whole)
#define START_NEXT(stage)                                                                          \
  {                                                                                                \
    const int depth_left = (int)LESSER(unstarted, BLOCK_DEPTH);                                    \
    if (depth_left == BLOCK_DEPTH && rows_left == BLOCK_ROWS && columns_left == BLOCK_COLUMNS) {   \
      START_BOTH(stage, true)                                                                      \
    } else if (depth_left > 0) {                                                                   \
      START_BOTH(stage, false)                                                                     \
    }                                                                                              \
    commit_copies();                                                                               \
    a_next += BLOCK_DEPTH * (A_ALONG_DEPTH ? 1 : a_line_stride);                                   \
    b_next += BLOCK_DEPTH * (B_ALONG_DEPTH ? 1 : b_line_stride);                                   \
    unstarted -= BLOCK_DEPTH;                                                                      \
  }

  number sums[COLUMN_BLOCKS][4 * ROW_BLOCKS];
  UNROLLED for (int column = 0; column < COLUMN_BLOCKS; column++) {
    UNROLLED for (int index = 0; index < 4 * ROW_BLOCKS; index++) sums[column][index] = ZERO;
  }

  _Pragma("unroll 1") for (int stage = 0; stage < STAGES - 1; stage++) START_NEXT(stage)

  int stage = 0;
  for (int64 left = depth; left > 0; left -= BLOCK_DEPTH) {
    AWAIT_COPIES(STAGES - 2);
    SYNCHRONIZE();
    SHARED const storage* const slice_a = STAGED_AT(A, staged_a + stage * BUFFER(A), warp_row, 0);
    SHARED const storage* const slice_b = STAGED_AT(B, staged_b + stage * BUFFER(B), warp_column, 0);
    UNROLLED for (int step = 0; step < BLOCK_DEPTH; step += STEP) {
      multiply_step(sums, slice_a, slice_b, step, a_conjugate, b_conjugate);
      // The barrier has freed the buffer before this one. Its refill is issued once the tensor
      // cores have work.
      if (step == 0) START_NEXT(stage == 0 ? STAGES - 1 : stage - 1)
    }
    stage = stage == STAGES - 1 ? 0 : stage + 1;
  }

  const Finish finish = FINISH_OF(item_alpha, SCALAR_OF(beta, tile.item), tile.item, m, n);
  const Structure structure = STRUCTURE_OF(c);
  UNROLLED for (int column = 0; column < COLUMN_BLOCKS; column++) {
    finish_blocks(sums[column], ITEM(c, tile.item), structure, m, n, tile.row + warp_row,
                  tile.column + warp_column + 16 * column, finish);
  }
}
