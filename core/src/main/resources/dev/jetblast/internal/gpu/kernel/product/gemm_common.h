// What the tiled GEMM kernels share: their parameters, the order of tiles, and stores at the edges of
// c.

#include "product/epilogue.h"

#define GEMM_PARAMETERS                                                                                  \
  GRID, int64 m, int64 n, int64 k, int64 split_depth, int64 tiles_down, int64 tiles_across,              \
      SCALAR(alpha), VIEW(const storage, a), VIEW(const storage, b), SCALAR(beta), VIEW(RESULT_TYPE, c), \
      STRUCTURE(c) EPILOGUE_PARAMETERS

// If split_depth is not 0, the items of c are the parts of one product, each over so many depths.
#define DEPTH_BEFORE(item) ((item) * split_depth)
#define DEPTH_OF(item, whole) (split_depth ? MIN(k - DEPTH_BEFORE(item), split_depth) : (whole))

#define A_SIDE BLOCK_ROWS
#define B_SIDE BLOCK_COLUMNS

typedef struct {
  int64 item, row, column;
} Tile;

// Tiles are numbered within bands of this many columns of tiles, so that those which run at the same
// time share their inputs in the L2 cache.
#define BAND 8

INLINE Tile tile_of(int64 index, int64 tiles_down, int64 tiles_across) {
  Tile tile = {index, 0, 0};
  // For a small item, the divisions below would be much of the work.
  if (tiles_down * tiles_across == 1) return tile;
  tile.item = index / (tiles_down * tiles_across);
  const int64 in_item = index - tile.item * tiles_down * tiles_across;
  const int64 band = in_item / (tiles_down * BAND);
  const int64 in_band = in_item - band * tiles_down * BAND;
  const int64 width = MIN(tiles_across - band * BAND, BAND);
  tile.row = in_band / width * BLOCK_ROWS;
  tile.column = (band * BAND + in_band % width) * BLOCK_COLUMNS;
  return tile;
}

// Whether any of the tile lies in the stored triangle of c.
INLINE bool is_needed(Tile tile, int64 below, int64 above) {
  return tile.row - (tile.column + BLOCK_COLUMNS - 1) <= below && tile.column - (tile.row + BLOCK_ROWS - 1) <= above;
}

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
