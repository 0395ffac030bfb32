// The stores of gemm_hopper.cu through TMA. Each warp passes its sums through its own buffer in shared memory.
// tensor_result.h describes which lane holds which sum.

#define STORE_BUFFER_BYTES 4096

#if TMA_STORE

// The last box ends with the tile, and may repeat rows of the one before.
#define FIRST_ROW(box) MIN((box) * BOX, BLOCK_ROWS - BOX)

// A lane's share of its warp's bias, fetched before the tile is multiplied: two rows of each box, or
// the lane's two columns.
struct BiasFragment {
  float values[A_BOXES][2];

  INLINE BiasFragment(const Epilogue* epilogue, int64 row, int64 column) {
    UNROLLED for (int box = 0; box < A_BOXES; box++) {
      UNROLLED for (int part = 0; part < 2; part++) {
        values[box][part] = bias_at(epilogue, row + FIRST_ROW(box) + THREAD % 32 * 2 + part, column + THREAD % 32 / 4 + 8 * part);
      }
    }
  }

  INLINE float at(int box, int block, int side, int row) const {
    return BIAS == BIAS_BY_ROW ? __shfl_sync(~0u, values[box][row], 4 * block + THREAD % 4) : values[0][side];
  }
};

// A warp stores its 16 columns through TMA, 64 rows at a time. It alternates between the two halves of
// its buffer, so that the last stores overlap the next tile's multiplications.
INLINE void store_through_tma(const float* sums, float alpha, const Epilogue* epilogue, const BiasFragment& bias, bits32 buffer,
                              const TensorMap* map, int row, int column, int item) {
  const int lane = THREAD % 32;
  UNROLLED for (int box = 0; box < A_BOXES; box++) {
    const bits32 box_buffer = buffer + box % 2 * (STORE_BUFFER_BYTES / 2);
    if (lane == 0) TMA_STORE_WAIT(1);
    // With an odd number of boxes, a tile's first box reuses the half that the previous tile's last box
    // is in.
    if (lane == 0 && box == 0 && A_BOXES % 2 == 1) TMA_STORE_WAIT(0);
    __syncwarp();
    UNROLLED for (int block = 0; block < BOX / 8; block += 2) {
      bits32 pairs[4];
      UNROLLED for (int pair = 0; pair < 4; pair++) {
        float two[2];
        UNROLLED for (int part = 0; part < 2; part++) {
          const float sum = sums[4 * (FIRST_ROW(box) / 8 + block) + 2 * pair + part];
          const int own_row = row + FIRST_ROW(box) + 8 * (block + pair / 2) + lane % 4 * 2 + part;
          const float own_bias = HAS_BIAS ? bias.at(box, block + pair / 2, pair % 2, part) : 0;
          two[part] = apply_formula(epilogue, alpha * sum, own_bias, own_row, column + lane / 4 + 8 * (pair % 2));
        }
        asm("cvt.rn." TYPE_NAME "x2.f32 %0, %1, %2;" : "=r"(pairs[pair]) : "f"(two[1]), "f"(two[0]));
      }
      const bits32 to = box_buffer + lane % 16 * 128 + ((block + lane / 16) ^ lane % 8) * 16;
      asm volatile("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(to), "r"(pairs[0]),
                   "r"(pairs[1]), "r"(pairs[2]), "r"(pairs[3]) : "memory");
    }
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
    __syncwarp();
    if (lane == 0) tma_store(box_buffer, map, row + FIRST_ROW(box), column, item);
  }
}

#endif
