// LU or Cholesky of a panel of up to HEIGHT rows and WIDTH columns, which one group keeps in shared
// memory, row after row. Only a chunk of columns is factored step by step, in registers. All other
// columns follow once for each chunk, so most of the work is a product that waits for no step.

#include "nvidia.h"
#include "solver/panel.h"
#include "solver/roots.h"

// The chunk is factored by all threads or, if it is short enough, by the first warp. That needs no
// barriers, and the other warps meanwhile finish the last chunk's product.
#define LOOKS_AHEAD (FACTORING_THREADS < THREADS)
#define IN_ONE_WARP (CHOOSES_IN_WARPS && FACTORING_THREADS == 32)
#if IN_ONE_WARP
#define SYNCHRONIZE_FACTORING() asm volatile("bar.warp.sync 0xffffffff;" ::: "memory")
#else
#define SYNCHRONIZE_FACTORING() SYNCHRONIZE()
#endif

#define STAGED(row, column) staged[(row) * PITCH + (column)]
#define FOR_CHUNK(index) UNROLLED_ON_GPU for (int index = 0; index < CHUNK; index++)
#define FOR_HELD_ROWS UNROLLED_ON_GPU for (int own = 0; own < ROWS; own++) if (own < held)
#define OWN_ROW (start + own * FACTORING_THREADS + THREAD)

// These move the packs of a chunk of a row, from the one that has an element on.
INLINE void read_chunk(number* values, SHARED const storage* from, int element) {
  UNROLLED_ON_GPU for (int first = 0; first < CHUNK; first += PACK_WIDTH) {
    if (first + PACK_WIDTH > element) {
      const Pack pack = load_shared(from + first, PACK_WIDTH);
      UNROLLED for (int part = 0; part < PACK_WIDTH; part++) values[first + part] = AT(pack, part);
    }
  }
}

INLINE void write_chunk(const number* values, SHARED storage* to, int element) {
  UNROLLED_ON_GPU for (int first = 0; first < CHUNK; first += PACK_WIDTH) {
    Pack pack = zero_pack();
    UNROLLED for (int part = 0; part < PACK_WIDTH; part++) SET(pack, part, values[first + part]);
    if (first + PACK_WIDTH > element) store_shared(to + first, PACK_WIDTH, pack);
  }
}

// What the threads tell each other. Some may still be reading the last offers, so there are two sets.
#define TEAMS (CHOOSES_IN_WARPS ? FACTORING_THREADS / 32 : 1)
typedef struct {
  number offered[2][TEAMS][CHUNK];
  // The rows that a chunk's steps have brought to its top, and where those that were there have gone.
  int origins[CHUNK], targets[CHUNK];
  Candidate offers[2][TEAMS], candidates[CHOOSES_IN_WARPS ? 1 : THREADS + SECTIONS];
} Exchange;

#if CHOLESKY

// A finished row also goes above the diagonal as a column, where LU would have its U.
INLINE int factor_chunk(SHARED storage* staged, SHARED Exchange* exchange, int rows, int columns, int start, int held, int status) {
  number values[ROWS][CHUNK];
  FOR_HELD_ROWS read_chunk(values[own], &STAGED(MIN(OWN_ROW, rows - 1), start), 0);
  FOR_CHUNK(turn) {
    if (start + turn >= columns) break;
    if (THREAD < CHUNK) exchange->offered[turn % 2][0][THREAD] = values[0][turn];
    SYNCHRONIZE_FACTORING();
    number column[CHUNK];
    read_chunk(column, exchange->offered[turn % 2][0], turn);
    const real square = real_of(column[turn]), reciprocal = reciprocal_root(square);
    status = status_after(status, start + turn, make_number(reciprocal, 0));
    FOR_HELD_ROWS {
      values[own][turn] = times_real(values[own][turn], reciprocal);
      const number left = times_real(values[own][turn], reciprocal);
      FOR_CHUNK(later) if (later > turn) values[own][later] = eliminate(values[own][later], left, column[later]);
    }
    const number root = make_number(root_from(square, reciprocal), 0);
    if (THREAD == turn) values[0][turn] = root;
  }
  FOR_HELD_ROWS {
    if (OWN_ROW < rows) write_chunk(values[own], &STAGED(OWN_ROW, start), 0);
    if (OWN_ROW >= start + CHUNK && OWN_ROW < columns) FOR_CHUNK(index) STAGED(start + index, OWN_ROW) = values[own][index];
  }
  return status;
}

#else

// Returns the row of the pivot, and reads its chunk. Each team offers its own best row, so that one
// barrier serves both the choice and the exchange.
INLINE int share_pivot(number* pivot, number values[ROWS][CHUNK], const int* positions, SHARED Exchange* exchange, int step, int turn, int held) {
  Candidate best = {positions[0] < step ? -1 : pivot_size(values[0][turn]), positions[0]};
  FOR_HELD_ROWS if (own > 0) keep_better(&best, positions[own] < step ? -1 : pivot_size(values[own][turn]), positions[own]);
#if CHOOSES_IN_WARPS
  choose_in_warp(&best);
#else
  choose_in_group(&best, exchange->candidates);
#endif
  int team = TEAMS > 1 ? (bits32)THREAD / 32 : 0;
  FOR_HELD_ROWS if (positions[own] == best.row && best.row >= step) write_chunk(values[own], exchange->offered[turn % 2][team], turn);
  SHARED Candidate* const offers = exchange->offers[turn % 2];
  if (TEAMS > 1 && THREAD % 32 == 0) {
    offers[team].size = best.size;
    offers[team].row = best.row * TEAMS + team;
  }
  SYNCHRONIZE_FACTORING();
  if (TEAMS > 1) {
    best.size = offers[0].size;
    best.row = offers[0].row;
    if (TEAMS > 4) {
      choose_among(&best, offers, TEAMS);
    } else {
      UNROLLED for (int other = 1; other < TEAMS; other++) keep_better(&best, offers[other].size, offers[other].row);
    }
    team = (bits32)best.row % TEAMS;
    best.row = (bits32)best.row / TEAMS;
  }
  read_chunk(pivot, exchange->offered[turn % 2][team], turn);
  return best.row;
}

#if IN_ONE_WARP

// The same from the leading words of the sizes alone. One sum both counts the largest and gives its
// position. Several largest, or an extreme one, leave a doubt.
INLINE int guess_pivot(number* pivot, number values[ROWS][CHUNK], const int* positions, SHARED Exchange* exchange, int step, int turn, int held,
                       bool* doubt) {
  int words[ROWS], highest = -1, winners = 0;
  FOR_HELD_ROWS {
    words[own] = positions[own] < step ? -1 : leading_word(IS_COMPLEX ? abs1(values[own][turn]) : real_of(values[own][turn]));
    highest = own == 0 ? words[0] : MAX(highest, words[own]);
  }
  highest = warp_maximum(highest);
  FOR_HELD_ROWS winners += words[own] == highest ? HEIGHT + positions[own] : 0;
  const int chosen = warp_sum(winners) - HEIGHT;
  FOR_HELD_ROWS if (positions[own] == chosen) write_chunk(values[own], exchange->offered[turn % 2][0], turn);
  SYNCHRONIZE_FACTORING();
  read_chunk(pivot, exchange->offered[turn % 2][0], turn);
  *doubt |= (chosen >= HEIGHT) | (highest < leading_word(1 / EXTREME)) | (highest >= leading_word(EXTREME));
  return chosen;
}

#endif

// Rows are never swapped in registers: a thread only tracks the position of each, and stores it there.
// A hasty attempt has no branches and no scaling. If it is in doubt, it stores nothing and returns -1.
INLINE int factor_chunk(SHARED storage* staged, SHARED Exchange* exchange, int rows, int columns, int start, int held, bool hasty, int status,
                        GLOBAL int64* pivots, int64 first) {
  number values[ROWS][CHUNK];
  int positions[ROWS];
  FOR_HELD_ROWS {
    positions[own] = OWN_ROW < rows ? OWN_ROW : -1;
    read_chunk(values[own], &STAGED(MIN(OWN_ROW, rows - 1), start), 0);
  }
  int own_pivot = -1;
  bool doubt = false;
  FOR_CHUNK(turn) {
    if (!hasty && start + turn >= columns) break;
    const int step = start + turn;
    number pivot[CHUNK];
#if IN_ONE_WARP
    const int chosen = hasty ? guess_pivot(pivot, values, positions, exchange, step, turn, held, &doubt)
                             : share_pivot(pivot, values, positions, exchange, step, turn, held);
#else
    const int chosen = share_pivot(pivot, values, positions, exchange, step, turn, held);
#endif
    own_pivot = THREAD == turn ? chosen : own_pivot;
    if (!hasty) status = status_after(status, step, pivot[turn]);
    Divisor divisor;
    set_divisor(&divisor, nonzero_pivot(pivot[turn]));
    FOR_HELD_ROWS {
      // Only the chunk's top rows can be displaced.
      positions[own] = positions[own] == chosen ? step : own == 0 && positions[own] == step ? chosen : positions[own];
      const bool below = positions[own] > step;
      const number left = hasty && !IS_COMPLEX ? make_number(divide_smaller(real_of(values[own][turn]), real_of(pivot[turn])), 0)
                                               : divide(values[own][turn], &divisor);
      values[own][turn] = below ? left : values[own][turn];
      FOR_CHUNK(later) if (later > turn && below) values[own][later] = eliminate(values[own][later], left, pivot[later]);
    }
  }
  if (doubt) return -1;
  if (own_pivot >= 0) pivots[start + THREAD] = first + own_pivot;
  if (THREAD < CHUNK) exchange->targets[THREAD] = positions[0];
  FOR_HELD_ROWS {
    if (positions[own] >= 0) write_chunk(values[own], &STAGED(positions[own], start), 0);
    const int place = (positions[own] >= 0 ? positions[own] : OWN_ROW) - start;
    if (place < CHUNK) exchange->origins[place] = OWN_ROW;
  }
  return status;
}

// Makes a chunk's swaps in all other columns, and to its right solves for its rows of U.
INLINE void swap_and_solve(SHARED storage* staged, SHARED const Exchange* exchange, int columns, int start) {
  for (int other = THREAD; other < MAX(start, columns - CHUNK); other += THREADS) {
    const int column = other < start ? other : other + CHUNK;
    number top[CHUNK], displaced[CHUNK];
    int targets[CHUNK];
    FOR_CHUNK(index) {
      top[index] = STAGED(exchange->origins[index], column);
      displaced[index] = STAGED(start + index, column);
      targets[index] = exchange->targets[index];
    }
    if (column > start) {
      FOR_CHUNK(row) {
        number left[CHUNK];
        read_chunk(left, &STAGED(start + row, start), 0);
        FOR_CHUNK(index) if (index < row) top[row] = eliminate(top[row], left[index], top[index]);
      }
    }
    FOR_CHUNK(index) {
      if (targets[index] >= start + CHUNK) STAGED(targets[index], column) = displaced[index];
      STAGED(start + index, column) = top[index];
    }
  }
}

#endif

// update subtracts the product of a chunk's columns and rows from some of the columns that follow. The
// warps take `abreast` strips of those at a time, and go down them. Rows that are four apart lie in
// different banks.
#define FOR_STRIPS for (int strip = first_column + warp % abreast * STRIP; strip < columns; strip += abreast * STRIP)
#define OWN_TOP(rows_of_warp) ((CHOLESKY ? strip : start + CHUNK) + warp / abreast * (rows_of_warp))
#define ROW_IN_WARP (lane / 8 + lane / 4 % 2 * 4)

#if COMPUTE_CAPABILITY >= 80 && IS_DOUBLE && !IS_COMPLEX

#define STRIP 8

// The tensor cores get the transposed product, in which a lane's two sums are adjacent.
INLINE void update(SHARED storage* staged, int rows, int start, int first_column, int columns, bits32 warp, int warps, int abreast) {
  const int lane = (bits32)THREAD % 32, depth = lane % 4;
  FOR_STRIPS {
    const real above[2] = {-STAGED(start + depth, strip + lane / 4), -STAGED(start + depth + 4, strip + lane / 4)};
    _Pragma("unroll 1") for (int top = OWN_TOP(16); top < rows; top += warps / abreast * 16) {
      const int upper = top + ROW_IN_WARP, lower = top + 8 < rows ? upper + 8 : upper;
      Pack sums[2] = {load_shared(&STAGED(upper, strip + 2 * depth), 2), load_shared(&STAGED(lower, strip + 2 * depth), 2)};
      UNROLLED for (int pass = 0; pass < 2; pass++) {
        const int step = start + 4 * pass + depth;
        mma_f64(sums[0].at, sums[1].at, above[pass], STAGED(upper, step), STAGED(lower, step));
      }
      store_shared(&STAGED(upper, strip + 2 * depth), 2, sums[0]);
      store_shared(&STAGED(lower, strip + 2 * depth), 2, sums[1]);
    }
  }
}

#else

// Four threads make a strip, and each keeps the chunk's rows for STRIP_PACKS packs of its columns.
#define STRIP_PACKS (STORAGE_BYTES > 4 ? 2 : 1)
#define STRIP (4 * STRIP_PACKS * PACK_WIDTH)
#define FOR_PACKS UNROLLED_ON_GPU for (int pack = 0; pack < STRIP_PACKS; pack++) if (PACK_COLUMN < columns)
#define PACK_COLUMN (strip + (lane % 4 + 4 * pack) * PACK_WIDTH)
// With one pack, two rows go together to hide the latency. A last row that is left over goes twice.
#define ROWS_TOGETHER (2 / STRIP_PACKS)
#define FOR_ROWS_TOGETHER UNROLLED for (int pass = 0; pass < ROWS_TOGETHER; pass++)
#define PASS_ROW (pass > 0 && top + 8 * pass < rows ? top + 8 * pass : top)

INLINE void update(SHARED storage* staged, int rows, int start, int first_column, int columns, bits32 warp, int warps, int abreast) {
  const int lane = (bits32)THREAD % 32;
  FOR_STRIPS {
    number above[STRIP_PACKS][PACK_WIDTH][CHUNK];
    FOR_PACKS FOR_CHUNK(index) {
      const Pack elements = load_shared(&STAGED(start + index, PACK_COLUMN), PACK_WIDTH);
      UNROLLED for (int part = 0; part < PACK_WIDTH; part++) above[pack][part][index] = AT(elements, part);
    }
    _Pragma("unroll 1") for (int top = OWN_TOP(8 * ROWS_TOGETHER) + ROW_IN_WARP; top < rows; top += warps / abreast * 8 * ROWS_TOGETHER) {
      number left[ROWS_TOGETHER][CHUNK];
      FOR_ROWS_TOGETHER read_chunk(left[pass], &STAGED(PASS_ROW, start), 0);
      FOR_PACKS {
        Pack packs[ROWS_TOGETHER];
        FOR_ROWS_TOGETHER packs[pass] = load_shared(&STAGED(PASS_ROW, PACK_COLUMN), PACK_WIDTH);
        FOR_ROWS_TOGETHER {
          UNROLLED for (int part = 0; part < PACK_WIDTH; part++) {
            number element = AT(packs[pass], part);
            FOR_CHUNK(index) element = eliminate(element, left[pass][index], above[pack][part][index]);
            SET(packs[pass], part, element);
          }
          store_shared(&STAGED(PASS_ROW, PACK_COLUMN), PACK_WIDTH, packs[pass]);
        }
      }
    }
  }
}

#endif

// Moves the panel to shared memory or back. Neighbouring threads take adjacent elements of its lines.
INLINE void move_panel(SHARED storage* staged, GLOBAL storage* matrix, int64 line_stride, int lines, int length, bool by_rows, bool loads) {
  for (int place = (bits32)THREAD % 32; place < length; place += 32) {
    const int end = CHOLESKY && !by_rows ? MIN(lines, place + 1) : lines;
    int line = (bits32)THREAD / 32 + (CHOLESKY && by_rows ? place / 32 * 32 : 0);
    GLOBAL storage* element = matrix + line * line_stride + place;
    _Pragma("unroll 4") for (; line < end; line += THREADS / 32, element += THREADS / 32 * line_stride) {
      SHARED storage* const slot = by_rows ? &STAGED(line, place) : &STAGED(place, line);
      if (CHOLESKY && by_rows && line < place) continue;
#if COMPUTE_CAPABILITY >= 80
      if (loads) cp_async(slot, element, STORAGE_BYTES, STORAGE_BYTES, true);
#else
      if (loads) *slot = *element;
#endif
      else *element = *slot;
    }
  }
}

#define MOVE_PANEL(loads)                                                                      \
  if (a_row_stride == 1) move_panel(staged, matrix, a_column_stride, columns, height, false, loads); \
  else move_panel(staged, matrix, a_row_stride, height, columns, true, loads)

#if CHOLESKY
#define FACTOR_CHUNK(held, hasty) factor_chunk(staged, exchange, height, columns, start, held, own_status)
#else
#define FACTOR_CHUNK(held, hasty) factor_chunk(staged, exchange, height, columns, start, held, hasty, own_status, ITEM(steps, GROUP), first)
#endif

// Once half of the rows are finished, a thread holds half as many.
#define HOLDS(held) (COMPUTE_CAPABILITY > 0 && (held) < ROWS && height - start <= (held) * FACTORING_THREADS)
#define FACTOR_HELD_ROWS(hasty) (HOLDS(CEIL_DIV(ROWS, 2)) ? FACTOR_CHUNK(CEIL_DIV(ROWS, 2), hasty) : FACTOR_CHUNK(ROWS, hasty))

KERNEL run(GRID, PANEL_PARAMETERS) {
  WAIT_FOR_PREVIOUS_KERNEL();
  DECLARE_SHARED(memory);
  SHARED storage* const staged = (SHARED storage*)in_register(memory);
  SHARED Exchange* const exchange = (SHARED Exchange*)(staged + HEIGHT * PITCH);
  GLOBAL storage* const matrix = ITEM(a, GROUP);
  const int height = (int)rows;
  MOVE_PANEL(true);
#if COMPUTE_CAPABILITY >= 80
  cp_async_commit();
  CP_ASYNC_WAIT(0);
#endif
  SYNCHRONIZE();
  int own_status = 0;
#if LOOKS_AHEAD
  // That shows the compiler that the lanes of a warp do not part.
  const bits32 warp = warp_maximum((bits32)THREAD / 32);
#else
  const bits32 warp = (bits32)THREAD / 32;
#endif
  const int warps = THREADS / 32;
  for (int start = 0; start < columns; start += CHUNK) {
    if (LOOKS_AHEAD && warp > 0) {
      if (start > 0) update(staged, height, start - CHUNK, start + STRIP, columns, warp - 1, warps - 1, MAX(warps - 1, 1));
    } else if (IN_ONE_WARP && !CHOLESKY) {
      if (start + CHUNK > columns || FACTOR_HELD_ROWS(true) < 0) {
        SYNCHRONIZE_FACTORING();
        own_status = FACTOR_CHUNK(ROWS, false);
      }
    } else {
      own_status = FACTOR_HELD_ROWS(false);
    }
    SYNCHRONIZE();
#if !CHOLESKY
    swap_and_solve(staged, exchange, columns, start);
    SYNCHRONIZE();
#endif
    const int next = start + CHUNK;
    update(staged, height, start, next, LOOKS_AHEAD ? MIN(next + STRIP, columns) : columns, warp, warps, LOOKS_AHEAD ? 1 : ABREAST);
    SYNCHRONIZE();
  }
  MOVE_PANEL(false);
  if (THREAD == 0) report(ITEM(status, GROUP), first, own_status);
}
