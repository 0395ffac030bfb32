// QR of a panel that fits in registers. One sum over all threads gives a column's norm and its dot
// products with the later columns. From those, a thread for each column works out the multiple of the
// reflector's vector that it loses.

#include "solver/panel.h"
#include "solver/reflector.h"

PANEL_KERNEL run(GRID, PANEL_PARAMETERS) {
  WAIT_FOR_PREVIOUS_KERNEL();
  DECLARE_SHARED(memory);
  // The entry of the step's own column is the reflector's factor, and beta follows the last.
  SHARED number* const multiples = (SHARED number*)memory;
  // Others may still be reading a group's last heads and totals, so there are two of each in turn.
  SHARED number* const all_heads = multiples + 2 * WIDTH;
  SHARED number* const all_totals = all_heads + 2 * WIDTH;
  SHARED number* const sums = all_totals + 2 * WIDTH;
  SHARED number* const terms = sums + THREADS;
  const int64 item = GROUP / GROUPS;
  const int rank = (int)(GROUP % GROUPS);
  GLOBAL storage* const matrix = ITEM(a, item);
  GLOBAL storage* const taus = ITEM(steps, item);

#define ROW ((own * GROUPS + rank) * THREADS + THREAD)
  number values[ROWS][WIDTH];
  FOR_OWN_ROWS load_row(values[own], &ELEMENT(ROW, 0), a_column_stride, ROW < rows ? columns : 0);

  // The diagonal lies within the first of a thread's rows.
#define IS_BELOW (own > 0 || ROW > step)
  FOR_CHUNKS FOR_TURNS {
    const int step = chunk + turn;
    SHARED number* const heads = all_heads + turn % 2 * WIDTH;
    const bool has_head = rank == 0 && THREAD == step;
    FOR_COLUMNS_FROM(chunk) {
      number term = ZERO;
      FOR_OWN_ROWS {
        if (IS_BELOW) term = multiply_add(conjugate_if(1, values[own][chunk]), values[own][column], term);
      }
      TERM(column, THREAD) = term;
    }
    if (has_head) {
      FOR_COLUMNS_FROM(chunk) heads[column] = values[0][column];
    }
    add_terms(terms, sums, chunk);
#if GROUPS > 1
    number* const totals = all_totals + turn % 2 * WIDTH;
    if (THREAD < WIDTH) totals[THREAD] = total_of(sums, THREAD);
    SYNCHRONIZE_PANEL();
#endif
    if (THREAD >= chunk && THREAD < WIDTH) {
#if GROUPS > 1
      number total = ZERO, squares = ZERO;
      UNROLLED for (int other = 0; other < GROUPS; other++) {
        total = add(total, *(const number*)in_group(totals + THREAD, other));
        squares = add(squares, *(const number*)in_group(totals + chunk, other));
      }
#else
      const number total = total_of(sums, THREAD), squares = total_of(sums, chunk);
#endif
      SHARED const number* const first_heads = (SHARED const number*)in_group(heads, 0);
      const number head = first_heads[THREAD];
      Reflector reflector;
      set_reflector(&reflector, first_heads[chunk], real_of(squares));
      multiples[THREAD] = THREAD == chunk ? reflector.factor : multiple_for(&reflector, head, total);
      if (THREAD == chunk) multiples[WIDTH] = make_number(reflector.beta, 0);
      if (THREAD == chunk && rank == 0) taus[step * steps_row_stride] = reflector.tau;
    }
    SYNCHRONIZE();
    number vector[ROWS];
    FOR_OWN_ROWS {
      vector[own] = IS_BELOW ? times(multiples[chunk], values[own][chunk]) : ONE;
      if (IS_BELOW) values[own][chunk] = vector[own];
    }
    if (has_head) values[0][chunk] = multiples[WIDTH];
    FOR_COLUMNS_FROM(chunk + 1) {
      const number multiple = multiples[column];
      FOR_OWN_ROWS {
        if ((IS_BELOW || has_head) && IS_PENDING(column)) values[own][column] = eliminate(values[own][column], vector[own], multiple);
      }
    }
    FOR_OWN_ROWS rotate_chunk(values[own], chunk);
  }

  // No group may leave while another reads its memory.
  if (GROUPS > 1) SYNCHRONIZE_PANEL();
  FOR_CHUNKS FOR_IDLE_TURNS FOR_OWN_ROWS rotate_chunk(values[own], chunk);
  FOR_OWN_ROWS store_row(values[own], &ELEMENT(ROW, 0), a_column_stride, ROW < rows ? columns : 0);
}
