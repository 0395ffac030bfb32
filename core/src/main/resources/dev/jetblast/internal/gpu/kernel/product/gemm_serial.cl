// GEMM of real types for OpenCL on a CPU. A group is one thread, which computes a tile of c as a CPU
// library would: it packs slices of both inputs to fit its caches, and keeps two vectors of rows of
// TILE_COLUMNS columns in registers. Each sum runs through the depth in order, as in the other kernels.

#include "product/gemm_common.h"

#define JOINED(left, right) left##right
#define WITH_LANES(name, lanes) JOINED(name, lanes)
#if IS_DOUBLE
typedef WITH_LANES(double, LANES) Vector;
#else
typedef WITH_LANES(float, LANES) Vector;
#endif
#define LOAD(from) WITH_LANES(vload, LANES)(0, from)
#define STORE(vector, to) WITH_LANES(vstore, LANES)(vector, 0, to)
#define STRIP_ROWS (2 * LANES)

INLINE void multiply_strips(SHARED const number* a, SHARED const number* b, int depth, SHARED number* sums) {
  Vector top[TILE_COLUMNS], bottom[TILE_COLUMNS];
  UNROLLED for (int column = 0; column < TILE_COLUMNS; column++) {
    top[column] = LOAD(sums + column * BLOCK_ROWS);
    bottom[column] = LOAD(sums + column * BLOCK_ROWS + LANES);
  }
  for (int step = 0; step < depth; step++) {
    const Vector upper = LOAD(a + step * STRIP_ROWS);
    const Vector lower = LOAD(a + step * STRIP_ROWS + LANES);
    UNROLLED for (int column = 0; column < TILE_COLUMNS; column++) {
      const Vector factor = (Vector)(b[column * BLOCK_DEPTH + step]);
      top[column] = MAD(upper, factor, top[column]);
      bottom[column] = MAD(lower, factor, bottom[column]);
    }
  }
  UNROLLED for (int column = 0; column < TILE_COLUMNS; column++) {
    STORE(top[column], sums + column * BLOCK_ROWS);
    STORE(bottom[column], sums + column * BLOCK_ROWS + LANES);
  }
}

// Copies a line and fills it up with zeros. Adjacent elements get a loop of their own, which the
// compiler can widen.
INLINE void pack_line(SHARED number* to, GLOBAL const storage* from, int64 stride, int valid, int length) {
  if (stride == 1 && valid == length) {
    for (int index = 0; index < length; index++) to[index] = widen(from[index]);
  } else {
    for (int index = 0; index < length; index++) to[index] = index < valid ? widen(from[index * stride]) : 0;
  }
}

KERNEL run(GEMM_PARAMETERS) {
  WAIT_FOR_PREVIOUS_KERNEL();
  DECLARE_SHARED(memory);
  SHARED number* const sums = (SHARED number*)memory;
  SHARED number* const packed_a = sums + BLOCK_ROWS * BLOCK_COLUMNS;
  SHARED number* const packed_b = packed_a + BLOCK_ROWS * BLOCK_DEPTH;

  const Tile tile = tile_of(GROUP, tiles_down, tiles_across);
  if (!is_needed(tile, c_below, c_above)) return;
  const Epilogue epilogue = EPILOGUE_OF(SCALAR_OF(alpha, tile.item), SCALAR_OF(beta, tile.item), tile.item, m, n);
  const int rows = (int)MIN(m - tile.row, BLOCK_ROWS);
  const int columns = (int)MIN(n - tile.column, BLOCK_COLUMNS);
  const int padded_columns = CEIL_DIV(columns, TILE_COLUMNS) * TILE_COLUMNS;
  for (int index = 0; index < padded_columns * BLOCK_ROWS; index++) sums[index] = 0;

  for (int64 done = 0; done < k && !is_zero(epilogue.alpha); done += BLOCK_DEPTH) {
    const int depth = (int)MIN(k - done, BLOCK_DEPTH);
    GLOBAL const storage* const a_slice = ITEM(a, tile.item) + (tile.row * a_row_stride + done * a_column_stride);
    GLOBAL const storage* const b_slice = ITEM(b, tile.item) + (tile.column * b_column_stride + done * b_row_stride);
    for (int step = 0; step < depth; step++) {
      for (int row = 0; row < rows; row += STRIP_ROWS) {
        pack_line(packed_a + (row * BLOCK_DEPTH + step * STRIP_ROWS), a_slice + (row * a_row_stride + step * a_column_stride),
                  a_row_stride, MIN(rows - row, STRIP_ROWS), STRIP_ROWS);
      }
    }
    for (int first = 0; first < columns; first += TILE_COLUMNS) {
      for (int column = first; column < first + TILE_COLUMNS; column++) {
        pack_line(packed_b + (column - first) * BLOCK_DEPTH, b_slice + column * b_column_stride, b_row_stride,
                  column < columns ? depth : 0, depth);
      }
      for (int row = 0; row < rows; row += STRIP_ROWS) {
        multiply_strips(packed_a + row * BLOCK_DEPTH, packed_b, depth, sums + (first * BLOCK_ROWS + row));
      }
    }
  }

  for (int column = 0; column < columns; column++) {
    const int64 c_column = tile.column + column;
    GLOBAL RESULT_TYPE* const line = ITEM(c, tile.item) + (tile.row + c_column * c_column_stride);
    const int64 end = MIN(c_column + c_below + 1 - tile.row, rows);
    for (int64 row = MAX(c_column - c_above - tile.row, 0); row < end; row++) {
      store_result(line + row, &epilogue, sums[column * BLOCK_ROWS + row], tile.row + row, c_column);
    }
  }
}
