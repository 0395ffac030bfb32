// Applies the row interchanges of an LU factorization to b, CHUNK interchanges at a time. These move at
// most 2 CHUNK rows: their own and their pivots'. A thread follows one of them back through the
// interchanges to find what it receives, so that all are then moved at once, in 2 DEPTH columns at a time.

#define CHUNK (THREADS / 4)

KERNEL run(GRID, int64 groups_per_item, int64 rows, int64 columns, int64 first, int64 steps, int backwards,
           VIEW(const int64, pivots), VIEW(storage, b)) {
  WAIT_FOR_PREVIOUS_KERNEL();
  DECLARE_SHARED(memory);
  SHARED int64* const partners = (SHARED int64*)memory;
  const int64 item = GROUP / groups_per_item;
  const int64 first_column = (GROUP - item * groups_per_item) * 2 * DEPTH;
  const int slot = THREAD % CHUNK;
  const bool of_pivot = THREAD / CHUNK % 2;
  const int direction = backwards ? -1 : 1;

  for (int64 done = 0; done < steps; done += CHUNK) {
    const int count = (int)MIN(steps - done, CHUNK);
    const int64 start = first + (backwards ? steps - 1 - done : done);
    const int64 row = start + direction * slot;
    if (THREAD < count) {
      const int64 partner = ITEM(pivots, item)[row - first];
      partners[THREAD] = partner >= 0 && partner < rows ? partner : row;
    }
    SYNCHRONIZE_WITH_GLOBAL();
    const int64 target = of_pivot && slot < count ? partners[slot] : row;
    const int64 place = (target - start) * direction;
    // A row that several interchanges name is left to one thread.
    bool moves = slot < count && !(of_pivot && place >= 0 && place < count);
    int64 source = target;
    _Pragma("unroll 8") for (int step = count - 1; step >= 0; step--) {
      const int64 one = start + direction * step, other = partners[step];
      moves &= !(of_pivot && step < slot && other == target);
      source = source == one ? other : source == other ? one : source;
    }
    moves &= source != target;
    // Every group has a block. PoCL 6 loses values across the barrier of a loop that might not run.
    int64 block = first_column;
    do {
      const int64 column = block + THREAD / (2 * CHUNK) * DEPTH;
      GLOBAL storage* const own = ITEM(b, item) + column * b_column_stride;
      storage values[DEPTH];
      UNROLLED for (int index = 0; index < DEPTH; index++) {
        if (moves && column + index < columns) values[index] = own[source * b_row_stride + index * b_column_stride];
      }
      SYNCHRONIZE_WITH_GLOBAL();
      UNROLLED for (int index = 0; index < DEPTH; index++) {
        if (moves && column + index < columns) own[target * b_row_stride + index * b_column_stride] = values[index];
      }
      block += groups_per_item * 2 * DEPTH;
    } while (block < columns);
  }
}
