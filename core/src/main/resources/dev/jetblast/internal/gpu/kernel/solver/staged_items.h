// Moves ITEMS whole matrices of one exact shape between global and shared memory, in coalesced packs.
// Shared memory holds each matrix as vectors that start on 16 bytes: its rows or its columns, whichever
// the kernel reads whole. If the lines in global memory are the other of the two, the matrix is
// transposed on the way. StagedItems.java chooses the layout.

typedef struct {
  int vectors, vector_length, triangle, start, pitch, item_pitch, width, transposed;
} Shape;

#define SHAPE(X) \
  {X##_VECTORS, X##_VECTOR_LENGTH, X##_TRIANGLE, X##_START, X##_PITCH, X##_ITEM_PITCH, X##_WIDTH, X##_TRANSPOSED}
#define PACKS(length) CEIL_DIV(length, PACK_WIDTH)
#define PADDED (PACKS(N) * PACK_WIDTH)
#define PASSES(X) CEIL_DIV(ITEMS * X##_VECTORS * X##_VECTOR_LENGTH, THREADS * X##_WIDTH)

// The remainder tells the compiler the index's range, which lets it turn most addresses into constants.
#define OWN_THREAD ((bits32)THREAD % THREADS)

// One pack of padding after every eight vectors avoids bank conflicts when transposing.
INLINE int vector_start(Shape shape, bits32 item, bits32 vector) {
  return shape.start + item * shape.item_pitch + vector * shape.pitch + vector / 8 * PACK_WIDTH;
}

// The first element of the pack that a thread moves in one pass.
typedef struct {
  bits32 element, item, line, place;
} Position;

INLINE Position position_of_pass(Shape shape, int pass) {
  const bits32 length = shape.transposed ? shape.vectors : shape.vector_length;
  const bits32 size = shape.vectors * shape.vector_length;
  Position position;
  position.element = (pass * THREADS + OWN_THREAD) * shape.width;
  position.item = position.element / size;
  position.line = position.element % size / length;
  position.place = position.element % length;
  return position;
}

INLINE int slot_of(Shape shape, const Position* position, int part) {
  return shape.transposed ? vector_start(shape, position->item, position->place) + part * shape.pitch + position->line
                      : vector_start(shape, position->item, position->line) + position->place + part;
}

INLINE bool in_triangle(Shape shape, const Position* position, int part) {
  const int past_diagonal = (int)(position->place + part) - (int)position->line;
  return (shape.transposed ? -past_diagonal : past_diagonal) * shape.triangle >= 0;
}

INLINE bool is_needed(Shape shape, const Position* position, int items) {
  return ((int)position->item < items) & (in_triangle(shape, position, 0) | in_triangle(shape, position, shape.width - 1));
}

INLINE void stage_pack(SHARED storage* staged, Shape shape, const Position* position, Pack pack) {
  if (position->item >= ITEMS) return;
  if (shape.transposed) {
    UNROLLED for (int part = 0; part < PACK_WIDTH; part++) {
      if (part < shape.width) staged[slot_of(shape, position, part)] = AT(pack, part);
    }
  } else {
    store_shared(staged + slot_of(shape, position, 0), shape.width, pack);
  }
}

// A pack that crosses the diagonal is written element by element, since the other triangle must stay
// intact.
INLINE void write_back_pack(SHARED const storage* staged, Shape shape, const Position* position, GLOBAL storage* to) {
  Pack pack = shape.transposed ? zero_pack() : load_shared(staged + slot_of(shape, position, 0), shape.width);
  UNROLLED for (int part = 0; part < PACK_WIDTH; part++) {
    if (shape.transposed && part < shape.width) SET(pack, part, staged[slot_of(shape, position, part)]);
  }
  const bool whole = in_triangle(shape, position, 0) && in_triangle(shape, position, shape.width - 1);
  if (whole) store_global(to, shape.width, pack);
  UNROLLED for (int part = 0; part < PACK_WIDTH; part++) {
    if (!whole && part < shape.width && in_triangle(shape, position, part)) to[part] = AT(pack, part);
  }
}

// These use the kernel's `staged`, `first_item`, `items` and `x_shape`.
#define ADDRESS(X, x, position)                                                                      \
  (X##_CONTIGUOUS                                                                                    \
       ? x + (x##_offset + first_item * (X##_VECTORS * X##_VECTOR_LENGTH)) + position.element        \
       : x + (x##_offset + position.line * MAX(x##_row_stride, x##_column_stride) + position.place + \
              (X##_LISTED ? LISTED_START(x, first_item + position.item) : (first_item + position.item) * x##_item_stride)))

// FETCH loads into registers and STAGE stores to shared memory, so that all loads are in flight
// together.
#define FETCH(X, x)                                                                                                \
  Pack x##_packs[PASSES(X)];                                                                                       \
  UNROLLED_ON_GPU for (int pass = 0; pass < PASSES(X); pass++) {                                                   \
    const Position position = position_of_pass(x##_shape, pass);                                                   \
    x##_packs[pass] = zero_pack();                                                                                 \
    if (is_needed(x##_shape, &position, items)) x##_packs[pass] = load_global(ADDRESS(X, x, position), X##_WIDTH); \
  }

#define STAGE(X, x)                                              \
  UNROLLED_ON_GPU for (int pass = 0; pass < PASSES(X); pass++) { \
    const Position position = position_of_pass(x##_shape, pass); \
    stage_pack(staged, x##_shape, &position, x##_packs[pass]);   \
  }

#define WRITE_BACK(X, x)                                                                                                \
  UNROLLED_ON_GPU for (int pass = 0; pass < PASSES(X); pass++) {                                                        \
    const Position position = position_of_pass(x##_shape, pass);                                                        \
    if (is_needed(x##_shape, &position, items)) write_back_pack(staged, x##_shape, &position, ADDRESS(X, x, position)); \
  }

// These move one pack of a vector to or from an array that has room for whole packs.
INLINE void read_pack(SHARED const storage* vector, int index, number* values) {
  const Pack pack = load_shared(vector + index * PACK_WIDTH, PACK_WIDTH);
  UNROLLED for (int part = 0; part < PACK_WIDTH; part++) values[index * PACK_WIDTH + part] = AT(pack, part);
}

INLINE void write_pack(SHARED storage* vector, int index, const number* values) {
  Pack pack = zero_pack();
  UNROLLED for (int part = 0; part < PACK_WIDTH; part++) SET(pack, part, values[index * PACK_WIDTH + part]);
  store_shared(vector + index * PACK_WIDTH, PACK_WIDTH, pack);
}
