// The steps that all LU and Cholesky kernels take alike, so that they give the same bits.

#include "division.h"

// A row that might become the pivot.
typedef struct {
  real size;
  int row;
} Candidate;

// A NaN counts as infinite, which keeps the order total and so the same for every thread.
INLINE real pivot_size(number value) {
  const real size = IS_COMPLEX ? fabs(real_of(value)) + fabs(imaginary_of(value)) : fabs(real_of(value));
  return fmin(size, (real)AS_FLOAT(0x7f800000));
}

INLINE void keep_better(Candidate* best, real size, int row) {
  const real own_size = best->size;
  const int own_row = best->row;
  const bool stays = (own_size > size) | ((own_size == size) & (own_row < row));
  best->size = stays ? own_size : size;
  best->row = stays ? own_row : row;
}

#if COMPUTE_CAPABILITY >= 70 && THREADS % 32 == 0

#define WARP 32

// The value of the lane whose number differs by an exclusive or with the distance.
INLINE int word_across(int word, int distance) {
  asm volatile("shfl.sync.bfly.b32 %0, %0, %1, 31, 0xffffffff;" : "+r"(word) : "r"(distance));
  return word;
}

INLINE real real_across(real value, int distance) {
#if IS_DOUBLE
  int low, high;
  asm("mov.b64 {%0, %1}, %2;" : "=r"(low), "=r"(high) : "d"(value));
  low = word_across(low, distance);
  high = word_across(high, distance);
  asm("mov.b64 %0, {%1, %2};" : "=d"(value) : "r"(low), "r"(high));
  return value;
#else
  return AS_FLOAT(word_across(AS_BITS(value), distance));
#endif
}

#else

#define WARP 1
#define word_across(word, distance) (word)
#define real_across(value, distance) (value)

#endif

// The best row of LANES neighbouring threads. The whole group calls this, and passes a barrier
// before it does so again. The board has a place for each thread.
INLINE int pivot_row(Candidate* best, SHARED Candidate* board) {
  UNROLLED for (int distance = 1; distance < LESSER(LANES, WARP); distance *= 2) {
    const real size = real_across(best->size, distance);
    keep_better(best, size, word_across(best->row, distance));
  }
#if LANES > WARP
  board[THREAD].size = best->size;
  board[THREAD].row = best->row;
  SYNCHRONIZE();
  for (int lane = 0; lane < LANES; lane += WARP) {
    SHARED const Candidate* const other = board + (THREAD / LANES * LANES + lane);
    keep_better(best, other->size, other->row);
  }
#endif
  return best->row;
}

// Below a zero pivot lie only zeros, which stay as they are.
INLINE number nonzero_pivot(number pivot) { return is_zero(pivot) ? ONE : pivot; }

// A NaN marks a minor that is not positive, and spreads over the rest of its item.
INLINE number root_of(number diagonal) {
  return make_number(real_of(diagonal) > 0 ? sqrt(real_of(diagonal)) : (real)AS_FLOAT(0x7fc00000), 0);
}

// The status after a step that leaves this on the diagonal.
INLINE int status_after(int status, int step, number diagonal) {
  const bool failed = CHOLESKY ? real_of(diagonal) != real_of(diagonal) : is_zero(diagonal);
  return status == 0 && failed ? step + 1 : status;
}

// Takes one term off an element, given the factor in its row and the one in its column.
INLINE number eliminate(number element, number left, number above) {
  return multiply_add(negate(left), conjugate_if(CHOLESKY, above), element);
}
