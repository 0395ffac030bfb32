// Batched GEMM for one exact small shape. Such products are bound by memory, so a group copies ITEMS
// whole products to shared memory in wide, coalesced loads, multiplies there with a register tile for
// each thread, and writes the results back through shared memory in the same way.
//
// The two inputs share their macros: each has a side (M for a, N for b) and the depth K, and is K-major
// or not. Where a whole product does not fit, the depth is taken in slices of DEPTH. The last slice, or
// the only one, may end in zeros.

#include "product/epilogue.h"
#include "nvidia.h"

#define THREADS_PER_ITEM (THREADS_DOWN * THREADS_ACROSS)

#define A_FULL_SIZE (M * K)
#define B_FULL_SIZE (K * N)
#define C_LENGTH M
#define C_LINES N
#define C_FULL_LENGTH M
#define C_FULL_SIZE (M * N)
#define C_K_MAJOR 0

#define SIZE(X) (X##_LENGTH * X##_LINES)
#define PASSES(X) CEIL_DIV(ITEMS * SIZE(X), THREADS * X##_WIDTH)
#define FIRST_ELEMENT(X, pass) (((pass) * THREADS + THREAD) * X##_WIDTH)
#define ITEM_AT(X, element) (ITEMS == 1 ? 0 : (int)((bits32)(element) / SIZE(X)))
#define IN_ITEM(X, element) ((element) - ITEM_AT(X, element) * SIZE(X))
#define LINE_AT(X, element) ((int)((bits32)IN_ITEM(X, element) / X##_LENGTH))
#define PLACE_AT(X, element) ((bits32)(element) % X##_LENGTH)

// Narrow loads take many passes, and each bounds check that is left to run time occupies a register.
#define IS_ALWAYS_VALID(X, pass) (ITEMS == 1 && X##_WIDTH < PACK_WIDTH && ((pass) + 1) * THREADS * X##_WIDTH <= SIZE(X))
#define IS_VALID(X, pass) (IS_ALWAYS_VALID(X, pass) || FIRST_ELEMENT(X, pass) < items * SIZE(X))

// Where an element of the group's share lies in global memory. Within a compact item 32 bits suffice.
#define START(X, x, item) \
  (x + (x##_offset + (X##_SPACING == SPACING_LISTED ? entries[item].x##_start : (first_item + (item)) * x##_item_stride)))
#define AT_LINES(X, element, first_depth, ld)                        \
  (IN_ITEM(X, element) + LINE_AT(X, element) * ((ld) - X##_LENGTH) + \
   (first_depth) * (X##_K_MAJOR ? 1 : (ld)))
#define ADDRESS(X, x, element, first_depth)                                                              \
  (X##_SPACING == SPACING_CONTIGUOUS && SIZE(X) == X##_FULL_SIZE                                         \
       ? x + (x##_offset + first_item * SIZE(X)) + (element)                                             \
   : X##_COMPACT ? START(X, x, ITEM_AT(X, element)) + AT_LINES(X, element, first_depth, X##_FULL_LENGTH) \
                 : START(X, x, ITEM_AT(X, element)) +                                                    \
                       AT_LINES(X, element, first_depth, MAX(x##_row_stride, x##_column_stride)))

// Only where packs cross from item to item can the end of the batch cut one.
#define IS_WHOLE(X, element) (SIZE(X) % X##_WIDTH == 0 || (element) + X##_WIDTH <= items * SIZE(X))

#define SLOT(X, element)                                                        \
  ((element) + ITEM_AT(X, element) * (X##_ITEM_PITCH - X##_LINES * X##_PITCH) + \
   (bits32)(element) / X##_LENGTH * (X##_PITCH - X##_LENGTH))
#define IS_IN_DEPTH(X, element) \
  (K % DEPTH == 0 || first_depth + (X##_K_MAJOR ? PLACE_AT(X, element) : LINE_AT(X, element)) < K)

#if ASYNC_COPY

// A pack that the batch's end cuts goes element by element: compute-sanitizer would take a partial
// copy of it for a read past the end.
#define FETCH(X, x, staged, packs)                                                                        \
  UNROLLED for (int pass = 0; pass < PASSES(X); pass++) {                                                 \
    const int element = FIRST_ELEMENT(X, pass);                                                           \
    if (IS_VALID(X, pass) && IS_WHOLE(X, element)) {                                                      \
      cp_async(staged + SLOT(X, element), ADDRESS(X, x, element, first_depth),                            \
                 X##_WIDTH * STORAGE_BYTES, IS_IN_DEPTH(X, element) * X##_WIDTH * STORAGE_BYTES);         \
    }                                                                                                     \
  }                                                                                                       \
  if (SIZE(X) % X##_WIDTH != 0 && items < ITEMS) {                                                        \
    const int cut = items * SIZE(X) / X##_WIDTH * X##_WIDTH;                                              \
    _Pragma("unroll 1") for (int element = cut + THREAD; element < items * SIZE(X); element += THREADS) { \
      cp_async(staged + element, ADDRESS(X, x, element, first_depth), STORAGE_BYTES, STORAGE_BYTES);      \
    }                                                                                                     \
  }
#define STAGE(X, staged, packs) \
  cp_async_commit();            \
  CP_ASYNC_WAIT(0);

#else

#define FETCH(X, x, staged, packs)                                                     \
  Pack packs[PASSES(X)];                                                               \
  UNROLLED for (int pass = 0; pass < PASSES(X); pass++) {                              \
    const int element = FIRST_ELEMENT(X, pass);                                        \
    packs[pass] = zero_pack();                                                         \
    if (IS_VALID(X, pass) && IS_IN_DEPTH(X, element)) {                                \
      GLOBAL const storage* const from = ADDRESS(X, x, element, first_depth);          \
      packs[pass] = IS_WHOLE(X, element) ? load_global(from, X##_WIDTH)                \
                                         : load_part(from, items * SIZE(X) - element); \
    }                                                                                  \
  }
#define STAGE(X, staged, packs)                                                                     \
  UNROLLED for (int pass = 0; pass < PASSES(X); pass++) {                                           \
    const int element = FIRST_ELEMENT(X, pass);                                                     \
    if (element < ITEMS * SIZE(X)) store_shared(staged + SLOT(X, element), X##_WIDTH, packs[pass]); \
  }

#endif

// A thread's rows (or columns) come in vectors that one load fetches. Neighbouring threads take
// neighbouring vectors, which avoids bank conflicts.
#define VECTOR(X) (X##_K_MAJOR ? 1 : X##_READ_WIDTH)
#define SIDE_INDEX(X, threads, thread, index) \
  (((index) / VECTOR(X) * (threads) + (thread)) * VECTOR(X) + (index) % VECTOR(X))

// Reads a thread's rows at STEP depths. Rows past the side are padding or repeat the last vector, and
// their sums are not stored.
#define LAST_VECTOR(X, side) (((side) - 1) / VECTOR(X) * VECTOR(X))
#define READ_FRAGMENT(X, staged, side, threads, thread, tile, fragment)                         \
  UNROLLED for (int index = 0; index < tile; index += VECTOR(X)) {                              \
    const int unclamped = SIDE_INDEX(X, threads, thread, index);                                \
    const int at_side = side % tile == 0 ? unclamped : MIN(unclamped, LAST_VECTOR(X, side));    \
    UNROLLED for (int step = 0; step < STEP; step += X##_READ_WIDTH / VECTOR(X)) {              \
      const int slot = X##_K_MAJOR ? at_side * X##_PITCH + depth + step                         \
                                       : (depth + step) * X##_PITCH + at_side;                  \
      const Pack pack = load_shared(staged + own_item * X##_ITEM_PITCH + slot, X##_READ_WIDTH); \
      UNROLLED for (int part = 0; part < X##_READ_WIDTH; part++) {                              \
        fragment[step + (X##_K_MAJOR ? part : 0)][index + (X##_K_MAJOR ? 0 : part)] =           \
            conjugate_if(X##_CONJUGATE, widen(AT(pack, part)));                                 \
      }                                                                                         \
    }                                                                                           \
  }

// On tensor cores a warp shares a tile; see mma_f64 for the layout of the fragments.
#define TENSOR_FRAGMENT(X, staged, side, first, blocks, fragment)                 \
  UNROLLED for (int block = 0; block < blocks; block++) {                         \
    const int at_side = MIN(first + 8 * block + THREAD % 32 / 4, side - 1);       \
    const int at_depth = depth + THREAD % 4;                                      \
    fragment[block] = staged[own_item * X##_ITEM_PITCH +                          \
                             (X##_K_MAJOR ? at_side * X##_PITCH + at_depth        \
                                              : at_depth * X##_PITCH + at_side)]; \
  }

// What differs from item to item, fetched for the whole group in one round trip.
typedef struct {
  number alpha, beta;
  int64 a_start, b_start, c_start;
} Entry;

KERNEL run(GRID, int64 count, SCALAR(alpha), VIEW(const storage, a), VIEW(const storage, b),
           SCALAR(beta), VIEW(RESULT_TYPE, c) EPILOGUE_PARAMETERS) {
  WAIT_FOR_PREVIOUS_KERNEL();
  DECLARE_SHARED(memory);
  SHARED storage* const staged_a = (SHARED storage*)memory;
  SHARED storage* const staged_b = staged_a + B_START;
  SHARED number* const staged_c = (SHARED number*)memory;

  const int64 first_item = GROUP * ITEMS;
  const int items = ITEMS == 1 ? 1 : (int)MIN(count - first_item, ITEMS);
  const int own_item = (bits32)THREAD / THREADS_PER_ITEM;
  const bits32 in_item = (bits32)THREAD % THREADS_PER_ITEM;
#if TENSOR
  const int warp_row = in_item / 32 % (THREADS_DOWN / 4) * 4 * TILE_ROWS;
  const int warp_column = in_item / 32 / (THREADS_DOWN / 4) * 8 * TILE_COLUMNS;
#define C_ROW(row) (warp_row + (row) / 2 * 8 + THREAD % 4 * 2 + (row) % 2)
#define C_COLUMN(column) (warp_column + (column) * 8 + THREAD % 32 / 4)
#else
  const int down = GRID_ROW(in_item, THREADS_DOWN, THREADS_ACROSS);
  const int across = GRID_COLUMN(in_item, THREADS_DOWN, THREADS_ACROSS);
#define C_ROW(row) SIDE_INDEX(A, THREADS_DOWN, down, row)
#define C_COLUMN(column) SIDE_INDEX(B, THREADS_ACROSS, across, column)
#endif
  const bool multiplies = THREADS == ITEMS * THREADS_PER_ITEM || own_item < ITEMS;

  SHARED Entry* const entries = (SHARED Entry*)(memory + ENTRIES_START);
#if HAS_ENTRIES
  if (THREAD < items) {
    const int64 item = first_item + THREAD;
    Entry entry;
    entry.a_start = A_SPACING == SPACING_LISTED ? LISTED_START(a, item) : 0;
    entry.b_start = B_SPACING == SPACING_LISTED ? LISTED_START(b, item) : 0;
    entry.c_start = C_SPACING == SPACING_LISTED ? LISTED_START(c, item) : 0;
    entry.alpha = SCALAR_OF(alpha, item);
    entry.beta = SCALAR_OF(beta, item);
    entries[THREAD] = entry;
  }
  SYNCHRONIZE();
#endif

  number sums[TILE_COLUMNS][TILE_ROWS];
  UNROLLED for (int column = 0; column < TILE_COLUMNS; column++) {
    UNROLLED for (int row = 0; row < TILE_ROWS; row++) sums[column][row] = ZERO;
  }

  _Pragma("unroll 1") for (int first_depth = 0; first_depth < K; first_depth += DEPTH) {
    FETCH(A, a, staged_a, a_packs)
    FETCH(B, b, staged_b, b_packs)
    STAGE(A, staged_a, a_packs)
    STAGE(B, staged_b, b_packs)
    SYNCHRONIZE();
    if (multiplies) {
#if TENSOR
      _Pragma("unroll 4") for (int depth = 0; depth < DEPTH; depth += 4) {
        number a_fragment[TILE_ROWS / 2];
        number b_fragment[TILE_COLUMNS];
        TENSOR_FRAGMENT(A, staged_a, M, warp_row, TILE_ROWS / 2, a_fragment)
        TENSOR_FRAGMENT(B, staged_b, N, warp_column, TILE_COLUMNS, b_fragment)
        UNROLLED for (int column = 0; column < TILE_COLUMNS; column += 2) {
          UNROLLED for (int row = 0; row < TILE_ROWS; row += 2) {
            mma_f64(&sums[column][row], &sums[column + 1][row], a_fragment[row / 2],
                            b_fragment[column], b_fragment[column + 1]);
          }
        }
      }
#else
      _Pragma("unroll 4") for (int depth = 0; depth < DEPTH; depth += STEP) {
        number a_fragment[STEP][TILE_ROWS];
        number b_fragment[STEP][TILE_COLUMNS];
        READ_FRAGMENT(A, staged_a, M, THREADS_DOWN, down, TILE_ROWS, a_fragment)
        READ_FRAGMENT(B, staged_b, N, THREADS_ACROSS, across, TILE_COLUMNS, b_fragment)
        UNROLLED for (int step = 0; step < STEP; step++) {
          UNROLLED for (int column = 0; column < TILE_COLUMNS; column++) {
            UNROLLED for (int row = 0; row < TILE_ROWS; row++) {
              sums[column][row] = multiply_add(a_fragment[step][row], b_fragment[step][column], sums[column][row]);
            }
          }
        }
      }
#endif
    }
    SYNCHRONIZE();
  }

  UNROLLED for (int column = 0; column < TILE_COLUMNS; column++) {
    UNROLLED for (int row = 0; row < TILE_ROWS; row++) {
      const int c_row = C_ROW(row);
      const int c_column = C_COLUMN(column);
      if (multiplies && (M == THREADS_DOWN * TILE_ROWS || c_row < M) &&
          (N == THREADS_ACROSS * TILE_COLUMNS || c_column < N)) {
        staged_c[(own_item * N + c_column) * C_PITCH + c_row] = sums[column][row];
      }
    }
  }

  // With a scalar or a bias for each item, no pack of c crosses items.
#define ITEM_SCALAR(name, element) (ITEM_SCALARS ? entries[ITEM_AT(C, element)].name : name)

#define EPILOGUE_AT(element)                                                            \
  EPILOGUE_OF(ITEM_SCALAR(alpha, element), READS_C ? ITEM_SCALAR(beta, element) : ZERO, \
            first_item + MIN(ITEM_AT(C, element), items - 1), M, N)
#define SUMS_AT(element) (staged_c + ((element) + (bits32)(element) / M * (C_PITCH - M)))

#if WIDENED
  SYNCHRONIZE();
  _Pragma("unroll 4") for (int element = THREAD; element < items * SIZE(C); element += THREADS) {
    const Epilogue epilogue = EPILOGUE_AT(element);
    store_result(ADDRESS(C, c, element, 0), &epilogue, *SUMS_AT(element), PLACE_AT(C, element), LINE_AT(C, element));
  }
#else
  Pack c_packs[PASSES(C)];
  UNROLLED for (int pass = 0; pass < PASSES(C); pass++) {
    const int element = FIRST_ELEMENT(C, pass);
    c_packs[pass] = zero_pack();
    if (READS_C && IS_VALID(C, pass) && !is_zero(ITEM_SCALAR(beta, element))) {
      GLOBAL const storage* const from = ADDRESS(C, c, element, 0);
      c_packs[pass] = IS_WHOLE(C, element) ? load_global(from, C_WIDTH) : load_part(from, items * SIZE(C) - element);
    }
  }
  SYNCHRONIZE();

  UNROLLED for (int pass = 0; pass < PASSES(C); pass++) {
    const int element = FIRST_ELEMENT(C, pass);
    if (IS_VALID(C, pass)) {
      const Epilogue epilogue = EPILOGUE_AT(element);
      Pack pack = c_packs[pass];
      UNROLLED for (int part = 0; part < C_WIDTH; part++) {
        SET(pack, part, narrow(apply_epilogue(&epilogue, SUMS_AT(element)[part], widen(AT(pack, part)), PLACE_AT(C, element + part), LINE_AT(C, element + part))));
      }
      GLOBAL storage* const to = ADDRESS(C, c, element, 0);
      if (IS_WHOLE(C, element)) {
        store_global(to, C_WIDTH, pack);
      } else {
        store_part(to, items * SIZE(C) - element, pack);
      }
    }
  }
#endif
}
