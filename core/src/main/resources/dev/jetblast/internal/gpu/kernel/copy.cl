// target = alpha * source, in tiles of 2^row_bits by 2^column_bits elements. Small tiles share a
// group. A transposing copy turns each tile in shared memory, so both sides move in whole lines.

#if SOURCE_WIDENED
typedef number source_type;
#define READ(value) (value)
#else
typedef storage source_type;
#define READ(value) widen(value)
#endif

#if TARGET_WIDENED
typedef number target_type;
#define WRITE(value) (value)
#else
typedef storage target_type;
#define WRITE(value) narrow(value)
#endif

// One spare slot in 32 spreads a tile's columns over the banks.
#define SLOT(index) ((index) + ((index) >> 5))

KERNEL run(GRID, int64 count, int64 rows, int64 columns, int64 source_rows, int64 source_columns,
           int row_bits, int column_bits, int64 tiles_down, int64 tiles_per_item, SCALAR(alpha),
           VIEW(const source_type, source), STRUCTURE(source), VIEW(target_type, target)) {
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

  GLOBAL const source_type* const from = ITEM(source, safe_item);
  GLOBAL const source_type* const corner =
      from + (first_row * source_row_stride + first_column * source_column_stride);
  const int rows_to_read =
      active && !is_zero(item_alpha) ? (int)GREATER(LESSER(source_rows - first_row, 1 << 30), 0) : 0;
  const int columns_to_read = (int)GREATER(LESSER(source_columns - first_column, 1 << 30), 0);
  number values[1 << DEPTH_BITS];
  UNROLLED for (int turn = 0; turn < 1 << DEPTH_BITS; turn++) {
    const int index = lane + (turn << lane_bits);
    const int row = TRANSPOSING ? index >> column_bits : index & row_mask;
    const int column = TRANSPOSING ? index & column_mask : index >> row_bits;
    values[turn] = ZERO;
    if (row < rows_to_read && column < columns_to_read) {
#if STRUCTURED
      const Structure structure = STRUCTURE_OF(source);
      values[turn] = scale(item_alpha, element_of(from, structure, first_row + row, first_column + column));
#else
      const number value = READ(corner[row * source_row_stride + column * source_column_stride]);
      values[turn] = scale(item_alpha, conjugate_if(source_conjugate, value));
#endif
    }
  }

#if TRANSPOSING
  DECLARE_SHARED(memory);
  SHARED number* const turning = (SHARED number*)memory;
  const int tile_start = (THREAD - lane) << DEPTH_BITS;
  UNROLLED for (int turn = 0; turn < 1 << DEPTH_BITS; turn++) {
    const int index = lane + (turn << lane_bits);
    turning[SLOT(tile_start + ((index & column_mask) << row_bits) + (index >> column_bits))] = values[turn];
  }
  SYNCHRONIZE();
  UNROLLED for (int turn = 0; turn < 1 << DEPTH_BITS; turn++) {
    values[turn] = turning[SLOT(tile_start + lane + (turn << lane_bits))];
  }
#endif

  GLOBAL target_type* const to =
      ITEM(target, safe_item) + (first_row * target_row_stride + first_column * target_column_stride);
  const int rows_to_write = active ? (int)LESSER(rows - first_row, 1 << 30) : 0;
  const int columns_to_write = (int)LESSER(columns - first_column, 1 << 30);
  UNROLLED for (int turn = 0; turn < 1 << DEPTH_BITS; turn++) {
    const int index = lane + (turn << lane_bits);
    const int row = index & row_mask;
    const int column = index >> row_bits;
    if (row < rows_to_write && column < columns_to_write) {
      to[row * target_row_stride + column * target_column_stride] = WRITE(values[turn]);
    }
  }
}
