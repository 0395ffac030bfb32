// The pipeline of gemm_hopper.cu, and the loads that fill it through TMA. A stage holds one slice of the
// depth: the boxes of a, then those of b.

#define SLICE (128 / STORAGE_BYTES)
#define PLANES (MULTIPLICATION == MULTIPLICATION_SPLIT_IN_TWO ? 2 : 1)
#define PLANE_BYTES ((A_BOXES + CONSUMERS) * BOX_BYTES)
#define STAGE_BYTES (PLANES * PLANE_BYTES)

// A warp's place in the pipeline: a stage, and the parity of its barriers' current phase.
struct Pipeline {
  bits32 buffers, barriers;
  int stage = 0, parity = 0;

  INLINE bits32 buffer() const { return buffers + stage * STAGE_BYTES; }
  INLINE bits32 full(int of_stage) const { return barriers + 16 * of_stage; }
  INLINE bits32 empty(int of_stage) const { return full(of_stage) + 8; }

  INLINE void advance() {
    parity ^= stage == STAGES - 1;
    stage = stage == STAGES - 1 ? 0 : stage + 1;
  }
};

// TMA fills in zeros more slowly than it loads data. So the last box of an input has its own map, which
// takes only `edge` rows or columns. What is left in the rest of the buffer gives sums that are not stored.
#define INPUT(name) int name##_edge, const __grid_constant__ TensorMap name##_map, const __grid_constant__ TensorMap name##_edge_map

// An input with `extent` rows or columns, of which a block takes `side`, `offset` bytes into each plane. So
// many `blocks` need the same slices, and take turns to load one and multicast it.
template <bool k_major, int side, int offset, int blocks>
struct Input {
  int extent, edge;
  const TensorMap *map, *edge_map;

  // A line has 128 bytes, so only a box of K-major lines can span the whole side.
  static constexpr int box_side = k_major ? side : BOX;

  INLINE void load_slices(Pipeline& pipeline, int first, int item, int first_depth, int depths) const {
    const int boxes = CEIL_DIV(MAX(MIN(extent - first, side), 0), box_side);
    const bool at_edge = extent - first <= side;
    const int bytes = boxes == 0 ? 0 : PLANES * 128 * ((boxes - 1) * box_side + (at_edge ? edge : box_side));
    _Pragma("unroll 1") for (int depth = first_depth; depth < first_depth + depths; depth += SLICE, pipeline.advance()) {
      await_barrier(pipeline.empty(pipeline.stage), pipeline.parity ^ 1);
      arrive_expecting(pipeline.full(pipeline.stage), bytes);
      if ((bits32)depth / SLICE % blocks != blockIdx.x % blocks) continue;
      UNROLLED for (int plane = 0; plane < PLANES; plane++) {
        UNROLLED for (int box = 0; box < CEIL_DIV(side, box_side); box++) {
          if (box >= boxes) break;
          const int start = first + box * BOX;
          tma_load(pipeline.buffer() + plane * PLANE_BYTES + offset + box * BOX_BYTES, at_edge && box == boxes - 1 ? edge_map : map,
                   k_major ? depth : start, k_major ? start : depth, item + plane, pipeline.full(pipeline.stage), blocks);
        }
      }
    }
  }
};
