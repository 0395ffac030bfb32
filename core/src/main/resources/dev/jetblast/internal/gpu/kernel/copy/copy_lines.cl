// Copies a 16-bit matrix with unaligned columns to one whose columns are aligned to 16 bytes. A thread
// loads the two aligned packs that hold its elements, and shifts them into one.

INLINE Pack shifted(Pack low, Pack high, int elements) {
  bits32 pairs[8];
  UNROLLED for (int pair = 0; pair < 4; pair++) {
    pairs[pair] = WORD(low, pair);
    pairs[pair + 4] = WORD(high, pair);
  }
  // One step for each bit of the shift keeps the indices constant, and so the pairs in registers.
  UNROLLED for (int pair = 0; pair < 6; pair++) {
    const bits32 here = pairs[pair], later = pairs[pair + 2];
    pairs[pair] = elements & 4 ? later : here;
  }
  UNROLLED for (int pair = 0; pair < 5; pair++) {
    const bits32 here = pairs[pair], later = pairs[pair + 1];
    pairs[pair] = elements & 2 ? later : here;
  }
  Pack pack = zero_pack();
  UNROLLED for (int pair = 0; pair < 4; pair++) {
    const bits32 here = pairs[pair], later = here >> 16 | pairs[pair + 1] << 16;
    SET_WORD(pack, pair, elements & 1 ? later : here);
  }
  return pack;
}

KERNEL run(GRID, int rows, int columns, int64 groups_per_item, VIEW(const storage, source), VIEW(storage, target)) {
  WAIT_FOR_PREVIOUS_KERNEL();
  const int64 item = GROUP < groups_per_item ? 0 : GROUP / groups_per_item;
  const bits32 first = (bits32)(GROUP - item * groups_per_item) * (THREADS * DEPTH) + THREAD;
  const bits32 packs_per_column = CEIL_DIV(rows, PACK_WIDTH);
#define COLUMN(pass) ((int)((first + (pass) * THREADS) / packs_per_column))
#define ROW(pass) ((int)((first + (pass) * THREADS) % packs_per_column) * PACK_WIDTH)

  Pack low[DEPTH], high[DEPTH];
  int shifts[DEPTH];
  UNROLLED for (int pass = 0; pass < DEPTH; pass++) {
    GLOBAL const storage* const from = ITEM(source, item) + (ROW(pass) + COLUMN(pass) * source_column_stride);
    const int shift = (int)((size_t)from / sizeof(storage) % PACK_WIDTH);
    const int left = COLUMN(pass) < columns ? rows - ROW(pass) : 0;
    // At the ends of a column the two packs would reach outside it.
    if (ROW(pass) >= shift && left + shift >= 2 * PACK_WIDTH) {
      low[pass] = load_global(from - shift, PACK_WIDTH);
      high[pass] = load_global(from - shift + PACK_WIDTH, PACK_WIDTH);
      shifts[pass] = shift;
    } else {
      low[pass] = load_part(from, left);
      high[pass] = zero_pack();
      shifts[pass] = 0;
    }
  }
  UNROLLED for (int pass = 0; pass < DEPTH; pass++) {
    if (COLUMN(pass) >= columns) continue;
    GLOBAL storage* const to = ITEM(target, item) + (ROW(pass) + COLUMN(pass) * target_column_stride);
    const Pack pack = shifted(low[pass], high[pass], shifts[pass]);
    if (ROW(pass) + PACK_WIDTH <= rows) {
      store_global(to, PACK_WIDTH, pack);
    } else {
      store_part(to, rows - ROW(pass), pack);
    }
  }
}
