// Adds up the partial results of a product that was split along its depth, in a fixed order. Of a
// few parts, a thread adds all for DEPTH elements. Many parts are spread over the lines of a group.

#include "gemm_finish.h"

#define LANES (FEW_PARTS ? THREADS : LESSER(THREADS, 32))
#define LINES (THREADS / LANES)

KERNEL run(GRID, int m, int size, int parts, GLOBAL const number* partials, number alpha, number beta,
           VIEW(storage, c) BIAS_PARAMETER) {
  AWAIT_TURN();
  const int first = (int)GROUP * (LANES * DEPTH) + THREAD % LANES;
  number sums[DEPTH];
  UNROLLED for (int turn = 0; turn < DEPTH; turn++) sums[turn] = ZERO;
  _Pragma("unroll 4") for (int part = THREAD / LANES; part < parts; part += LINES) {
    UNROLLED for (int turn = 0; turn < DEPTH; turn++) {
      sums[turn] = add(sums[turn], partials[(int64)part * size + LESSER(first + turn * LANES, size - 1)]);
    }
  }
#if !FEW_PARTS
  DECLARE_SHARED(memory);
  SHARED number* const gathered = (SHARED number*)memory;
  gathered[THREAD] = sums[0];
  SYNCHRONIZE();
  if (THREAD >= LANES) return;
  for (int line = 1; line < LINES; line++) sums[0] = add(sums[0], gathered[line * LANES + THREAD]);
#endif
  const Finish finish = FINISH_OF(alpha, beta, 0, m, size / m);
  UNROLLED for (int turn = 0; turn < DEPTH; turn++) {
    const bits32 index = first + turn * LANES;
    const int64 row = index % m, column = index / m;
    if (index < size) finish_at(ITEM(c, 0) + (row + column * c_column_stride), &finish, sums[turn], row, column);
  }
}
