// b = alpha * a * b (trmm), or the solution of a * x = alpha * b (trsm), for triangles of at most SIDE
// rows. A thread keeps CHUNK rows of one column of b in registers. An upper triangle is indexed in
// reverse, which makes it a lower one. Zeros outside the triangle are never multiplied, so an infinity
// in b reaches only the rows that depend on it.

#include "solver/division.h"

#define CHUNK 8
#define COLUMNS (THREADS / (SIDE / CHUNK))
#define INDEX(index) (upper ? size - 1 - (index) : (index))
#define FETCH_ELEMENT(row, column) \
  ((row) < size && (column) <= (row) ? element_of(triangle, structure, INDEX(row), INDEX(column)) : ONE)

#if STAGED
#define ELEMENT(row, column) staged[(column) * SIDE + (row)]
#else
#define ELEMENT(row, column) FETCH_ELEMENT(row, column)
#endif

KERNEL run(GRID, int size, int64 columns, int64 groups_per_item, int upper, number alpha,
           VIEW(const storage, a), STRUCTURE(a), VIEW(storage, b)) {
  WAIT_FOR_PREVIOUS_KERNEL();
  DECLARE_SHARED(memory);
  SHARED number* const shared_b = (SHARED number*)memory;
  SHARED number* const staged = shared_b + SIDE * COLUMNS;
  const Structure structure = STRUCTURE_OF(a);
  const bool unit = a_kind == KIND_UNIT_DIAGONAL;
  const int lane = THREAD % COLUMNS;
  const int first = THREAD / COLUMNS * CHUNK;
  const int64 item = GROUP / groups_per_item;
  const int64 column = (GROUP - item * groups_per_item) * COLUMNS + lane;
  GLOBAL const storage* const triangle = ITEM(a, item);
  GLOBAL storage* const own = ITEM(b, item) + MIN(column, columns - 1) * b_column_stride;

  number values[CHUNK];
  UNROLLED for (int row = 0; row < CHUNK; row++) {
    values[row] = column < columns && first + row < size ? own[INDEX(first + row) * b_row_stride] : ZERO;
  }
#if STAGED
#define PASSES (SIDE * SIDE / THREADS)
  // Loading and storing are separate loops, so that all loads are in flight together.
  number elements[PASSES];
  UNROLLED_ON_GPU for (int pass = 0; pass < PASSES; pass++) {
    const int row = (pass * THREADS + THREAD) % SIDE;
    const int across = (pass * THREADS + THREAD) / SIDE;
    elements[pass] = ONE;
    if (row < size && across + unit <= row) elements[pass] = triangle[INDEX(row) * a_row_stride + INDEX(across) * a_column_stride];
  }
  UNROLLED_ON_GPU for (int pass = 0; pass < PASSES; pass++) {
    staged[pass * THREADS + THREAD] = conjugate_if(a_conjugate, elements[pass]);
  }
#endif
  UNROLLED for (int row = 0; row < CHUNK; row++) {
    values[row] = scale(alpha, values[row]);
    if (!SOLVE) shared_b[(first + row) * COLUMNS + lane] = values[row];
  }
  SYNCHRONIZE();

#if SOLVE
  // A GPU prepares its divisors here, off the critical path. A CPU prepares each where it is used,
  // since Intel's runtime gives wrong C64 quotients with one that was kept across a barrier.
  Divisor divisors[CHUNK];
#if ON_GPU
  UNROLLED for (int row = 0; row < CHUNK; row++) set_divisor(&divisors[row], ELEMENT(first + row, first + row));
#endif
#else
  UNROLLED for (int row = CHUNK - 1; row >= 0; row--) {
    if (!unit) values[row] = multiply_add(ELEMENT(first + row, first + row), values[row], ZERO);
    UNROLLED for (int earlier = 0; earlier < row; earlier++) {
      values[row] = multiply_add(ELEMENT(first + row, first + earlier), values[earlier], values[row]);
    }
  }
#endif

  for (int chunk = 0; chunk < size; chunk += CHUNK) {
#if SOLVE
    if (first == chunk) {
      UNROLLED for (int row = 0; row < CHUNK; row++) {
#if !ON_GPU
        set_divisor(&divisors[row], ELEMENT(first + row, first + row));
#endif
        if (!unit) values[row] = divide(values[row], &divisors[row]);
        shared_b[(first + row) * COLUMNS + lane] = negate(values[row]);
        UNROLLED for (int later = row + 1; later < CHUNK; later++) {
          values[later] = multiply_add(ELEMENT(first + later, first + row), negate(values[row]), values[later]);
        }
      }
    }
    SYNCHRONIZE();
#endif
    if (first > chunk) {
      UNROLLED_ON_GPU for (int earlier = chunk; earlier < chunk + CHUNK; earlier++) {
        const number value = shared_b[earlier * COLUMNS + lane];
        UNROLLED for (int row = 0; row < CHUNK; row++) {
          values[row] = multiply_add(ELEMENT(first + row, earlier), value, values[row]);
        }
      }
    }
  }

  UNROLLED for (int row = 0; row < CHUNK; row++) {
    if (column < columns && first + row < size) own[INDEX(first + row) * b_row_stride] = values[row];
  }
}
