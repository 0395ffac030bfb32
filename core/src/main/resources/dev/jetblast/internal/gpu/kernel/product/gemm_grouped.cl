// Products that each have their own shape. The host has cut all results into tiles of at most SIDE by
// SIDE, and a group computes one. Groups are small, so that a compute unit holds many and hides the
// latency of their loads.
//
// The two inputs share their code, and each may be K-major or not. In shared memory the depth is the
// slow index of both. What is staged past a tile's edge does not matter, since it only reaches sums
// that are not stored.

// ProductTable.java writes these.
typedef struct {
  int64 left_start, right_start, c_start, left_ld, right_ld, c_ld, depth;
  int item, packed;
} Tile;

#define ROWS_OF(tile) ((tile).packed & 255)
#define COLUMNS_OF(tile) ((tile).packed >> 8 & 255)
#define LEFT_FLAGS(tile) ((tile).packed >> 16)
#define RIGHT_FLAGS(tile) ((tile).packed >> 18)
#define IS_TRANSPOSED(tile) ((tile).packed >> 20 & 1)
#define K_MAJOR 1
#define CONJUGATE 2

#define THREADS_DOWN (SIDE / TILE_ROWS)
#define THREADS_ACROSS (SIDE / TILE_COLUMNS)
#define PITCH (SIDE + PACK_NUMBERS)
#define PASSES (SIDE * DEPTH / THREADS)
#define SIDE_INDEX(threads, thread, index) (((index) / PACK_NUMBERS * (threads) + (thread)) * PACK_NUMBERS + (index) % PACK_NUMBERS)

#if ON_GPU
#define UNROLLED_BY_FOUR _Pragma("unroll 4")
#else
#define UNROLLED_BY_FOUR _Pragma("unroll 1")
#endif

// Lengths are powers of two, so an element's line and its place in the line are each a term that
// depends on the thread plus a constant.
#define LENGTH (k_major ? DEPTH : SIDE)
#define OWN_LINE ((int)((bits32)THREAD % THREADS / LENGTH))
#define OWN_PLACE ((int)((bits32)THREAD % THREADS % LENGTH))
#define LINE(pass) ((pass) * THREADS / LENGTH)
#define PLACE(pass) ((pass) * THREADS % LENGTH)
#define SLOT(line, place) (k_major ? (place) * PITCH + (line) : (line) * PITCH + (place))

INLINE void fetch(const bool k_major, storage* fetched, GLOBAL const storage* input, int64 ld, int side, int depth) {
  const int places_left = (k_major ? depth : side) - OWN_PLACE;
  const int lines_left = places_left > 0 ? (k_major ? side : depth) - OWN_LINE : 0;
  GLOBAL const storage* from = input + (OWN_LINE * ld + OWN_PLACE);
  UNROLLED_ON_GPU for (int pass = 0; pass < PASSES; pass++) {
    fetched[pass] = narrow(ZERO);
    if (LINE(pass) < lines_left && (PLACE(pass) == 0 || PLACE(pass) < places_left)) fetched[pass] = *from;
    from += (LINE(pass + 1) - LINE(pass)) * ld + (PLACE(pass + 1) - PLACE(pass));
  }
}

INLINE void stage(const bool k_major, SHARED number* staged, const storage* fetched, int conjugate) {
  UNROLLED_ON_GPU for (int pass = 0; pass < PASSES; pass++) {
    staged[SLOT(OWN_LINE, OWN_PLACE) + SLOT(LINE(pass), PLACE(pass))] = conjugate_if(conjugate, widen(fetched[pass]));
  }
}

// These branch on the layout, so that each branch has constant addresses.
#define FETCH(x, flags, side)                               \
  storage fetched_##x[PASSES];                              \
  if ((flags) & K_MAJOR) {                                  \
    fetch(true, fetched_##x, x, tile.x##_ld, side, depth);  \
  } else {                                                  \
    fetch(false, fetched_##x, x, tile.x##_ld, side, depth); \
  }
#define STAGE(x, flags)                                         \
  if ((flags) & K_MAJOR) {                                      \
    stage(true, staged_##x, fetched_##x, (flags) & CONJUGATE);  \
  } else {                                                      \
    stage(false, staged_##x, fetched_##x, (flags) & CONJUGATE); \
  }

#define READ_FRAGMENT(staged, threads, thread, length, fragment)                                       \
  number fragment[length];                                                                             \
  UNROLLED for (int index = 0; index < length; index += PACK_NUMBERS) {                                \
    NumberPack values;                                                                                 \
    values.sixteen_bytes = *(SHARED const uint4*)(staged + SIDE_INDEX(threads, thread, index));        \
    UNROLLED for (int part = 0; part < PACK_NUMBERS; part++) fragment[index + part] = values.at[part]; \
  }

KERNEL run(GRID, GLOBAL const Tile* tiles, SCALAR(alpha), GLOBAL const storage* a, GLOBAL const storage* b,
           SCALAR(beta), GLOBAL storage* c) {
  WAIT_FOR_PREVIOUS_KERNEL();
  DECLARE_SHARED(memory);
  SHARED number* const staged_left = (SHARED number*)memory;
  SHARED number* const staged_right = staged_left + DEPTH * PITCH;
  const Tile tile = tiles[GROUP];
  const int rows = ROWS_OF(tile);
  const int columns = COLUMNS_OF(tile);
  const number item_alpha = tile.depth > 0 ? SCALAR_OF(alpha, (int64)tile.item) : ZERO;
  const number item_beta = SCALAR_OF(beta, (int64)tile.item);
  GLOBAL const storage* left = (IS_TRANSPOSED(tile) ? b : a) + tile.left_start;
  GLOBAL const storage* right = (IS_TRANSPOSED(tile) ? a : b) + tile.right_start;
  const int down = GRID_ROW(THREAD, THREADS_DOWN, THREADS_ACROSS);
  const int across = GRID_COLUMN(THREAD, THREADS_DOWN, THREADS_ACROSS);

  number sums[TILE_COLUMNS][TILE_ROWS];
  UNROLLED_ON_GPU for (int column = 0; column < TILE_COLUMNS; column++) {
    UNROLLED for (int row = 0; row < TILE_ROWS; row++) sums[column][row] = ZERO;
  }

  // With alpha = 0 the sums are computed and then ignored, so that the first loads need not wait for
  // alpha. A depth of zero takes one empty slice, since PoCL 5 and 6 miscompile what follows barriers
  // that were skipped.
  int64 depth_left = tile.depth;
  do {
    const int depth = (int)MIN(depth_left, DEPTH);
    FETCH(left, LEFT_FLAGS(tile), rows)
    FETCH(right, RIGHT_FLAGS(tile), columns)
    STAGE(left, LEFT_FLAGS(tile))
    STAGE(right, RIGHT_FLAGS(tile))
    SYNCHRONIZE();
    left += LEFT_FLAGS(tile) & K_MAJOR ? DEPTH : DEPTH * tile.left_ld;
    right += RIGHT_FLAGS(tile) & K_MAJOR ? DEPTH : DEPTH * tile.right_ld;
    UNROLLED_BY_FOUR for (int step = 0; step < depth; step++) {
      READ_FRAGMENT(staged_left + step * PITCH, THREADS_DOWN, down, TILE_ROWS, left_fragment)
      READ_FRAGMENT(staged_right + step * PITCH, THREADS_ACROSS, across, TILE_COLUMNS, right_fragment)
      UNROLLED_ON_GPU for (int column = 0; column < TILE_COLUMNS; column++) {
        UNROLLED for (int row = 0; row < TILE_ROWS; row++) {
          sums[column][row] = multiply_add(left_fragment[row], right_fragment[column], sums[column][row]);
        }
      }
    }
    SYNCHRONIZE();
    depth_left -= DEPTH;
  } while (depth_left > 0);

  // The sums pass through shared memory, as many columns as it holds at a time, so that
  // neighbouring threads write neighbouring rows.
#define STORE_COLUMNS MIN(2 * DEPTH, SIDE)
#define THREADS_PER_LINE MIN(THREADS, SIDE)
  UNROLLED_ON_GPU for (int first = 0; first < SIDE; first += STORE_COLUMNS) {
    UNROLLED_ON_GPU for (int column = 0; column < TILE_COLUMNS; column++) {
      const bits32 line = SIDE_INDEX(THREADS_ACROSS, across, column) - first;
      UNROLLED for (int row = 0; row < TILE_ROWS; row += PACK_NUMBERS) {
        NumberPack values;
        UNROLLED for (int part = 0; part < PACK_NUMBERS; part++) values.at[part] = sums[column][row + part];
        if (STORE_COLUMNS == SIDE || line < STORE_COLUMNS) {
          *(SHARED uint4*)(staged_left + (line * PITCH + SIDE_INDEX(THREADS_DOWN, down, row))) = values.sixteen_bytes;
        }
      }
    }
    SYNCHRONIZE();
    const int lines = MIN(columns - first, STORE_COLUMNS);
    _Pragma("unroll 1") for (int row = (bits32)THREAD % THREADS_PER_LINE; row < rows; row += THREADS_PER_LINE) {
      GLOBAL storage* const results = c + (tile.c_start + first * tile.c_ld + row);
      if (is_zero(item_beta)) {
        UNROLLED_BY_FOUR for (int line = (bits32)THREAD / THREADS_PER_LINE; line < lines; line += THREADS / THREADS_PER_LINE) {
          results[line * tile.c_ld] = narrow(blend(item_alpha, staged_left[line * PITCH + row], ZERO, ZERO));
        }
      } else {
        // A store might alias the next load, so several loads are made ahead of their stores.
#define AHEAD 8
#define FOR_AHEAD UNROLLED_ON_GPU for (int pass = 0, line = from; pass < AHEAD; pass++, line += THREADS / THREADS_PER_LINE) if (line < lines)
        _Pragma("unroll 1") for (int from = (bits32)THREAD / THREADS_PER_LINE; from < lines; from += AHEAD * THREADS / THREADS_PER_LINE) {
          storage old[AHEAD];
          FOR_AHEAD old[pass] = results[line * tile.c_ld];
          FOR_AHEAD results[line * tile.c_ld] = narrow(blend(item_alpha, staged_left[line * PITCH + row], item_beta, widen(old[pass])));
        }
      }
    }
    if (STORE_COLUMNS < SIDE) SYNCHRONIZE();
  }
}
