// Right-looking, blocked LU or Cholesky of any size. A group factors one item, PANEL columns at a time,
// so that the trailing matrix is read and written once for each panel. Each element is still updated by
// one product at a time, in the order of factor_small.cl, so both kernels give the same bits.
//
// Each step waits on the latency of its accesses. So a STAGED item, of up to CAPACITY rows, is factored
// in shared memory. A larger one is factored in global memory.

#include "solver/factoring.h"

#if STAGED
#define MATRIX SHARED
typedef int Stride;
#else
#define MATRIX GLOBAL
typedef int64 Stride;
#endif

#if defined(__OPENCL_VERSION__) && !STAGED
#define SYNCHRONIZE_MATRIX() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#else
#define SYNCHRONIZE_MATRIX() SYNCHRONIZE()
#endif

#define A(row, column) matrix[BY_ROWS ? (row) * ld + (column) : (column) * ld + (row)]
#define ABOVE(step, column) (CHOLESKY ? A(column, step) : A(step, column))
#define LINES (BY_ROWS ? rows : columns)
#define LINE_LENGTH (BY_ROWS ? columns : rows)
#define FOR_PANEL UNROLLED_ON_GPU for (int index = 0; index < PANEL; index++)
#define THREADS_PER_LINE MIN(THREADS, 32)
#define LINES_AT_ONCE 4

// Updates the trailing matrix with a finished panel. Neighbouring threads take adjacent elements.
INLINE void update_trailing(MATRIX storage* matrix, Stride ld, int rows, int columns, int first) {
  const int end = first + PANEL;
  for (int place = end + THREAD % THREADS_PER_LINE; place < LINE_LENGTH; place += THREADS_PER_LINE) {
    number own[PANEL];
    FOR_PANEL own[index] = BY_ROWS ? ABOVE(first + index, place) : A(place, first + index);
    const int first_line = CHOLESKY && BY_ROWS ? place : end;
    const int last_line = CHOLESKY && !BY_ROWS ? place : LINES - 1;
    for (int lines = end + THREAD / THREADS_PER_LINE * LINES_AT_ONCE; lines <= last_line; lines += THREADS / THREADS_PER_LINE * LINES_AT_ONCE) {
      number values[LINES_AT_ONCE];
      UNROLLED for (int pass = 0; pass < LINES_AT_ONCE; pass++) {
        const int line = MIN(lines + pass, last_line);
        values[pass] = line >= first_line ? matrix[line * ld + place] : ZERO;
        FOR_PANEL {
          values[pass] = BY_ROWS ? eliminate(values[pass], A(line, first + index), own[index])
                                 : eliminate(values[pass], own[index], ABOVE(first + index, line));
        }
      }
      UNROLLED for (int pass = 0; pass < LINES_AT_ONCE; pass++) {
        const int line = lines + pass;
        if (line >= first_line && line <= last_line) matrix[line * ld + place] = values[pass];
      }
    }
  }
}

// Solves for the rows of U to the right of a panel. The last panel of a wide matrix may lack some rows.
INLINE void update_right(MATRIX storage* matrix, Stride ld, int rows, int columns, int first) {
  for (int column = first + PANEL + THREAD; column < columns; column += THREADS) {
    number values[PANEL];
    FOR_PANEL values[index] = A(MIN(first + index, rows - 1), column);
    FOR_PANEL {
      UNROLLED_ON_GPU for (int later = 1; later < PANEL; later++) {
        if (later > index) values[later] = eliminate(values[later], A(MIN(first + later, rows - 1), first + index), values[index]);
      }
    }
    FOR_PANEL {
      if (first + index < rows) A(first + index, column) = values[index];
    }
  }
}

// Updates the rest of a panel with one step's column.
INLINE void update_panel(MATRIX storage* matrix, Stride ld, int rows, int step, int end) {
  for (int row = step + 1 + THREAD; row < rows; row += THREADS) {
    const int columns = (CHOLESKY ? MIN(end, row + 1) : end) - (step + 1);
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
#define FOR_STORED                                                                     \
  for (int place = THREAD % THREADS_PER_LINE; place < LINE_LENGTH; place += THREADS_PER_LINE) \
    _Pragma("unroll 8") for (int line = THREAD / THREADS_PER_LINE; line < LINES; line += THREADS / THREADS_PER_LINE) if (IS_STORED)

KERNEL run(GRID, int rows, int columns, VIEW(storage, a), GLOBAL int64* pivots, int64 first_pivot,
           GLOBAL int64* statuses, int64 first_status) {
  WAIT_FOR_PREVIOUS_KERNEL();
  DECLARE_SHARED(memory);
  SHARED Candidate* const candidates = (SHARED Candidate*)memory;
  GLOBAL storage* const item = ITEM(a, GROUP);
  const int64 global_ld = BY_ROWS ? a_row_stride : a_column_stride;
#if STAGED
  // An odd leading dimension avoids bank conflicts along both rows and columns.
  SHARED storage* const matrix = (SHARED storage*)(candidates + THREADS);
  const int ld = CAPACITY + 1;
  FOR_STORED matrix[line * ld + place] = item[line * global_ld + place];
  SYNCHRONIZE();
#else
  GLOBAL storage* const matrix = item;
  const int64 ld = global_ld;
#endif
  int status = 0;
  const int steps = MIN(rows, columns);
  for (int step = 0; step < steps; step++) {
#if CHOLESKY
    const number diagonal = root_of(A(step, step));
    Divisor divisor;
    set_divisor(&divisor, diagonal);
    SYNCHRONIZE_MATRIX();
    if (THREAD == 0) A(step, step) = diagonal;
#else
    Candidate best = {-1, 0};
    for (int row = step + THREAD; row < rows; row += THREADS) keep_better(&best, pivot_size(A(row, step)), row);
    const int chosen = pivot_row(&best, candidates);
    const number diagonal = A(chosen, step);
    Divisor divisor;
    set_divisor(&divisor, nonzero_pivot(diagonal));
    SYNCHRONIZE_MATRIX();
    if (THREAD == 0) pivots[first_pivot + GROUP * steps + step] = chosen;
    for (int column = THREAD; chosen != step && column < columns; column += THREADS) {
      const number displaced = A(step, column);
      A(step, column) = A(chosen, column);
      A(chosen, column) = displaced;
    }
    SYNCHRONIZE_MATRIX();
#endif
    status = status_after(status, step, diagonal);
    for (int row = step + 1 + THREAD; row < rows; row += THREADS) A(row, step) = divide(A(row, step), &divisor);
    // LU next reads only a thread's own rows and the pivot row, but Cholesky reads the whole column.
    if (CHOLESKY) SYNCHRONIZE_MATRIX();
    const int first = step / PANEL * PANEL;
    const bool ends_panel = step == first + PANEL - 1;
    // Passing a size of zero skips one of the two updates. Branching around both would crash the
    // compiler of PoCL 5.
    update_panel(matrix, ld, ends_panel ? 0 : rows, step, MIN(first + PANEL, columns));
    if (!CHOLESKY) update_right(matrix, ld, rows, ends_panel || step == steps - 1 ? columns : 0, first);
    SYNCHRONIZE_MATRIX();
    if (ends_panel) update_trailing(matrix, ld, rows, columns, first);
    SYNCHRONIZE_MATRIX();
  }
#if STAGED
  FOR_STORED item[line * global_ld + place] = matrix[line * ld + place];
#endif
  if (THREAD == 0) statuses[first_status + GROUP] = status;
}
