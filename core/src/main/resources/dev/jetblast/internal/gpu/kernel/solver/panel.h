// What the kernels for panels share. A panel has at most WIDTH columns, and a thread keeps whole rows of
// it in registers.
//
// Registers cannot be indexed by data, and unrolling every step would overflow the instruction cache. So
// only the chunks of CHUNK columns are unrolled. Within a chunk, each step works on the first register
// and then rotates the chunk's registers by one, so the finished columns gather at its end.

#define LANES 1
#include "solver/factoring.h"

#define CHUNK 8
#define FOR_CHUNKS UNROLLED_ON_GPU for (int chunk = 0; chunk < WIDTH; chunk += CHUNK)
#define TURNS MAX(MIN(columns - chunk, CHUNK), 0)
#define FOR_TURNS _Pragma("unroll 1") for (int turn = 0; turn < TURNS; turn++)
#define FOR_OWN_ROWS UNROLLED_ON_GPU for (int own = 0; own < ROWS; own++)
#define FOR_COLUMNS_FROM(first) UNROLLED_ON_GPU for (int column = 0; column < WIDTH; column++) if (column >= (first))

// Whether a register after the chunk's first holds a column that is still to be factored.
#define IS_PENDING(column) ((column) >= chunk + CHUNK || (column) - chunk + turn < CHUNK)

#define ELEMENT(row, column) matrix[(row) * a_row_stride + (column) * a_column_stride]

#if IS_LU
#define PANEL_OUTPUTS VIEW(int64, steps), VIEW(int64, status)
#elif CHOLESKY
#define PANEL_OUTPUTS VIEW(int64, status)
#else
#define PANEL_OUTPUTS VIEW(storage, steps)
#endif
#define PANEL_PARAMETERS int64 rows, int columns, int64 first, VIEW(storage, a), PANEL_OUTPUTS

INLINE void rotate_chunk(number* row, int chunk) {
  const number finished = row[chunk];
  UNROLLED for (int index = 0; index < CHUNK - 1; index++) row[chunk + index] = row[chunk + index + 1];
  row[chunk + CHUNK - 1] = finished;
}

// A chunk that has had fewer steps than columns turns on until its registers are back in place.
#define FOR_IDLE_TURNS _Pragma("unroll 1") for (int turn = TURNS; turn > 0 && turn < CHUNK; turn++)

// Moves the first `count` elements of a row. The others are loaded as zeros.
INLINE void load_row(number* values, GLOBAL const storage* element, int64 stride, int count) {
  FOR_COLUMNS_FROM(0) {
    values[column] = column < count ? *element : ZERO;
    element += stride;
  }
}

INLINE void store_row(const number* values, GLOBAL storage* element, int64 stride, int count) {
  FOR_COLUMNS_FROM(0) {
    if (column < count) *element = values[column];
    element += stride;
  }
}

// An earlier panel's failure stays.
INLINE void report(GLOBAL int64* status, int64 first, int own) {
  if (first == 0 || (own != 0 && *status == 0)) *status = own == 0 ? 0 : first + own;
}

// A panel of LU or QR has one group, or on Hopper a cluster of GROUPS, which read each other's shared
// memory.
#if GROUPS > 1

#define PANEL_KERNEL extern "C" __global__ __launch_bounds__(THREADS, 1) __cluster_dims__(GROUPS) void
#define SYNCHRONIZE_PANEL() asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory")

INLINE const void* in_group(const void* own, int rank) {
  bits64 address;
  asm("mapa.u64 %0, %1, %2;" : "=l"(address) : "l"((bits64)own), "r"(rank));
  return (const void*)address;
}

#else

#define PANEL_KERNEL KERNEL
#define SYNCHRONIZE_PANEL() SYNCHRONIZE()
#define in_group(own, rank) (own)

#endif

// The choice of a pivot among all threads of a group. `candidates` has room for each thread and for
// SECTIONS more. The group must pass a barrier before it chooses again.
#define CHOOSES_IN_WARPS (COMPUTE_CAPABILITY >= 90 && THREADS % 32 == 0)
#if CHOOSES_IN_WARPS

INLINE int warp_maximum(int value) {
  asm volatile("redux.sync.max.s32 %0, %0, 0xffffffff;" : "+r"(value));
  return value;
}

INLINE int warp_sum(int value) {
  asm volatile("redux.sync.add.s32 %0, %0, 0xffffffff;" : "+r"(value));
  return value;
}

// The upper 31 bits of an absolute value, which order those as far as they differ.
INLINE int leading_word(real size) {
#if IS_DOUBLE
  return (int)(AS_BITS64(size) >> 32) & 0x7fffffff;
#else
  return (int)AS_BITS(size) & 0x7fffffff;
#endif
}

// Sizes are -1 or at least 0, so their bits are ordered like integers.
INLINE void choose_in_warp(Candidate* best) {
#if IS_DOUBLE
  const int high = (int)(AS_BITS64(best->size) >> 32), low = (int)((bits32)AS_BITS64(best->size) ^ 0x80000000u);
  const int best_high = warp_maximum(high);
  const int best_low = warp_maximum(high == best_high ? low : -0x7fffffff - 1);
  const bool wins = high == best_high && low == best_low;
  best->size = AS_DOUBLE((bits64)(bits32)best_high << 32 | ((bits32)best_low ^ 0x80000000u));
#else
  const int bits = (int)AS_BITS(best->size), best_bits = warp_maximum(bits);
  const bool wins = bits == best_bits;
  best->size = AS_FLOAT((bits32)best_bits);
#endif
  best->row = -warp_maximum(wins ? -best->row : -0x7fffffff);
}

INLINE void choose_among(Candidate* best, SHARED const Candidate* candidates, int count) {
  best->size = candidates[THREAD % 32 % count].size;
  best->row = candidates[THREAD % 32 % count].row;
  choose_in_warp(best);
}

INLINE void choose_in_group(Candidate* best, SHARED Candidate* candidates) {
  choose_in_warp(best);
  if (THREAD % 32 == 0) candidates[THREAD / 32] = *best;
  SYNCHRONIZE();
  if (THREADS > 32) choose_among(best, candidates, THREADS / 32);
}

#else

INLINE void choose_among(Candidate* best, SHARED const Candidate* candidates, int count) {
  UNROLLED_ON_GPU for (int index = 0; index < count; index++) keep_better(best, candidates[index].size, candidates[index].row);
}

INLINE void choose_in_group(Candidate* best, SHARED Candidate* candidates) {
  candidates[THREAD].size = best->size;
  candidates[THREAD].row = best->row;
  SYNCHRONIZE();
  if (THREAD < SECTIONS) {
    choose_among(best, candidates + THREAD * (THREADS / SECTIONS), THREADS / SECTIONS);
    candidates[THREADS + THREAD].size = best->size;
    candidates[THREADS + THREAD].row = best->row;
  }
  SYNCHRONIZE();
  choose_among(best, candidates + THREADS, SECTIONS);
}

#endif

// Adds up each thread's number for each column, as far as SLICES sums for each. The numbers are in
// TERM(column, thread), and the sums go to sums[slice * WIDTH + column].
#define SLICES (THREADS / WIDTH)
#define TERM(column, thread) terms[(column) * (THREADS + 1) + (thread)]

INLINE void add_terms(SHARED const number* terms, SHARED number* sums, int first_column) {
  SYNCHRONIZE();
  const int column = THREAD % WIDTH, start = THREAD / WIDTH * WIDTH;
  number even = ZERO, odd = ZERO;
  if (column >= first_column) {
    UNROLLED_ON_GPU for (int index = 0; index < WIDTH; index += 2) {
      even = add(even, TERM(column, start + index));
      odd = add(odd, TERM(column, start + index + 1));
    }
  }
  sums[THREAD] = add(even, odd);
  SYNCHRONIZE();
}

INLINE number total_of(SHARED const number* sums, int column) {
  number total = sums[column];
  UNROLLED_ON_GPU for (int slice = 1; slice < SLICES; slice++) total = add(total, sums[slice * WIDTH + column]);
  return total;
}
