// The frame of every decomposition: a group loads its items into cells, runs PROGRAM on them, and
// stores the results. ProgramText.java writes PROGRAM from the method's one description, in the macros
// below. DecompositionCode.java lists the SIZES, the SLOTS of an item, and the INPUTS and OUTPUTS.
//
// An item has LANES threads. Its cells lie in shared memory if the size is EXACT, and else in a
// workspace. With IN_REGISTERS its one thread works on a private copy. All of these do the same
// arithmetic in the same order.

#define ITEMS (THREADS / LANES)

#if EXACT
#define MEMORY SHARED
#else
#define MEMORY GLOBAL
#endif

#if THREADS == 1
#define SYNCHRONIZE_GROUP()
#elif defined(__OPENCL_VERSION__) && !EXACT
#define SYNCHRONIZE_GROUP() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#else
#define SYNCHRONIZE_GROUP() SYNCHRONIZE()
#endif

#if LANES == 1
#define SYNCHRONIZE_ITEM()
#else
#define SYNCHRONIZE_ITEM() SYNCHRONIZE_GROUP()
#endif

// The macros of PROGRAM.

#define CELL_IN(memory, slot, part, row, column) (memory)[slot##_start + (column) * slot##_pitch + (part) * slot##_rows + (row)]
#define CELL(slot, part, row, column) CELL_IN(cells, slot, part, row, column)

#if IN_REGISTERS
#define LOOP_HINT UNROLLED
#elif ON_GPU
#define LOOP_HINT
#else
// Intel's compiler for CPUs would vectorise the longer sums, which changes their order.
#define LOOP_HINT _Pragma("clang loop vectorize(disable) unroll(disable)")
#endif
#define FOR(index, first, end) LOOP_HINT for (int index = (first); index < (end); index++)
// All threads take equally many turns, since PoCL miscompiles a loop between barriers in which they do not.
#define FOR_OWN(index, first, end)                                                                   \
  LOOP_HINT for (int index##_round = (first), index = index##_round + lane; index##_round < (end); \
                             index##_round += LANES, index += LANES) if (LANES == 1 || index < (end))
#define FOR_SEVERAL(index, end, step) _Pragma("unroll 1") for (; index + (step) <= (end); index += (step))
#define FOR_TURNS(index, most) _Pragma("unroll 1") for (int index = 0; index < (most); index++)

// The pairs of columns whose numbers add up to one sum, modulo n, are disjoint.
#define PAIRS_WITH(sum) ((size_n - 1 + (sum) % 2) / 2)
#define FIND_PAIR(low, high, sum, pair)                                               \
  const int down = ((sum) + 1) / 2 - 1 - (pair), up = (sum) / 2 + 1 + (pair);         \
  const int left = down < 0 ? down + size_n : down, right = up < size_n ? up : up - size_n; \
  const int low = MIN(left, right), high = MAX(left, right)

// Registers cannot be indexed by data, so there each line that might be the pivot's is tried.
#if IN_REGISTERS
#define FOR_CHOSEN(other, line) FOR(other, (line) + 1, size_n)
#define IS_CHOSEN(other, line) (CELL(slot_pivots, 0, line, 0) == (real)(other))
#else
#define FOR_CHOSEN(other, line) const int other = (int)CELL(slot_pivots, 0, line, 0);
#define IS_CHOSEN(other, line) true
#endif
#define SWAP(line, length, own, partner)                                  \
  {                                                                       \
    FOR_CHOSEN(other, line) FOR_OWN(place, 0, length) {                   \
      const real own_value = own, partner_value = partner;                \
      own = IS_CHOSEN(other, line) ? partner_value : own_value;           \
      partner = IS_CHOSEN(other, line) ? own_value : partner_value;       \
    }                                                                     \
  }
#define SWAP_ROWS(slot, part, row) SWAP(row, slot##_columns, CELL(slot, part, row, place), CELL(slot, part, other, place))
#define SWAP_COLUMNS(slot, part, column) SWAP(column, slot##_rows, CELL(slot, part, place, column), CELL(slot, part, place, other))

INLINE real binade(real value) {
#if IS_DOUBLE
  return AS_DOUBLE(AS_BITS64(value) & (bits64)0x7ff << 52);
#else
  return AS_FLOAT(AS_BITS(value) & 0x7f800000u);
#endif
}

// Items that share barriers must leave a loop together. So must those on a CPU, since PoCL ends the loop
// too early for some threads otherwise. All threads of an item give the same answer.
INLINE bool any_item(bool own, SHARED int* vote) {
#if (LANES > 1 || !ON_GPU) && ITEMS > 1
  if (THREAD == 0) *vote = 0;
  SYNCHRONIZE();
  if (own && THREAD % LANES == 0) ATOMIC_INCREMENT(vote);
  SYNCHRONIZE();
  own = *vote > 0;
  SYNCHRONIZE();
#endif
  return own;
}

// Moving the operands. Neighbouring threads take adjacent elements, through all items of the group.
// Past the end of the batch they load its last item again, and store nothing.

#define FOR_ELEMENTS(slot, view, ACTION)                                                                 \
  _Pragma("unroll 4") for (int index = THREAD; index < ITEMS * slot##_rows * slot##_columns; index += THREADS) { \
    const bits32 rows = MAX(slot##_rows, 1), columns = MAX(slot##_columns, 1);                           \
    const bits32 member = ITEMS == 1 ? 0 : index / (rows * columns), place = index - member * rows * columns; \
    const bool by_columns = view##_row_stride == 1;                                                      \
    const int row = by_columns ? place % rows : place / columns;                                         \
    const int column = by_columns ? place / rows : place % columns;                                      \
    const int64 item = MIN(group_item + member, end_item - 1);                                           \
    const int64 position = row * view##_row_stride + column * view##_column_stride;                      \
    MEMORY real* const cell = &CELL_IN(group_cells + member * item_pitch, slot, 0, row, column);         \
    ACTION                                                                                               \
  }

#define LOAD(slot, kind)                                                                       \
  FOR_ELEMENTS(slot, slot##_in, {                                                              \
    const number value = conjugate_if(slot##_in_conjugate, ITEM(slot##_in, item)[position]);   \
    cell[0] = real_of(value);                                                                  \
    if (IS_COMPLEX) cell[slot##_rows] = imaginary_of(value);                                   \
  })

#define TYPE_OF_NUMBER storage
#define TYPE_OF_REAL real
#define TYPE_OF_INDEX int64
#define TYPE_OF_STATUS int64
#define PARTS_OF_NUMBER (1 + IS_COMPLEX)
#define PARTS_OF_REAL 1
#define PARTS_OF_INDEX 1
#define PARTS_OF_STATUS 1
#define STORE_NUMBER(target, rows) target = make_number(cell[0], IS_COMPLEX ? cell[rows] : 0)
#define STORE_REAL(target, rows) target = cell[0]
#define STORE_INDEX(target, rows) target = (int)cell[0]
#define STORE_STATUS(target, rows) \
  if (cell[0] != 0 || !keeps_failures) target = (int)cell[0]

#define STORE(slot, kind)                                                                     \
  FOR_ELEMENTS(slot, slot##_out, {                                                            \
    if (group_item + member < end_item) STORE_##kind(ITEM(slot##_out, item)[position], slot##_rows); \
  })

#define COPY(slot, kind, from, to)                                              \
  FOR(column, 0, slot##_columns) FOR(place, 0, slot##_rows * PARTS_OF_##kind) { \
    CELL_IN(to, slot, 0, place, column) = CELL_IN(from, slot, 0, place, column); \
  }
#define TO_REGISTERS(slot, kind) COPY(slot, kind, item_cells, cells)
#define FROM_REGISTERS(slot, kind) COPY(slot, kind, cells, item_cells)

#define INPUT_PARAMETER(slot, kind) , VIEW(const storage, slot##_in)
#define OUTPUT_PARAMETER(slot, kind) , VIEW(TYPE_OF_##kind, slot##_out)
// The slots follow each other as in Layout.java.
#define DECLARE_SLOT(slot, kind, rows, columns)                                                   \
  const int slot##_rows = rows, slot##_columns = columns, slot##_pitch = rows * PARTS_OF_##kind | 1; \
  const int slot##_start = cells_so_far;                                                          \
  cells_so_far += slot##_pitch * columns;
#if EXACT
#define LAYOUT_PARAMETERS
#define DECLARE_SIZE(name, value) const int name = value;
#else
#define SIZE_PARAMETER(name, value) , int name
#define LAYOUT_PARAMETERS , GLOBAL real *workspace, int item_pitch SIZES(SIZE_PARAMETER)
#endif

KERNEL run(GRID, int64 first_item, int64 end_item, real parameter, int keeps_failures
           INPUTS(INPUT_PARAMETER) OUTPUTS(OUTPUT_PARAMETER) LAYOUT_PARAMETERS) {
  WAIT_FOR_PREVIOUS_KERNEL();
  DECLARE_SHARED(memory);
  SHARED int* const vote = (SHARED int*)memory;
#if EXACT
  SIZES(DECLARE_SIZE)
  const int item_pitch = ITEM_PITCH;
  SHARED real* const group_cells = (SHARED real*)(memory + 1);
#else
  GLOBAL real* const group_cells = workspace + GROUP * item_pitch;
#endif
  int cells_so_far = 0;
  SLOTS(DECLARE_SLOT)
  const int64 group_item = first_item + GROUP * ITEMS;
  const int lane = LANES == 1 ? 0 : THREAD % LANES;
  MEMORY real* const item_cells = group_cells + THREAD / LANES * item_pitch;

  INPUTS(LOAD)
  SYNCHRONIZE_GROUP();
#if IN_REGISTERS
  real cells[ITEM_PITCH];
  INPUTS(TO_REGISTERS)
  PROGRAM
  OUTPUTS(FROM_REGISTERS)
#else
  MEMORY real* const cells = item_cells;
  PROGRAM
#endif
  SYNCHRONIZE_GROUP();
  OUTPUTS(STORE)
}
