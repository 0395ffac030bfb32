// F64 GEMM on NVIDIA's tensor cores. Slices of the depth pass through a ring of STAGES buffers in
// shared memory, filled by asynchronous copies, while each warp multiplies its own part of the tile.
// Inputs keep their orientation; a pitch of 4 modulo 8 keeps fragment loads off shared banks in both.

#define A_SIDE BLOCK_ROWS
#define B_SIDE BLOCK_COLUMNS
#define LENGTH(X) (X##_ALONG_DEPTH ? BLOCK_DEPTH : X##_SIDE)
#define LINES(X) (X##_ALONG_DEPTH ? X##_SIDE : BLOCK_DEPTH)
#define PITCH(X) (LENGTH(X) + 4)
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
    start_copy(staged + (OWN_LINE(X) + line) * PITCH(X) + OWN_PLACE(X), from + line * line_stride, \
               8 * WIDTH, 8 * valid);                                                        \
  }

#define FRAGMENT(X, staged, along_side, along_depth) \
  staged[X##_ALONG_DEPTH ? (along_side) * PITCH(X) + (along_depth) : (along_depth) * PITCH(X) + (along_side)]

KERNEL run(GEMM_PARAMETERS) {
  DECLARE_SHARED(memory);
  SHARED double* const staged_a = (SHARED double*)memory;
  SHARED double* const staged_b = staged_a + STAGES * BUFFER(A);

  const Tile tile = tile_of(GROUP, tiles_down, tiles_across);
  if (!is_needed(tile, c_below, c_above)) return;
  const double item_alpha = SCALAR_OF(alpha, tile.item);
  const int64 depth = item_alpha == 0 ? 0 : k;
  const int rows_left = (int)LESSER(m - tile.row, BLOCK_ROWS);
  const int columns_left = (int)LESSER(n - tile.column, BLOCK_COLUMNS);
  const int warp_row = THREAD / 32 % (BLOCK_ROWS / WARP_ROWS) * WARP_ROWS;
  const int warp_column = THREAD / 32 / (BLOCK_ROWS / WARP_ROWS) * WARP_COLUMNS;
  const int eighth = THREAD % 32 / 4;
  const int quarter = THREAD % 4;

  const int64 a_line_stride = A_ALONG_DEPTH ? a_row_stride : a_column_stride;
  const int64 b_line_stride = B_ALONG_DEPTH ? b_column_stride : b_row_stride;
  GLOBAL const double* a_next = ITEM(a, tile.item) + (tile.row * a_row_stride + OWN_LINE(A) * a_line_stride + OWN_PLACE(A));
  GLOBAL const double* b_next = ITEM(b, tile.item) + (tile.column * b_column_stride + OWN_LINE(B) * b_line_stride + OWN_PLACE(B));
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

  double sums[WARP_COLUMNS / 8][WARP_ROWS / 4];
  UNROLLED for (int column = 0; column < WARP_COLUMNS / 8; column++) {
    UNROLLED for (int row = 0; row < WARP_ROWS / 4; row++) sums[column][row] = 0;
  }

  _Pragma("unroll 1") for (int stage = 0; stage < STAGES - 1; stage++) START_NEXT(stage)

  int stage = 0;
  for (int64 left = depth; left > 0; left -= BLOCK_DEPTH) {
    AWAIT_COPIES(STAGES - 2);
    SYNCHRONIZE();
    SHARED const double* const slice_a = staged_a + stage * BUFFER(A);
    SHARED const double* const slice_b = staged_b + stage * BUFFER(B);
    UNROLLED for (int step = 0; step < BLOCK_DEPTH; step += 4) {
      double a_fragment[WARP_ROWS / 8];
      double b_fragment[WARP_COLUMNS / 8];
      UNROLLED for (int block = 0; block < WARP_COLUMNS / 8; block++) {
        b_fragment[block] = FRAGMENT(B, slice_b, warp_column + 8 * block + eighth, step + quarter);
      }
      UNROLLED for (int block = 0; block < WARP_ROWS / 8; block++) {
        a_fragment[block] = FRAGMENT(A, slice_a, warp_row + 8 * block + eighth, step + quarter);
      }
      UNROLLED for (int row = 0; row < WARP_ROWS / 8; row++) {
        UNROLLED for (int column = 0; column < WARP_COLUMNS / 8; column += 2) {
          multiply_blocks(&sums[column][2 * row], &sums[column + 1][2 * row], a_fragment[row], b_fragment[column],
                          b_fragment[column + 1]);
        }
      }
      // The barrier has freed the buffer before this one. Its refill is issued once the tensor
      // cores have work.
      if (step == 0) START_NEXT(stage == 0 ? STAGES - 1 : stage - 1)
    }
    stage = stage == STAGES - 1 ? 0 : stage + 1;
  }

  const double item_beta = SCALAR_OF(beta, tile.item);
  const Structure structure = STRUCTURE_OF(c);
  const bool interior = is_interior(tile, m, n, c_below, c_above);
  GLOBAL double* const result = ITEM(c, tile.item);
  const int64 own_row = tile.row + warp_row + 2 * quarter;
  UNROLLED for (int column = 0; column < WARP_COLUMNS / 8; column++) {
    const int64 own_column = tile.column + warp_column + 8 * column + eighth;
#define ROW_OF(index) (own_row + (index) / 2 * 8 + (index) % 2)
    if (interior) {
      GLOBAL double* const line = result + own_column * c_column_stride;
      Pack packs[WARP_ROWS / 4 / WIDTH];
      UNROLLED for (int row = 0; row < WARP_ROWS / 4; row += WIDTH) {
        packs[row / WIDTH] = item_beta == 0 ? zero_pack() : load_global(line + ROW_OF(row), WIDTH);
      }
      UNROLLED for (int row = 0; row < WARP_ROWS / 4; row += WIDTH) {
        Pack pack = packs[row / WIDTH];
        UNROLLED for (int part = 0; part < WIDTH; part++) {
          SET(pack, part, blend(item_alpha, sums[column][row + part], item_beta, AT(pack, part)));
        }
        store_global(line + ROW_OF(row), WIDTH, pack);
      }
    } else {
      UNROLLED for (int row = 0; row < WARP_ROWS / 4; row++) {
        finish_element(result, structure, m, n, ROW_OF(row), own_column, item_alpha, sums[column][row], item_beta);
      }
    }
  }
}
