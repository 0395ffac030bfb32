// The parts of a Gram matrix: a times its own transpose, over split_depth depths for each item of c. The
// rows of a are few and its depth is long, so a group streams all rows through shared memory once, and
// the FP64 tensor cores compute only one of each two blocks that mirror each other.
//
// c is cut into BLOCKS x BLOCKS blocks of 16 x 16. A warp has one column of blocks, and in it a WINDOW of
// half the rows, which starts at the diagonal and wraps round. So all warps have the same work. Where
// the blocks are few, DEPTH_WARPS warps share each window and take turns along the depth.

#define A_SIDE (16 * BLOCKS)
#define DOUBLE_SUMS 1

#include "product/tensor_slices.h"
#include "product/sums.h"

#define WINDOW (BLOCKS / 2 + 1)
#define GROUPS_PER_PART CEIL_DIV(BLOCKS, GROUP_BLOCKS)

KERNEL run(GRID, int n, int64 k, int64 split_depth, VIEW(const storage, a), VIEW(storage, c), STRUCTURE(c)) {
  WAIT_FOR_PREVIOUS_KERNEL();
  DECLARE_SHARED(memory);
  SHARED storage* const staged = (SHARED storage*)memory;

  const int64 part = GROUP / GROUPS_PER_PART;
  const int first_block = (int)(GROUP % GROUPS_PER_PART) * GROUP_BLOCKS;
  const int own_block = (first_block + THREAD / 32 % GROUP_BLOCKS) % BLOCKS;
  const int64 depth = MIN(k - part * split_depth, split_depth);
  const int64 lda = A_K_MAJOR ? a_row_stride : a_column_stride;
  GLOBAL const storage* const start = a + (a_offset + part * split_depth * a_column_stride);
  const Slice slice = SLICE_OF(A);
  Stream stream = stream_of(&slice, start, END_OF(a, 0, n, k), lda, n);
  int64 unstarted = depth;

#define START_NEXT(stage)                                                                              \
  {                                                                                                    \
    if (unstarted >= BLOCK_DEPTH + depths_after(&slice, &stream)) {                                    \
      start_slice(&slice, &stream, staged + (stage) * BUFFER(A), BLOCK_DEPTH, true);                   \
    } else if (unstarted > 0) {                                                                        \
      start_slice(&slice, &stream, staged + (stage) * BUFFER(A), (int)MIN(unstarted, BLOCK_DEPTH), false); \
    }                                                                                                  \
    cp_async_commit();                                                                                 \
    unstarted -= BLOCK_DEPTH;                                                                          \
  }

  const int shift = shift_of(&slice, start + (A_K_MAJOR ? THREAD % 32 / 4 : THREAD % 4) * lda);
  int offsets[WINDOW];
  Sum sums[WINDOW][8];
  UNROLLED for (int block = 0; block < WINDOW; block++) {
    const int side = (own_block + block) % BLOCKS * 16 + THREAD % 32 / 4;
    offsets[block] = OFFSET(A, side, THREAD / 32 / GROUP_BLOCKS * 4 + THREAD % 4) + shift;
    UNROLLED for (int index = 0; index < 8; index++) sums[block][index] = NO_SUM;
  }

  _Pragma("unroll 1") for (int stage = 0; stage < STAGES - 1; stage++) START_NEXT(stage)
  int stage = 0;
  for (int64 left = depth; left > 0; left -= BLOCK_DEPTH) {
    CP_ASYNC_WAIT(STAGES - 2);
    SYNCHRONIZE();
    START_NEXT(stage == 0 ? STAGES - 1 : stage - 1)
    UNROLLED for (int step = 0; step < BLOCK_DEPTH; step += 4 * DEPTH_WARPS) {
      SHARED const storage* const from = staged + (stage * BUFFER(A) + OFFSET(A, 0, step));
      const Sum left_b = from[offsets[0]], right_b = from[offsets[0] + OFFSET(A, 8, 0)];
      UNROLLED for (int block = 0; block < WINDOW; block++) {
        UNROLLED for (int half_block = 0; half_block < 2; half_block++) {
          Sum* const to = sums[block] + 4 * half_block;
          mma_f64(to, to + 2, from[offsets[block] + OFFSET(A, 8 * half_block, 0)], left_b, right_b);
        }
      }
    }
    stage = stage == STAGES - 1 ? 0 : stage + 1;
  }

  // Each block of each warp goes to shared memory, column-major, where the turns are added up.
  SHARED Sum* const blocks = (SHARED Sum*)memory;
  GLOBAL storage* const result = ITEM(c, part);
  const Structure structure = STRUCTURE_OF(c);
  UNROLLED for (int block = 0; block < WINDOW; block++) {
    SYNCHRONIZE();
    UNROLLED for (int index = 0; index < 8; index++) {
      const int row = index / 4 * 8 + THREAD % 4 * 2 + index % 2;
      const int column = index / 2 % 2 * 8 + THREAD % 32 / 4;
      blocks[(THREAD / 32 * 16 + column) * BLOCK_PITCH + row] = sums[block][index];
    }
    SYNCHRONIZE();
    // The mirror image of a block on the diagonal, or half-way round, is another warp's or its own.
    const int images = block == 0 || 2 * block == BLOCKS ? 1 : 2;
    _Pragma("unroll 1") for (int index = THREAD; index < images * GROUP_BLOCKS * 256; index += THREADS) {
      const bool mirrored = index >= GROUP_BLOCKS * 256;
      const int warp = index / 256 % GROUP_BLOCKS;
      const int in_row = mirrored ? index / 16 % 16 : index % 16;
      const int in_column = mirrored ? index % 16 : index / 16 % 16;
      Sum sum = NO_SUM;
      UNROLLED for (int turn = 0; turn < DEPTH_WARPS; turn++) {
        sum += blocks[((turn * GROUP_BLOCKS + warp) * 16 + in_column) * BLOCK_PITCH + in_row];
      }
      const int row = (first_block + warp + block) % BLOCKS * 16 + in_row;
      const int column = (first_block + warp) * 16 + in_column;
      const int c_row = mirrored ? column : row, c_column = mirrored ? row : column;
      if (row < n && column < n && is_stored(structure, c_row, c_column)) result[c_row + c_column * c_column_stride] = round_sum(sum);
    }
  }
}
