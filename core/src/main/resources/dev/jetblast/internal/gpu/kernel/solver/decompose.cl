// The frame of every decomposition: a group loads its items into cells, runs PROGRAM on them, and
// stores the results. ProgramText.java writes PROGRAM from the method's one description, in the macros
// below. DecompositionCode.java lists the SIZES, the SLOTS of an item, and the INPUTS and OUTPUTS.
//
// An item has LANES threads. Its cells lie in shared memory if the size is EXACT, and else in a
// workspace. With IN_REGISTERS only its operands pass through there, and PROGRAM has variables for the
// rest. All of these do the same arithmetic in the same order.

#define ITEMS (THREADS / LANES)

#if EXACT
#define MEMORY SHARED
#else
#define MEMORY GLOBAL
#endif

#if ON_GPU
#define LOOP_HINT
#else
// Intel's compiler for CPUs would vectorise the longer sums, which changes their order.
#define LOOP_HINT _Pragma("clang loop vectorize(disable) unroll(disable)")
#endif

#include "nvidia.h"
#include "solver/decompose_lanes.h"
#include "solver/decompose_numbers.h"

// The macros of PROGRAM.

#define CELL_IN(memory, slot, part, row, column) (memory)[slot##_start + (column) * slot##_pitch + (part) * slot##_rows + (row)]
#define CELL(slot, part, row, column) CELL_IN(cells, slot, part, row, column)

#define FOR(index, first, end) LOOP_HINT for (int index = (first); index < (end); index++)
// All threads take equally many turns, since PoCL miscompiles a loop between barriers in which they do not.
#define FOR_OWN(index, first, end)                                                                   \
  LOOP_HINT for (int index##_round = (first), index = index##_round + lane; index##_round < (end); \
                             index##_round += LANES, index += LANES) if (LANES == 1 || index < (end))
#define FOR_SEVERAL(index, end, step) _Pragma("unroll 1") for (; index + (step) <= (end); index += (step))
#define FOR_ROLLED(index, first, end) _Pragma("unroll 1") for (int index = (first); index < (end); index++)

// The pairs of columns whose numbers add up to one sum, modulo n, are disjoint.
#define PAIRS_WITH(sum) ((size_n - 1 + (sum) % 2) / 2)
#define FIND_PAIR(low, high, sum, pair)                                               \
  const int down = ((sum) + 1) / 2 - 1 - (pair), up = (sum) / 2 + 1 + (pair);         \
  const int left = down < 0 ? down + size_n : down, right = up < size_n ? up : up - size_n; \
  const int low = MIN(left, right), high = MAX(left, right)

#define SWAP(length, own, partner) \
  FOR_OWN(place, 0, length) {      \
    const real displaced = own;    \
    own = partner;                 \
    partner = displaced;           \
  }
#define SWAP_ROWS(slot, part, row, other) SWAP(slot##_columns, CELL(slot, part, row, place), CELL(slot, part, other, place))
#define SWAP_COLUMNS(slot, part, column, other) SWAP(slot##_rows, CELL(slot, part, place, column), CELL(slot, part, place, other))

#include "solver/decompose_operands.h"

#define TYPE_OF_NUMBER storage
#define TYPE_OF_REAL real
#define TYPE_OF_INDEX int64
#define TYPE_OF_STATUS int64
#define PARTS_OF_NUMBER (1 + IS_COMPLEX)
#define PARTS_OF_REAL 1
#define PARTS_OF_INDEX 1
#define INPUT_PARAMETER(slot, kind, packed, by_columns) , VIEW(const storage, slot##_in)
#define OUTPUT_PARAMETER(slot, kind, packed, by_columns) , VIEW(TYPE_OF_##kind, slot##_out)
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
#define LAYOUT_PARAMETERS , GLOBAL real *workspace, int item_pitch, int parts SIZES(SIZE_PARAMETER)
#endif

KERNEL run(GRID, int64 first_item, int64 end_item, real parameter, int keeps_failures
           INPUTS(INPUT_PARAMETER) OUTPUTS(OUTPUT_PARAMETER) LAYOUT_PARAMETERS) {
  WAIT_FOR_PREVIOUS_KERNEL();
  DECLARE_SHARED(memory);
#if EXACT
  SIZES(DECLARE_SIZE)
  const int item_pitch = ITEM_PITCH, parts = PARTS;
  SHARED real* const group_cells = (SHARED real*)memory;
  SHARED int* const words = (SHARED int*)(group_cells + ITEMS * item_pitch);
#else
  GLOBAL real* const group_cells = workspace + GROUP * item_pitch;
  SHARED int* const words = (SHARED int*)memory;
#endif
  int cells_so_far = 0;
  SLOTS(DECLARE_SLOT)
  const int64 group_item = first_item + GROUP * ITEMS;
  const int items = ITEMS == 1 ? 1 : (int)MIN(end_item - group_item, ITEMS);
  const int lane = (bits32)THREAD % LANES;
  MEMORY real* const cells = group_cells + (bits32)THREAD / LANES * item_pitch;

  INPUTS(LOAD)
  FINISH_LOADS();
  SYNCHRONIZE_GROUP();
  PROGRAM
  SYNCHRONIZE_GROUP();
  OUTPUTS(STORE)
}
