// How gemm_hopper.cu stores a warp's sums by way of its tray in shared memory. They lie as
// tensor_result.h says.

#define TRAY_BYTES 4096

#if SENDS_BOXES

// The last box ends with the tile, and may repeat rows of the one before.
#define FIRST_ROW(box) LESSER((box) * BOX, BLOCK_ROWS - BOX)

// A lane's share of its warp's bias, fetched before the tile is multiplied: two rows of each box, or
// the lane's two columns.
struct BiasShare {
  float values[A_BOXES][2];

  INLINE BiasShare(const Finish* finish, int64 row, int64 column) {
    UNROLLED for (int box = 0; box < A_BOXES; box++) {
      UNROLLED for (int part = 0; part < 2; part++) {
        values[box][part] = bias_at(finish, row + FIRST_ROW(box) + THREAD % 32 * 2 + part, column + THREAD % 32 / 4 + 8 * part);
      }
    }
  }

  INLINE float at(int box, int block, int side, int row) const {
    return BIAS == BIAS_BY_ROW ? __shfl_sync(~0u, values[box][row], 4 * block + THREAD % 4) : values[0][side];
  }
};

// A warp hands its 16 columns to TMA, 64 rows at a time through two boxes in turn, so that the last
// are still on their way to memory while the next tile is multiplied.
INLINE void send_sums(const float* sums, float alpha, const BiasShare& bias, bits32 tray, const TensorMap* map, int row,
                      int column, int item) {
  const int lane = THREAD % 32;
  UNROLLED for (int box = 0; box < A_BOXES; box++) {
    const bits32 outbox = tray + box % 2 * (TRAY_BYTES / 2);
    if (lane == 0) AWAIT_BOXES(1);
    // After an odd number of boxes, a tile's first one follows the last of the tile before.
    if (lane == 0 && box == 0 && A_BOXES % 2 == 1) AWAIT_BOXES(0);
    __syncwarp();
    UNROLLED for (int block = 0; block < BOX / 8; block += 2) {
      bits32 pairs[4];
      UNROLLED for (int pair = 0; pair < 4; pair++) {
        float two[2];
        UNROLLED for (int part = 0; part < 2; part++) {
          const float sum = sums[4 * (FIRST_ROW(box) / 8 + block) + 2 * pair + part];
          two[part] = activate(HAS_BIAS ? fma(alpha, sum, bias.at(box, block + pair / 2, pair % 2, part)) : alpha * sum);
        }
        asm("cvt.rn." TYPE_NAME "x2.f32 %0, %1, %2;" : "=r"(pairs[pair]) : "f"(two[1]), "f"(two[0]));
      }
      const bits32 to = outbox + lane % 16 * 128 + ((block + lane / 16) ^ lane % 8) * 16;
      asm volatile("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(to), "r"(pairs[0]),
                   "r"(pairs[1]), "r"(pairs[2]), "r"(pairs[3]) : "memory");
    }
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
    __syncwarp();
    if (lane == 0) send_box(outbox, map, row + FIRST_ROW(box), column, item);
  }
}

#else

// The padding keeps the columns that half a warp writes in different banks.
#define TRAY_PITCH 40

// For a c of any alignment and structure. The warp turns 32 rows at a time in its tray, so that each
// lane has one row, and each access covers adjacent elements.
INLINE void finish_in_lines(const float* sums, float* tray, RESULT_TYPE* c, Structure structure, int64 m, int64 n,
                            int64 first_row, int64 first_column, const Finish* finish) {
  const int lane = THREAD % 32;
  _Pragma("unroll 1") for (int first = 0; first < ROW_BLOCKS; first += 4) {
    __syncwarp();
    // Only this part needs constant indices; unrolling the rest would overflow the instruction cache.
    UNROLLED for (int block = 0; block < ROW_BLOCKS; block++) {
      if (block / 4 * 4 != first) continue;
      UNROLLED for (int side = 0; side < 2; side++) {
        *(float2*)(tray + (8 * side + lane / 4) * TRAY_PITCH + block % 4 * 8 + lane % 4 * 2) =
            make_float2(SUM_AT(block, side, 0), SUM_AT(block, side, 1));
      }
    }
    __syncwarp();
    const int64 row = first_row + 8 * first + lane;
#define COLUMNS_BEFORE(column) ((1 << (int)GREATER(LESSER((column) - first_column, 16), 0)) - 1)
    const int stored =
        row < m ? COLUMNS_BEFORE(LESSER(row + structure.above + 1, n)) & ~COLUMNS_BEFORE(row - structure.below) : 0;
    RESULT_TYPE* const line = c + (row + first_column * structure.column_stride);
    if (!FUSED && stored == 0xffff && finish->beta == 0 && finish->alpha != 0) {
      RESULT_TYPE* to = line;
      UNROLLED for (int column = 0; column < 16; column++, to += structure.column_stride) {
        // The compiler would derive each address anew, in five instructions.
        asm("" : "+l"(to));
        __builtin_assume(__isGlobal(to));
        *to = RESULT_NARROW(finish->alpha * tray[column * TRAY_PITCH + lane]);
      }
      continue;
    }
    RESULT_TYPE old[16] = {};
    if (finish->beta != 0) {
      UNROLLED for (int column = 0; column < 16; column++) {
        if (stored & 1 << column) old[column] = line[column * structure.column_stride];
      }
    }
    UNROLLED for (int column = 0; column < 16; column++) {
      const RESULT_TYPE result = RESULT_NARROW(finished(finish, tray[column * TRAY_PITCH + lane], RESULT_WIDEN(old[column]),
                                                       bias_at(finish, row, first_column + column)));
      if (stored & 1 << column) line[column * structure.column_stride] = result;
    }
  }
}

#endif
