// Solves a * x = b for a triangle in any storage, by forward substitution in blocks of BLOCK rows. An
// upper triangle is indexed in reverse, which makes it a lower one.
//
// If CHAINED, each block has its own group, which polls for the earlier blocks of the solution. A group
// takes its block's index from an atomic counter, so it only waits for groups that have already
// started. Otherwise one group solves the blocks in order, which assumes nothing about how groups are
// scheduled or when they see each other's writes.

#include "solver/division.h"

#define SLICES (THREADS / BLOCK)
#define COLUMNS_PER_THREAD (BLOCK / SLICES)
#define COMPONENTS (IS_COMPLEX ? 2 : 1)
#define INDEX(index) (upper ? size - 1 - (index) : (index))

#if IS_DOUBLE
typedef int64 word;
#else
typedef int word;
#endif

typedef union {
  number value;
  word words[COMPONENTS];
} Words;

// The solution is published with its bits inverted, in workspace that starts as zeros. So a word that
// is not zero is ready, and no flag is needed. The one NaN that inverts to zero is stored as another
// NaN.
INLINE void publish(GLOBAL volatile word* solution, int64 index, number value) {
  Words bits;
  bits.value = value;
  UNROLLED for (int part = 0; part < COMPONENTS; part++) {
    solution[index * COMPONENTS + part] = ~bits.words[part] == 0 ? 1 : ~bits.words[part];
  }
}

INLINE number await_value(GLOBAL volatile word* solution, int64 index, bool back_off) {
  Words bits;
  UNROLLED for (int part = 0; part < COMPONENTS; part++) {
    word inverted = solution[index * COMPONENTS + part];
#if CHAINED
    while (inverted == 0) {
      // Groups that are several blocks behind back off, so that the next group polls without
      // contention.
      if (back_off) asm volatile("nanosleep.u32 400;");
      inverted = solution[index * COMPONENTS + part];
    }
#endif
    bits.words[part] = ~inverted;
  }
  return bits.value;
}

// Broadcasts one row's value to the threads of all rows of the block.
INLINE number broadcast(SHARED number* slots, number value, int from) {
#if CHAINED
  union {
    number value;
    bits32 words[sizeof(number) / 4];
  } bits;
  bits.value = value;
  UNROLLED for (int part = 0; part < sizeof(number) / 4; part++) {
    asm volatile("shfl.sync.idx.b32 %0, %0, %1, 31, -1;" : "+r"(bits.words[part]) : "r"(from));
  }
  return bits.value;
#else
  if (THREAD == from) slots[from] = value;
  SYNCHRONIZE();
  return slots[from];
#endif
}

// Solves a diagonal block, of which each thread has a row from the column `nearest` on. Returns what is left
// of the row's right-hand side, which is still to be divided by its own diagonal.
INLINE number substitute(number rest, SHARED const number* row, int nearest, int lane, const Divisor* divisor, bool is_unit,
                         bool is_ordinary, SHARED number* slots) {
  UNROLLED_ON_GPU for (int column = 0; column < BLOCK; column++) {
    const number element = negate(row[column * BLOCK]);
    const number quotient = is_ordinary ? make_number(divide_ordinary(real_of(rest), divisor), 0) : is_unit ? rest : divide(rest, divisor);
    const number value = broadcast(slots, quotient, column);
    if (column < lane && column >= nearest) rest = multiply_add(element, value, rest);
  }
  return rest;
}

KERNEL run(GRID, int64 size, int upper, VIEW(const storage, a), STRUCTURE(a), VIEW(storage, x), GLOBAL word* workspace) {
  WAIT_FOR_PREVIOUS_KERNEL();
  DECLARE_SHARED(memory);
  SHARED number* const diagonal = (SHARED number*)memory;
  SHARED number* const shared_sums = diagonal + BLOCK * BLOCK;
  SHARED number* const shared_x = shared_sums + THREADS;
  GLOBAL volatile word* const solution = workspace + 4;
  GLOBAL const storage* const matrix = a + a_offset;
  const Structure structure = STRUCTURE_OF(a);
  const int64 band = upper ? a_above : a_below;
  const int lane = THREAD % BLOCK;
  const int slice = THREAD / BLOCK;

#if CHAINED
  SHARED int* const block_index = (SHARED int*)(shared_x + 2 * BLOCK);
  if (THREAD == 0) *block_index = ATOMIC_INCREMENT((GLOBAL int*)workspace);
  SYNCHRONIZE();
  const int64 first = (int64)*block_index * BLOCK;
#else
  for (int64 first = 0; first < size; first += BLOCK)
#endif
  {
    const int64 row = first + lane;
#define IS_USED(column) (row < size && (column) <= row && row - (column) <= band)
    for (int column = slice; column < BLOCK; column += SLICES) {
      diagonal[column * BLOCK + lane] =
          IS_USED(first + column) ? element_of(matrix, structure, INDEX(row), INDEX(first + column)) : ONE;
    }
    GLOBAL storage* const own_x = x + (x_offset + INDEX(MIN(row, size - 1)) * x_row_stride);
    number rest = slice == 0 && row < size ? widen(*own_x) : ZERO;
    SYNCHRONIZE();
    Divisor divisor;
    set_divisor(&divisor, diagonal[lane * BLOCK + lane]);

    int buffer = 0;
    for (int64 block = MAX(first - band, 0) / BLOCK * BLOCK; block < first; block += BLOCK, buffer ^= BLOCK) {
      storage elements[COLUMNS_PER_THREAD];
      UNROLLED for (int part = 0; part < COLUMNS_PER_THREAD; part++) {
        const int64 column = block + slice * COLUMNS_PER_THREAD + part;
        if (IS_USED(column)) elements[part] = matrix[position_of(structure, INDEX(row), INDEX(column))];
      }
      if (slice == 0) shared_x[buffer + lane] = await_value(solution, block + lane, first - block > 2 * BLOCK);
      SYNCHRONIZE();
      UNROLLED for (int part = 0; part < COLUMNS_PER_THREAD; part++) {
        if (IS_USED(block + slice * COLUMNS_PER_THREAD + part)) {
          const number element = conjugate_if(a_conjugate, widen(elements[part]));
          rest = multiply_add(negate(element), shared_x[buffer + slice * COLUMNS_PER_THREAD + part], rest);
        }
      }
    }
    shared_sums[THREAD] = rest;
    SYNCHRONIZE();
    if (CHAINED && slice != 0) return;

    if (slice == 0) {
      UNROLLED for (int other = 1; other < SLICES; other++) rest = add(rest, shared_sums[other * BLOCK + lane]);
    }
    const int nearest = row < size ? (int)MAX(lane - band, 0) : BLOCK;
    const bool is_unit = a_kind == KIND_UNIT_DIAGONAL;
    number left;
    int is_right = 0;
#if CHAINED && !IS_COMPLEX
    // Each division waits for the one before, and the care for extreme values is half of that wait. So the
    // block is solved without it, and again only if it would have changed a quotient.
    left = substitute(rest, diagonal + lane, nearest, lane, &divisor, is_unit, true, shared_x);
    is_right = AS_BITS64((double)divide_ordinary(left, &divisor)) == AS_BITS64((double)(is_unit ? left : divide(left, &divisor)));
    asm volatile("{ .reg .pred p; setp.ne.s32 p, %0, 0; vote.sync.all.pred p, p, -1; selp.s32 %0, 1, 0, p; }" : "+r"(is_right));
#endif
    if (!is_right) left = substitute(rest, diagonal + lane, nearest, lane, &divisor, is_unit, false, shared_x);
    const number solved = is_unit ? left : divide(left, &divisor);
    if (slice == 0 && row < size) {
      publish(solution, row, solved);
      *own_x = narrow(solved);
    }
#if !CHAINED
    // A thread reads back only the values that it published itself.
    SYNCHRONIZE();
#endif
  }
}
