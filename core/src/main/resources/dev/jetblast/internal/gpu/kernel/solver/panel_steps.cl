// Factors a panel of any height, with a launch for each step and one before them. A group has its own
// share of the rows. It finishes a step from what all groups have left in the exchange, and leaves its
// own part of the next: its candidate for the pivot with that one's row, or its dot products.
//
// An item's exchange has an entry for each group, and then one for the diagonal's row, or for Cholesky
// its column. It is read while the next is written, so there are two in turn.

#include "solver/panel.h"
#include "solver/reflector.h"

#define FOR_COLUMNS FOR_COLUMNS_FROM(0) if (column < columns)
// All threads take equally many turns, since PoCL miscompiles a loop between barriers in which they do not.
#define FOR_SHARE(index, from, end, stride, own) \
  for (int64 turn = (from), index = turn + (own); turn < (end); turn += (stride), index += (stride)) if (index < (end))

KERNEL run(GRID, int step, int groups_per_item, int64 share, GLOBAL number* exchange, PANEL_PARAMETERS) {
  WAIT_FOR_PREVIOUS_KERNEL();
  DECLARE_SHARED(memory);
  SHARED number* const factors = (SHARED number*)memory;
  const int64 item = GROUP / groups_per_item;
  const int rank = (int)(GROUP - item * groups_per_item);
  GLOBAL storage* const matrix = ITEM(a, item);
  // An entry has WIDTH numbers, and then room for a Candidate whose row is counted within its share.
#define ENTRY(of_step, group) (exchange + ((item * 2 + ((of_step) & 1)) * (groups_per_item + 1) + (group)) * (WIDTH + 2))
#define CANDIDATE(of_step, group) ((GLOBAL Candidate*)(ENTRY(of_step, group) + WIDTH))
  GLOBAL const number* const heads = ENTRY(step, groups_per_item);
  const int given = step < 0 ? 0 : groups_per_item;
  const int64 start = rank * share, end = MIN(start + share, rows);
  const int own_column = THREAD % WIDTH;

#if IS_LU
  SHARED Candidate* const candidates = (SHARED Candidate*)(factors + WIDTH);
  Candidate winner = {-1, 0};
  FOR_SHARE(group, 0, given, THREADS, THREAD) keep_better(&winner, CANDIDATE(step, group)->size, (int)group);
  choose_in_group(&winner, candidates);
  const int64 chosen = step < 0 ? -1 : winner.row * share + CANDIDATE(step, winner.row)->row;
  if (THREAD < WIDTH) factors[THREAD] = step >= 0 && THREAD < columns ? ENTRY(step, winner.row)[THREAD] : ZERO;
  SYNCHRONIZE();
  Divisor divisor;
  set_divisor(&divisor, nonzero_pivot(factors[MAX(step, 0)]));
  if (step >= 0 && rank == 0 && THREAD == 0) {
    ITEM(steps, item)[step] = first + chosen;
    report(ITEM(status, item), first + step, is_zero(factors[step]));
  }
  Candidate best = {-1, -1};
  number best_row[WIDTH];
#elif CHOLESKY
  const number root = step < 0 ? ONE : root_of(heads[step]);
  Divisor divisor;
  set_divisor(&divisor, root);
  if (THREAD < columns) factors[THREAD] = step >= 0 && THREAD > step ? divide(heads[THREAD], &divisor) : ZERO;
  if (step >= 0 && rank == 0 && THREAD == 0) report(ITEM(status, item), first + step, status_after(0, 0, root));
  SYNCHRONIZE();
#else
  SHARED number* const sums = factors + WIDTH;
  SHARED number* const terms = sums + THREADS;
  number gathered = ZERO;
  FOR_SHARE(group, 0, given, SLICES, THREAD / WIDTH) gathered = add(gathered, ENTRY(step, group)[own_column]);
  sums[THREAD] = gathered;
  SYNCHRONIZE();
  Reflector reflector;
  set_reflector(&reflector, step < 0 ? ZERO : heads[step], real_of(total_of(sums, MAX(step, 0))));
  if (step >= 0 && THREAD < columns) factors[THREAD] = multiple_for(&reflector, heads[THREAD], total_of(sums, THREAD));
  if (step >= 0 && rank == 0 && THREAD == 0) ITEM(steps, item)[step * steps_row_stride] = reflector.tau;
  SYNCHRONIZE();
  number dots[WIDTH];
  FOR_COLUMNS_FROM(0) dots[column] = ZERO;
#endif

  FOR_SHARE(row, start, end, THREADS, THREAD) if (row >= step) {
#if IS_LU
    // A row that may be swapped needs its finished columns too.
    const bool swapped = row == step || row == chosen, changes = step >= 0 && row > step;
#define GIVEN(column) (row == step ? factors[column] : row == chosen ? heads[column] : ELEMENT(row, column))
#define IS_NEEDED(column) true
    const number left = changes ? divide(GIVEN(step), &divisor) : ZERO;
    const number finished = changes ? left : factors[MAX(step, 0)];
#elif CHOLESKY
    const bool swapped = false, changes = step >= 0;
#define GIVEN(column) ((column) <= row ? ELEMENT(row, column) : ZERO)
#define IS_NEEDED(column) ((column) > step)
    const number left = changes ? divide(GIVEN(step), &divisor) : ZERO;
    const number finished = row == step ? root : left;
#else
    const bool swapped = false, changes = step >= 0;
#define GIVEN(column) ELEMENT(row, column)
#define IS_NEEDED(column) ((column) > step)
    const number left = row > step && changes ? times(reflector.factor, GIVEN(step)) : ONE;
    const number finished = row == step ? make_number(reflector.beta, 0) : left;
#endif
#define UPDATED(column, value) (changes && (column) > step ? eliminate(value, left, factors[column]) : (value))
    const number before_next = step + 1 < columns ? GIVEN(step + 1) : ZERO;
    const number next = UPDATED(MIN(step + 1, columns - 1), before_next);
    number values[WIDTH];
    FOR_COLUMNS_FROM(0) values[column] = column < columns && IS_NEEDED(column) ? GIVEN(column) : ZERO;
    FOR_COLUMNS {
      const number value = column == step ? finished : UPDATED(column, values[column]);
      values[column] = value;
      if (swapped || (changes && column >= step && (!CHOLESKY || column <= row))) ELEMENT(row, column) = value;
      if (!CHOLESKY && row == step + 1) ENTRY(step + 1, groups_per_item)[column] = value;
    }
#if IS_LU
    if (row > step && pivot_size(next) > best.size) {
      best.size = pivot_size(next);
      best.row = (int)(row - start);
      FOR_COLUMNS best_row[column] = values[column];
    }
#elif CHOLESKY
    if (row > step && row < columns) ENTRY(step + 1, groups_per_item)[row] = next;
#else
    if (row > step + 1) {
      FOR_COLUMNS dots[column] = multiply_add(conjugate_if(1, next), values[column], dots[column]);
    }
#endif
  }

#if IS_LU
  const int own_row = best.row;
  choose_in_group(&best, candidates);
  if (own_row >= 0 && own_row == best.row) {
    FOR_COLUMNS ENTRY(step + 1, rank)[column] = best_row[column];
  }
  if (THREAD == 0) {
    CANDIDATE(step + 1, rank)->size = best.size;
    CANDIDATE(step + 1, rank)->row = best.row;
  }
#elif !CHOLESKY
  FOR_COLUMNS_FROM(0) TERM(column, THREAD) = dots[column];
  add_terms(terms, sums, 0);
  if (THREAD < WIDTH) ENTRY(step + 1, rank)[THREAD] = total_of(sums, THREAD);
#endif
}
