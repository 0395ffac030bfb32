// Solves a * x = alpha * b for a batch of one exact small shape. A group stages ITEMS systems in shared
// memory. A thread keeps COLUMNS_PER_THREAD whole columns of b in registers, so the threads of an item
// never wait for each other, and all read the same column of a at the same time. The arithmetic is that
// of triangle.cl, in the same order.

#include "solver/division.h"
#include "solver/staged_items.h"

#define LANES CEIL_DIV(COLUMNS, COLUMNS_PER_THREAD)
#define FOR_OWN_COLUMNS UNROLLED for (int own = 0; own < COLUMNS_PER_THREAD; own++)
#define COLUMN (own * LANES + lane)
#define FOR_PACKS UNROLLED_ON_GPU for (int pack = 0; pack < PACKS(N); pack++)

INLINE void substitute(SHARED storage* staged, Shape a_shape, Shape b_shape, int item, int lane, number alpha) {
  number values[COLUMNS_PER_THREAD][PADDED];
  FOR_OWN_COLUMNS {
    // A column past the last repeats the thread's first, and is dropped.
    FOR_PACKS read_pack(staged + vector_start(b_shape, item, COLUMN < COLUMNS ? COLUMN : lane), pack, values[own]);
    UNROLLED_ON_GPU for (int row = 0; row < N; row++) values[own][row] = scale(alpha, values[own][row]);
  }
  UNROLLED_ON_GPU for (int pass = 0; pass < N; pass++) {
    const int step = UPPER ? N - 1 - pass : pass;
    number column[PADDED];
    FOR_PACKS {
      if (UPPER ? pack <= step / PACK_WIDTH : pack >= step / PACK_WIDTH) read_pack(staged + vector_start(a_shape, item, step), pack, column);
    }
    if (!UNIT) {
      Divisor divisor;
      set_divisor(&divisor, conjugate_if(CONJUGATE, column[step]));
      FOR_OWN_COLUMNS values[own][step] = divide(values[own][step], &divisor);
    }
    UNROLLED_ON_GPU for (int row = 0; row < N; row++) {
      if (UPPER ? row < step : row > step) {
        FOR_OWN_COLUMNS {
          values[own][row] = multiply_add(conjugate_if(CONJUGATE, column[row]), negate(values[own][step]), values[own][row]);
        }
      }
    }
  }
  FOR_OWN_COLUMNS {
    if (COLUMN < COLUMNS) {
      FOR_PACKS write_pack(staged + vector_start(b_shape, item, COLUMN), pack, values[own]);
    }
  }
}

KERNEL run(GRID, int64 count, number alpha, VIEW(const storage, a), VIEW(storage, b)) {
  WAIT_FOR_PREVIOUS_KERNEL();
  DECLARE_SHARED(memory);
  SHARED storage* const staged = (SHARED storage*)memory;
  const Shape a_shape = SHAPE(A);
  const Shape b_shape = SHAPE(B);
  const int64 first_item = GROUP * ITEMS;
  const int items = (int)MIN(count - first_item, ITEMS);
  const int item = OWN_THREAD / LANES;

  FETCH(A, a)
  FETCH(B, b)
  STAGE(A, a)
  STAGE(B, b)
  SYNCHRONIZE();
  if (item < items) substitute(staged, a_shape, b_shape, item, OWN_THREAD % LANES, alpha);
  SYNCHRONIZE();
  WRITE_BACK(B, b)
}
