// The steps that the LU and Cholesky kernels share, so that they give the same bits.

#include "solver/division.h"

// A row that might become the pivot.
typedef struct {
  real size;
  int row;
} Candidate;

// A NaN counts as infinite, which keeps the order total and so the same for every thread.
INLINE real pivot_size(number value) { return fmin(abs1(value), (real)AS_FLOAT(0x7f800000)); }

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
INLINE int shuffle_xor(int word, int distance) {
  asm volatile("shfl.sync.bfly.b32 %0, %0, %1, 31, 0xffffffff;" : "+r"(word) : "r"(distance));
  return word;
}

INLINE real shuffle_xor_real(real value, int distance) {
#if IS_DOUBLE
  int low, high;
  asm("mov.b64 {%0, %1}, %2;" : "=r"(low), "=r"(high) : "d"(value));
  low = shuffle_xor(low, distance);
  high = shuffle_xor(high, distance);
  asm("mov.b64 %0, {%1, %2};" : "=d"(value) : "r"(low), "r"(high));
  return value;
#else
  return AS_FLOAT(shuffle_xor(AS_BITS(value), distance));
#endif
}

#else

#define WARP 1
#define shuffle_xor(word, distance) (word)
#define shuffle_xor_real(value, distance) (value)

#endif

// The pivot row among the candidates of LANES neighbouring threads. The whole group calls this, and
// passes a barrier before it does so again. `candidates` has room for each thread.
INLINE int pivot_row(Candidate* best, SHARED Candidate* candidates) {
  UNROLLED for (int distance = 1; distance < MIN(LANES, WARP); distance *= 2) {
    const real size = shuffle_xor_real(best->size, distance);
    keep_better(best, size, shuffle_xor(best->row, distance));
  }
#if LANES > WARP
  candidates[THREAD].size = best->size;
  candidates[THREAD].row = best->row;
  SYNCHRONIZE();
  for (int lane = 0; lane < LANES; lane += WARP) {
    SHARED const Candidate* const other = candidates + (THREAD / LANES * LANES + lane);
    keep_better(best, other->size, other->row);
  }
#endif
  return best->row;
}

// A zero pivot has only zeros below it, which dividing by one leaves as they are.
INLINE number nonzero_pivot(number pivot) { return is_zero(pivot) ? ONE : pivot; }

// Gives NaN if the matrix is not positive definite, and that then spreads over the rest of the item.
INLINE number root_of(number diagonal) {
  return make_number(real_of(diagonal) > 0 ? sqrt(real_of(diagonal)) : (real)AS_FLOAT(0x7fc00000), 0);
}

// LAPACK's info after a step that leaves this value on the diagonal.
INLINE int status_after(int status, int step, number diagonal) {
  const bool failed = CHOLESKY ? real_of(diagonal) != real_of(diagonal) : is_zero(diagonal);
  return status == 0 && failed ? step + 1 : status;
}

// Subtracts the product of the factors' elements in this element's row and in its column.
INLINE number eliminate(number element, number left, number above) {
  return multiply_add(negate(left), conjugate_if(CHOLESKY, above), element);
}
