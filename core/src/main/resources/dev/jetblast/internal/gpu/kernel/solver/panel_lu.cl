// LU of a panel that fits in registers. Rows are never swapped there: a thread only tracks the position
// that each of its ROWS has been moved to, and stores it there at the end.

#include "solver/panel.h"

PANEL_KERNEL run(GRID, PANEL_PARAMETERS) {
  WAIT_FOR_PREVIOUS_KERNEL();
  DECLARE_SHARED(memory);
  // A group offers its best row. Others may still be reading the last offer, so there are two in turn.
  SHARED number* const offered_rows = (SHARED number*)memory;
  SHARED number* const gathered_rows = offered_rows + 2 * WIDTH;
  SHARED Candidate* const offers = (SHARED Candidate*)(gathered_rows + GROUPS * WIDTH);
  SHARED Candidate* const gathered = offers + 2;
  SHARED Candidate* const candidates = gathered + GROUPS;
  const int64 item = GROUP / GROUPS;
  const int rank = (int)(GROUP % GROUPS);
  GLOBAL storage* const matrix = ITEM(a, item);
  GLOBAL int64* const pivots = ITEM(steps, item);

  number values[ROWS][WIDTH];
  int positions[ROWS];
  FOR_OWN_ROWS {
    const int row = (own * GROUPS + rank) * THREADS + THREAD;
    positions[own] = row < rows ? row : -1;
    load_row(values[own], &ELEMENT(row, 0), a_column_stride, row < rows ? columns : 0);
  }

  int own_status = 0;
  FOR_CHUNKS FOR_TURNS {
    const int step = chunk + turn;
    Candidate best = {-1, -1};
    FOR_OWN_ROWS keep_better(&best, positions[own] < step ? -1 : pivot_size(values[own][chunk]), positions[own]);
    choose_in_group(&best, candidates);
    SHARED number* pivot_row = offered_rows + turn % 2 * WIDTH;
    FOR_OWN_ROWS {
      if (positions[own] == best.row && positions[own] >= step) {
        FOR_COLUMNS_FROM(chunk) pivot_row[column] = values[own][column];
      }
    }
#if GROUPS > 1
    if (THREAD == 0) offers[turn % 2] = best;
    SYNCHRONIZE_PANEL();
    UNROLLED for (int index = THREAD; index < GROUPS * WIDTH; index += THREADS) {
      gathered_rows[index] = *(const number*)in_group(pivot_row + index % WIDTH, index / WIDTH);
    }
    const int owner = THREADS - 1 - THREAD;
    if (owner < GROUPS) gathered[owner] = *(const Candidate*)in_group(offers + turn % 2, owner);
    SYNCHRONIZE();
    choose_among(&best, gathered, GROUPS);
    const bool offered_it = THREAD % 32 < GROUPS && gathered[THREAD % GROUPS].row == best.row;
    pivot_row = gathered_rows + (__ffs(__ballot_sync(0xffffffff, offered_it)) - 1) * WIDTH;
#else
    SYNCHRONIZE();
#endif
    if (THREAD == 0 && rank == 0) pivots[step] = first + best.row;
    own_status = status_after(own_status, step, pivot_row[chunk]);
    Divisor divisor;
    set_divisor(&divisor, nonzero_pivot(pivot_row[chunk]));
    bool below[ROWS];
    FOR_OWN_ROWS {
      positions[own] = positions[own] == best.row ? step : positions[own] == step ? best.row : positions[own];
      below[own] = positions[own] > step;
      if (below[own]) values[own][chunk] = divide(values[own][chunk], &divisor);
    }
    FOR_COLUMNS_FROM(chunk + 1) {
      const number above = pivot_row[column];
      FOR_OWN_ROWS {
        if (below[own] && IS_PENDING(column)) values[own][column] = eliminate(values[own][column], values[own][chunk], above);
      }
    }
    FOR_OWN_ROWS rotate_chunk(values[own], chunk);
  }

  // A row is stored where another thread has loaded one, and no group may leave while another reads its memory.
  SYNCHRONIZE_WITH_GLOBAL();
  if (GROUPS > 1) SYNCHRONIZE_PANEL();
  FOR_CHUNKS FOR_IDLE_TURNS FOR_OWN_ROWS rotate_chunk(values[own], chunk);
  FOR_OWN_ROWS store_row(values[own], &ELEMENT(positions[own], 0), a_column_stride, positions[own] >= 0 ? columns : 0);
  if (THREAD == 0 && rank == 0) report(ITEM(status, item), first, own_status);
}
