// LU or Cholesky of any size. A group factors one item, a panel of PANEL columns at a time, so that
// the rest of the matrix is read and written once for each panel. Every element still loses its
// terms one by one and in order, as in factor_small.cl.
//
// A step is a chain of accesses that wait for each other, so a STAGED item, of up to CAPACITY rows,
// is factored in shared memory. A larger one is factored where it lies.

#include "factoring.h"

#if STAGED
#define MATRIX SHARED
typedef int Step;
#else
#define MATRIX GLOBAL
typedef int64 Step;
#endif

#if defined(__OPENCL_VERSION__) && !STAGED
#define SYNCHRONIZE_MATRIX() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#else
#define SYNCHRONIZE_MATRIX() SYNCHRONIZE()
#endif

#define A(row, column) matrix[BY_ROWS ? (row) * line_step + (column) : (column) * line_step + (row)]
#define ABOVE(step, column) (CHOLESKY ? A(column, step) : A(step, column))
#define FOR_PANEL UNROLLED_ON_GPU for (int index = 0; index < PANEL; index++)
#define ALONG LESSER(THREADS, 32)
#define LINES_AT_ONCE 4

// Takes a panel's terms off all that lies below it and to its right. Threads lie along the lines.
INLINE void update_rest(MATRIX storage* matrix, Step line_step, int size, int first) {
  const int end = first + PANEL;
  for (int place = end + THREAD % ALONG; place < size; place += ALONG) {
    number own[PANEL];
    FOR_PANEL own[index] = BY_ROWS ? ABOVE(first + index, place) : A(place, first + index);
    const int first_line = CHOLESKY && BY_ROWS ? place : end;
    const int last_line = CHOLESKY && !BY_ROWS ? place : size - 1;
    for (int lines = end + THREAD / ALONG * LINES_AT_ONCE; lines <= last_line; lines += THREADS / ALONG * LINES_AT_ONCE) {
      number values[LINES_AT_ONCE];
      UNROLLED for (int turn = 0; turn < LINES_AT_ONCE; turn++) {
        const int line = LESSER(lines + turn, last_line);
        values[turn] = line >= first_line ? matrix[line * line_step + place] : ZERO;
        FOR_PANEL {
          values[turn] = BY_ROWS ? eliminate(values[turn], A(line, first + index), own[index])
                                 : eliminate(values[turn], own[index], ABOVE(first + index, line));
        }
      }
      UNROLLED for (int turn = 0; turn < LINES_AT_ONCE; turn++) {
        const int line = lines + turn;
        if (line >= first_line && line <= last_line) matrix[line * line_step + place] = values[turn];
      }
    }
  }
}

// Finishes the rows of U to the right of a panel.
INLINE void update_right(MATRIX storage* matrix, Step line_step, int size, int first) {
  for (int column = first + PANEL + THREAD; column < size; column += THREADS) {
    number values[PANEL];
    FOR_PANEL values[index] = A(first + index, column);
    FOR_PANEL {
      UNROLLED_ON_GPU for (int later = 1; later < PANEL; later++) {
        if (later > index) values[later] = eliminate(values[later], A(first + later, first + index), values[index]);
      }
    }
    FOR_PANEL A(first + index, column) = values[index];
  }
}

// Takes one step's terms off the rest of its panel.
INLINE void update_panel(MATRIX storage* matrix, Step line_step, int size, int step, int end) {
  for (int row = step + 1 + THREAD; row < size; row += THREADS) {
    const int columns = (CHOLESKY ? LESSER(end, row + 1) : end) - (step + 1);
    const number left = A(row, step);
    number values[PANEL];
    FOR_PANEL {
      if (index < columns) values[index] = eliminate(A(row, step + 1 + index), left, ABOVE(step, step + 1 + index));
    }
    FOR_PANEL {
      if (index < columns) A(row, step + 1 + index) = values[index];
    }
  }
}

// Visits the stored elements of an item.
#define IS_STORED (!CHOLESKY || (BY_ROWS ? place <= line : place >= line))
#define FOR_STORED                                               \
  for (int place = THREAD % ALONG; place < size; place += ALONG) \
    _Pragma("unroll 8") for (int line = THREAD / ALONG; line < size; line += THREADS / ALONG) if (IS_STORED)

KERNEL run(GRID, int size, VIEW(storage, a), GLOBAL int64* pivots, GLOBAL int64* statuses) {
  AWAIT_TURN();
  DECLARE_SHARED(memory);
  SHARED Candidate* const board = (SHARED Candidate*)memory;
  GLOBAL storage* const item = ITEM(a, GROUP);
  const int64 stored_step = BY_ROWS ? a_row_stride : a_column_stride;
#if STAGED
  // An odd step keeps the elements of a row, as those of a column, on different banks.
  SHARED storage* const matrix = (SHARED storage*)(board + THREADS);
  const int line_step = CAPACITY + 1;
  FOR_STORED matrix[line * line_step + place] = item[line * stored_step + place];
  SYNCHRONIZE();
#else
  GLOBAL storage* const matrix = item;
  const int64 line_step = stored_step;
#endif
  int status = 0;
  for (int step = 0; step < size; step++) {
#if CHOLESKY
    const number diagonal = root_of(A(step, step));
    Divisor divisor;
    set_divisor(&divisor, diagonal);
    SYNCHRONIZE_MATRIX();
    if (THREAD == 0) A(step, step) = diagonal;
#else
    Candidate best = {-1, 0};
    for (int row = step + THREAD; row < size; row += THREADS) keep_better(&best, pivot_size(A(row, step)), row);
    const int chosen = pivot_row(&best, board);
    const number diagonal = A(chosen, step);
    Divisor divisor;
    set_divisor(&divisor, nonzero_pivot(diagonal));
    SYNCHRONIZE_MATRIX();
    if (THREAD == 0) pivots[GROUP * size + step] = chosen;
    for (int column = THREAD; chosen != step && column < size; column += THREADS) {
      const number displaced = A(step, column);
      A(step, column) = A(chosen, column);
      A(chosen, column) = displaced;
    }
    SYNCHRONIZE_MATRIX();
#endif
    status = status_after(status, step, diagonal);
    for (int row = step + 1 + THREAD; row < size; row += THREADS) A(row, step) = divide(A(row, step), &divisor);
    // LU goes on with a thread's own rows and the pivot's, but Cholesky with the whole column.
    if (CHOLESKY) SYNCHRONIZE_MATRIX();
    const int first = step / PANEL * PANEL;
    const bool ends_panel = step == first + PANEL - 1;
    // A size of zero leaves out one of the two. Branches around both would crash PoCL 5's compiler.
    update_panel(matrix, line_step, ends_panel ? 0 : size, step, LESSER(first + PANEL, size));
    if (!CHOLESKY) update_right(matrix, line_step, ends_panel ? size : 0, first);
    SYNCHRONIZE_MATRIX();
    if (ends_panel) update_rest(matrix, line_step, size, first);
    SYNCHRONIZE_MATRIX();
  }
#if STAGED
  FOR_STORED item[line * stored_step + place] = matrix[line * line_step + place];
#endif
  if (THREAD == 0) statuses[GROUP] = status;
}
