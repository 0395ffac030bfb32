// What the tiled GEMM kernels share: their parameters and the order of tiles.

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
