// What the tiled GEMM kernels share: their parameters, the order of tiles, and the last step.

#define GEMM_PARAMETERS                                                                  \
  GRID, int64 m, int64 n, int64 k, int64 tiles_down, int64 tiles_across, SCALAR(alpha),  \
      VIEW(const storage, a), VIEW(const storage, b), SCALAR(beta), VIEW(result_type, c), \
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

// Finishes one element that may lie outside the stored part of c.
INLINE void finish_element(GLOBAL result_type* c, Structure structure, int64 m, int64 n, int64 row,
                           int64 column, Finish finish, number sum) {
  if (row >= m || column >= n || !is_stored(structure, row, column)) return;
  GLOBAL result_type* const to = c + (row + column * structure.column_stride);
  const number result = finished(finish, sum, is_zero(finish.beta) ? ZERO : READ_RESULT(*to), bias_at(finish, row, column));
  *to = WRITE_RESULT(structure.kind == HERMITIAN && row == column ? make_number(real_of(result), 0) : result);
}
