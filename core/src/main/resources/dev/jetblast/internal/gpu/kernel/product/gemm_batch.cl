// Batched GEMM for one exact shape. Such products are mostly bound by memory, so a group streams its
// inputs into shared memory, multiplies there with a register tile for each thread, and streams the
// results back.
//
// A group takes ITEMS whole products, or else one block of BLOCK_ROWS x BLOCK_COLUMNS of a larger one.
// A deep product passes through in slices of DEPTH, of which the next loads while one is multiplied.
// Of the tiniest products a thread takes one in each of several ROUNDS, to have enough bytes in flight.
// K is 0 for the parts of a split product, whose depth is known only at run time.

#include "product/epilogue.h"
#include "product/staged_blocks.h"
#include "product/batch_tiles.h"

#define THREADS_PER_ITEM (THREADS_DOWN * THREADS_ACROSS)
#define ROUND_ITEMS (THREADS / THREADS_PER_ITEM)
#define ROUNDS CEIL_DIV(ITEMS, ROUND_ITEMS)
#define BLOCKS_DOWN CEIL_DIV(M, BLOCK_ROWS)
#define BLOCKS (BLOCKS_DOWN * CEIL_DIV(N, BLOCK_COLUMNS))

// Starts to load one slice of an input.
INLINE void load_slice(SHARED char* memory, const Layout* layout, const Block* block, int side, int first_depth, int depths) {
  const int64 skipped = first_depth * (layout->k_major ? 1 : block->leading_dimension);
  copy_block(false, memory, layout, block, skipped, layout->k_major ? side : depths, layout->k_major ? depths : side, 0);
}

// Next to an input in the buffer of c may lie elements that are being stored. Loading those and dropping
// them is harmless in PTX, but in OpenCL C it is a data race.
#define BORDERS_ON_C(name) (COMPUTE_CAPABILITY == 0 && (GLOBAL char*)name == (GLOBAL char*)c)

// The block of an operand that starts at the given element of each item.
#define BLOCK_OF(name, starts, row, column, leading_dimension)                                                \
  {(GLOBAL char*)name, name##_length, name##_offset + (row) * name##_row_stride + (column) * name##_column_stride, \
   leading_dimension,  name##_item_stride, starts, first_item, items, BORDERS_ON_C(name)}

#define IS_LISTED(X) (X##_SPACING == SPACING_LISTED)

// A thread's product in one round.
typedef struct {
  bool multiplies;
  int item;
  SHARED const storage *from_a, *from_b;
  number alpha, beta;
} Share;

INLINE RESULT_TYPE result_of(Sum sum, RESULT_TYPE old, const Epilogue* epilogue, int kind, int row, int column) {
  const number result = apply_epilogue(epilogue, round_sum(sum), RESULT_WIDEN(old), row, column);
  const bool is_real = IS_COMPLEX && TRIANGULAR && kind == KIND_HERMITIAN && row == column;
  return RESULT_NARROW(is_real ? make_number(real_of(result), 0) : result);
}

// Puts the results of a few adjacent rows into the staged block of c, with one store.
INLINE void stage_results(SHARED RESULT_TYPE* to, const Sum* sums, const Epilogue* epilogue, int kind, int row, int column) {
#if C_LAYOUT_READ_WIDTH > 1
  Pack pack = READS_C ? load_shared(to, C_LAYOUT_READ_WIDTH) : zero_pack();
  UNROLLED for (int part = 0; part < C_LAYOUT_READ_WIDTH; part++) {
    const storage result = result_of(sums[part], AT(pack, part), epilogue, kind, row + part, column);
    SET(pack, part, result);
  }
  store_shared(to, C_LAYOUT_READ_WIDTH, pack);
#else
  *to = result_of(*sums, READS_C ? *to : RESULT_NARROW(ZERO), epilogue, kind, row, column);
#endif
}

KERNEL run(GRID, int64 count, int64 k, int64 split_depth, SCALAR(alpha), VIEW(const storage, a), int64 a_length,
           VIEW(const storage, b), int64 b_length, SCALAR(beta), VIEW(RESULT_TYPE, c), STRUCTURE(c),
           int64 c_length EPILOGUE_PARAMETERS) {
  WAIT_FOR_PREVIOUS_KERNEL();
  DECLARE_SHARED(aligned_memory);
  SHARED char* const memory = in_register(aligned_memory);

  const int64 first_item = GROUP / BLOCKS * ITEMS;
  const int items = ITEMS == 1 ? 1 : (int)MIN(count - first_item, ITEMS);
  const bits32 block = BLOCKS == 1 ? 0 : GROUP % BLOCKS;
  const int first_row = block % BLOCKS_DOWN * BLOCK_ROWS;
  const int first_column = block / BLOCKS_DOWN * BLOCK_COLUMNS;
  const int rows = M % BLOCK_ROWS == 0 ? BLOCK_ROWS : MIN(M - first_row, BLOCK_ROWS);
  const int columns = N % BLOCK_COLUMNS == 0 ? BLOCK_COLUMNS : MIN(N - first_column, BLOCK_COLUMNS);
  const int64 depth_before = K == 0 ? first_item * split_depth : 0;
  const int depth = K == 0 ? (int)MIN(k - depth_before, split_depth) : K;
  const Band band = {(int)MIN(c_below, M) + first_column - first_row, (int)MIN(c_above, N) + first_row - first_column};
  if (TRIANGULAR && (columns + band.below <= 0 || rows + band.above <= 0)) return;

  // The starts of listed items are fetched together, so that the group waits for memory only once.
  SHARED int64* const starts = (SHARED int64*)(memory + LISTS_START);
#if IS_LISTED(A) || IS_LISTED(B) || IS_LISTED(C)
  UNROLLED for (int round = 0; round < CEIL_DIV(ITEMS, THREADS); round++) {
    const int item = round * THREADS + THREAD;
    if (item >= items) continue;
    const int64 a_start = IS_LISTED(A) ? LISTED_START(a, first_item + item) : 0;
    const int64 b_start = IS_LISTED(B) ? LISTED_START(b, first_item + item) : 0;
    const int64 c_start = IS_LISTED(C) ? LISTED_START(c, first_item + item) : 0;
    starts[item] = a_start;
    starts[ITEMS + item] = b_start;
    starts[2 * ITEMS + item] = c_start;
  }
  SYNCHRONIZE();
#endif

  const Layout a_layout = LAYOUT_OF(A);
  const Layout b_layout = LAYOUT_OF(B);
  const Layout c_layout = LAYOUT_OF(C);
  const Block a_block = BLOCK_OF(a, starts, first_row, depth_before, A_K_MAJOR ? a_row_stride : a_column_stride);
  const Block b_block = BLOCK_OF(b, starts + ITEMS, depth_before, first_column, B_K_MAJOR ? b_column_stride : b_row_stride);
  const Block c_block = BLOCK_OF(c, starts + 2 * ITEMS, first_row, first_column, c_column_stride);

  const int thread = (bits32)THREAD % THREADS_PER_ITEM;
  Share shares[ROUNDS];
  UNROLLED for (int round = 0; round < ROUNDS; round++) {
    Share* const share = shares + round;
    share->multiplies = THREAD < MIN(items - round * ROUND_ITEMS, ROUND_ITEMS) * THREADS_PER_ITEM;
    share->item = ITEMS == 1 || !share->multiplies ? 0 : round * ROUND_ITEMS + (bits32)THREAD / THREADS_PER_ITEM;
    share->from_a = (SHARED const storage*)staged_item(memory, &a_layout, &a_block, share->item) + first_of_a(&a_layout, thread);
    share->from_b = (SHARED const storage*)staged_item(memory, &b_layout, &b_block, share->item) + first_of_b(&b_layout, thread);
    share->alpha = SCALAR_OF(alpha, first_item + share->item);
    share->beta = READS_C ? SCALAR_OF(beta, first_item + share->item) : ZERO;
  }

  load_slice(memory, &a_layout, &a_block, rows, 0, MIN(depth, DEPTH));
  load_slice(memory, &b_layout, &b_block, columns, 0, MIN(depth, DEPTH));
  // Betas on the device are often all zero. Of many items, looking at them would cost more than c does.
  bool loads_c = READS_C && (ITEMS > 32 || !beta_values);
  if (READS_C && !loads_c) {
    _Pragma("unroll 4") for (int item = 0; item < items; item++) loads_c |= !is_zero(SCALAR_OF(beta, first_item + item));
  }
  if (loads_c) {
    copy_block(false, memory, &c_layout, &c_block, 0, columns, rows, &band);
  } else if (BLOCK_ROWS == M && (C_GAP != 0 || C_SPACING != SPACING_ADJACENT)) {
    // Where blocks cut the columns, a neighbour soon writes the rest of a sector, and fetching it would not pay.
    prefetch_cut_sectors(&c_layout, &c_block, C_GAP ? BLOCK_COLUMNS : 1, C_GAP ? columns : 1, C_GAP ? M : columns * M);
  }

  Sum sums[ROUNDS][SUM_COLUMNS][TILE_ROWS];
  UNROLLED for (int round = 0; round < ROUNDS; round++) {
    UNROLLED for (int column = 0; column < SUM_COLUMNS; column++) {
      UNROLLED for (int row = 0; row < TILE_ROWS; row++) sums[round][column][row] = NO_SUM;
    }
  }

#define MULTIPLY(stage, depths)                                                                                    \
  UNROLLED for (int round = 0; round < ROUNDS; round++) {                                                          \
    if (!shares[round].multiplies) continue;                                                                       \
    multiply_slice(sums[round], &a_layout, shares[round].from_a + (stage) / STORAGE_BYTES, &b_layout,              \
                   shares[round].from_b + (stage) / STORAGE_BYTES, depths);                                        \
  }

  // The slices alternate between two stages, STAGE_BYTES apart.
  const int last_slice = (depth - 1) / DEPTH;
  int stage = 0;
  await_loads();
#if K == 0 || K > DEPTH
  _Pragma("unroll 1") for (int slice = 1; slice <= last_slice; slice++) {
    const int next = STAGE_BYTES - stage;
    load_slice(memory + next, &a_layout, &a_block, rows, slice * DEPTH, MIN(depth - slice * DEPTH, DEPTH));
    load_slice(memory + next, &b_layout, &b_block, columns, slice * DEPTH, MIN(depth - slice * DEPTH, DEPTH));
    MULTIPLY(stage, DEPTH)
    stage = next;
    await_loads();
  }
#endif
  MULTIPLY(stage, depth - last_slice * DEPTH)

  // Unless its old values are needed, c takes the place of the inputs.
  if (!READS_C) SYNCHRONIZE();
  UNROLLED for (int round = 0; round < ROUNDS; round++) {
    const Share* const share = shares + round;
    SHARED RESULT_TYPE* const staged_c = (SHARED RESULT_TYPE*)staged_item(memory, &c_layout, &c_block, share->item);
    const Epilogue epilogue = EPILOGUE_OF(share->alpha, share->beta, first_item + share->item, M, N);
    UNROLLED for (int column = 0; column < TILE_COLUMNS; column++) {
      UNROLLED for (int row = 0; row < TILE_ROWS; row += C_LAYOUT_READ_WIDTH) {
        const int c_row = row_of(thread, row);
        const int c_column = column_of(thread, column);
        if (share->multiplies && c_row < BLOCK_ROWS && c_column < BLOCK_COLUMNS) {
          stage_results(staged_c + distance_to(&c_layout, c_row, c_column), sums[round][column] + row, &epilogue, c_kind,
                        first_row + c_row, first_column + c_column);
        }
      }
    }
  }
  SYNCHRONIZE();
  copy_block(true, memory, &c_layout, &c_block, 0, columns, rows, &band);
}
