// Wrappers for Hopper's mbarriers, its tensor memory accelerator (TMA) and wgmma. Barriers and buffers
// are passed as addresses in shared memory. A box is the tile that one TMA instruction copies.

#define BOX 64
#define BOX_BYTES (BOX * 128)
#define A_BOXES CEIL_DIV(BLOCK_ROWS, BOX)

struct alignas(64) TensorMap {
  char opaque[128];
};

// Picks one thread of the warp. The compiler then knows that it is alone, and keeps TMA's operands in
// uniform registers.
INLINE bool is_elected() {
  int elected;
  asm volatile("{ .reg .pred one; elect.sync _|one, 0xffffffff; selp.b32 %0, 1, 0, one; }" : "=r"(elected));
  return elected;
}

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

// Starts to load a box into this block, or to multicast it to the same address in the first `blocks`
// blocks of the cluster.
INLINE void tma_load(bits32 to, const TensorMap* map, int place, int line, int item, bits32 barrier, int blocks) {
#define TMA_LOAD "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes"
  if (blocks > 1) {
    asm volatile(TMA_LOAD ".multicast::cluster [%0], [%1, {%2, %3, %4}], [%5], %6;" ::"r"(to), "l"(map), "r"(place),
                 "r"(line), "r"(item), "r"(barrier), "h"((bits16)((1 << blocks) - 1)) : "memory");
  } else {
    asm volatile(TMA_LOAD " [%0], [%1, {%2, %3, %4}], [%5];" ::"r"(to), "l"(map), "r"(place), "r"(line), "r"(item),
                 "r"(barrier) : "memory");
  }
}

// Starts to write a box from shared memory, leaving out what lies past the operand's edges.
INLINE void tma_store(bits32 from, const TensorMap* map, int place, int line, int item) {
  asm volatile("cp.async.bulk.tensor.3d.global.shared::cta.bulk_group [%0, {%1, %2, %3}], [%4];"
               "cp.async.bulk.commit_group;" ::"l"(map), "r"(place), "r"(line), "r"(item), "r"(from) : "memory");
}

// Waits until TMA has read all but so many of this thread's last boxes.
#define TMA_STORE_WAIT(unread) asm volatile("cp.async.bulk.wait_group.read %0;" ::"n"(unread) : "memory")

// The wgmma descriptor of an operand that is in boxes of 64 lines, with the 128-byte swizzle. Eight
// lines take 1024 bytes. The next box, which only a transposed operand reaches, is 8192 bytes further.
INLINE int64 matrix_descriptor(bits32 address) {
  return (int64)(address >> 4 & 0x3fff) | (int64)(8192 >> 4) << 16 | (int64)(1024 >> 4) << 32 | (int64)1 << 62;
}

#if IS_NARROW
#define WGMMA_TYPES "k16.f32." TYPE_NAME "." TYPE_NAME
#define WGMMA_OPTIONS ", 1, 1, " TRANSPOSITION_NAMES
#else
#define WGMMA_TYPES "k8.f32.tf32.tf32"
#define WGMMA_OPTIONS ", 1, 1"
#endif

// One wgmma: 64 lines of a left operand times BLOCK_ROWS of a right one, over 32 bytes of depth. It
// adds to the sums or replaces them. Only 16-bit operands can be transposed. The instruction lists
// every accumulator register, so HopperGemm.java generates those lists.
template <int adds, int left_transposed, int right_transposed>
INLINE void wgmma(float* sums, int64 left, int64 right) {
  asm volatile("wgmma.mma_async.sync.aligned." WGMMA_SHAPE WGMMA_TYPES " " OPERAND_NAMES WGMMA_OPTIONS ";"
               : SUM_OPERANDS
               : "l"(left), "l"(right), "n"(adds), "n"(left_transposed), "n"(right_transposed));
}
