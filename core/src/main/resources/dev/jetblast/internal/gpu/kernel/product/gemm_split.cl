// The second pass of split-K: adds the partial products in a fixed order, and applies the epilogue.
// With FEW_SPLITS a thread adds all of them, for DEPTH elements. Otherwise LINES threads share the sum
// of each element.

#include "product/epilogue.h"

#define LANES (FEW_SPLITS ? THREADS : MIN(THREADS, 32))
#define LINES (THREADS / LANES)

KERNEL run(GRID, int m, int size, int splits, GLOBAL const number* partials, number alpha, number beta,
           VIEW(storage, c) EPILOGUE_PARAMETERS) {
  WAIT_FOR_PREVIOUS_KERNEL();
  const int first = (int)GROUP * (LANES * DEPTH) + THREAD % LANES;
  number sums[DEPTH];
  UNROLLED for (int pass = 0; pass < DEPTH; pass++) sums[pass] = ZERO;
  _Pragma("unroll 4") for (int split = THREAD / LANES; split < splits; split += LINES) {
    UNROLLED for (int pass = 0; pass < DEPTH; pass++) {
      sums[pass] = add(sums[pass], partials[(int64)split * size + MIN(first + pass * LANES, size - 1)]);
    }
  }
#if !FEW_SPLITS
  DECLARE_SHARED(memory);
  SHARED number* const shared_sums = (SHARED number*)memory;
  shared_sums[THREAD] = sums[0];
  SYNCHRONIZE();
  if (THREAD >= LANES) return;
  for (int line = 1; line < LINES; line++) sums[0] = add(sums[0], shared_sums[line * LANES + THREAD]);
#endif
  const Epilogue epilogue = EPILOGUE_OF(alpha, beta, 0, m, size / m);
  UNROLLED for (int pass = 0; pass < DEPTH; pass++) {
    const bits32 index = first + pass * LANES;
    const int64 row = index % m, column = index / m;
    if (index < size) store_result(ITEM(c, 0) + (row + column * c_column_stride), &epilogue, sums[pass], row, column);
  }
}
