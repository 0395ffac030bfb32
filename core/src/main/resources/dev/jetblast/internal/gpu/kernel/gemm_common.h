// What the tiled GEMM kernels share: their parameters, the order of tiles, and the last step.

#include "gemm_finish.h"

#define GEMM_PARAMETERS                                                                  \
  GRID, int64 m, int64 n, int64 k, int64 tiles_down, int64 tiles_across, SCALAR(alpha),  \
      VIEW(const storage, a), VIEW(const storage, b), SCALAR(beta), VIEW(RESULT_TYPE, c), \
      STRUCTURE(c) BIAS_PARAMETER

typedef struct {
  int64 item, row, column;
} Tile;

// Tiles that run together form a patch this many wide, so that their inputs meet in the L2 cache.
#define PATCH 8

INLINE Tile tile_of(int64 index, int64 tiles_down, int64 tiles_across) {
  Tile tile = {index, 0, 0};
  // The divisions would be much of a small item's work.
  if (tiles_down * tiles_across == 1) return tile;
  tile.item = index / (tiles_down * tiles_across);
  const int64 in_item = index - tile.item * tiles_down * tiles_across;
  const int64 patch = in_item / (tiles_down * PATCH);
  const int64 in_patch = in_item - patch * tiles_down * PATCH;
  const int64 width = LESSER(tiles_across - patch * PATCH, PATCH);
  tile.row = in_patch / width * BLOCK_ROWS;
  tile.column = (patch * PATCH + in_patch % width) * BLOCK_COLUMNS;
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

// A column of c from some row on, for a tile at an edge. Rows count from there, and those from
// `first` up to `end` are stored.
typedef struct {
  GLOBAL RESULT_TYPE* start;
  int64 row, column;
  int first, end, real_row;
} Strip;

INLINE Strip strip_of(GLOBAL RESULT_TYPE* c, Structure structure, int64 m, int64 n, int64 row, int64 column) {
#define IN_TILE(index) ((int)GREATER(LESSER((index) - row, BLOCK_ROWS), -1))
  const Strip strip = {c + (row + column * structure.column_stride),
                       row,
                       column,
                       IN_TILE(column - structure.above),
                       column < n ? IN_TILE(LESSER(column + structure.below + 1, m)) : 0,
                       IS_COMPLEX && structure.kind == KIND_HERMITIAN ? IN_TILE(column) : -1};
  return strip;
}

// An element, if it is stored and beta asks for it. Callers fetch several before they finish any,
// since a load that follows a store to c would wait for the load before that.
INLINE RESULT_TYPE old_element(const Strip* strip, int row, const Finish* finish) {
  return !is_zero(finish->beta) && row >= strip->first && row < strip->end ? strip->start[row] : RESULT_NARROW(ZERO);
}

INLINE void finish_element(const Strip* strip, int row, const Finish* finish, number sum, RESULT_TYPE old) {
  const number result = finished(finish, sum, RESULT_WIDEN(old), bias_at(finish, strip->row + row, strip->column));
  if (row >= strip->first && row < strip->end) {
    strip->start[row] = RESULT_NARROW(row == strip->real_row ? make_number(real_of(result), 0) : result);
  }
}
