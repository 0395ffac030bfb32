// Products that each have their own shape. The host has cut all results into tiles of at most SIDE
// by SIDE, and a group computes one. Groups are small, so that a compute unit holds many and the
// loads of some hide behind the sums of others.
//
// The two inputs are treated alike: each has a side and the depth, and its lines run along one of
// them. Both are staged with the depth as the slow index. What is staged past a tile's edge does
// not matter, since it only reaches sums that are dropped.

// Mirrors ProductTable.java.
typedef struct {
  int64 left_start, right_start, c_start, left_step, right_step, c_step, depth;
  int item, packed;
} Tile;

#define ROWS_OF(tile) ((tile).packed & 255)
#define COLUMNS_OF(tile) ((tile).packed >> 8 & 255)
#define LEFT_FLAGS(tile) ((tile).packed >> 16)
#define RIGHT_FLAGS(tile) ((tile).packed >> 18)
#define IS_TRANSPOSED(tile) ((tile).packed >> 20 & 1)
#define ALONG_DEPTH 1
#define CONJUGATE 2

#define THREADS_DOWN (SIDE / TILE_ROWS)
#define THREADS_ACROSS (SIDE / TILE_COLUMNS)
#define RUN ((int)(16 / sizeof(number)))
#define PITCH (SIDE + RUN)
#define TURNS (SIDE * DEPTH / THREADS)
#define SIDE_INDEX(threads, thread, index) (((index) / RUN * (threads) + (thread)) * RUN + (index) % RUN)

#if ON_GPU
#define IN_FOURS _Pragma("unroll 4")
#else
#define IN_FOURS _Pragma("unroll 1")
#endif

typedef union {
  uint4 sixteen_bytes;
  number at[16 / sizeof(number)];
} Run;

// Lengths are powers of two, so that a line and a place are each a thread's part plus a constant.
#define LENGTH (along_depth ? DEPTH : SIDE)
#define OWN_LINE ((int)((bits32)THREAD % THREADS / LENGTH))
#define OWN_PLACE ((int)((bits32)THREAD % THREADS % LENGTH))
#define LINE(turn) ((turn) * THREADS / LENGTH)
#define PLACE(turn) ((turn) * THREADS % LENGTH)
#define SLOT(line, place) (along_depth ? (place) * PITCH + (line) : (line) * PITCH + (place))

INLINE void fetch(const bool along_depth, storage* fetched, GLOBAL const storage* input, int64 step, int side, int depth) {
  const int places_left = (along_depth ? depth : side) - OWN_PLACE;
  const int lines_left = places_left > 0 ? (along_depth ? side : depth) - OWN_LINE : 0;
  GLOBAL const storage* from = input + (OWN_LINE * step + OWN_PLACE);
  UNROLLED_ON_GPU for (int turn = 0; turn < TURNS; turn++) {
    fetched[turn] = narrow(ZERO);
    if (LINE(turn) < lines_left && (PLACE(turn) == 0 || PLACE(turn) < places_left)) fetched[turn] = *from;
    from += (LINE(turn + 1) - LINE(turn)) * step + (PLACE(turn + 1) - PLACE(turn));
  }
}

INLINE void stage(const bool along_depth, SHARED number* staged, const storage* fetched, int conjugate) {
  UNROLLED_ON_GPU for (int turn = 0; turn < TURNS; turn++) {
    staged[SLOT(OWN_LINE, OWN_PLACE) + SLOT(LINE(turn), PLACE(turn))] = conjugate_if(conjugate, widen(fetched[turn]));
  }
}

// These branch on the direction of the lines, so that each branch has constant addresses.
#define FETCH(x, flags, side)                                 \
  storage fetched_##x[TURNS];                                 \
  if ((flags) & ALONG_DEPTH) {                                \
    fetch(true, fetched_##x, x, tile.x##_step, side, depth);  \
  } else {                                                    \
    fetch(false, fetched_##x, x, tile.x##_step, side, depth); \
  }
#define STAGE(x, flags)                                         \
  if ((flags) & ALONG_DEPTH) {                                  \
    stage(true, staged_##x, fetched_##x, (flags) & CONJUGATE);  \
  } else {                                                      \
    stage(false, staged_##x, fetched_##x, (flags) & CONJUGATE); \
  }

#define READ_FRAGMENT(staged, threads, thread, length, fragment)                        \
  number fragment[length];                                                              \
  UNROLLED for (int index = 0; index < length; index += RUN) {                          \
    Run values;                                                                         \
    values.sixteen_bytes = *(SHARED const uint4*)(staged + SIDE_INDEX(threads, thread, index)); \
    UNROLLED for (int part = 0; part < RUN; part++) fragment[index + part] = values.at[part]; \
  }

KERNEL run(GRID, GLOBAL const Tile* tiles, SCALAR(alpha), GLOBAL const storage* a, GLOBAL const storage* b,
           SCALAR(beta), GLOBAL storage* c) {
  AWAIT_TURN();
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

  // A zero alpha hides what the sums hold, so the loads need not wait to learn of it. A depth of zero
  // takes one empty slice, since PoCL 5 and 6 miscompile what follows barriers that were skipped.
  int64 depth_left = tile.depth;
  do {
    const int depth = (int)LESSER(depth_left, DEPTH);
    FETCH(left, LEFT_FLAGS(tile), rows)
    FETCH(right, RIGHT_FLAGS(tile), columns)
    STAGE(left, LEFT_FLAGS(tile))
    STAGE(right, RIGHT_FLAGS(tile))
    SYNCHRONIZE();
    left += LEFT_FLAGS(tile) & ALONG_DEPTH ? DEPTH : DEPTH * tile.left_step;
    right += RIGHT_FLAGS(tile) & ALONG_DEPTH ? DEPTH : DEPTH * tile.right_step;
    IN_FOURS for (int step = 0; step < depth; step++) {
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
#define PASS LESSER(2 * DEPTH, SIDE)
#define ALONG LESSER(THREADS, SIDE)
  UNROLLED_ON_GPU for (int first = 0; first < SIDE; first += PASS) {
    UNROLLED_ON_GPU for (int column = 0; column < TILE_COLUMNS; column++) {
      const bits32 line = SIDE_INDEX(THREADS_ACROSS, across, column) - first;
      UNROLLED for (int row = 0; row < TILE_ROWS; row += RUN) {
        Run values;
        UNROLLED for (int part = 0; part < RUN; part++) values.at[part] = sums[column][row + part];
        if (PASS == SIDE || line < PASS) {
          *(SHARED uint4*)(staged_left + (line * PITCH + SIDE_INDEX(THREADS_DOWN, down, row))) = values.sixteen_bytes;
        }
      }
    }
    SYNCHRONIZE();
    const int lines = LESSER(columns - first, PASS);
    _Pragma("unroll 1") for (int row = (bits32)THREAD % ALONG; row < rows; row += ALONG) {
      GLOBAL storage* const results = c + (tile.c_start + first * tile.c_step + row);
      if (is_zero(item_beta)) {
        IN_FOURS for (int line = (bits32)THREAD / ALONG; line < lines; line += THREADS / ALONG) {
          results[line * tile.c_step] = narrow(blend(item_alpha, staged_left[line * PITCH + row], ZERO, ZERO));
        }
      } else {
        // A store might alias the next load, so several loads are made ahead of their stores.
#define AHEAD 8
#define FOR_AHEAD UNROLLED_ON_GPU for (int turn = 0, line = from; turn < AHEAD; turn++, line += THREADS / ALONG) if (line < lines)
        _Pragma("unroll 1") for (int from = (bits32)THREAD / ALONG; from < lines; from += AHEAD * THREADS / ALONG) {
          storage old[AHEAD];
          FOR_AHEAD old[turn] = results[line * tile.c_step];
          FOR_AHEAD results[line * tile.c_step] = narrow(blend(item_alpha, staged_left[line * PITCH + row], item_beta, widen(old[turn])));
        }
      }
    }
    if (PASS < SIDE) SYNCHRONIZE();
  }
}
