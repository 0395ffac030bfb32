// y = alpha * op(a) * x + beta * y for a dense, column-major matrix. A group takes one block of outputs
// and walks along their sums. Where the blocks are too few to fill the device, the sums are split among
// groups, and a second launch, which has no lanes, adds the partial results in a fixed order.

#include "vector/dense_tiles.h"

#define OUTPUTS (TRANSPOSED ? COLUMNS : ROW_PACKS * WIDTH)

KERNEL run(GRID, int64 rows, int64 columns, int lanes, int64 blocks, int64 splits, int64 split_length, int fold_lanes,
           number alpha, VIEW(const storage, a), VIEW(const storage, x), number beta, VIEW(storage, y),
           GLOBAL number* partials) {
  WAIT_FOR_PREVIOUS_KERNEL();
  DECLARE_SHARED(memory);
  SHARED number* const shared_sums = (SHARED number*)memory;
  const int64 length = TRANSPOSED ? columns : rows;

  // Shared memory is filled with `terms` lines of `outputs` numbers, which are then added up.
  const Grid grid = GRID_OF(MAX(lanes, fold_lanes));
  const bool folds = lanes == 0;
  const int outputs = folds ? grid.lanes : TRANSPOSED ? block_columns(&grid) : block_rows(&grid);
  const int terms = !folds && TRANSPOSED ? grid.lanes : grid.lines;
  const int pitch = outputs | 1;
  const int64 split = splits == 1 || folds ? 0 : GROUP / blocks;
  const int64 first = (GROUP - split * blocks) * outputs;

  if (folds) {
    number sum = ZERO;
    if (first + grid.lane < length && grid.line < grid.lines) {
      _Pragma("unroll 8") for (int64 part = grid.line; part < splits; part += grid.lines) {
        sum = add(sum, partials[part * length + first + grid.lane]);
      }
      shared_sums[grid.line * pitch + grid.lane] = sum;
    }
  } else {
    number sums[OUTPUTS];
    UNROLLED for (int output = 0; output < OUTPUTS; output++) sums[output] = ZERO;
    const int64 end = MIN((split + 1) * split_length, TRANSPOSED ? rows : columns);
    for (int64 term = split * split_length; term < end; term += TRANSPOSED ? block_rows(&grid) : block_columns(&grid)) {
      const int64 first_row = TRANSPOSED ? term : first;
      const int64 first_column = TRANSPOSED ? first : term;
      const int present_rows = (int)MIN(rows - first_row, block_rows(&grid));
      const int present_columns = columns_present(&grid, columns - first_column);
      Pack tile[COLUMNS][ROW_PACKS];
      load_tile(tile, &grid, a + (a_offset + first_row + first_column * a_column_stride), a_column_stride, present_rows, present_columns);
      number factors[TRANSPOSED ? ROW_PACKS * WIDTH : COLUMNS];
      GLOBAL const storage* const vector = x + (x_offset + term * x_row_stride);
#if TRANSPOSED
      load_for_rows(factors, &grid, vector, x_row_stride, x_conjugate, present_rows);
#else
      load_for_columns(factors, &grid, vector, x_row_stride, x_conjugate, present_columns);
#endif
      UNROLLED for (int column = 0; column < COLUMNS; column++) {
        UNROLLED for (int row = 0; row < ROW_PACKS * WIDTH; row++) {
          const number element = conjugate_if(a_conjugate, widen(AT(tile[column][row / WIDTH], row % WIDTH)));
          sums[TRANSPOSED ? column : row] = multiply_add(element, factors[TRANSPOSED ? row : column], sums[TRANSPOSED ? column : row]);
        }
      }
    }
    UNROLLED for (int output = 0; output < OUTPUTS; output++) {
      const int index = TRANSPOSED ? column_of(&grid, output) : row_of(&grid, output / WIDTH) + output % WIDTH;
      if (grid.line < grid.lines) shared_sums[(TRANSPOSED ? grid.lane : grid.line) * pitch + index] = sums[output];
    }
  }
  SYNCHRONIZE();

  // Where the outputs are few, several threads first add a share of the terms of each.
  const int shares = MAX(MIN(THREADS / outputs, terms / 8), 1);
  if (shares > 1 && THREAD < shares * outputs) {
    const int share = (bits32)THREAD / outputs, output = (bits32)THREAD % outputs;
    number sum = shared_sums[share * pitch + output];
    _Pragma("unroll 4") for (int term = share + shares; term < terms; term += shares) sum = add(sum, shared_sums[term * pitch + output]);
    shared_sums[share * pitch + output] = sum;
  }
  SYNCHRONIZE();

  const int present = (int)MIN(length - first, outputs);
  for (int output = THREAD; output < present; output += THREADS) {
    number sum = shared_sums[output];
    _Pragma("unroll 4") for (int term = 1; term < (shares > 1 ? shares : terms); term++) sum = add(sum, shared_sums[term * pitch + output]);
    if (splits > 1 && !folds) {
      partials[split * length + first + output] = sum;
    } else {
      blend_into(y + (y_offset + (first + output) * y_row_stride), alpha, sum, beta);
    }
  }
}
