// Warp-specialised, persistent GEMM for Hopper, in 16 bits or TF32. One producer thread fills a
// pipeline of STAGES slices of the depth through TMA, and runs ahead into the next tile. One or two
// consumer warpgroups multiply 64 columns each with wgmma. The blocks of a cluster have adjacent
// columns and so need the same slice of a: each loads a part of it and multicasts that. TMA reads zeros
// past the edges of an operand. An operand with fewer than 64 lines fills only the start of its boxes;
// the rest gives sums that are not stored.
//
// PTX's left operand is our b, so that a thread's neighbouring sums are adjacent in column-major c. For
// 3xTF32 each input comes as two planes, the high and the low parts, which TMA addresses as two items.

#include "product/gemm_common.h"
#include "product/tensor_result.h"
#include "product/hopper.cuh"
#include "product/hopper_result.cuh"

#define SLICE (128 / STORAGE_BYTES)
#define PLANES (MULTIPLICATION == MULTIPLICATION_SPLIT_IN_TWO ? 2 : 1)
#define PLANE_BYTES ((A_BOXES + CONSUMERS) * BOX_BYTES)
#define STAGE_BYTES (PLANES * PLANE_BYTES)
#define STORE_BUFFER(warp) (STAGES * STAGE_BYTES + (warp) * STORE_BUFFER_BYTES)
#define FULL(stage) (ring + STORE_BUFFER(4 * CONSUMERS) + 16 * (stage))
#define EMPTY(stage) (FULL(stage) + 8)

// A stage of the pipeline, and the parity of its barriers' current phase.
struct PipelineState {
  int stage = 0, parity = 0;

  INLINE void advance() {
    parity ^= stage == STAGES - 1;
    stage = stage == STAGES - 1 ? 0 : stage + 1;
  }
};

// Issues the four wgmma of a slice. Each starts 32 bytes further along a K-major line, or else 16 lines
// further. Descriptors count in units of 16 bytes.
template <int adds>
INLINE void start_slice(float* sums, int64 left, int64 right) {
  wgmma<adds, !B_K_MAJOR, !A_K_MAJOR>(sums, left, right);
  UNROLLED for (int step = 1; step < 4; step++) {
    wgmma<1, !B_K_MAJOR, !A_K_MAJOR>(sums, left + step * (B_K_MAJOR ? 2 : 128),
                                                     right + step * (A_K_MAJOR ? 2 : 128));
  }
}

// wgmma writes its sums asynchronously. This keeps the compiler from reading them before the wait.
INLINE void fence_sums(float* sums) {
  UNROLLED for (int sum = 0; sum < 4 * ROW_BLOCKS; sum++) asm volatile("" : "+f"(sums[sum])::"memory");
}

extern "C" __global__ __launch_bounds__(THREADS, 1) __cluster_dims__(CLUSTER) void run(
    GEMM_PARAMETERS, int64 tiles, int a_lines, int b_lines,
    const __grid_constant__ TensorMap a_map, const __grid_constant__ TensorMap b_map
#if TMA_STORE
    , const __grid_constant__ TensorMap c_map
#endif
) {
  // The swizzle is a function of the address, and repeats every 1024 bytes.
  extern __shared__ __align__(1024) char memory[];
  const bits32 ring = SHARED_ADDRESS(memory);
  const int rank = blockIdx.x % CLUSTER;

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
  WAIT_FOR_PREVIOUS_KERNEL();

#define FOR_EACH_TILE for (int64 index = blockIdx.x / CLUSTER; index < tiles; index += gridDim.x / CLUSTER)
  PipelineState state;
  if (THREAD >= 128 * CONSUMERS) {
    if (CONSUMERS > 1) asm volatile("setmaxnreg.dec.sync.aligned.u32 40;");
    if (THREAD == 128 * CONSUMERS) {
      FOR_EACH_TILE {
        const Tile tile = tile_of(index, tiles_down, tiles_across);
        if (!is_needed(tile, c_below, c_above)) continue;
        const int a_item = a_item_stride == 0 ? 0 : (int)tile.item * PLANES;
        const int b_item = b_item_stride == 0 ? 0 : (int)tile.item * PLANES;
        const int end = (int)(DEPTH_BEFORE(tile.item) + DEPTH_OF(tile.item, k));
        for (int depth = (int)DEPTH_BEFORE(tile.item); depth < end; depth += SLICE, state.advance()) {
          await_barrier(EMPTY(state.stage), state.parity ^ 1);
          arrive_expecting(FULL(state.stage), PLANES * (A_BOXES * a_lines + CONSUMERS * b_lines) * 128);
          UNROLLED for (int plane = 0; plane < PLANES; plane++) {
            const bits32 buffer = ring + state.stage * STAGE_BYTES + plane * PLANE_BYTES;
            UNROLLED for (int first = 0; first < A_BOXES; first += CLUSTER) {
              const int box = first + rank;
              if (box >= A_BOXES) break;
              const int row = (int)tile.row + box * BOX;
              tma_load(buffer + box * BOX_BYTES, &a_map, A_K_MAJOR ? depth : row, A_K_MAJOR ? row : depth,
                        a_item + plane, FULL(state.stage), CLUSTER);
            }
            UNROLLED for (int box = 0; box < CONSUMERS; box++) {
              const int column = (int)tile.column + (rank * CONSUMERS + box) * BOX;
              tma_load(buffer + (A_BOXES + box) * BOX_BYTES, &b_map, B_K_MAJOR ? depth : column,
                        B_K_MAJOR ? column : depth, b_item + plane, FULL(state.stage), 1);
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
      const Epilogue epilogue = EPILOGUE_OF(SCALAR_OF(alpha, tile.item), SCALAR_OF(beta, tile.item), tile.item, m, n);
#if TMA_STORE
      const BiasFragment bias_fragment(&epilogue, tile.row, column);
#endif

#define RELEASE(stage) if (THREAD % 32 < CLUSTER) arrive_at(EMPTY(stage), THREAD % 32)
      const int slices = (int)CEIL_DIV(DEPTH_OF(tile.item, k), SLICE);
      int previous = 0;
      for (int slice = 0; slice < slices; slice++, state.advance()) {
        const bits32 buffer = ring + state.stage * STAGE_BYTES;
        const int64 left = matrix_descriptor(buffer + (A_BOXES + THREAD / 128) * BOX_BYTES);
        const int64 right = matrix_descriptor(buffer);
        await_barrier(FULL(state.stage), state.parity);
        asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
#if PLANES == 2
        // Tensor cores truncate when they accumulate. So they add the small terms first, and sum only
        // one slice; the long sum is kept outside them.
        float product[4 * ROW_BLOCKS];
        start_slice<0>(product, left + PLANE_BYTES / 16, right);
        start_slice<1>(product, left, right + PLANE_BYTES / 16);
        start_slice<1>(product, left, right);
        asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;" ::: "memory");
        RELEASE(state.stage);
        fence_sums(product);
        UNROLLED for (int sum = 0; sum < 4 * ROW_BLOCKS; sum++) sums[sum] += product[sum];
#else
        // A slice is released one step late, so that the tensor cores always have the next one queued.
        start_slice<1>(sums, left, right);
        asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 1;" ::: "memory");
        if (slice > 0) RELEASE(previous);
        previous = state.stage;
#endif
      }
#if PLANES == 1
      asm volatile("wgmma.wait_group.sync.aligned 0;" ::: "memory");
      RELEASE(previous);
      fence_sums(sums);
#endif

#if TMA_STORE
      store_through_tma(sums, alpha, &epilogue, bias_fragment, ring + STORE_BUFFER(THREAD / 32), &c_map, (int)tile.row, (int)column, (int)tile.item);
#else
      const Structure structure = STRUCTURE_OF(c);
      if (!store_aligned_blocks(sums, ITEM(c, tile.item), structure, m, n, tile.row, column, &epilogue)) {
        store_through_buffer(sums, (float*)(memory + STORE_BUFFER(THREAD / 32)), ITEM(c, tile.item), structure, m, n, tile.row, column, &epilogue);
      }
#endif
    }
    if (TMA_STORE) TMA_STORE_WAIT(0);
  }
  // A block must not exit while others of its cluster may still arrive at its barriers.
  if (CLUSTER > 1) synchronize_cluster();
}
