// a += alpha * x * transpose(y) for a dense, column-major matrix. A group updates one block.

#include "vector/dense_tiles.h"

KERNEL run(GRID, int64 rows, int64 columns, int lanes, int64 blocks_down, int64 blocks_across, number alpha,
           VIEW(const storage, x), VIEW(const storage, y), VIEW(storage, a)) {
  WAIT_FOR_PREVIOUS_KERNEL();
  const Grid grid = GRID_OF(lanes);

  // Groups first run along the shorter side, so that the longer vector is read from memory only once.
  const bool down_first = blocks_down <= blocks_across;
  const int64 fewer_blocks = MIN(blocks_down, blocks_across);
  const int64 slow = fewer_blocks == 1 ? GROUP : GROUP / fewer_blocks;
  const int64 fast = GROUP - slow * fewer_blocks;
  const int64 first_row = (down_first ? fast : slow) * block_rows(&grid);
  const int64 first_column = (down_first ? slow : fast) * block_columns(&grid);
  const int present_rows = (int)MIN(rows - first_row, block_rows(&grid));
  const int present_columns = columns_present(&grid, columns - first_column);

  GLOBAL storage* const block = a + (a_offset + first_row + first_column * a_column_stride);
  Pack tile[COLUMNS][ROW_PACKS];
  number xs[ROW_PACKS * WIDTH];
  number ys[COLUMNS];
  load_tile(tile, &grid, block, a_column_stride, present_rows, present_columns);
  load_for_rows(xs, &grid, x + (x_offset + first_row * x_row_stride), x_row_stride, x_conjugate, present_rows);
  load_for_columns(ys, &grid, y + (y_offset + first_column * y_row_stride), y_row_stride, y_conjugate, present_columns);

  GLOBAL storage* column = block + grid.line * a_column_stride;
  UNROLLED for (int index = 0; index < COLUMNS; index++, column += grid.lines * a_column_stride) {
    const number factor = scale(alpha, ys[index]);
    UNROLLED for (int pack = 0; pack < ROW_PACKS; pack++) {
      Pack updated = tile[index][pack];
      UNROLLED for (int part = 0; part < WIDTH; part++) {
        SET(updated, part, narrow(multiply_add(xs[pack * WIDTH + part], factor, widen(AT(updated, part)))));
      }
      if (column_of(&grid, index) < present_columns && row_of(&grid, pack) < present_rows) {
        store_global(column + row_of(&grid, pack), WIDTH, updated);
      }
    }
  }
}
