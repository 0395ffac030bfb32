// GEMM on NVIDIA's tensor cores through mma.sync: in 16 bits, in TF32, and with sums in double for F64,
// C32 and C64. Slices of the depth pass through a pipeline of STAGES buffers in shared memory, which
// cp.async fills, while each warp multiplies its own part of the tile.

#include "product/gemm_common.h"
#include "product/split_k.h"
#include "product/tensor_fragments.h"
#include "product/tensor_result.h"

// A thread copies the same place in every LINE_STEP-th line.
#define LINE_STEP(X) (THREADS * WIDTH / LENGTH(X))
#define OWN_LINE(X) ((int)((bits32)THREAD / (LENGTH(X) / WIDTH)))
#define OWN_PLACE(X) ((int)((bits32)THREAD % (LENGTH(X) / WIDTH)) * WIDTH)

// Starts the copies of one slice. `whole` says that it lies inside the matrix; otherwise what lies
// outside becomes zeros.
#define START_SLICE(X, staged, from, ld, side_left, depth_left, whole)                         \
  UNROLLED for (int line = 0; line < LINES(X); line += LINE_STEP(X)) {                         \
    const int lines_left = (X##_K_MAJOR ? side_left : depth_left) - OWN_LINE(X);               \
    const int places_left = (X##_K_MAJOR ? depth_left : side_left) - OWN_PLACE(X);             \
    const int valid = whole ? WIDTH : line < lines_left ? MAX(MIN(places_left, WIDTH), 0) : 0; \
    if (LINE_STEP(X) <= LINES(X) || OWN_LINE(X) < LINES(X)) {                                  \
      cp_async(staged + line * PITCH(X), from + line * ld, STORAGE_BYTES * WIDTH,              \
                 STORAGE_BYTES * valid);                                                       \
    }                                                                                          \
  }

KERNEL run(GEMM_PARAMETERS SPLIT_K_PARAMETERS) {
  WAIT_FOR_PREVIOUS_KERNEL();
  DECLARE_SHARED(memory);
  SHARED storage* const staged_a = (SHARED storage*)memory;
  SHARED storage* const staged_b = staged_a + STAGES * BUFFER(A);

  const Work work = WORK_OF(k);
  const Tile tile = tile_of(work.tile, tiles_down, tiles_across);
  if (!is_needed(tile, c_below, c_above)) return;
  const number item_alpha = SCALAR_OF(alpha, tile.item);
  const int64 first_depth = work.first_depth + DEPTH_BEFORE(tile.item);
  const int64 depth = is_zero(item_alpha) ? 0 : DEPTH_OF(tile.item, work.depth);
  const int rows_left = (int)MIN(m - tile.row, BLOCK_ROWS);
  const int columns_left = (int)MIN(n - tile.column, BLOCK_COLUMNS);
  const int warp_row = THREAD / 32 % (BLOCK_ROWS / WARP_ROWS) * WARP_ROWS;
  const int warp_column = THREAD / 32 / (BLOCK_ROWS / WARP_ROWS) * WARP_COLUMNS;

  const int64 lda = A_K_MAJOR ? a_row_stride : a_column_stride;
  const int64 ldb = B_K_MAJOR ? b_column_stride : b_row_stride;
  GLOBAL const storage* a_next = ITEM(a, tile.item) + (tile.row * a_row_stride + first_depth * a_column_stride +
                                                       OWN_LINE(A) * lda + OWN_PLACE(A));
  GLOBAL const storage* b_next = ITEM(b, tile.item) + (tile.column * b_column_stride + first_depth * b_row_stride +
                                                       OWN_LINE(B) * ldb + OWN_PLACE(B));
  SHARED storage* const a_target = staged_a + (OWN_LINE(A) * PITCH(A) + OWN_PLACE(A));
  SHARED storage* const b_target = staged_b + (OWN_LINE(B) * PITCH(B) + OWN_PLACE(B));
  SHARED const storage* const a_source = staged_a + (OFFSET(A, warp_row, 0) + A_LANE_OFFSET);
  SHARED const storage* const b_source = staged_b + (OFFSET(B, warp_column, 0) + B_LANE_OFFSET);
  int64 unstarted = depth;

#define START_BOTH(stage, whole)                                                            \
  START_SLICE(A, a_target + (stage) * BUFFER(A), a_next, lda, rows_left, depth_left, whole) \
  START_SLICE(B, b_target + (stage) * BUFFER(B), b_next, ldb, columns_left, depth_left, whole)
#define START_NEXT(stage)                                                                        \
  {                                                                                              \
    const int depth_left = (int)MIN(unstarted, BLOCK_DEPTH);                                     \
    if (depth_left == BLOCK_DEPTH && rows_left == BLOCK_ROWS && columns_left == BLOCK_COLUMNS) { \
      START_BOTH(stage, true)                                                                    \
    } else if (depth_left > 0) {                                                                 \
      START_BOTH(stage, false)                                                                   \
    }                                                                                            \
    cp_async_commit();                                                                           \
    a_next += BLOCK_DEPTH * (A_K_MAJOR ? 1 : lda);                                               \
    b_next += BLOCK_DEPTH * (B_K_MAJOR ? 1 : ldb);                                               \
    unstarted -= BLOCK_DEPTH;                                                                    \
  }

#define LOAD(fragments, stage, step) \
  load_fragments(&fragments, a_source + (stage) * BUFFER(A) + OFFSET(A, 0, step), b_source + (stage) * BUFFER(B) + OFFSET(B, 0, step))

#if IS_COMPLEX
  const Sum no_sum = {0, 0};
#else
  const Sum no_sum = 0;
#endif
  Sum sums[COLUMN_BLOCKS][4 * ROW_BLOCKS];
  UNROLLED for (int column = 0; column < COLUMN_BLOCKS; column++) {
    UNROLLED for (int index = 0; index < 4 * ROW_BLOCKS; index++) sums[column][index] = no_sum;
  }

  _Pragma("unroll 1") for (int stage = 0; stage < STAGES; stage++) START_NEXT(stage)
  CP_ASYNC_WAIT(STAGES - 1);
  SYNCHRONIZE();

  // Fragments are loaded one step ahead, so that a warp still has work when it reaches the barrier.
  // That one barrier shows both that the current stage is free and that the next is full.
  Fragments next;
  LOAD(next, 0, 0);
  int stage = 0;
  for (int64 left = depth; left > 0; left -= BLOCK_DEPTH) {
    UNROLLED for (int step = STEP; step < BLOCK_DEPTH; step += STEP) {
      const Fragments now = next;
      LOAD(next, stage, step);
      multiply_fragments(sums, &now, a_conjugate, b_conjugate);
    }
    const Fragments last = next;
    const int freed = stage;
    stage = stage == STAGES - 1 ? 0 : stage + 1;
    // Where two warps of a group share a tensor core, one refills while the other multiplies.
    const bool goes_on = left > BLOCK_DEPTH;
    const bool refills_late = THREADS > 128 && THREAD >= THREADS / 2;
    if (goes_on) {
      CP_ASYNC_WAIT(STAGES - 2);
      SYNCHRONIZE();
      LOAD(next, stage, 0);
      if (!refills_late) START_NEXT(freed)
    }
    multiply_fragments(sums, &last, a_conjugate, b_conjugate);
    if (goes_on && refills_late) START_NEXT(freed)
  }

  if (!REDUCE_SPLITS(sums, memory)) return;

  const Epilogue epilogue = EPILOGUE_OF(item_alpha, SCALAR_OF(beta, tile.item), tile.item, m, n);
  const Structure structure = STRUCTURE_OF(c);
  UNROLLED for (int column = 0; column < COLUMN_BLOCKS; column++) {
    number rounded[4 * ROW_BLOCKS];
    UNROLLED for (int index = 0; index < 4 * ROW_BLOCKS; index++) {
#if IS_COMPLEX
      rounded[index] = make_number(sums[column][index].x, sums[column][index].y);
#else
      rounded[index] = sums[column][index];
#endif
    }
    const int64 c_row = tile.row + warp_row;
    const int64 c_column = tile.column + warp_column + 16 * column;
    if (!store_aligned_blocks(rounded, ITEM(c, tile.item), structure, m, n, c_row, c_column, &epilogue)) {
      store_any_blocks(rounded, ITEM(c, tile.item), structure, m, n, c_row, c_column, &epilogue);
    }
  }
}
