// Applies a formula to vectors or batches of them. An item is served by 2^lane_bits threads, so a
// group takes several short items or one chunk of a long one.

#define COPY 0
#define AXPY 1

#define READS_Y (FORMULA != COPY)

typedef struct {
  Pack x, y;
} Packs;

INLINE Packs apply(Packs packs, number alpha, int x_conjugate) {
  UNROLLED for (int index = 0; index < WIDTH; index++) {
    const number x = conjugate_if(x_conjugate, widen(packs.x.at[index]));
#if FORMULA == COPY && IS_COMPLEX
    packs.y.at[index] = x;
#elif FORMULA == COPY
    packs.y.at[index] = packs.x.at[index];
#elif FORMULA == AXPY
    packs.y.at[index] = narrow(multiply_add(alpha, x, widen(packs.y.at[index])));
#endif
  }
  return packs;
}

INLINE Pack fetch(GLOBAL const storage* vector, int64 stride, int64 element, int64 length) {
  if (WIDTH == 1) return load_global(vector + element * stride, 1);
  if (element + WIDTH <= length) return load_global(vector + element, WIDTH);
  return load_part(vector + element, (int)(length - element));
}

INLINE void put(GLOBAL storage* vector, int64 stride, int64 element, int64 length, Pack pack) {
  if (WIDTH == 1) {
    store_global(vector + element * stride, 1, pack);
  } else if (element + WIDTH <= length) {
    store_global(vector + element, WIDTH, pack);
  } else {
    store_part(vector + element, (int)(length - element), pack);
  }
}

KERNEL run(GRID, int64 count, int64 length, int lane_bits, int64 chunks, SCALAR(alpha),
           VIEW(storage, x), VIEW(storage, y)) {
  const int64 item_group = count == 1 ? 0 : GROUP / chunks;
  const int64 item = item_group * (THREADS >> lane_bits) + (THREAD >> lane_bits);
  if (item >= count) return;
  const number item_alpha = SCALAR_OF(alpha, item);
  if (FORMULA == AXPY && is_zero(item_alpha)) return;
  GLOBAL storage* const xs = ITEM(x, item);
  GLOBAL storage* const ys = ITEM(y, item);
  const int lane = THREAD & ((1 << lane_bits) - 1);
  const int step = WIDTH << lane_bits;
  int64 first = (GROUP - item_group * chunks) * DEPTH * step + lane * WIDTH;

  // With an output increment of 0 each result feeds the next, so one thread takes them in turn.
  do {
    Packs packs[DEPTH];
    UNROLLED for (int turn = 0; turn < DEPTH; turn++) {
      const int64 element = first + turn * step;
      if (element < length) {
        packs[turn].x = fetch(xs, x_row_stride, element, length);
        if (READS_Y) packs[turn].y = fetch(ys, y_row_stride, element, length);
      }
    }
    UNROLLED for (int turn = 0; turn < DEPTH; turn++) {
      const int64 element = first + turn * step;
      if (element < length) {
        const Packs result = apply(packs[turn], item_alpha, x_conjugate);
        put(ys, y_row_stride, element, length, result.y);
      }
    }
  } while (SEQUENTIAL && ++first < length);
}
