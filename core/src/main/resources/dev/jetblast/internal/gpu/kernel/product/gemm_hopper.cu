// Warp-specialised, persistent GEMM for Hopper, in 16 bits or TF32. Two producer threads, one for each
// input, fill a pipeline of STAGES slices of the depth through TMA, and run ahead into the next tile. One
// or two consumer warpgroups multiply 64 columns each with wgmma. The blocks of a cluster have adjacent
// columns, and so share their slices of a. TMA reads zeros past the end of the depth.
//
// PTX's left operand is our b, so that a thread's neighbouring sums are adjacent in column-major c. For
// 3xTF32 each input comes as two planes, the high and the low parts, which TMA addresses as two items.

#include "product/gemm_common.h"
#include "product/tensor_result.h"
#include "product/hopper.cuh"
#include "product/hopper_inputs.cuh"
#include "product/hopper_result.cuh"

#define STORE_BUFFER(warp) (STAGES * STAGE_BYTES + (warp) * STORE_BUFFER_BYTES)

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
    GEMM_PARAMETERS, int64 tiles, INPUT(a), INPUT(b)
#if TMA_STORE
    , const __grid_constant__ TensorMap c_map
#endif
) {
  // The swizzle is a function of the address, and repeats every 1024 bytes.
  extern __shared__ __align__(1024) char memory[];
  const bits32 ring = SHARED_ADDRESS(memory);
  const int own_columns = blockIdx.x % CLUSTER * CONSUMERS * BOX;
  Pipeline pipeline = {ring, ring + STORE_BUFFER(4 * CONSUMERS)};

  if (THREAD < STAGES) {
    create_barrier(pipeline.full(THREAD), 2);
    create_barrier(pipeline.empty(THREAD), 4 * CONSUMERS * CLUSTER);
    asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory");
  }
  if (THREAD == 128 * CONSUMERS) {
    prefetch_map(&a_map);
    prefetch_map(&b_map);
    prefetch_map(&a_edge_map);
    prefetch_map(&b_edge_map);
  }
  synchronize_cluster();
  WAIT_FOR_PREVIOUS_KERNEL();

#define FOR_EACH_TILE for (int64 index = blockIdx.x / CLUSTER; index < tiles; index += gridDim.x / CLUSTER)
  // The shuffle tells the compiler that a warp's threads all take the same branch.
  const int warp = __shfl_sync(~0u, THREAD / 32, 0);
  if (warp >= 4 * CONSUMERS) {
    if (CONSUMERS > 1) asm volatile("setmaxnreg.dec.sync.aligned.u32 40;");
    if (warp < 4 * CONSUMERS + 2 && is_elected()) {
      const Input<A_K_MAJOR, BLOCK_ROWS, 0, CLUSTER> a_input = {(int)m, a_edge, &a_map, &a_edge_map};
      const Input<B_K_MAJOR, CONSUMERS * BOX, A_BOXES * BOX_BYTES, 1> b_input = {(int)n, b_edge, &b_map, &b_edge_map};
      FOR_EACH_TILE {
        const Tile tile = tile_of(index, tiles_down, tiles_across);
        if (!is_needed(tile, c_below, c_above)) continue;
        const int item = (int)tile.item * PLANES;
        const int first_depth = (int)DEPTH_BEFORE(tile.item), depths = (int)DEPTH_OF(tile.item, k);
        if (warp == 4 * CONSUMERS) {
          a_input.load_slices(pipeline, (int)tile.row, a_item_stride == 0 ? 0 : item, first_depth, depths);
        } else {
          b_input.load_slices(pipeline, (int)tile.column + own_columns, b_item_stride == 0 ? 0 : item, first_depth, depths);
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

      const int64 column = tile.column + own_columns + warp * 16;
      const Epilogue epilogue = EPILOGUE_OF(SCALAR_OF(alpha, tile.item), SCALAR_OF(beta, tile.item), tile.item, m, n);
#if TMA_STORE
      const BiasFragment bias_fragment(&epilogue, tile.row, column);
#endif

#define RELEASE(stage) if (THREAD % 32 < CLUSTER) arrive_at(pipeline.empty(stage), THREAD % 32)
      const int slices = (int)CEIL_DIV(DEPTH_OF(tile.item, k), SLICE);
      int previous = 0;
      for (int slice = 0; slice < slices; slice++, pipeline.advance()) {
        const int64 left = matrix_descriptor(pipeline.buffer() + (A_BOXES + warp / 4) * BOX_BYTES);
        const int64 right = matrix_descriptor(pipeline.buffer());
        await_barrier(pipeline.full(pipeline.stage), pipeline.parity);
        asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
#if PLANES == 2
        // Tensor cores truncate when they accumulate. So they add the small terms first, and sum only
        // one slice; the long sum is kept outside them.
        float product[4 * ROW_BLOCKS];
        start_slice<0>(product, left + PLANE_BYTES / 16, right);
        start_slice<1>(product, left, right + PLANE_BYTES / 16);
        start_slice<1>(product, left, right);
        asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;" ::: "memory");
        RELEASE(pipeline.stage);
        fence_sums(product);
        UNROLLED for (int sum = 0; sum < 4 * ROW_BLOCKS; sum++) sums[sum] += product[sum];
#else
        // A slice is released one step late, so that the tensor cores always have the next one queued.
        start_slice<1>(sums, left, right);
        asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 1;" ::: "memory");
        if (slice > 0) RELEASE(previous);
        previous = pipeline.stage;
#endif
      }
#if PLANES == 1
      asm volatile("wgmma.wait_group.sync.aligned 0;" ::: "memory");
      RELEASE(previous);
      fence_sums(sums);
#endif

#if TMA_STORE
      store_through_tma(sums, alpha, &epilogue, bias_fragment, ring + STORE_BUFFER(warp), &c_map, (int)tile.row, (int)column, (int)tile.item);
#else
      const Structure structure = STRUCTURE_OF(c);
      if (!store_aligned_blocks(sums, ITEM(c, tile.item), structure, m, n, tile.row, column, &epilogue)) {
        store_through_buffer(sums, (float*)(memory + STORE_BUFFER(warp)), ITEM(c, tile.item), structure, m, n, tile.row, column, &epilogue);
      }
#endif
    }
    if (TMA_STORE) TMA_STORE_WAIT(0);
  }
  // A block must not exit while others of its cluster may still arrive at its barriers.
  if (CLUSTER > 1) synchronize_cluster();
}
