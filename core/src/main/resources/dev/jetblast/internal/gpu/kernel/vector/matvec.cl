// y = alpha * op(a) * x + beta * y for a column-major matrix. Neighbouring threads always read down a
// column, so that loads coalesce. With SUMS_ROWS, groups sum along rows, for a * x; with SUMS_COLUMNS,
// along columns, for transpose(a) * x. A symmetric matrix needs both. A thread has DEPTH loads in
// flight.
//
// A long sum is split among groups, whose partial results a second launch adds in a fixed order. Going
// through partial results also allows y to be x.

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

// Adds this thread's share of a sum to sums[0 .. WIDTH). `own` is the thread's column if transposed,
// and else its first row. The other index runs from `index` up to `end`.
INLINE void accumulate(number* sums, const bool transposed, Inputs inputs, int64 own, int64 index, int64 end, int step) {
  const Structure structure = inputs.structure;
  const bool mirrored = SUMS_ROWS && SUMS_COLUMNS && transposed;
  const int conjugate = structure.conjugate != (mirrored && structure.kind == KIND_HERMITIAN);

  // For indices from `lowest` to `highest`, whole packs are stored and avoid a unit or symmetric
  // diagonal.
  const int64 below = structure.below - (structure.kind != KIND_PLAIN && structure.below == 0);
  const int64 above = structure.above - (structure.kind != KIND_PLAIN && structure.above == 0);
  const int64 lowest = transposed ? own - above : own + WIDTH - 1 - below;
  const int64 highest = transposed ? MIN(own + below + 1, end) - WIDTH
                               : own + WIDTH <= inputs.rows ? MIN(own + above, end - 1) : -1;

  while (index < end) {
    if (index >= lowest && index + (DEPTH - 1) * step <= highest) {
      Pack a_packs[DEPTH];
      Pack x_packs[DEPTH];
      UNROLLED for (int pass = 0; pass < DEPTH; pass++) {
        const int64 at = index + pass * step;
        const int64 column = transposed ? own : at;
        const int64 line = PACKED ? position_of(structure, 0, column) : column * structure.column_stride;
        a_packs[pass] = load_global(inputs.a + (line + (transposed ? at : own)), WIDTH);
        x_packs[pass] = load_global(inputs.x + at * inputs.x_stride, transposed ? WIDTH : 1);
      }
      UNROLLED for (int pass = 0; pass < DEPTH; pass++) {
        UNROLLED for (int part = 0; part < WIDTH; part++) {
          const number x = conjugate_if(inputs.x_conjugate, widen(AT(x_packs[pass], transposed ? part : 0)));
          sums[part] = multiply_add(conjugate_if(conjugate, widen(AT(a_packs[pass], part))), x, sums[part]);
        }
      }
      index += DEPTH * step;
    } else {
      UNROLLED for (int part = 0; part < WIDTH; part++) {
        const int64 row = (transposed ? index : own) + part;
        const int64 column = transposed ? own : index;
        if (row < (transposed ? end : inputs.rows) && is_stored(structure, row, column) && !(mirrored && row == column)) {
          const number a = conjugate_if(conjugate != structure.conjugate, element_of(inputs.a, structure, row, column));
          sums[part] = multiply_add(a, x_at(inputs, transposed ? row : column), sums[part]);
        }
      }
      index += step;
    }
  }
}

// Leaves each thread's sums in shared memory, and returns the group's first output.
INLINE int64 sum_block(SHARED number* shared_sums, const bool transposed, Inputs inputs, Plan plan, int64 group) {
  const int lanes = 1 << plan.lane_bits;
  const int lines = THREADS >> plan.lane_bits;
  const int lane = THREAD & (lanes - 1);
  const int line = THREAD >> plan.lane_bits;
  const int64 split = group / plan.blocks;
  const int outputs = transposed ? lines : lanes * WIDTH;
  const int64 first = (group - split * plan.blocks) * outputs;
  const int64 own = first + (transposed ? line : lane * WIDTH);

  const Structure structure = inputs.structure;
  const int64 reach = MAX(first - (transposed ? structure.above : structure.below), 0);
  const int64 begin = reach / WIDTH * WIDTH + split * plan.split_length;
  const int64 last = MIN(first + outputs + (transposed ? structure.below : structure.above), transposed ? inputs.rows : inputs.columns);

  number sums[WIDTH];
  UNROLLED for (int part = 0; part < WIDTH; part++) sums[part] = ZERO;
  if (own < (transposed ? inputs.columns : inputs.rows)) {
    accumulate(sums, transposed, inputs, own, begin + (transposed ? lane * WIDTH : line), MIN(begin + plan.split_length, last),
               transposed ? lanes * WIDTH : lines);
  }
  if (transposed) {
    UNROLLED for (int part = 1; part < WIDTH; part++) sums[0] = add(sums[0], sums[part]);
    shared_sums[lane * lines + line] = sums[0];
  } else {
    UNROLLED for (int part = 0; part < WIDTH; part++) shared_sums[THREAD * WIDTH + part] = sums[part];
  }
  return first;
}

#define PLAN(name) int64 name##_blocks, int64 name##_splits, int64 name##_length, int name##_lane_bits

KERNEL run(GRID, int stage, int64 rows, int64 columns, PLAN(by_rows), PLAN(by_columns), number alpha,
           VIEW(const storage, a), STRUCTURE(a), VIEW(const storage, x), number beta, VIEW(storage, y),
           GLOBAL number* partials) {
  WAIT_FOR_PREVIOUS_KERNEL();
#define REDUCE_LANES MIN(THREADS, 32)
  DECLARE_SHARED(memory);
  SHARED number* const shared_sums = (SHARED number*)memory;
  const int64 length = SUMS_ROWS ? rows : columns;
  const Inputs inputs = {a + a_offset, STRUCTURE_OF(a), rows, columns, x + x_offset, x_row_stride, x_conjugate};
  const int64 row_groups = by_rows_blocks * by_rows_splits;

  // Shared memory is filled with `terms` rows of `outputs` numbers, which are then added up.
  int64 first, part;
  int outputs, terms;
  if (stage == STAGE_SECOND_PASS) {
    outputs = REDUCE_LANES;
    terms = THREADS / REDUCE_LANES;
    first = GROUP * REDUCE_LANES;
    part = 0;
    const int64 index = first + THREAD % REDUCE_LANES;
    number sum = ZERO;
    for (int64 split = THREAD / REDUCE_LANES; index < length && split < by_rows_splits + by_columns_splits; split += terms) {
      sum = add(sum, partials[split * length + index]);
    }
    shared_sums[THREAD] = sum;
  } else if (SUMS_ROWS && (!SUMS_COLUMNS || GROUP < row_groups)) {
    const Plan plan = {by_rows_blocks, by_rows_splits, by_rows_length, by_rows_lane_bits};
    first = sum_block(shared_sums, false, inputs, plan, GROUP);
    outputs = WIDTH << by_rows_lane_bits;
    terms = THREADS >> by_rows_lane_bits;
    part = GROUP / by_rows_blocks;
  } else {
    const Plan plan = {by_columns_blocks, by_columns_splits, by_columns_length, by_columns_lane_bits};
    first = sum_block(shared_sums, true, inputs, plan, GROUP - row_groups);
    outputs = THREADS >> by_columns_lane_bits;
    terms = 1 << by_columns_lane_bits;
    part = by_rows_splits + (GROUP - row_groups) / by_columns_blocks;
  }
  SYNCHRONIZE();

  for (int output = THREAD; output < outputs && first + output < length; output += THREADS) {
    number sum = shared_sums[output];
    for (int term = 1; term < terms; term++) sum = add(sum, shared_sums[term * outputs + output]);
    if (stage == STAGE_FIRST_PASS) {
      partials[part * length + first + output] = sum;
    } else {
      blend_into(y + (y_offset + (first + output) * y_row_stride), alpha, sum, beta);
    }
  }
}
