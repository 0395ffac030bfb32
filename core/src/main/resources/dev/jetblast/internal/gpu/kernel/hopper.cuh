// Hopper's barriers in shared memory, its tensor memory accelerator (TMA) and its warpgroup products.
// Barriers and buffers are named by their addresses in shared memory.

#define BOX 64
#define BOX_BYTES (BOX * 128)
#define A_BOXES CEILING(BLOCK_ROWS, BOX)

struct alignas(64) TensorMap {
  char opaque[128];
};

INLINE void prefetch_map(const TensorMap* map) { asm volatile("prefetch.tensormap [%0];" ::"l"(map)); }

INLINE void create_barrier(bits32 barrier, int arrivals) {
  asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(barrier), "r"(arrivals));
}

// Waits until the barrier has left the phase of the given parity.
INLINE void await_barrier(bits32 barrier, int parity) {
  asm volatile(
      "{ .reg .pred done;"
      "  AGAIN: mbarrier.try_wait.parity.shared::cta.b64 done, [%0], %1;"
      "  @!done bra AGAIN; }" ::"r"(barrier), "r"(parity) : "memory");
}

INLINE void arrive_expecting(bits32 barrier, int bytes) {
  asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(barrier), "r"(bytes) : "memory");
}

// Arrives at the same barrier in the block of the cluster that has the given rank.
INLINE void arrive_at(bits32 barrier, int rank) {
  asm volatile(
      "{ .reg .b32 remote;"
      "  mapa.shared::cluster.u32 remote, %0, %1;"
      "  mbarrier.arrive.shared::cluster.b64 _, [remote]; }" ::"r"(barrier), "r"(rank) : "memory");
}

INLINE void synchronize_cluster() { asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory"); }

// Fetches a box to the same place in the first `blocks` blocks of the cluster, or to this block alone.
INLINE void fetch_box(bits32 to, const TensorMap* map, int place, int line, int item, bits32 barrier, int blocks) {
#define FETCH_BOX "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes"
  if (blocks > 1) {
    asm volatile(FETCH_BOX ".multicast::cluster [%0], [%1, {%2, %3, %4}], [%5], %6;" ::"r"(to), "l"(map), "r"(place),
                 "r"(line), "r"(item), "r"(barrier), "h"((bits16)((1 << blocks) - 1)) : "memory");
  } else {
    asm volatile(FETCH_BOX " [%0], [%1, {%2, %3, %4}], [%5];" ::"r"(to), "l"(map), "r"(place), "r"(line), "r"(item),
                 "r"(barrier) : "memory");
  }
}

// Starts to write a box from shared memory, leaving out what lies past the operand's edges.
INLINE void send_box(bits32 from, const TensorMap* map, int place, int line, int item) {
  asm volatile("cp.async.bulk.tensor.3d.global.shared::cta.bulk_group [%0, {%1, %2, %3}], [%4];"
               "cp.async.bulk.commit_group;" ::"l"(map), "r"(place), "r"(line), "r"(item), "r"(from) : "memory");
}

// Waits until TMA has read all but so many of this thread's last boxes.
#define AWAIT_BOXES(unread) asm volatile("cp.async.bulk.wait_group.read %0;" ::"n"(unread) : "memory")

// Describes an operand in boxes of 64 lines in the 128-byte swizzle: eight lines take 1024 bytes, and the
// next box along the side, which only a transposed operand needs to be told, is 8192 bytes on.
INLINE int64 describe(bits32 address) {
  return (int64)(address >> 4 & 0x3fff) | (int64)(8192 >> 4) << 16 | (int64)(1024 >> 4) << 32 | (int64)1 << 62;
}

#if IS_NARROW
#define PRODUCT_TYPES "k16.f32." TYPE_NAME "." TYPE_NAME
#define PRODUCT_OPTIONS ", 1, 1, " TRANSPOSITION_NAMES
#else
#define PRODUCT_TYPES "k8.f32.tf32.tf32"
#define PRODUCT_OPTIONS ", 1, 1"
#endif

// A warpgroup starts to multiply 64 lines of a left operand by BLOCK_ROWS of a right one, over 32
// bytes of depth. It adds to its sums or replaces them. Only 16-bit operands can be transposed.
// The instruction names each sum, so HopperGemm.java spells out its lists.
template <int adds, int left_transposed, int right_transposed>
INLINE void start_product(float* sums, int64 left, int64 right) {
  asm volatile("wgmma.mma_async.sync.aligned." PRODUCT_SHAPE PRODUCT_TYPES " " OPERAND_NAMES PRODUCT_OPTIONS ";"
               : SUM_OPERANDS
               : "l"(left), "l"(right), "n"(adds), "n"(left_transposed), "n"(right_transposed));
}
