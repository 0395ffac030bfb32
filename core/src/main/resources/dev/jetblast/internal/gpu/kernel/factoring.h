// The steps that all LU and Cholesky kernels take alike, so that they give the same bits.

// A row that might become the pivot.
typedef struct {
  real size;
  int row;
} Candidate;

INLINE Candidate no_candidate(void) {
  const Candidate none = {-1, 0};
  return none;
}

// A NaN counts as infinite, which keeps the order total and so the same for every thread.
INLINE Candidate candidate_of(number value, int row) {
  const real size = IS_COMPLEX ? fabs(real_of(value)) + fabs(imaginary_of(value)) : fabs(real_of(value));
  const Candidate candidate = {fmin(size, (real)AS_FLOAT(0x7f800000)), row};
  return candidate;
}

INLINE Candidate better(Candidate one, Candidate other) {
  const bool wins = (one.size > other.size) | ((one.size == other.size) & (one.row < other.row));
  const Candidate winner = {wins ? one.size : other.size, wins ? one.row : other.row};
  return winner;
}

#if COMPUTE_CAPABILITY >= 70 && THREADS % 32 == 0

#define WARP 32

INLINE int word_across(int word, int distance) {
  asm volatile("shfl.sync.bfly.b32 %0, %0, %1, 31, 0xffffffff;" : "+r"(word) : "r"(distance));
  return word;
}

// The candidate of the lane whose number differs by an exclusive or with the distance.
INLINE Candidate across(Candidate own, int distance) {
#if IS_DOUBLE
  int low, high;
  asm("mov.b64 {%0, %1}, %2;" : "=r"(low), "=r"(high) : "d"(own.size));
  low = word_across(low, distance);
  high = word_across(high, distance);
  asm("mov.b64 %0, {%1, %2};" : "=d"(own.size) : "r"(low), "r"(high));
#else
  own.size = AS_FLOAT(word_across(AS_BITS(own.size), distance));
#endif
  own.row = word_across(own.row, distance);
  return own;
}

#else

#define WARP 1
#define across(own, distance) (own)

#endif

// The best row of LANES neighbouring threads. The whole group calls this, and passes a barrier
// before it does so again. The board has a place for each thread.
INLINE int pivot_row(Candidate best, SHARED Candidate* board) {
  UNROLLED for (int distance = 1; distance < LESSER(LANES, WARP); distance *= 2) {
    best = better(best, across(best, distance));
  }
#if LANES > WARP
  board[THREAD] = best;
  SYNCHRONIZE();
  for (int lane = 0; lane < LANES; lane += WARP) best = better(best, board[THREAD / LANES * LANES + lane]);
#endif
  return best.row;
}

// Below a zero pivot lie only zeros, which stay as they are.
INLINE Divisor pivot_divisor(number pivot) { return divisor_of(is_zero(pivot) ? ONE : pivot); }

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
