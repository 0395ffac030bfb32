// How a group covers a block of a dense, column-major matrix of any aspect ratio. Its threads form a
// grid: `lanes` neighbours lie down a column, so that their accesses coalesce, and the rest take the next
// columns. A thread has ROW_PACKS packs of WIDTH rows in each of COLUMNS columns in flight.
// DenseTiling.java chooses the lanes.

#define COLUMNS MAX(DEPTH / ROW_PACKS, 1)

typedef struct {
  int lanes, lines, lane, line;
} Grid;

#define GRID_OF(lanes) {(lanes), THREADS / (lanes), (int)((bits32)THREAD % (lanes)), (int)((bits32)THREAD / (lanes))}

INLINE int block_rows(const Grid* grid) { return grid->lanes * ROW_PACKS * WIDTH; }
INLINE int block_columns(const Grid* grid) { return grid->lines * COLUMNS; }
INLINE int row_of(const Grid* grid, int pack) { return (pack * grid->lanes + grid->lane) * WIDTH; }
INLINE int column_of(const Grid* grid, int index) { return index * grid->lines + grid->line; }

// The threads that do not fill a line have no columns.
INLINE int columns_present(const Grid* grid, int64 left) { return grid->line < grid->lines ? (int)MIN(left, block_columns(grid)) : 0; }

// Loads a thread's tile of a block with so many rows and columns. What lies outside reads as zero.
INLINE void load_tile(Pack tile[][ROW_PACKS], const Grid* grid, GLOBAL const storage* block, int64 leading_dimension, int rows, int columns) {
  GLOBAL const storage* column = block + grid->line * leading_dimension;
  UNROLLED for (int index = 0; index < COLUMNS; index++, column += grid->lines * leading_dimension) {
    UNROLLED for (int pack = 0; pack < ROW_PACKS; pack++) {
      tile[index][pack] = zero_pack();
      if (column_of(grid, index) < columns && row_of(grid, pack) < rows) {
        tile[index][pack] = load_global(column + row_of(grid, pack), WIDTH);
      }
    }
  }
}

// The elements of a vector that meet a thread's rows, or its columns; zero past the block's end.
INLINE void load_for_rows(number* values, const Grid* grid, GLOBAL const storage* vector, int64 stride, int conjugate, int rows) {
  UNROLLED for (int index = 0; index < ROW_PACKS * WIDTH; index++) {
    const int row = row_of(grid, index / WIDTH);
    values[index] = row < rows ? conjugate_if(conjugate, widen(vector[(row + index % WIDTH) * stride])) : ZERO;
  }
}

INLINE void load_for_columns(number* values, const Grid* grid, GLOBAL const storage* vector, int64 stride, int conjugate, int columns) {
  GLOBAL const storage* next = vector + grid->line * stride;
  UNROLLED for (int index = 0; index < COLUMNS; index++, next += grid->lines * stride) {
    values[index] = column_of(grid, index) < columns ? conjugate_if(conjugate, widen(*next)) : ZERO;
  }
}
