// GEMM on NVIDIA's tensor cores through mma.sync: in 16 bits, in TF32, and with sums in double for the
// other types. Slices of the depth pass through a pipeline of STAGES buffers in shared memory, which
// cp.async fills, while each warp multiplies its own part of the tile.

#include "product/gemm_common.h"
#include "product/split_k.h"
#include "product/tensor_slices.h"
#include "product/tensor_fragments.h"
#include "product/tensor_result.h"

// In the last slices, a step of a small warp tile is too short to hide the instructions of a loop.
#define UNROLLED_STEPS (ROW_BLOCKS * COLUMN_BLOCKS <= 4 ? BLOCK_DEPTH / STEP : 1)

KERNEL run(GEMM_PARAMETERS SPLIT_K_PARAMETERS) {
  WAIT_FOR_PREVIOUS_KERNEL();
  DECLARE_SHARED(memory);
  SHARED storage* const staged_a = (SHARED storage*)in_register(memory);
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
  GLOBAL const storage* const a_start = ITEM(a, tile.item) + (tile.row * a_row_stride + first_depth * a_column_stride);
  GLOBAL const storage* const b_start = ITEM(b, tile.item) + (tile.column * b_column_stride + first_depth * b_row_stride);
  const Slice a_slice = SLICE_OF(A), b_slice = SLICE_OF(B);
  Stream a_stream = stream_of(&a_slice, a_start, END_OF(a, tile.item, m, k), lda, rows_left);
  Stream b_stream = stream_of(&b_slice, b_start, END_OF(b, tile.item, k, n), ldb, columns_left);
  const Reader a_reader = reader_of(&a_slice, staged_a + (OFFSET(A, warp_row, 0) + LANE_OFFSET(A)), a_start, lda);
  const Reader b_reader = reader_of(&b_slice, staged_b + (OFFSET(B, warp_column, 0) + LANE_OFFSET(B)), b_start, ldb);
  const int whole_depth = BLOCK_DEPTH + MAX(depths_after(&a_slice, &a_stream), depths_after(&b_slice, &b_stream));
  int64 unstarted = depth;

#define START_NEXT(stage, in_whole_packs)                                                                               \
  {                                                                                                                     \
    if (in_whole_packs || unstarted > 0) {                                                                              \
      start_slice(&a_slice, &a_stream, staged_a + (stage) * BUFFER(A), (int)MIN(unstarted, BLOCK_DEPTH), in_whole_packs); \
      start_slice(&b_slice, &b_stream, staged_b + (stage) * BUFFER(B), (int)MIN(unstarted, BLOCK_DEPTH), in_whole_packs); \
    }                                                                                                                   \
    cp_async_commit();                                                                                                  \
    unstarted -= BLOCK_DEPTH;                                                                                           \
  }

#define LOAD(fragments, stage, step) load_fragments(&fragments, &a_reader, &b_reader, stage, step)

  Sum sums[COLUMN_BLOCKS][4 * ROW_BLOCKS];
  UNROLLED for (int column = 0; column < COLUMN_BLOCKS; column++) {
    UNROLLED for (int index = 0; index < 4 * ROW_BLOCKS; index++) sums[column][index] = NO_SUM;
  }

  _Pragma("unroll 1") for (int stage = 0; stage < STAGES; stage++) {
    if (unstarted >= whole_depth) START_NEXT(stage, true) else START_NEXT(stage, false)
  }
  CP_ASYNC_WAIT(STAGES - 1);
  SYNCHRONIZE();

  // Fragments are loaded one step ahead, so that a warp still has work when it reaches the barrier.
  // That one barrier shows both that the current stage is free and that the next is full.
  Fragments next;
  LOAD(next, 0, 0);
  int stage = 0;
  // This loop has no branch, so that the compiler can put loads and copies between the multiplications.
  while (unstarted >= whole_depth) {
    UNROLLED for (int step = STEP; step < BLOCK_DEPTH; step += STEP) {
      const Fragments now = next;
      LOAD(next, stage, step);
      multiply_fragments(sums, &now, a_conjugate, b_conjugate);
    }
    const Fragments last = next;
    const int freed = stage;
    stage = stage == STAGES - 1 ? 0 : stage + 1;
    CP_ASYNC_WAIT(STAGES - 2);
    SYNCHRONIZE();
    LOAD(next, stage, 0);
    START_NEXT(freed, true)
    multiply_fragments(sums, &last, a_conjugate, b_conjugate);
  }
  // The last slices end with the depth, at any step.
  _Pragma("unroll 1") for (int left = (int)unstarted + STAGES * BLOCK_DEPTH, step = STEP; left > 0;) {
    if (UNROLLED_STEPS > 1) step = STEP;
    UNROLLED for (int turn = 0; turn < UNROLLED_STEPS; turn++) {
      const Fragments now = next;
      if (step == BLOCK_DEPTH && left > STEP) {
        CP_ASYNC_WAIT(STAGES - 2);
        SYNCHRONIZE();
        START_NEXT(stage, false)
        stage = stage == STAGES - 1 ? 0 : stage + 1;
      }
      step %= BLOCK_DEPTH;
      LOAD(next, stage, step);
      multiply_fragments(sums, &now, a_conjugate, b_conjugate);
      step += STEP;
      left -= STEP;
      if (left <= 0) break;
    }
  }

  if (!REDUCE_SPLITS(sums, memory)) return;

  const Epilogue epilogue = EPILOGUE_OF(item_alpha, SCALAR_OF(beta, tile.item), tile.item, m, n);
  const Structure structure = STRUCTURE_OF(c);
  // The pipeline's memory becomes the warps' buffers for storing.
  SYNCHRONIZE();
  SHARED number* const buffer = (SHARED number*)memory + THREAD / 32 * 16 * STORE_PITCH;
  UNROLLED for (int column = 0; column < COLUMN_BLOCKS; column++) {
    number rounded[4 * ROW_BLOCKS];
    UNROLLED for (int index = 0; index < 4 * ROW_BLOCKS; index++) rounded[index] = round_sum(sums[column][index]);
    const int64 c_row = tile.row + warp_row;
    const int64 c_column = tile.column + warp_column + 16 * column;
    if (!store_aligned_blocks(rounded, ITEM(c, tile.item), structure, m, n, c_row, c_column, &epilogue)) {
      store_through_buffer(rounded, buffer, ITEM(c, tile.item), structure, m, n, c_row, c_column, &epilogue);
    }
  }
}
