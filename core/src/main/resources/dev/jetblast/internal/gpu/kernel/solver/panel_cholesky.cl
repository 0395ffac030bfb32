// Cholesky of a panel of any height. Every group factors the first WIDTH rows for itself, and with them
// THREADS - WIDTH rows of its own, so no group waits for another. The first rows are stored by one group,
// once all have read them: that of the last launch, or with a counter the last to have loaded.

#include "solver/panel.h"

KERNEL run(GRID, int64 first_rank, int64 groups_per_item, GLOBAL bits32* counters, PANEL_PARAMETERS) {
  WAIT_FOR_PREVIOUS_KERNEL();
  DECLARE_SHARED(memory);
  SHARED number* const shared_columns = (SHARED number*)memory;
  SHARED int* const is_last = (SHARED int*)(shared_columns + 2 * WIDTH);
  const int64 item = GROUP / groups_per_item;
  const int64 rank = first_rank + GROUP - item * groups_per_item;
  const int64 row = THREAD < WIDTH ? THREAD : THREAD + rank * (THREADS - WIDTH);
  GLOBAL storage* const matrix = ITEM(a, item);

  number values[WIDTH];
  FOR_COLUMNS_FROM(0) values[column] = row < rows && column < columns && column <= row ? ELEMENT(row, column) : ZERO;
  SYNCHRONIZE();
  // This thread has none of the first rows, which the first step needs soonest.
  if (THREAD == THREADS - 1) {
    bool last = rank == 0;
#if COMPUTE_CAPABILITY >= 70
    if (counters) {
      last = ATOMIC_INCREMENT(counters + item) == groups_per_item - 1;
      if (last) counters[item] = 0;
    }
#endif
    *is_last = last;
  }

  int own_status = 0;
  FOR_CHUNKS FOR_TURNS {
    const int step = chunk + turn;
    // The column is shared before it is divided by the root, which keeps that off the critical path.
    SHARED number* const shared_column = shared_columns + turn % 2 * WIDTH;
    if (THREAD < WIDTH) shared_column[THREAD] = values[chunk];
    SYNCHRONIZE();
    const number root = root_of(shared_column[step]);
    const real square = real_of(shared_column[step]);
    Divisor by_square, by_root;
    set_divisor(&by_square, make_number(square > 0 ? square : (real)AS_FLOAT(0x7fc00000), 0));
    const number left = divide(values[chunk], &by_square);
    FOR_COLUMNS_FROM(chunk + 1) {
      const int other = column < chunk + CHUNK ? MIN(column + turn, WIDTH - 1) : column;
      if (IS_PENDING(column)) values[column] = eliminate(values[column], left, shared_column[other]);
    }
    set_divisor(&by_root, root);
    values[chunk] = row == step ? root : divide(values[chunk], &by_root);
    own_status = status_after(own_status, step, root);
    rotate_chunk(values, chunk);
  }

  SYNCHRONIZE();
  if (row < rows && (THREAD >= WIDTH || *is_last)) {
    FOR_COLUMNS_FROM(0) {
      const int stored = column_in(column, columns);
      if (stored < columns && stored <= row) ELEMENT(row, stored) = values[column];
    }
  }
  if (THREAD == 0 && *is_last) report(ITEM(status, item), first, own_status);
}
