// The stores of gemm_tiled.cl at the edges of c, and on the diagonal of a triangle.

// Whether all of the tile is stored and off the diagonal of a triangle, so that it needs no checks.
INLINE bool is_interior(Tile tile, int64 m, int64 n, int64 below, int64 above) {
  return tile.row + BLOCK_ROWS <= m && tile.column + BLOCK_COLUMNS <= n &&
         tile.row + BLOCK_ROWS - 1 - tile.column < below && tile.column + BLOCK_COLUMNS - 1 - tile.row < above;
}

// Part of a column of c, in a tile at an edge or on the diagonal. Rows are counted from `row`. Those
// from `first` up to `end` are stored, and `real_row` is on a Hermitian diagonal.
typedef struct {
  GLOBAL RESULT_TYPE* start;
  int64 row, column;
  int first, end, real_row;
} Strip;

INLINE Strip strip_of(GLOBAL RESULT_TYPE* c, Structure structure, int64 m, int64 n, int64 row, int64 column) {
#define IN_TILE(index) ((int)MAX(MIN((index) - row, BLOCK_ROWS), -1))
  const Strip strip = {c + (row + column * structure.column_stride),
                       row,
                       column,
                       IN_TILE(column - structure.above),
                       column < n ? IN_TILE(MIN(column + structure.below + 1, m)) : 0,
                       IS_COMPLEX && structure.kind == KIND_HERMITIAN ? IN_TILE(column) : -1};
  return strip;
}

// Loads an element of c, if it is stored and beta is not zero. Callers load several before they store
// any, because the compiler cannot move a load ahead of a store that may alias it.
INLINE RESULT_TYPE load_element(const Strip* strip, int row, const Epilogue* epilogue) {
  return !is_zero(epilogue->beta) && row >= strip->first && row < strip->end ? strip->start[row] : RESULT_NARROW(ZERO);
}

INLINE void store_element(const Strip* strip, int row, const Epilogue* epilogue, number sum, RESULT_TYPE old) {
  const number result = apply_epilogue(epilogue, sum, RESULT_WIDEN(old), strip->row + row, strip->column);
  if (row >= strip->first && row < strip->end) {
    strip->start[row] = RESULT_NARROW(row == strip->real_row ? make_number(real_of(result), 0) : result);
  }
}
