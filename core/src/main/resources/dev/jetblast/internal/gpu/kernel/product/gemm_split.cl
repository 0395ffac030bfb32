// The second pass of split-K: adds the partial products in a fixed order, and applies the epilogue. A
// group takes `lanes` elements. With FEW_SPLITS a thread adds all parts, for DEPTH elements. Otherwise
// several threads share the sum of each element.

#include "product/epilogue.h"

KERNEL run(GRID, int m, int size, int splits, int lanes, GLOBAL const number* partials, number alpha, number beta,
           VIEW(storage, c), STRUCTURE(c) EPILOGUE_PARAMETERS) {
  WAIT_FOR_PREVIOUS_KERNEL();
  const Structure structure = STRUCTURE_OF(c);
  const int lines = FEW_SPLITS ? 1 : THREADS / lanes;
  const int first = (int)GROUP * (lanes * DEPTH) + (THREAD & (lanes - 1));
  number sums[DEPTH];
  bool stored[DEPTH];
  UNROLLED for (int pass = 0; pass < DEPTH; pass++) {
    const bits32 index = first + pass * lanes;
    sums[pass] = ZERO;
    stored[pass] = index < size && is_stored(structure, index % m, index / m);
  }
  _Pragma("unroll 8") for (int split = FEW_SPLITS ? 0 : THREAD / lanes; split < splits; split += lines) {
    UNROLLED for (int pass = 0; pass < DEPTH; pass++) {
      sums[pass] = add(sums[pass], stored[pass] ? partials[(int64)split * size + first + pass * lanes] : ZERO);
    }
  }
#if !FEW_SPLITS
  DECLARE_SHARED(memory);
  SHARED number* const shared_sums = (SHARED number*)memory;
  shared_sums[THREAD] = sums[0];
  SYNCHRONIZE();
  if (THREAD >= lanes) return;
  for (int line = 1; line < lines; line++) sums[0] = add(sums[0], shared_sums[line * lanes + THREAD]);
#endif
  const Epilogue epilogue = EPILOGUE_OF(alpha, beta, 0, m, size / m);
  UNROLLED for (int pass = 0; pass < DEPTH; pass++) {
    const bits32 index = first + pass * lanes;
    const int64 row = index % m, column = index / m;
    if (stored[pass]) {
      GLOBAL storage* const to = ITEM(c, 0) + (row + column * c_column_stride);
      store_result(to, &epilogue, sums[pass], row, column);
      if (IS_COMPLEX && c_kind == KIND_HERMITIAN && row == column) *to = narrow(make_number(real_of(widen(*to)), 0));
    }
  }
}
