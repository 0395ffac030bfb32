// Applies the row interchanges of an LU factorization to b, as LAPACK's laswp does. A thread takes one
// column of one item.

KERNEL run(GRID, int64 count, int64 rows, int64 columns, int64 first, int64 steps, int backwards,
           VIEW(const int64, pivots), VIEW(storage, b)) {
  WAIT_FOR_PREVIOUS_KERNEL();
  const int64 index = GROUP * THREADS + THREAD;
  const int64 item = index / columns;
  if (item >= count) return;
  GLOBAL const int64* const partners = ITEM(pivots, item);
  GLOBAL storage* const column = ITEM(b, item) + (index - item * columns) * b_column_stride;
  for (int64 step = 0; step < steps; step++) {
    const int64 row = first + (backwards ? steps - 1 - step : step);
    const int64 partner = partners[row - first];
    if (partner != row && partner >= 0 && partner < rows) {
      const storage displaced = column[row * b_row_stride];
      column[row * b_row_stride] = column[partner * b_row_stride];
      column[partner * b_row_stride] = displaced;
    }
  }
}
