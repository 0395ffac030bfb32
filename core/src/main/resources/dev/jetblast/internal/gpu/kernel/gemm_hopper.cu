// GEMM on Hopper in 16 bits or TF32. Persistent blocks walk the tiles of c. One thread keeps a ring of
// STAGES slices of the depth filled through TMA, running ahead into the next tile, while one or two
// warpgroups multiply 64 columns each. The blocks of a cluster lie side by side and so need the same
// slice of a: each fetches a part of it for all. TMA reads zeros past the edges of an operand.
// A thin operand fills only the first lines of its boxes; the others give sums that are not stored.
//
// PTX's left operand is our b, so that a thread's neighbouring sums are adjacent in column-major c.
// Split inputs come as two planes, the leading pieces and the rest, which TMA takes for two items.

#include "gemm_common.h"
#include "tensor_result.h"
#include "hopper.cuh"
#include "hopper_result.cuh"

#define SLICE (128 / STORAGE_BYTES)
#define PLANES (MULTIPLICATION == MULTIPLICATION_SPLIT_IN_TWO ? 2 : 1)
#define PLANE_BYTES ((A_BOXES + CONSUMERS) * BOX_BYTES)
#define STAGE_BYTES (PLANES * PLANE_BYTES)
#define TRAY(warp) (STAGES * STAGE_BYTES + (warp) * TRAY_BYTES)
#define FULL(stage) (ring + TRAY(4 * CONSUMERS) + 16 * (stage))
#define EMPTY(stage) (FULL(stage) + 8)

// A place in the ring, and the parity of the round that it is in.
struct Cursor {
  int stage = 0, parity = 0;

  INLINE void advance() {
    parity ^= stage == STAGES - 1;
    stage = stage == STAGES - 1 ? 0 : stage + 1;
  }
};

// Starts the four products of a slice. Their depths are 32 bytes along a line or 16 lines apart,
// counted in units of 16 bytes.
template <int adds>
INLINE void start_slice(float* sums, int64 left, int64 right) {
  start_product<adds, !B_ALONG_DEPTH, !A_ALONG_DEPTH>(sums, left, right);
  UNROLLED for (int step = 1; step < 4; step++) {
    start_product<1, !B_ALONG_DEPTH, !A_ALONG_DEPTH>(sums, left + step * (B_ALONG_DEPTH ? 2 : 128),
                                                     right + step * (A_ALONG_DEPTH ? 2 : 128));
  }
}

// The compiler does not know that the tensor cores write the sums only by the time of a wait.
INLINE void settle(float* sums) {
  UNROLLED for (int sum = 0; sum < 4 * ROW_BLOCKS; sum++) asm volatile("" : "+f"(sums[sum])::"memory");
}

extern "C" __global__ __launch_bounds__(THREADS, 1) __cluster_dims__(CLUSTER) void run(
    GEMM_PARAMETERS, int64 tiles, int a_lines, int b_lines,
    const __grid_constant__ TensorMap a_map, const __grid_constant__ TensorMap b_map
#if SENDS_BOXES
    , const __grid_constant__ TensorMap c_map
#endif
) {
  // The swizzle is a function of the address, and repeats every 1024 bytes.
  extern __shared__ __align__(1024) char memory[];
  const bits32 ring = SHARED_ADDRESS(memory);
  const int rank = blockIdx.x % CLUSTER;
  const int slices = (int)CEILING(k, SLICE);

  if (THREAD < STAGES) {
    create_barrier(FULL(THREAD), 1);
    create_barrier(EMPTY(THREAD), 4 * CONSUMERS * CLUSTER);
    asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory");
  }
  if (THREAD == 128 * CONSUMERS) {
    prefetch_map(&a_map);
    prefetch_map(&b_map);
  }
  synchronize_cluster();
  AWAIT_TURN();

#define FOR_EACH_TILE for (int64 index = blockIdx.x / CLUSTER; index < tiles; index += gridDim.x / CLUSTER)
  Cursor cursor;
  if (THREAD >= 128 * CONSUMERS) {
    if (CONSUMERS > 1) asm volatile("setmaxnreg.dec.sync.aligned.u32 40;");
    if (THREAD == 128 * CONSUMERS) {
      FOR_EACH_TILE {
        const Tile tile = tile_of(index, tiles_down, tiles_across);
        if (!is_needed(tile, c_below, c_above)) continue;
        const int a_item = a_item_stride == 0 ? 0 : (int)tile.item * PLANES;
        const int b_item = b_item_stride == 0 ? 0 : (int)tile.item * PLANES;
        for (int depth = 0; depth < slices * SLICE; depth += SLICE, cursor.advance()) {
          await_barrier(EMPTY(cursor.stage), cursor.parity ^ 1);
          arrive_expecting(FULL(cursor.stage), PLANES * (A_BOXES * a_lines + CONSUMERS * b_lines) * 128);
          UNROLLED for (int plane = 0; plane < PLANES; plane++) {
            const bits32 buffer = ring + cursor.stage * STAGE_BYTES + plane * PLANE_BYTES;
            UNROLLED for (int first = 0; first < A_BOXES; first += CLUSTER) {
              const int box = first + rank;
              if (box >= A_BOXES) break;
              const int row = (int)tile.row + box * BOX;
              fetch_box(buffer + box * BOX_BYTES, &a_map, A_ALONG_DEPTH ? depth : row, A_ALONG_DEPTH ? row : depth,
                        a_item + plane, FULL(cursor.stage), CLUSTER);
            }
            UNROLLED for (int box = 0; box < CONSUMERS; box++) {
              const int column = (int)tile.column + (rank * CONSUMERS + box) * BOX;
              fetch_box(buffer + (A_BOXES + box) * BOX_BYTES, &b_map, B_ALONG_DEPTH ? depth : column,
                        B_ALONG_DEPTH ? column : depth, b_item + plane, FULL(cursor.stage), 1);
            }
          }
        }
      }
    }
    __syncwarp();
  } else {
    if (CONSUMERS > 1) asm volatile("setmaxnreg.inc.sync.aligned.u32 232;");
    FOR_EACH_TILE {
      const Tile tile = tile_of(index, tiles_down, tiles_across);
      if (!is_needed(tile, c_below, c_above)) continue;
      float sums[4 * ROW_BLOCKS];
      UNROLLED for (int sum = 0; sum < 4 * ROW_BLOCKS; sum++) sums[sum] = 0;

      const int64 column = tile.column + rank * CONSUMERS * BOX + THREAD / 32 * 16;
      const Finish finish = FINISH_OF(SCALAR_OF(alpha, tile.item), SCALAR_OF(beta, tile.item), tile.item, m, n);
#if SENDS_BOXES
      const BiasShare bias_share(&finish, tile.row, column);
#endif

#define RELEASE(stage) if (THREAD % 32 < CLUSTER) arrive_at(EMPTY(stage), THREAD % 32)
      int previous = 0;
      for (int slice = 0; slice < slices; slice++, cursor.advance()) {
        const bits32 buffer = ring + cursor.stage * STAGE_BYTES;
        const int64 left = describe(buffer + (A_BOXES + THREAD / 128) * BOX_BYTES);
        const int64 right = describe(buffer);
        await_barrier(FULL(cursor.stage), cursor.parity);
        asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
#if PLANES == 2
        // Tensor cores truncate their sums, so they get the small terms first, and one slice alone.
        float product[4 * ROW_BLOCKS];
        start_slice<0>(product, left + PLANE_BYTES / 16, right);
        start_slice<1>(product, left, right + PLANE_BYTES / 16);
        start_slice<1>(product, left, right);
        asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;" ::: "memory");
        RELEASE(cursor.stage);
        settle(product);
        UNROLLED for (int sum = 0; sum < 4 * ROW_BLOCKS; sum++) sums[sum] += product[sum];
#else
        // A slice is released one step late, so that the tensor cores always have the next one queued.
        start_slice<1>(sums, left, right);
        asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 1;" ::: "memory");
        if (slice > 0) RELEASE(previous);
        previous = cursor.stage;
#endif
      }
#if PLANES == 1
      asm volatile("wgmma.wait_group.sync.aligned 0;" ::: "memory");
      RELEASE(previous);
      settle(sums);
#endif

#if SENDS_BOXES
      send_sums(sums, alpha, bias_share, ring + TRAY(THREAD / 32), &c_map, (int)tile.row, (int)column, (int)tile.item);
#else
      const Structure structure = STRUCTURE_OF(c);
      if (!finish_aligned_blocks(sums, ITEM(c, tile.item), structure, m, n, tile.row, column, &finish)) {
        finish_in_lines(sums, (float*)(memory + TRAY(THREAD / 32)), ITEM(c, tile.item), structure, m, n, tile.row, column, &finish);
      }
#endif
    }
    if (SENDS_BOXES) AWAIT_BOXES(0);
  }
  // A block must outlive the arrivals that others send it.
  if (CLUSTER > 1) synchronize_cluster();
}
