// 16-bit GEMM on Hopper. Blocks are persistent and walk the tiles of c. One thread keeps a ring of
// STAGES slices of the depth filled through TMA, running ahead into the next tile, while two
// warpgroups multiply 64 columns each. The blocks of a cluster lie side by side and so need the same
// slice of a: each fetches a part of it for all. TMA reads zeros past the edges of an operand.
//
// PTX's left operand is our b, so that a thread's neighbouring sums are adjacent in column-major c.

#define BOX 64
#define BOX_BYTES (BOX * BOX * 2)
#define CONSUMERS 2
#define A_BOXES (BLOCK_ROWS / BOX)
#define STAGE_BYTES ((A_BOXES + CONSUMERS) * BOX_BYTES)
#define OUTBOX_BYTES (16 * BOX * 2)
#define OUTBOX(warp, which) (ring + STAGES * STAGE_BYTES + (2 * (warp) + (which)) * OUTBOX_BYTES)
#define FULL(stage) (OUTBOX(4 * CONSUMERS, 0) + 16 * (stage))
#define EMPTY(stage) (FULL(stage) + 8)

// A place in the ring, and the parity of the round that it is in.
struct Cursor {
  int stage = 0, parity = 0;

  INLINE void advance() {
    parity ^= stage == STAGES - 1;
    stage = stage == STAGES - 1 ? 0 : stage + 1;
  }
};

// A warp hands its 16 columns to TMA, 64 rows at a time through two boxes in turn, so that the last
// are still on their way to memory while the next tile is multiplied.
INLINE void send_sums(const float* sums, float alpha, bits32 ring, const TensorMap* map, int row, int column, int item) {
  const int lane = THREAD % 32;
  UNROLLED for (int box = 0; box < BLOCK_ROWS / BOX; box++) {
    const bits32 outbox = OUTBOX(THREAD / 32, box % 2);
    if (lane == 0) AWAIT_BOXES(1);
    __syncwarp();
    UNROLLED for (int block = 0; block < BOX / 8; block += 2) {
      bits32 pairs[4];
      UNROLLED for (int pair = 0; pair < 4; pair++) {
        const float* const two = sums + 4 * (box * BOX / 8 + block) + 2 * pair;
        asm("cvt.rn." PTX_TYPE "x2.f32 %0, %1, %2;" : "=r"(pairs[pair]) : "f"(alpha * two[1]), "f"(alpha * two[0]));
      }
      const bits32 to = outbox + lane % 16 * 128 + ((block + lane / 16) ^ lane % 8) * 16;
      asm volatile("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(to), "r"(pairs[0]),
                   "r"(pairs[1]), "r"(pairs[2]), "r"(pairs[3]) : "memory");
    }
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
    __syncwarp();
    if (lane == 0) send_box(outbox, map, row + box * BOX, column, item);
  }
}

extern "C" __global__ __launch_bounds__(THREADS, 1) __cluster_dims__(CLUSTER) void run(
    GEMM_PARAMETERS, int64 tiles, const __grid_constant__ TensorMap a_map, const __grid_constant__ TensorMap b_map
#if SENDS_BOXES
    , const __grid_constant__ TensorMap c_map
#endif
) {
  // The swizzle is a function of the address, and repeats every 1024 bytes.
  extern __shared__ __align__(1024) char memory[];
  const bits32 ring = SHARED_ADDRESS(memory);
  const int rank = blockIdx.x % CLUSTER;
  const int slices = (int)CEILING(k, BOX);

  if (THREAD < STAGES) {
    create_barrier(FULL(THREAD), 1);
    create_barrier(EMPTY(THREAD), 4 * CONSUMERS * CLUSTER);
    asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory");
  }
  synchronize_cluster();

#define FOR_EACH_TILE for (int64 index = blockIdx.x / CLUSTER; index < tiles; index += gridDim.x / CLUSTER)
  Cursor cursor;
  if (THREAD >= 128 * CONSUMERS) {
    asm volatile("setmaxnreg.dec.sync.aligned.u32 40;");
    if (THREAD == 128 * CONSUMERS) {
      FOR_EACH_TILE {
        const Tile tile = tile_of(index, tiles_down, tiles_across);
        if (!is_needed(tile, c_below, c_above)) continue;
        const int a_item = a_item_stride == 0 ? 0 : (int)tile.item;
        const int b_item = b_item_stride == 0 ? 0 : (int)tile.item;
        for (int depth = 0; depth < slices * BOX; depth += BOX, cursor.advance()) {
          const bits32 buffer = ring + cursor.stage * STAGE_BYTES;
          await_barrier(EMPTY(cursor.stage), cursor.parity ^ 1);
          arrive_expecting(FULL(cursor.stage), STAGE_BYTES);
          UNROLLED for (int part = 0; part < A_BOXES / CLUSTER; part++) {
            const int box = rank * (A_BOXES / CLUSTER) + part;
            const int row = (int)tile.row + box * BOX;
            fetch_box(buffer + box * BOX_BYTES, &a_map, A_ALONG_DEPTH ? depth : row, A_ALONG_DEPTH ? row : depth, a_item,
                      FULL(cursor.stage), CLUSTER);
          }
          UNROLLED for (int box = 0; box < CONSUMERS; box++) {
            const int column = (int)tile.column + (rank * CONSUMERS + box) * BOX;
            fetch_box(buffer + (A_BOXES + box) * BOX_BYTES, &b_map, B_ALONG_DEPTH ? depth : column,
                      B_ALONG_DEPTH ? column : depth, b_item, FULL(cursor.stage), 1);
          }
        }
      }
    }
    __syncwarp();
  } else {
    asm volatile("setmaxnreg.inc.sync.aligned.u32 232;");
    FOR_EACH_TILE {
      const Tile tile = tile_of(index, tiles_down, tiles_across);
      if (!is_needed(tile, c_below, c_above)) continue;
      float sums[4 * ROW_BLOCKS];
      UNROLLED for (int sum = 0; sum < 4 * ROW_BLOCKS; sum++) sums[sum] = 0;

      // A slice is released one step late, so that the tensor cores always have the next one queued.
      int previous = 0;
      for (int slice = 0; slice < slices; slice++, cursor.advance()) {
        const bits32 buffer = ring + cursor.stage * STAGE_BYTES;
        const int64 left = describe(buffer + (A_BOXES + THREAD / 128) * BOX_BYTES);
        const int64 right = describe(buffer);
        await_barrier(FULL(cursor.stage), cursor.parity);
        asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
        UNROLLED for (int step = 0; step < BOX / 16; step++) {
          // Sixteen depths are 32 bytes along a line or 16 lines, counted in units of 16 bytes.
          start_product<!B_ALONG_DEPTH, !A_ALONG_DEPTH>(sums, left + step * (B_ALONG_DEPTH ? 2 : 128),
                                                        right + step * (A_ALONG_DEPTH ? 2 : 128));
        }
        asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 1;" ::: "memory");
        if (slice > 0 && THREAD % 32 < CLUSTER) arrive_at(EMPTY(previous), THREAD % 32);
        previous = cursor.stage;
      }
      asm volatile("wgmma.wait_group.sync.aligned 0;" ::: "memory");
      if (THREAD % 32 < CLUSTER) arrive_at(EMPTY(previous), THREAD % 32);
      // The compiler does not know that the sums were written only now.
      UNROLLED for (int sum = 0; sum < 4 * ROW_BLOCKS; sum++) asm volatile("" : "+f"(sums[sum])::"memory");

      const int64 column = tile.column + rank * CONSUMERS * BOX + THREAD / 32 * 16;
#if SENDS_BOXES
      send_sums(sums, alpha, ring, &c_map, (int)tile.row, (int)column, (int)tile.item);
#else
      const Structure structure = STRUCTURE_OF(c);
      finish_blocks(sums, ITEM(c, tile.item), structure, m, n, tile.row, column, SCALAR_OF(alpha, tile.item),
                    SCALAR_OF(beta, tile.item));
#endif
    }
    if (SENDS_BOXES) AWAIT_BOXES(0);
  }
  // A block must outlive the arrivals that others send it.
  if (CLUSTER > 1) synchronize_cluster();
}
