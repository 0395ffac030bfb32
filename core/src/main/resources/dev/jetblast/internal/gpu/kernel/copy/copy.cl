// target = alpha * source, in tiles of 2^row_bits by 2^column_bits elements. Small tiles share a group,
// and a thread moves 2^DEPTH_BITS elements. A transposing copy transposes each tile in shared memory,
// so that both loads and stores coalesce.

// The kernel's own element type is the target's. READ turns an element of the source into a number.
#if SOURCE_IS_COMPLEX
#define READ(value) make_number((real)(value).x, (real)(value).y)
#elif SOURCE_IS_DOUBLE && IS_NARROW
#include "rounding.h"
#define READ(value) rounded_to_odd(value)
#else
#define READ(value) make_number((real)SOURCE_WIDEN(value), 0)
#endif

// One element of padding in 32 avoids bank conflicts.
#define SLOT(index) ((index) + ((index) >> 5))

KERNEL run(GRID, int64 count, int64 rows, int64 columns, int64 source_rows, int64 source_columns,
           int any_row_bits, int any_column_bits, int64 tiles_down, int64 tiles_per_item, SCALAR(alpha),
           VIEW(const SOURCE_TYPE, source), STRUCTURE(source), VIEW(storage, target)) {
  WAIT_FOR_PREVIOUS_KERNEL();
  // The commonest tile is known at compile time, which makes its addresses constants.
  const int row_bits = SQUARE ? 5 : any_row_bits;
  const int column_bits = SQUARE ? 5 : any_column_bits;
  const int lane_bits = row_bits + column_bits - DEPTH_BITS;
  const int lane = THREAD & ((1 << lane_bits) - 1);
  const int64 tile = GROUP * (THREADS >> lane_bits) + (THREAD >> lane_bits);
  const int64 item = tiles_per_item == 1 ? tile : tile / tiles_per_item;
  const int64 tile_in_item = tile - item * tiles_per_item;
  const int64 tile_column = tiles_down == 1 ? tile_in_item : tile_in_item / tiles_down;
  const int64 first_row = (tile_in_item - tile_column * tiles_down) << row_bits;
  const int64 first_column = tile_column << column_bits;
  const bool active = item < count;
  const int64 safe_item = active ? item : 0;
  const number item_alpha = SCALAR_OF(alpha, safe_item);
  const int row_mask = (1 << row_bits) - 1;
  const int column_mask = (1 << column_bits) - 1;

  // An element's index in the tile is the lane plus a multiple of the number of lanes. The two terms
  // have no bit in common, so the row and the column can be computed for each term alone and then
  // added.
#define ROW_READ(index) (TRANSPOSING ? (index) >> column_bits : (index) & row_mask)
#define COLUMN_READ(index) (TRANSPOSING ? (index) & column_mask : (index) >> row_bits)
#define LEFT_OF(size, first) ((int)MAX(MIN((size) - (first), 1 << 30), 0))

  const int64 read_row = first_row + ROW_READ(lane);
  const int64 read_column = first_column + COLUMN_READ(lane);
  GLOBAL const SOURCE_TYPE* const from = ITEM(source, safe_item);
  const int64 own_start = read_row * source_row_stride + read_column * source_column_stride;
  const int rows_to_read = active && !is_zero(item_alpha) ? LEFT_OF(source_rows, read_row) : 0;
  const int columns_to_read = LEFT_OF(source_columns, read_column);
  const Structure structure = STRUCTURE_OF(source);
  SOURCE_TYPE fetched[1 << DEPTH_BITS];
  number values[1 << DEPTH_BITS];
  // This loop only loads, so that all loads are in flight together.
  UNROLLED for (int pass = 0; pass < 1 << DEPTH_BITS; pass++) {
    const int row = ROW_READ(pass << lane_bits);
    const int column = COLUMN_READ(pass << lane_bits);
    if (!STRUCTURED && row < rows_to_read && column < columns_to_read) {
      fetched[pass] = from[own_start + (row * source_row_stride + column * source_column_stride)];
    }
  }
  UNROLLED for (int pass = 0; pass < 1 << DEPTH_BITS; pass++) {
    const int row = ROW_READ(pass << lane_bits);
    const int column = COLUMN_READ(pass << lane_bits);
    values[pass] = ZERO;
    if (row < rows_to_read && column < columns_to_read) {
#if STRUCTURED
      values[pass] = scale(item_alpha, element_of(from, structure, read_row + row, read_column + column));
#else
      values[pass] = scale(item_alpha, conjugate_if(source_conjugate, READ(fetched[pass])));
#endif
    }
  }

#if TRANSPOSING
  DECLARE_SHARED(memory);
  SHARED number* const shared_tile = (SHARED number*)memory;
  const int tile_start = (THREAD - lane) << DEPTH_BITS;
#define TRANSPOSED_INDEX(index) ((COLUMN_READ(index) << row_bits) + ROW_READ(index))
  const int own_slot = SLOT(tile_start + TRANSPOSED_INDEX(lane));
  UNROLLED for (int pass = 0; pass < 1 << DEPTH_BITS; pass++) {
    shared_tile[own_slot + SLOT(TRANSPOSED_INDEX(pass << lane_bits))] = values[pass];
  }
  SYNCHRONIZE();
  UNROLLED for (int pass = 0; pass < 1 << DEPTH_BITS; pass++) {
    values[pass] = shared_tile[SLOT(tile_start + lane) + SLOT(pass << lane_bits)];
  }
#endif

  const int64 write_row = first_row + (lane & row_mask);
  const int64 write_column = first_column + (lane >> row_bits);
  GLOBAL storage* const to =
      ITEM(target, safe_item) + (write_row * target_row_stride + write_column * target_column_stride);
  const int rows_to_write = active ? LEFT_OF(rows, write_row) : 0;
  const int columns_to_write = LEFT_OF(columns, write_column);
  UNROLLED for (int pass = 0; pass < 1 << DEPTH_BITS; pass++) {
    const int row = (pass << lane_bits) & row_mask;
    const int column = (pass << lane_bits) >> row_bits;
    if (row < rows_to_write && column < columns_to_write) {
      to[row * target_row_stride + column * target_column_stride] = narrow(values[pass]);
    }
  }
}
