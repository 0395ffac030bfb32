// GEMM of any size. A group computes one BLOCK_ROWS x BLOCK_COLUMNS tile of c. While it multiplies
// one slice of the depth from shared memory, the next is on its way to registers and then to a
// second buffer. Nothing here depends on the width of a warp for its result.
//
// Both inputs are staged with the depth as the slow index. An input whose lines run along the depth
// is transposed on the way in, and the padding of the pitch keeps that off a single bank.

#include "gemm_common.h"
#include "gemm_share.h"

#define THREADS_DOWN (BLOCK_ROWS / TILE_ROWS)
#define THREADS_ACROSS (BLOCK_COLUMNS / TILE_COLUMNS)
#define A_SIDE BLOCK_ROWS
#define B_SIDE BLOCK_COLUMNS

// A thread's rows and columns come in runs of one 16-byte load from shared memory.
#define LONGEST_RUN ((int)(16 / sizeof(number)))
#define A_RUN LESSER(LONGEST_RUN, TILE_ROWS)
#define B_RUN LESSER(LONGEST_RUN, TILE_COLUMNS)
#define PITCH(X) (X##_SIDE + LONGEST_RUN)
#define BUFFER(X) (BLOCK_DEPTH * PITCH(X))
#define SIDE_INDEX(X, threads, thread, index) \
  (((index) / X##_RUN * (threads) + (thread)) * X##_RUN + (index) % X##_RUN)

#define PACKS_PER_LINE(X) ((X##_ALONG_DEPTH ? BLOCK_DEPTH : X##_SIDE) / WIDTH)
#define PACKS(X) (X##_SIDE * BLOCK_DEPTH / WIDTH)
#define TURNS(X) CEILING(PACKS(X), THREADS)
#define LINE(X, turn) ((bits32)((turn) * THREADS + THREAD) / PACKS_PER_LINE(X))
#define PLACE(X, turn) ((bits32)((turn) * THREADS + THREAD) % PACKS_PER_LINE(X) * WIDTH)
#define SIDE_AT(X, turn) (X##_ALONG_DEPTH ? LINE(X, turn) : PLACE(X, turn))
#define DEPTH_AT(X, turn) (X##_ALONG_DEPTH ? PLACE(X, turn) : LINE(X, turn))
#define HAS_PACK(X, turn) (PACKS(X) % THREADS == 0 || (turn) * THREADS + THREAD < PACKS(X))

// Past the edge of the matrix a thread reads the last row again; those sums are never stored.
#define AIM(X, pointers, start, first, size, side_stride, depth_stride)                       \
  UNROLLED for (int turn = 0; turn < TURNS(X); turn++) {                                      \
    const int64 side = LESSER(first + SIDE_AT(X, turn), size - (X##_ALONG_DEPTH ? 1 : WIDTH)); \
    pointers[turn] = start + (side * side_stride + DEPTH_AT(X, turn) * depth_stride);         \
  }

#define FETCH(X, pointers, packs, depth_stride, depth_left)                      \
  UNROLLED for (int turn = 0; turn < TURNS(X); turn++) {                         \
    packs[turn] = zero_pack();                                                   \
    if (HAS_PACK(X, turn) && (int)DEPTH_AT(X, turn) < depth_left) {              \
      packs[turn] = load_global(pointers[turn], WIDTH);                          \
    }                                                                            \
    pointers[turn] += BLOCK_DEPTH * (X##_ALONG_DEPTH ? 1 : depth_stride);        \
  }

#define STAGE(X, staged, packs, conjugate)                                                \
  UNROLLED for (int turn = 0; turn < TURNS(X); turn++) {                                  \
    SHARED number* const to = staged + (DEPTH_AT(X, turn) * PITCH(X) + SIDE_AT(X, turn)); \
    if (HAS_PACK(X, turn)) {                                                              \
      UNROLLED for (int part = 0; part < WIDTH; part++) {                                 \
        to[part * (X##_ALONG_DEPTH ? PITCH(X) : 1)] = conjugate_if(conjugate, widen(AT(packs[turn], part))); \
      }                                                                                   \
    }                                                                                     \
  }

typedef union {
  uint4 sixteen_bytes;
  number at[16 / sizeof(number)];
} Run;

#define READ_FRAGMENT(X, staged, threads, thread, tile, fragment)                        \
  UNROLLED for (int index = 0; index < tile; index += X##_RUN) {                         \
    SHARED const number* const from = staged + SIDE_INDEX(X, threads, thread, index);    \
    Run values;                                                                          \
    if (X##_RUN == LONGEST_RUN) values.sixteen_bytes = *(SHARED const uint4*)from;       \
    UNROLLED for (int part = 0; part < X##_RUN; part++) {                                \
      fragment[index + part] = X##_RUN == LONGEST_RUN ? values.at[part] : from[part];    \
    }                                                                                    \
  }

KERNEL run(GEMM_PARAMETERS SHARING_PARAMETERS) {
  AWAIT_TURN();
  DECLARE_SHARED(memory);
  SHARED number* const staged_a = (SHARED number*)memory;
  SHARED number* const staged_b = staged_a + 2 * BUFFER(A);

  const Share share = SHARE_OF(k);
  const Tile tile = tile_of(share.tile, tiles_down, tiles_across);
  const number item_alpha = SCALAR_OF(alpha, tile.item);
  const bool needed = is_needed(tile, c_below, c_above);
  const int64 depth = needed && !is_zero(item_alpha) ? share.depth : 0;

  // Each 32 threads form an 8 x 4 patch, which reads the least from shared memory.
#define PATCH_DOWN LESSER(THREADS_DOWN, 8)
#define PATCH_ACROSS LESSER(THREADS_ACROSS, 32 / PATCH_DOWN)
  const bits32 patch = (bits32)THREAD / (PATCH_DOWN * PATCH_ACROSS);
  const bits32 in_patch = (bits32)THREAD % (PATCH_DOWN * PATCH_ACROSS);
  const int down = patch % (THREADS_DOWN / PATCH_DOWN) * PATCH_DOWN + GRID_ROW(in_patch, PATCH_DOWN, PATCH_ACROSS);
  const int across = patch / (THREADS_DOWN / PATCH_DOWN) * PATCH_ACROSS + GRID_COLUMN(in_patch, PATCH_DOWN, PATCH_ACROSS);

  GLOBAL const storage* a_pointers[TURNS(A)];
  GLOBAL const storage* b_pointers[TURNS(B)];
  AIM(A, a_pointers, ITEM(a, tile.item) + share.first_depth * a_column_stride, tile.row, m, a_row_stride, a_column_stride)
  AIM(B, b_pointers, ITEM(b, tile.item) + share.first_depth * b_row_stride, tile.column, n, b_column_stride, b_row_stride)

  number sums[TILE_COLUMNS][TILE_ROWS];
  UNROLLED for (int column = 0; column < TILE_COLUMNS; column++) {
    UNROLLED for (int row = 0; row < TILE_ROWS; row++) sums[column][row] = ZERO;
  }

  Pack a_packs[TURNS(A)];
  Pack b_packs[TURNS(B)];
  const int first_slice = (int)LESSER(depth, BLOCK_DEPTH);
  FETCH(A, a_pointers, a_packs, a_column_stride, first_slice)
  FETCH(B, b_pointers, b_packs, b_row_stride, first_slice)

  int buffer = 0;
  for (int64 left = depth; left > 0; left -= BLOCK_DEPTH, buffer ^= 1) {
    SHARED number* const slice_a = staged_a + buffer * BUFFER(A);
    SHARED number* const slice_b = staged_b + buffer * BUFFER(B);
    STAGE(A, slice_a, a_packs, a_conjugate)
    STAGE(B, slice_b, b_packs, b_conjugate)
    SYNCHRONIZE();
    const int next_slice = (int)LESSER(left - BLOCK_DEPTH, BLOCK_DEPTH);
    FETCH(A, a_pointers, a_packs, a_column_stride, next_slice)
    FETCH(B, b_pointers, b_packs, b_row_stride, next_slice)
    UNROLLED_ON_GPU for (int step = 0; step < BLOCK_DEPTH; step++) {
      number a_fragment[TILE_ROWS];
      number b_fragment[TILE_COLUMNS];
      READ_FRAGMENT(A, slice_a + step * PITCH(A), THREADS_DOWN, down, TILE_ROWS, a_fragment)
      READ_FRAGMENT(B, slice_b + step * PITCH(B), THREADS_ACROSS, across, TILE_COLUMNS, b_fragment)
      UNROLLED for (int column = 0; column < TILE_COLUMNS; column++) {
        UNROLLED for (int row = 0; row < TILE_ROWS; row++) {
          sums[column][row] = multiply_add(a_fragment[row], b_fragment[column], sums[column][row]);
        }
      }
    }
  }

  if (!ENDS_TILE(sums, memory)) return;

  const Finish finish = FINISH_OF(item_alpha, SCALAR_OF(beta, tile.item), tile.item, m, n);
  GLOBAL RESULT_TYPE* const result = ITEM(c, tile.item);
#define C_WIDTH LESSER(WIDTH, A_RUN)
  if (!WIDENED && is_interior(tile, m, n, c_below, c_above)) {
    UNROLLED for (int column = 0; column < TILE_COLUMNS; column++) {
      const int64 c_column = tile.column + SIDE_INDEX(B, THREADS_ACROSS, across, column);
      GLOBAL storage* const line = (GLOBAL storage*)result + (tile.row + c_column * c_column_stride);
      Pack packs[TILE_ROWS / C_WIDTH];
      UNROLLED for (int row = 0; row < TILE_ROWS; row += C_WIDTH) {
        packs[row / C_WIDTH] = zero_pack();
        if (!is_zero(finish.beta)) packs[row / C_WIDTH] = load_global(line + SIDE_INDEX(A, THREADS_DOWN, down, row), C_WIDTH);
      }
      UNROLLED for (int row = 0; row < TILE_ROWS; row += C_WIDTH) {
        Pack pack = packs[row / C_WIDTH];
        UNROLLED for (int part = 0; part < C_WIDTH; part++) {
          const number offset = bias_at(&finish, tile.row + SIDE_INDEX(A, THREADS_DOWN, down, row) + part, c_column);
          SET(pack, part, narrow(finished(&finish, sums[column][row + part], widen(AT(pack, part)), offset)));
        }
        store_global(line + SIDE_INDEX(A, THREADS_DOWN, down, row), C_WIDTH, pack);
      }
    }
  } else if (needed) {
    const Structure structure = STRUCTURE_OF(c);
    UNROLLED_ON_GPU for (int column = 0; column < TILE_COLUMNS; column++) {
      const Strip strip = strip_of(result, structure, m, n, tile.row + SIDE_INDEX(A, THREADS_DOWN, down, 0),
                                   tile.column + SIDE_INDEX(B, THREADS_ACROSS, across, column));
      RESULT_TYPE old[TILE_ROWS];
      UNROLLED_ON_GPU for (int row = 0; row < TILE_ROWS; row++) {
        old[row] = old_element(&strip, SIDE_INDEX(A, THREADS_DOWN, 0, row), &finish);
      }
      UNROLLED_ON_GPU for (int row = 0; row < TILE_ROWS; row++) {
        finish_element(&strip, SIDE_INDEX(A, THREADS_DOWN, 0, row), &finish, sums[column][row], old[row]);
      }
    }
  }
}
