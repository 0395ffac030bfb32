// LU or Cholesky for one exact small size. A group stages ITEMS matrices, and LANES threads hold
// one of them in registers: a thread has rows lane, lane + LANES, and so on. Each step finishes one
// run of the staged matrix, and the threads read it from there to update their rows.

#include "factoring.h"
#include "staged_items.h"

#define ROWS CEILING(N, LANES)
#define PADDED (PACKS(N) * PACK_WIDTH)
#define FOR_OWN_ROWS UNROLLED_ON_GPU for (int own = 0; own < ROWS; own++)

#if LANES > 1
#define SYNCHRONIZE_LANES() SYNCHRONIZE()
#else
#define SYNCHRONIZE_LANES()
#endif

#if CHOLESKY

// The runs are columns. The rows of a thread end with the block of LANES that holds their diagonal.
#define ROW (own * LANES + lane)
#define REACHES(column) ((column) < (own + 1) * LANES)
#define EXISTS (N % LANES == 0 || ROW < N)

INLINE int factor(SHARED storage* staged, Shape shape, int item, int lane) {
  number rows[ROWS][N];
  FOR_OWN_ROWS {
    UNROLLED_ON_GPU for (int column = 0; column < N; column++) {
      if (REACHES(column)) rows[own][column] = EXISTS && ROW >= column ? staged[run_start(shape, item, column) + ROW] : ZERO;
    }
  }
  int status = 0;
  UNROLLED_ON_GPU for (int step = 0; step < N; step++) {
    SHARED storage* const run = staged + run_start(shape, item, step);
    if (lane == step % LANES) run[step] = root_of(rows[step / LANES][step]);
    SYNCHRONIZE_LANES();
    const number root = make_number(real_of(run[step]), 0);
    status = status_after(status, step, root);
    Divisor divisor;
    set_divisor(&divisor, root);
    FOR_OWN_ROWS {
      if (REACHES(step + 1)) {
        const bool below = EXISTS && ROW > step;
        rows[own][step] = divide(below ? rows[own][step] : ZERO, &divisor);
        if (below) run[ROW] = rows[own][step];
      }
    }
    SYNCHRONIZE_LANES();
    number finished[PADDED];
    UNROLLED_ON_GPU for (int column = 1; column < N; column++) {
      if (column == step + 1 || (column > step && column % PACK_WIDTH == 0)) read_pack(run, column / PACK_WIDTH, finished);
      FOR_OWN_ROWS {
        if (column > step && REACHES(column)) rows[own][column] = eliminate(rows[own][column], rows[own][step], finished[column]);
      }
    }
  }
  return status;
}

#else

// The runs are rows. Rows are never swapped: a thread notes the place that each of its own has
// reached. A pivot row goes to its final run at once, from the diagonal on; what later steps do to
// that part of its registers is dropped.
INLINE int factor(SHARED storage* staged, Shape shape, int item, int lane, SHARED int* pivots, SHARED Candidate* board) {
  number rows[ROWS][PADDED];
  int places[ROWS];
  FOR_OWN_ROWS {
    const int row = own * LANES + lane;
    places[own] = N % LANES == 0 || row < N ? row : -1;
    UNROLLED_ON_GPU for (int pack = 0; pack < PACKS(N); pack++) {
      read_pack(staged + run_start(shape, item, GREATER(places[own], 0)), pack, rows[own]);
    }
  }
  SYNCHRONIZE_LANES();
  int status = 0;
  UNROLLED_ON_GPU for (int step = 0; step < N; step++) {
    SHARED storage* const run = staged + run_start(shape, item, step);
    Candidate best = {pivot_size(rows[0][step]), places[0]};
    if (places[0] < step) best.size = -1;
    FOR_OWN_ROWS {
      const real size = pivot_size(rows[own][step]);
      if (own > 0) keep_better(&best, places[own] < step ? -1 : size, places[own]);
    }
    const int chosen = step == N - 1 ? step : pivot_row(&best, board);
    if (lane == 0) pivots[step] = chosen;
    FOR_OWN_ROWS {
      UNROLLED_ON_GPU for (int pack = 0; pack < PACKS(N); pack++) {
        if (pack >= step / PACK_WIDTH && places[own] == chosen) write_pack(run, pack, rows[own]);
      }
      places[own] = places[own] == chosen ? step : places[own] == step ? chosen : places[own];
    }
    SYNCHRONIZE_LANES();
    number finished[PADDED];
    read_pack(run, step / PACK_WIDTH, finished);
    status = status_after(status, step, finished[step]);
    Divisor divisor;
    set_divisor(&divisor, nonzero_pivot(finished[step]));
    FOR_OWN_ROWS {
      if (step < N - 1) rows[own][step] = divide(places[own] > step ? rows[own][step] : ZERO, &divisor);
    }
    UNROLLED_ON_GPU for (int column = 1; column < N; column++) {
      if (column > step && column % PACK_WIDTH == 0) read_pack(run, column / PACK_WIDTH, finished);
      FOR_OWN_ROWS {
        if (column > step) rows[own][column] = eliminate(rows[own][column], rows[own][step], finished[column]);
      }
    }
  }
  FOR_OWN_ROWS {
    UNROLLED_ON_GPU for (int pack = 0; pack < PACKS(N) - 1; pack++) {
      if (places[own] >= (pack + 1) * PACK_WIDTH) write_pack(staged + run_start(shape, item, places[own]), pack, rows[own]);
    }
  }
  return status;
}

#endif

KERNEL run(GRID, int64 count, VIEW(storage, a), GLOBAL int64* pivots, GLOBAL int64* statuses) {
  AWAIT_TURN();
  DECLARE_SHARED(memory);
  SHARED storage* const staged = (SHARED storage*)memory;
  const Shape a_shape = SHAPE(A);
  const int64 first_item = GROUP * ITEMS;
  const int items = (int)LESSER(count - first_item, ITEMS);
  const int item = OWN_THREAD / LANES;
  const int lane = OWN_THREAD % LANES;

  FETCH(A, a)
  STAGE(A, a)
  SYNCHRONIZE();
#if CHOLESKY
  const int status = factor(staged, a_shape, item, lane);
#else
  SHARED Candidate* const board = (SHARED Candidate*)(staged + ITEMS * A_ITEM_PITCH);
  SHARED int* const staged_pivots = (SHARED int*)(board + THREADS);
  const int status = factor(staged, a_shape, item, lane, staged_pivots + item * N, board);
#endif
  SYNCHRONIZE();
  RETURN(A, a)
#if !CHOLESKY
  FOR_OWN_ROWS {
    const int index = own * THREADS + THREAD;
    if (index < items * N) pivots[first_item * N + index] = staged_pivots[index];
  }
#endif
  if (lane == 0 && item < items) statuses[first_item + item] = status;
}
