// Portable GEMM of any size. A group computes one BLOCK_ROWS x BLOCK_COLUMNS tile of c, and a thread
// TILE_ROWS x TILE_COLUMNS of that. Shared memory is double-buffered: while one slice of the depth is
// multiplied, the next is prefetched into registers. The result does not depend on the width of a warp.
//
// In shared memory the depth is the slow index of both inputs. A K-major input is transposed on the way
// in, and the pitch is padded to avoid bank conflicts there.

#include "product/gemm_common.h"
#include "product/split_k.h"
#include "product/tiled_edges.h"

#define THREADS_DOWN (BLOCK_ROWS / TILE_ROWS)
#define THREADS_ACROSS (BLOCK_COLUMNS / TILE_COLUMNS)

// A thread's rows and columns come in vectors of one 16-byte load from shared memory.
#define A_VECTOR MIN(PACK_NUMBERS, TILE_ROWS)
#define B_VECTOR MIN(PACK_NUMBERS, TILE_COLUMNS)
#define PITCH(X) (X##_SIDE + PACK_NUMBERS)
#define BUFFER(X) (BLOCK_DEPTH * PITCH(X))
#define SIDE_INDEX(X, threads, thread, index) \
  (((index) / X##_VECTOR * (threads) + (thread)) * X##_VECTOR + (index) % X##_VECTOR)

#define PACKS_PER_LINE(X) ((X##_K_MAJOR ? BLOCK_DEPTH : X##_SIDE) / WIDTH)
#define PACKS(X) (X##_SIDE * BLOCK_DEPTH / WIDTH)
#define PASSES(X) CEIL_DIV(PACKS(X), THREADS)
#define LINE(X, pass) ((bits32)((pass) * THREADS + THREAD) / PACKS_PER_LINE(X))
#define PLACE(X, pass) ((bits32)((pass) * THREADS + THREAD) % PACKS_PER_LINE(X) * WIDTH)
#define SIDE_AT(X, pass) (X##_K_MAJOR ? LINE(X, pass) : PLACE(X, pass))
#define DEPTH_AT(X, pass) (X##_K_MAJOR ? PLACE(X, pass) : LINE(X, pass))
#define HAS_PACK(X, pass) (PACKS(X) % THREADS == 0 || (pass) * THREADS + THREAD < PACKS(X))

// Past the edge of the matrix a thread reads the last row again; those sums are never stored.
#define INIT_POINTERS(X, pointers, start, first, size, side_stride, depth_stride)       \
  UNROLLED for (int pass = 0; pass < PASSES(X); pass++) {                               \
    const int64 side = MIN(first + SIDE_AT(X, pass), size - (X##_K_MAJOR ? 1 : WIDTH)); \
    pointers[pass] = start + (side * side_stride + DEPTH_AT(X, pass) * depth_stride);   \
  }

#define FETCH(X, pointers, packs, depth_stride, depth_left)           \
  UNROLLED for (int pass = 0; pass < PASSES(X); pass++) {             \
    packs[pass] = zero_pack();                                        \
    if (HAS_PACK(X, pass) && (int)DEPTH_AT(X, pass) < depth_left) {   \
      packs[pass] = load_global(pointers[pass], WIDTH);               \
    }                                                                 \
    pointers[pass] += BLOCK_DEPTH * (X##_K_MAJOR ? 1 : depth_stride); \
  }

#define STAGE(X, staged, packs, conjugate)                                                               \
  UNROLLED for (int pass = 0; pass < PASSES(X); pass++) {                                                \
    SHARED number* const to = staged + (DEPTH_AT(X, pass) * PITCH(X) + SIDE_AT(X, pass));                \
    if (HAS_PACK(X, pass)) {                                                                             \
      UNROLLED for (int part = 0; part < WIDTH; part++) {                                                \
        to[part * (X##_K_MAJOR ? PITCH(X) : 1)] = conjugate_if(conjugate, widen(AT(packs[pass], part))); \
      }                                                                                                  \
    }                                                                                                    \
  }

#define READ_FRAGMENT(X, staged, threads, thread, tile, fragment)                         \
  UNROLLED for (int index = 0; index < tile; index += X##_VECTOR) {                       \
    SHARED const number* const from = staged + SIDE_INDEX(X, threads, thread, index);     \
    NumberPack values;                                                                    \
    if (X##_VECTOR == PACK_NUMBERS) values.sixteen_bytes = *(SHARED const uint4*)from;    \
    UNROLLED for (int part = 0; part < X##_VECTOR; part++) {                              \
      fragment[index + part] = X##_VECTOR == PACK_NUMBERS ? values.at[part] : from[part]; \
    }                                                                                     \
  }

KERNEL run(GEMM_PARAMETERS SPLIT_K_PARAMETERS) {
  WAIT_FOR_PREVIOUS_KERNEL();
  DECLARE_SHARED(memory);
  SHARED number* const staged_a = (SHARED number*)memory;
  SHARED number* const staged_b = staged_a + 2 * BUFFER(A);

  const Work work = WORK_OF(k);
  const Tile tile = tile_of(work.tile, tiles_down, tiles_across);
  const number item_alpha = SCALAR_OF(alpha, tile.item);
  const bool needed = is_needed(tile, c_below, c_above);
  const int64 first_depth = work.first_depth + DEPTH_BEFORE(tile.item);
  const int64 depth = needed && !is_zero(item_alpha) ? DEPTH_OF(tile.item, work.depth) : 0;

  // A warp covers 8 x 4 thread tiles, the shape that reads the least from shared memory.
#define WARP_DOWN MIN(THREADS_DOWN, 8)
#define WARP_ACROSS MIN(THREADS_ACROSS, 32 / WARP_DOWN)
  const bits32 warp = (bits32)THREAD / (WARP_DOWN * WARP_ACROSS);
  const bits32 lane = (bits32)THREAD % (WARP_DOWN * WARP_ACROSS);
  const int down = warp % (THREADS_DOWN / WARP_DOWN) * WARP_DOWN + GRID_ROW(lane, WARP_DOWN, WARP_ACROSS);
  const int across = warp / (THREADS_DOWN / WARP_DOWN) * WARP_ACROSS + GRID_COLUMN(lane, WARP_DOWN, WARP_ACROSS);

  GLOBAL const storage* a_pointers[PASSES(A)];
  GLOBAL const storage* b_pointers[PASSES(B)];
  INIT_POINTERS(A, a_pointers, ITEM(a, tile.item) + first_depth * a_column_stride, tile.row, m, a_row_stride, a_column_stride)
  INIT_POINTERS(B, b_pointers, ITEM(b, tile.item) + first_depth * b_row_stride, tile.column, n, b_column_stride, b_row_stride)

  number sums[TILE_COLUMNS][TILE_ROWS];
  UNROLLED for (int column = 0; column < TILE_COLUMNS; column++) {
    UNROLLED for (int row = 0; row < TILE_ROWS; row++) sums[column][row] = ZERO;
  }

  Pack a_packs[PASSES(A)];
  Pack b_packs[PASSES(B)];
  const int first_slice = (int)MIN(depth, BLOCK_DEPTH);
  FETCH(A, a_pointers, a_packs, a_column_stride, first_slice)
  FETCH(B, b_pointers, b_packs, b_row_stride, first_slice)

  int buffer = 0;
  // On a CPU, a depth of zero takes one empty slice: PoCL compiles the code after a barrier that may be
  // skipped several times over.
  for (int64 left = ON_GPU ? depth : MAX(depth, 1); left > 0; left -= BLOCK_DEPTH, buffer ^= 1) {
    SHARED number* const slice_a = staged_a + buffer * BUFFER(A);
    SHARED number* const slice_b = staged_b + buffer * BUFFER(B);
    STAGE(A, slice_a, a_packs, a_conjugate)
    STAGE(B, slice_b, b_packs, b_conjugate)
    SYNCHRONIZE();
    const int next_slice = (int)MIN(left - BLOCK_DEPTH, BLOCK_DEPTH);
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

  if (!REDUCE_SPLITS(sums, memory)) return;

  const Epilogue epilogue = EPILOGUE_OF(item_alpha, SCALAR_OF(beta, tile.item), tile.item, m, n);
  GLOBAL RESULT_TYPE* const result = ITEM(c, tile.item);
#define C_WIDTH MIN(WIDTH, A_VECTOR)
  if (!WIDENED && is_interior(tile, m, n, c_below, c_above)) {
    UNROLLED for (int column = 0; column < TILE_COLUMNS; column++) {
      const int64 c_column = tile.column + SIDE_INDEX(B, THREADS_ACROSS, across, column);
      GLOBAL storage* const line = (GLOBAL storage*)result + (tile.row + c_column * c_column_stride);
      Pack packs[TILE_ROWS / C_WIDTH];
      UNROLLED for (int row = 0; row < TILE_ROWS; row += C_WIDTH) {
        packs[row / C_WIDTH] = zero_pack();
        if (!is_zero(epilogue.beta)) packs[row / C_WIDTH] = load_global(line + SIDE_INDEX(A, THREADS_DOWN, down, row), C_WIDTH);
      }
      UNROLLED for (int row = 0; row < TILE_ROWS; row += C_WIDTH) {
        Pack pack = packs[row / C_WIDTH];
        UNROLLED for (int part = 0; part < C_WIDTH; part++) {
          const int64 c_row = tile.row + SIDE_INDEX(A, THREADS_DOWN, down, row) + part;
          SET(pack, part, narrow(apply_epilogue(&epilogue, sums[column][row + part], widen(AT(pack, part)), c_row, c_column)));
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
        old[row] = load_element(&strip, SIDE_INDEX(A, THREADS_DOWN, 0, row), &epilogue);
      }
      UNROLLED_ON_GPU for (int row = 0; row < TILE_ROWS; row++) {
        store_element(&strip, SIDE_INDEX(A, THREADS_DOWN, 0, row), &epilogue, sums[column][row], old[row]);
      }
    }
  }
}
