// Stores what a warp has summed on tensor cores: ROW_BLOCKS blocks of 8 x 16, one below the other.
// Of each block, lane 4 * g + t holds rows 2 * t and 2 * t + 1 of column g, then of column g + 8.

#define SUM_AT(block, side, row) sums[4 * (block) + 2 * (side) + (row)]

// Stores whole packs. Returns false, with nothing stored, where alignment or an edge does not allow
// that.
INLINE bool store_aligned_blocks(const number* sums, GLOBAL RESULT_TYPE* c, Structure structure, int64 m, int64 n,
                                  int64 first_row, int64 first_column, const Epilogue* epilogue) {
  const int quarter = THREAD % 4;
  const bool off_diagonal = first_row + 8 * ROW_BLOCKS - 1 - first_column < structure.below &&
                            first_column + 15 - first_row < structure.above;
  // A thread stores VECTOR rows at once: its own pair, or in 16 bits also a neighbour's pair, so that
  // four lanes fill a whole 32-byte sector.
#define VECTOR (RESULT_IS_NARROW ? 4 : 2)
#define BLOCKS_PER_STORE (VECTOR == 4 ? 2 : 1)
#if C_ALIGNED && !IS_COMPLEX
  if (off_diagonal && (m % VECTOR == 0 || first_row + 8 * ROW_BLOCKS <= m)) {
    const int rows = (int)MIN(m - first_row, 8 * ROW_BLOCKS);
    UNROLLED for (int side = 0; side < 2; side++) {
      const int64 column = first_column + 8 * side + THREAD % 32 / 4;
      GLOBAL RESULT_TYPE* const line = c + (first_row + column * structure.column_stride);
      const int rows_here = column < n ? rows : 0;
#if WIDENED
      UNROLLED for (int block = 0; block < ROW_BLOCKS; block++) {
        const int row = 8 * block + 2 * quarter;
        if (row < rows_here) {
          GLOBAL float2* const to = (GLOBAL float2*)(line + row);
          float2 pair = {0, 0};
          if (epilogue->beta != 0) pair = *to;
          pair.x = apply_epilogue(epilogue, SUM_AT(block, side, 0), pair.x, first_row + row, column);
          pair.y = apply_epilogue(epilogue, SUM_AT(block, side, 1), pair.y, first_row + row + 1, column);
          *to = pair;
        }
      }
#else
#define BLOCKS_IN_FLIGHT MIN(ROW_BLOCKS, 8)
      UNROLLED for (int first = 0; first < ROW_BLOCKS; first += BLOCKS_IN_FLIGHT) {
        Pack pairs[BLOCKS_IN_FLIGHT];
        UNROLLED for (int block = 0; block < BLOCKS_IN_FLIGHT; block++) {
          if (first + block >= ROW_BLOCKS) break;
          const int row = 8 * (first + block) + 2 * quarter;
          pairs[block] = epilogue->beta != 0 && row < rows_here ? load_global(line + row, 2) : zero_pack();
        }
        UNROLLED for (int block = 0; block < BLOCKS_IN_FLIGHT; block++) {
          if (first + block >= ROW_BLOCKS) break;
          UNROLLED for (int part = 0; part < 2; part++) {
            const int64 own_row = first_row + 8 * (first + block) + 2 * quarter + part;
            const number old = widen(AT(pairs[block], part));
            SET(pairs[block], part, narrow(apply_epilogue(epilogue, SUM_AT(first + block, side, part), old, own_row, column)));
          }
        }
        UNROLLED for (int block = 0; block < BLOCKS_IN_FLIGHT; block += BLOCKS_PER_STORE) {
          if (first + block >= ROW_BLOCKS) break;
          Pack pack = pairs[block];
          int row = 8 * (first + block) + 2 * quarter;
#if STORAGE_BYTES == 2
          const bool odd = quarter % 2;
          const bits32 upper = pairs[block].words[0];
          const bits32 lower = pairs[block + 1].words[0];
          bits32 traded = odd ? upper : lower;
          asm volatile("shfl.sync.bfly.b32 %0, %0, 1, 31, -1;" : "+r"(traded));
          pack.words[0] = odd ? traded : upper;
          pack.words[1] = odd ? lower : traded;
          row += odd ? 6 : 0;
#endif
          if (row < rows_here) store_global(line + row, VECTOR, pack);
        }
      }
#endif
    }
    return true;
  }
#endif
  return false;
}

// The padding keeps the columns that half a warp writes in different banks.
#define STORE_PITCH 40

typedef struct __attribute__((aligned(MIN(2 * sizeof(number), 16)))) {
  number upper, lower;
} Pair;

INLINE void synchronize_warp(void) { asm volatile("bar.warp.sync -1;" ::: "memory"); }

// The stores for a c of any alignment and structure. The warp transposes 32 rows at a time in a buffer
// of 16 columns, so that each lane has one row and the accesses coalesce.
INLINE void store_through_buffer(const number* sums, SHARED number* buffer, GLOBAL RESULT_TYPE* c, Structure structure,
                                 int64 m, int64 n, int64 first_row, int64 first_column, const Epilogue* epilogue) {
  const int lane = THREAD % 32;
  const bool hermitian = IS_COMPLEX && structure.kind == KIND_HERMITIAN;
  _Pragma("unroll 1") for (int first = 0; first < ROW_BLOCKS; first += 4) {
    synchronize_warp();
    // Only this part needs constant indices; unrolling the rest would overflow the instruction cache.
    UNROLLED for (int block = 0; block < ROW_BLOCKS; block++) {
      if (block / 4 * 4 != first) continue;
      UNROLLED for (int side = 0; side < 2; side++) {
        const Pair pair = {SUM_AT(block, side, 0), SUM_AT(block, side, 1)};
        *(SHARED Pair*)(buffer + (8 * side + lane / 4) * STORE_PITCH + block % 4 * 8 + lane % 4 * 2) = pair;
      }
    }
    synchronize_warp();
    const int64 row = first_row + 8 * first + lane;
    const bool has_row = row < m && (ROW_BLOCKS % 4 == 0 || first + lane / 8 < ROW_BLOCKS);
#define COLUMNS_BEFORE(column) ((1 << (int)MAX(MIN((column) - first_column, 16), 0)) - 1)
    const int stored = has_row ? COLUMNS_BEFORE(MIN(row + structure.above + 1, n)) & ~COLUMNS_BEFORE(row - structure.below) : 0;
    GLOBAL RESULT_TYPE* const line = c + (row + first_column * structure.column_stride);
    if (!FUSED && !hermitian && is_zero(epilogue->beta) && !is_zero(epilogue->alpha)) {
      GLOBAL RESULT_TYPE* to = line;
      UNROLLED for (int column = 0; column < 16; column++, to += structure.column_stride) {
#ifdef __CUDA_ARCH__
        // Without this the compiler recomputes each address, in five instructions.
        asm("" : "+l"(to));
        __builtin_assume(__isGlobal(to));
#endif
        const RESULT_TYPE result = RESULT_NARROW(multiply_add(epilogue->alpha, buffer[column * STORE_PITCH + lane], ZERO));
        if (stored & 1 << column) *to = result;
      }
      continue;
    }
    // The compiler cannot move a load ahead of a store that may alias it, so several come first.
#define COLUMNS_IN_FLIGHT (64 / (int)sizeof(number))
    _Pragma("unroll 1") for (int start = 0; start < 16; start += COLUMNS_IN_FLIGHT) {
      RESULT_TYPE old[COLUMNS_IN_FLIGHT];
      UNROLLED for (int index = 0; index < COLUMNS_IN_FLIGHT; index++) {
        const bool reads = !is_zero(epilogue->beta) && stored & 1 << (start + index);
        old[index] = reads ? line[(start + index) * structure.column_stride] : RESULT_NARROW(ZERO);
      }
      UNROLLED for (int index = 0; index < COLUMNS_IN_FLIGHT; index++) {
        const int column = start + index;
        number result = apply_epilogue(epilogue, buffer[column * STORE_PITCH + lane], RESULT_WIDEN(old[index]), row, first_column + column);
        if (hermitian && row == first_column + column) result = make_number(real_of(result), 0);
        if (stored & 1 << column) line[column * structure.column_stride] = RESULT_NARROW(result);
      }
    }
  }
}
