// y = alpha * op(a) * x + beta * y, where the columns of a are runs in memory. Threads always lie
// down the columns, so that loads are adjacent. A "straight" group sums along rows, for a * x; a
// "turned" group sums along columns, for transpose(a) * x. A symmetric matrix needs both.
//
// A long sum is split among groups, which leave partial results for a second launch to fold in a
// fixed order. That also lets y be x.

typedef struct {
  int64 blocks, splits, split_length;
  int lane_bits;
} Plan;

typedef struct {
  GLOBAL const storage* a;
  Structure structure;
  int64 rows, columns;
  GLOBAL const storage* x;
  int64 x_stride;
  int x_conjugate;
} Inputs;

INLINE number x_at(Inputs inputs, int64 index) {
  return conjugate_if(inputs.x_conjugate, widen(inputs.x[index * inputs.x_stride]));
}

// Adds this thread's share of a sum to sums[0 .. WIDTH). `own` is its first row if straight and its
// column if turned; the other index runs from `index` up to `end`.
INLINE void accumulate(number* sums, const bool turned, Inputs inputs, int64 own, int64 index, int64 end, int step) {
  const Structure structure = inputs.structure;
  const bool mirrored = STRAIGHT && TURNED && turned;
  const int conjugate = structure.conjugate != (mirrored && structure.kind == KIND_HERMITIAN);

  // Between these, whole packs are stored and none touches a diagonal that has a meaning.
  const int64 below = structure.below - (structure.kind != KIND_PLAIN && structure.below == 0);
  const int64 above = structure.above - (structure.kind != KIND_PLAIN && structure.above == 0);
  const int64 lowest = turned ? own - above : own + WIDTH - 1 - below;
  const int64 highest = turned ? LESSER(own + below + 1, end) - WIDTH
                               : own + WIDTH <= inputs.rows ? LESSER(own + above, end - 1) : -1;

  while (index < end) {
    if (index >= lowest && index + (DEPTH - 1) * step <= highest) {
      Pack a_packs[DEPTH];
      Pack x_packs[DEPTH];
      UNROLLED for (int turn = 0; turn < DEPTH; turn++) {
        const int64 at = index + turn * step;
        const int64 column = turned ? own : at;
        const int64 line = PACKED ? position_of(structure, 0, column) : column * structure.column_stride;
        a_packs[turn] = load_global(inputs.a + (line + (turned ? at : own)), WIDTH);
        x_packs[turn] = load_global(inputs.x + at * inputs.x_stride, turned ? WIDTH : 1);
      }
      UNROLLED for (int turn = 0; turn < DEPTH; turn++) {
        UNROLLED for (int part = 0; part < WIDTH; part++) {
          const number x = conjugate_if(inputs.x_conjugate, widen(AT(x_packs[turn], turned ? part : 0)));
          sums[part] = multiply_add(conjugate_if(conjugate, widen(AT(a_packs[turn], part))), x, sums[part]);
        }
      }
      index += DEPTH * step;
    } else {
      UNROLLED for (int part = 0; part < WIDTH; part++) {
        const int64 row = (turned ? index : own) + part;
        const int64 column = turned ? own : index;
        if (row < (turned ? end : inputs.rows) && is_stored(structure, row, column) && !(mirrored && row == column)) {
          const number a = conjugate_if(conjugate != structure.conjugate, element_of(inputs.a, structure, row, column));
          sums[part] = multiply_add(a, x_at(inputs, turned ? row : column), sums[part]);
        }
      }
      index += step;
    }
  }
}

// Leaves each thread's sums in shared memory, and returns the group's first output.
INLINE int64 work(SHARED number* gathered, const bool turned, Inputs inputs, Plan plan, int64 group) {
  const int lanes = 1 << plan.lane_bits;
  const int lines = THREADS >> plan.lane_bits;
  const int lane = THREAD & (lanes - 1);
  const int line = THREAD >> plan.lane_bits;
  const int64 split = group / plan.blocks;
  const int outputs = turned ? lines : lanes * WIDTH;
  const int64 first = (group - split * plan.blocks) * outputs;
  const int64 own = first + (turned ? line : lane * WIDTH);

  const Structure structure = inputs.structure;
  const int64 reach = GREATER(first - (turned ? structure.above : structure.below), 0);
  const int64 begin = reach / WIDTH * WIDTH + split * plan.split_length;
  const int64 last = LESSER(first + outputs + (turned ? structure.below : structure.above), turned ? inputs.rows : inputs.columns);

  number sums[WIDTH];
  UNROLLED for (int part = 0; part < WIDTH; part++) sums[part] = ZERO;
  if (own < (turned ? inputs.columns : inputs.rows)) {
    accumulate(sums, turned, inputs, own, begin + (turned ? lane * WIDTH : line), LESSER(begin + plan.split_length, last),
               turned ? lanes * WIDTH : lines);
  }
  if (turned) {
    UNROLLED for (int part = 1; part < WIDTH; part++) sums[0] = add(sums[0], sums[part]);
    gathered[lane * lines + line] = sums[0];
  } else {
    UNROLLED for (int part = 0; part < WIDTH; part++) gathered[THREAD * WIDTH + part] = sums[part];
  }
  return first;
}

#define PLAN(name) int64 name##_blocks, int64 name##_splits, int64 name##_length, int name##_lane_bits

KERNEL run(GRID, int stage, int64 rows, int64 columns, PLAN(straight), PLAN(turned), number alpha,
           VIEW(const storage, a), STRUCTURE(a), VIEW(const storage, x), number beta, VIEW(storage, y),
           GLOBAL number* partials) {
  AWAIT_TURN();
#define FOLD_LANES LESSER(THREADS, 32)
  DECLARE_SHARED(memory);
  SHARED number* const gathered = (SHARED number*)memory;
  const int64 length = STRAIGHT ? rows : columns;
  const Inputs inputs = {a + a_offset, STRUCTURE_OF(a), rows, columns, x + x_offset, x_row_stride, x_conjugate};
  const int64 straight_groups = straight_blocks * straight_splits;

  // Shared memory is filled with `terms` rows of `outputs` numbers, which are then added up.
  int64 first, part;
  int outputs, terms;
  if (stage == STAGE_FOLD) {
    outputs = FOLD_LANES;
    terms = THREADS / FOLD_LANES;
    first = GROUP * FOLD_LANES;
    part = 0;
    const int64 index = first + THREAD % FOLD_LANES;
    number sum = ZERO;
    for (int64 split = THREAD / FOLD_LANES; index < length && split < straight_splits + turned_splits; split += terms) {
      sum = add(sum, partials[split * length + index]);
    }
    gathered[THREAD] = sum;
  } else if (STRAIGHT && (!TURNED || GROUP < straight_groups)) {
    const Plan plan = {straight_blocks, straight_splits, straight_length, straight_lane_bits};
    first = work(gathered, false, inputs, plan, GROUP);
    outputs = WIDTH << straight_lane_bits;
    terms = THREADS >> straight_lane_bits;
    part = GROUP / straight_blocks;
  } else {
    const Plan plan = {turned_blocks, turned_splits, turned_length, turned_lane_bits};
    first = work(gathered, true, inputs, plan, GROUP - straight_groups);
    outputs = THREADS >> turned_lane_bits;
    terms = 1 << turned_lane_bits;
    part = straight_splits + (GROUP - straight_groups) / turned_blocks;
  }
  SYNCHRONIZE();

  for (int output = THREAD; output < outputs && first + output < length; output += THREADS) {
    number sum = gathered[output];
    for (int term = 1; term < terms; term++) sum = add(sum, gathered[term * outputs + output]);
    if (stage == STAGE_SUM_IN_PARTS) {
      partials[part * length + first + output] = sum;
    } else {
      blend_into(y + (y_offset + (first + output) * y_row_stride), alpha, sum, beta);
    }
  }
}
