// Moves ITEMS whole matrices of one exact shape between global and shared memory, in wide and
// adjacent accesses. Global memory holds lines. Shared memory holds runs, which start on 16 bytes
// and are the rows or the columns, whichever the kernel reads whole. See StagedItems.java.

typedef struct {
  int runs, run_length, side_kept, start, pitch, item_pitch, width, turned;
} Shape;

#define SHAPE(X) \
  {X##_RUNS, X##_RUN_LENGTH, X##_SIDE_KEPT, X##_START, X##_PITCH, X##_ITEM_PITCH, X##_WIDTH, X##_TURNED}
#define PACKS(length) CEILING(length, PACK_WIDTH)
#define TURNS(X) CEILING(ITEMS * X##_RUNS * X##_RUN_LENGTH, THREADS * X##_WIDTH)

// The remainder tells the compiler the range, with which it turns most addresses into constants.
#define OWN_THREAD ((bits32)THREAD % THREADS)

// A spare pack after each eight runs spreads the elements of a turned line over the banks.
INLINE int run_start(Shape shape, bits32 item, bits32 run) {
  return shape.start + item * shape.item_pitch + run * shape.pitch + run / 8 * PACK_WIDTH;
}

// Where the pack begins that a thread moves in one turn.
typedef struct {
  bits32 element, item, line, place;
} Spot;

INLINE Spot spot_of(Shape shape, int turn) {
  const bits32 length = shape.turned ? shape.runs : shape.run_length;
  const bits32 size = shape.runs * shape.run_length;
  Spot spot;
  spot.element = (turn * THREADS + OWN_THREAD) * shape.width;
  spot.item = spot.element / size;
  spot.line = spot.element % size / length;
  spot.place = spot.element % length;
  return spot;
}

INLINE int slot_of(Shape shape, const Spot* spot, int part) {
  return shape.turned ? run_start(shape, spot->item, spot->place) + part * shape.pitch + spot->line
                      : run_start(shape, spot->item, spot->line) + spot->place + part;
}

INLINE bool is_kept(Shape shape, const Spot* spot, int part) {
  const int past_diagonal = (int)(spot->place + part) - (int)spot->line;
  return (shape.turned ? -past_diagonal : past_diagonal) * shape.side_kept >= 0;
}

INLINE bool is_needed(Shape shape, const Spot* spot, int items) {
  return ((int)spot->item < items) & (is_kept(shape, spot, 0) | is_kept(shape, spot, shape.width - 1));
}

INLINE void stage_pack(SHARED storage* staged, Shape shape, const Spot* spot, Pack pack) {
  if (spot->item >= ITEMS) return;
  if (shape.turned) {
    UNROLLED for (int part = 0; part < PACK_WIDTH; part++) {
      if (part < shape.width) staged[slot_of(shape, spot, part)] = AT(pack, part);
    }
  } else {
    store_shared(staged + slot_of(shape, spot, 0), shape.width, pack);
  }
}

// A pack that the diagonal cuts is written in parts, since the other triangle is not ours.
INLINE void return_pack(SHARED const storage* staged, Shape shape, const Spot* spot, GLOBAL storage* to) {
  Pack pack = shape.turned ? zero_pack() : load_shared(staged + slot_of(shape, spot, 0), shape.width);
  UNROLLED for (int part = 0; part < PACK_WIDTH; part++) {
    if (shape.turned && part < shape.width) SET(pack, part, staged[slot_of(shape, spot, part)]);
  }
  const bool whole = is_kept(shape, spot, 0) && is_kept(shape, spot, shape.width - 1);
  if (whole) store_global(to, shape.width, pack);
  UNROLLED for (int part = 0; part < PACK_WIDTH; part++) {
    if (!whole && part < shape.width && is_kept(shape, spot, part)) to[part] = AT(pack, part);
  }
}

// These use the kernel's `staged`, `first_item`, `items` and `x_shape`.
#define ADDRESS(X, x, spot)                                                                                   \
  (X##_CONTIGUOUS                                                                                      \
       ? x + (x##_offset + first_item * (X##_RUNS * X##_RUN_LENGTH)) + spot.element                           \
       : x + (x##_offset + spot.line * GREATER(x##_row_stride, x##_column_stride) + spot.place +              \
              (X##_LISTED ? LISTED_START(x, first_item + spot.item) : (first_item + spot.item) * x##_item_stride)))

// Fetching is apart from staging, so that all loads are in flight together.
#define FETCH(X, x)                                                                                         \
  Pack x##_packs[TURNS(X)];                                                                                 \
  UNROLLED_ON_GPU for (int turn = 0; turn < TURNS(X); turn++) {                                             \
    const Spot spot = spot_of(x##_shape, turn);                                                             \
    x##_packs[turn] = zero_pack();                                                                          \
    if (is_needed(x##_shape, &spot, items)) x##_packs[turn] = load_global(ADDRESS(X, x, spot), X##_WIDTH); \
  }

#define STAGE(X, x)                                                           \
  UNROLLED_ON_GPU for (int turn = 0; turn < TURNS(X); turn++) {               \
    const Spot spot = spot_of(x##_shape, turn);                               \
    stage_pack(staged, x##_shape, &spot, x##_packs[turn]);                    \
  }

#define RETURN(X, x)                                                                               \
  UNROLLED_ON_GPU for (int turn = 0; turn < TURNS(X); turn++) {                                    \
    const Spot spot = spot_of(x##_shape, turn);                                                    \
    if (is_needed(x##_shape, &spot, items)) return_pack(staged, x##_shape, &spot, ADDRESS(X, x, spot)); \
  }

// One pack of a run, to or from an array that has room for whole packs.
INLINE void read_pack(SHARED const storage* run, int index, number* values) {
  const Pack pack = load_shared(run + index * PACK_WIDTH, PACK_WIDTH);
  UNROLLED for (int part = 0; part < PACK_WIDTH; part++) values[index * PACK_WIDTH + part] = AT(pack, part);
}

INLINE void write_pack(SHARED storage* run, int index, const number* values) {
  Pack pack = zero_pack();
  UNROLLED for (int part = 0; part < PACK_WIDTH; part++) SET(pack, part, values[index * PACK_WIDTH + part]);
  store_shared(run + index * PACK_WIDTH, PACK_WIDTH, pack);
}
