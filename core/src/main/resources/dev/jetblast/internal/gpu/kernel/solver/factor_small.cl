// LU or Cholesky for one exact small size. A group stages ITEMS matrices in shared memory, and LANES
// threads hold one of them in registers: a thread has rows lane, lane + LANES, and so on. Each step
// writes one finished column of L, or row of U, to shared memory, where the threads read it to update
// their rows.

#include "solver/factoring.h"
#include "solver/staged_items.h"

#define ROWS CEIL_DIV(N, LANES)
#define FOR_OWN_ROWS UNROLLED_ON_GPU for (int own = 0; own < ROWS; own++)

#if LANES > 1
#define SYNCHRONIZE_LANES() SYNCHRONIZE()
#else
#define SYNCHRONIZE_LANES()
#endif

#if CHOLESKY

// Shared memory holds columns. A thread keeps each of its rows only up to the block of LANES columns
// that has the row's diagonal element.
#define ROW (own * LANES + lane)
#define REACHES(column) ((column) < (own + 1) * LANES)
#define EXISTS (N % LANES == 0 || ROW < N)

INLINE int factor(SHARED storage* staged, Shape shape, int item, int lane) {
  number rows[ROWS][N];
  FOR_OWN_ROWS {
    UNROLLED_ON_GPU for (int column = 0; column < N; column++) {
      if (REACHES(column)) rows[own][column] = EXISTS && ROW >= column ? staged[vector_start(shape, item, column) + ROW] : ZERO;
    }
  }
  int status = 0;
  UNROLLED_ON_GPU for (int step = 0; step < N; step++) {
    SHARED storage* const vector = staged + vector_start(shape, item, step);
    if (lane == step % LANES) vector[step] = root_of(rows[step / LANES][step]);
    SYNCHRONIZE_LANES();
    const number root = make_number(real_of(vector[step]), 0);
    status = status_after(status, step, root);
    Divisor divisor;
    set_divisor(&divisor, root);
    FOR_OWN_ROWS {
      if (REACHES(step + 1)) {
        const bool below = EXISTS && ROW > step;
        rows[own][step] = divide(below ? rows[own][step] : ZERO, &divisor);
        if (below) vector[ROW] = rows[own][step];
      }
    }
    SYNCHRONIZE_LANES();
    number pivot_vector[PADDED];
    UNROLLED_ON_GPU for (int column = 1; column < N; column++) {
      if (column == step + 1 || (column > step && column % PACK_WIDTH == 0)) read_pack(vector, column / PACK_WIDTH, pivot_vector);
      FOR_OWN_ROWS {
        if (column > step && REACHES(column)) rows[own][column] = eliminate(rows[own][column], rows[own][step], pivot_vector[column]);
      }
    }
  }
  return status;
}

#else

// Shared memory holds rows. Rows are never swapped in registers: a thread only tracks the position that
// each of its rows has been moved to. A pivot row is written to its final position at once, from the
// diagonal on. Later steps still update that part of its registers, and the results are ignored.
INLINE int factor(SHARED storage* staged, Shape shape, int item, int lane, SHARED int* pivots, SHARED Candidate* candidates) {
  number rows[ROWS][PADDED];
  int positions[ROWS];
  FOR_OWN_ROWS {
    const int row = own * LANES + lane;
    positions[own] = N % LANES == 0 || row < N ? row : -1;
    UNROLLED_ON_GPU for (int pack = 0; pack < PACKS(N); pack++) {
      read_pack(staged + vector_start(shape, item, MAX(positions[own], 0)), pack, rows[own]);
    }
  }
  SYNCHRONIZE_LANES();
  int status = 0;
  UNROLLED_ON_GPU for (int step = 0; step < N; step++) {
    SHARED storage* const vector = staged + vector_start(shape, item, step);
    Candidate best = {pivot_size(rows[0][step]), positions[0]};
    if (positions[0] < step) best.size = -1;
    FOR_OWN_ROWS {
      const real size = pivot_size(rows[own][step]);
      if (own > 0) keep_better(&best, positions[own] < step ? -1 : size, positions[own]);
    }
    const int chosen = step == N - 1 ? step : pivot_row(&best, candidates);
    if (lane == 0) pivots[step] = chosen;
    FOR_OWN_ROWS {
      UNROLLED_ON_GPU for (int pack = 0; pack < PACKS(N); pack++) {
        if (pack >= step / PACK_WIDTH && positions[own] == chosen) write_pack(vector, pack, rows[own]);
      }
      positions[own] = positions[own] == chosen ? step : positions[own] == step ? chosen : positions[own];
    }
    SYNCHRONIZE_LANES();
    number pivot_vector[PADDED];
    read_pack(vector, step / PACK_WIDTH, pivot_vector);
    status = status_after(status, step, pivot_vector[step]);
    Divisor divisor;
    set_divisor(&divisor, nonzero_pivot(pivot_vector[step]));
    FOR_OWN_ROWS {
      if (step < N - 1) rows[own][step] = divide(positions[own] > step ? rows[own][step] : ZERO, &divisor);
    }
    UNROLLED_ON_GPU for (int column = 1; column < N; column++) {
      if (column > step && column % PACK_WIDTH == 0) read_pack(vector, column / PACK_WIDTH, pivot_vector);
      FOR_OWN_ROWS {
        if (column > step) rows[own][column] = eliminate(rows[own][column], rows[own][step], pivot_vector[column]);
      }
    }
  }
  FOR_OWN_ROWS {
    UNROLLED_ON_GPU for (int pack = 0; pack < PACKS(N) - 1; pack++) {
      if (positions[own] >= (pack + 1) * PACK_WIDTH) write_pack(staged + vector_start(shape, item, positions[own]), pack, rows[own]);
    }
  }
  return status;
}

#endif

KERNEL run(GRID, int64 count, VIEW(storage, a), GLOBAL int64* pivots, int64 first_pivot, GLOBAL int64* statuses, int64 first_status) {
  WAIT_FOR_PREVIOUS_KERNEL();
  DECLARE_SHARED(memory);
  SHARED storage* const staged = (SHARED storage*)memory;
  const Shape a_shape = SHAPE(A);
  const int64 first_item = GROUP * ITEMS;
  const int items = (int)MIN(count - first_item, ITEMS);
  const int item = OWN_THREAD / LANES;
  const int lane = OWN_THREAD % LANES;

  FETCH(A, a)
  STAGE(A, a)
  SYNCHRONIZE();
#if CHOLESKY
  const int status = factor(staged, a_shape, item, lane);
#else
  SHARED Candidate* const candidates = (SHARED Candidate*)(staged + ITEMS * A_ITEM_PITCH);
  SHARED int* const staged_pivots = (SHARED int*)(candidates + THREADS);
  const int status = factor(staged, a_shape, item, lane, staged_pivots + item * N, candidates);
#endif
  SYNCHRONIZE();
  WRITE_BACK(A, a)
#if !CHOLESKY
  FOR_OWN_ROWS {
    const int index = own * THREADS + THREAD;
    if (index < items * N) pivots[first_pivot + first_item * N + index] = staged_pivots[index];
  }
#endif
  if (lane == 0 && item < items) statuses[first_status + first_item + item] = status;
}
