// The parts of a Gram matrix: a times its own transpose, over split_depth depths for each item of c. The
// rows of a are few and its depth is long, so a group streams all rows through shared memory once, and
// the FP64 tensor cores compute only one of each two blocks that mirror each other.
//
// c is cut into BLOCKS x BLOCKS blocks of 16 x 16, whose rows come in halves. If they are few, each warp
// has the whole lower triangle. Otherwise it has one column of blocks, and in it a window of half the rows,
// which starts at the diagonal and wraps round. Either way all warps have the same work. DEPTH_WARPS
// warps have the same blocks, and take turns along the depth.

#define A_SIDE (16 * BLOCKS)
#define DOUBLE_SUMS 1
#define THROUGH_L1 0

#include "product/tensor_slices.h"
#include "product/sums.h"

#define WINDOW_HALVES (SIDE_WARPS == 1 ? HALF_BLOCKS : BLOCKS / 2 * 2 + 2)
#define WINDOW CEIL_DIV(WINDOW_HALVES, 2)
#define GROUPS_PER_PART CEIL_DIV(BLOCKS, SIDE_WARPS * WARP_BLOCKS)

KERNEL run(GRID, int n, int64 k, int64 split_depth, VIEW(const storage, a), VIEW(storage, c), STRUCTURE(c)) {
  WAIT_FOR_PREVIOUS_KERNEL();
  DECLARE_SHARED(memory);
  SHARED storage* const staged = (SHARED storage*)in_register(memory);

  const int64 part = GROUP / GROUPS_PER_PART;
  const int first_block = (int)(GROUP % GROUPS_PER_PART) * SIDE_WARPS;
  const int own_block = (first_block + THREAD / 32 % SIDE_WARPS) % BLOCKS;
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
  Sum sums[WARP_BLOCKS][WINDOW][8];
  UNROLLED for (int block = 0; block < WINDOW; block++) {
    const int side = (own_block + block) % BLOCKS * 16 + THREAD % 32 / 4;
    offsets[block] = OFFSET(A, side, THREAD / 32 / SIDE_WARPS * 4 + THREAD % 4) + shift;
    UNROLLED for (int index = 0; index < 8 * WARP_BLOCKS; index++) sums[index / 8][block][index % 8] = NO_SUM;
  }

  _Pragma("unroll 1") for (int stage = 0; stage < STAGES - 1; stage++) START_NEXT(stage)
  int stage = 0;
  for (int64 left = depth; left > 0; left -= BLOCK_DEPTH) {
    CP_ASYNC_WAIT(STAGES - 2);
    SYNCHRONIZE();
    START_NEXT(stage == 0 ? STAGES - 1 : stage - 1)
    UNROLLED for (int step = 0; step < BLOCK_DEPTH; step += 4 * DEPTH_WARPS) {
      SHARED const storage* const from = staged + (stage * BUFFER(A) + OFFSET(A, 0, step));
      Sum elements[2 * WINDOW];
      UNROLLED for (int half_block = 0; half_block < 2 * WINDOW; half_block++) {
        elements[half_block] = half_block < WINDOW_HALVES ? from[offsets[half_block / 2] + OFFSET(A, half_block % 2 * 8, 0)] : 0;
      }
      UNROLLED for (int across = 0; across < WARP_BLOCKS; across++) {
        UNROLLED for (int half_block = 2 * across; half_block < WINDOW_HALVES; half_block++) {
          Sum* const to = sums[across][half_block / 2] + half_block % 2 * 4;
          mma_f64(to, to + 2, elements[half_block], elements[2 * across], elements[2 * across + 1]);
        }
      }
    }
    stage = stage == STAGES - 1 ? 0 : stage + 1;
  }

  // Each block of each warp goes to shared memory, column-major, where the turns are added up.
  SHARED Sum* const blocks = (SHARED Sum*)memory;
  GLOBAL storage* const result = ITEM(c, part);
  const Structure structure = STRUCTURE_OF(c);
  UNROLLED for (int each = 0; each < WARP_BLOCKS * WINDOW; each++) {
    const int across = each / WINDOW, block = each % WINDOW;
    if (block < across) continue;
    SYNCHRONIZE();
    UNROLLED for (int index = 0; index < 8; index++) {
      const int row = index / 4 * 8 + THREAD % 4 * 2 + index % 2;
      const int column = index / 2 % 2 * 8 + THREAD % 32 / 4;
      blocks[(THREAD / 32 * 16 + column) * BLOCK_PITCH + row] = sums[across][block][index];
    }
    SYNCHRONIZE();
    // The mirror image of a block on the diagonal, or half-way round, is another warp's or its own.
    const int images = block == across || (SIDE_WARPS > 1 && 2 * block == BLOCKS) ? 1 : 2;
    _Pragma("unroll 1") for (int index = THREAD; index < images * SIDE_WARPS * 256; index += THREADS) {
      const bool mirrored = index >= SIDE_WARPS * 256;
      const int warp = index / 256 % SIDE_WARPS;
      const int in_row = mirrored ? index / 16 % 16 : index % 16;
      const int in_column = mirrored ? index % 16 : index / 16 % 16;
      Sum sum = NO_SUM;
      UNROLLED for (int turn = 0; turn < DEPTH_WARPS; turn++) {
        sum += blocks[((turn * SIDE_WARPS + warp) * 16 + in_column) * BLOCK_PITCH + in_row];
      }
      const int row = (first_block + warp + block) % BLOCKS * 16 + in_row;
      const int column = (first_block + warp + across) * 16 + in_column;
      const int c_row = mirrored ? column : row, c_column = mirrored ? row : column;
      if (row < n && column < n && is_stored(structure, c_row, c_column)) result[c_row + c_column * c_column_stride] = round_sum(sum);
    }
  }
}
