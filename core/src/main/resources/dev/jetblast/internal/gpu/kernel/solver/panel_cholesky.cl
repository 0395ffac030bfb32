// Cholesky of a panel of any height. Every group factors the first WIDTH rows for itself, and with them
// THREADS - WIDTH rows of its own, so no group waits for another. The first rows are stored by one group,
// once all have read them: that of the last launch, or with a counter the last to have loaded.

#include "solver/panel.h"
#include "solver/roots.h"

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
  GLOBAL storage* element = &ELEMENT(row, 0);
  const int length = row < rows ? (int)MIN(columns, row + 1) : 0;
  load_row(values, element, a_column_stride, length);
  SYNCHRONIZE();
  if (THREAD == 0) {
    bool last = rank == 0;
#if COMPUTE_CAPABILITY >= 70
    if (counters) {
      last = ATOMIC_INCREMENT(counters + item) == groups_per_item - 1;
      if (last) counters[item] = 0;
    }
#endif
    *is_last = last;
  }

  SYNCHRONIZE();
  const int stored = THREAD >= WIDTH || *is_last ? length : 0;

  int own_status = 0;
  FOR_CHUNKS FOR_TURNS {
    const int step = chunk + turn;
    // The column is shared before it is scaled, which saves a barrier.
    SHARED number* const shared_column = shared_columns + turn % 2 * WIDTH;
    if (THREAD < WIDTH) shared_column[THREAD] = values[chunk];
    SYNCHRONIZE();
    const real square = real_of(shared_column[step]), reciprocal = reciprocal_root(square);
    const number finished = times_real(values[chunk], reciprocal), left = times_real(finished, reciprocal);
    // A finished column is stored at once, so it does not matter what its register holds after the rotation.
    FOR_COLUMNS_FROM(chunk + 1) {
      const int other = column < chunk + CHUNK ? MIN(column + turn, WIDTH - 1) : column;
      values[column] = eliminate(values[column], left, shared_column[other]);
    }
    rotate_chunk(values, chunk);
    if (step < stored) *element = row == step ? make_number(root_from(square, reciprocal), 0) : finished;
    element += a_column_stride;
    own_status = status_after(own_status, step, make_number(reciprocal, 0));
  }
  if (THREAD == 0 && *is_last) report(ITEM(status, item), first, own_status);
}
