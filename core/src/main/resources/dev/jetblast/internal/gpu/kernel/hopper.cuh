// Hopper's barriers in shared memory, its tensor memory accelerator (TMA) and its warpgroup products.
// Barriers and buffers are named by their addresses in shared memory.

struct alignas(64) TensorMap {
  char opaque[128];
};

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

#define OPERANDS_8(first)                                                                           \
  "+f"(sums[first]), "+f"(sums[first + 1]), "+f"(sums[first + 2]), "+f"(sums[first + 3]),           \
      "+f"(sums[first + 4]), "+f"(sums[first + 5]), "+f"(sums[first + 6]), "+f"(sums[first + 7])
#define OPERANDS_32(first) OPERANDS_8(first), OPERANDS_8(first + 8), OPERANDS_8(first + 16), OPERANDS_8(first + 24)
#define FIRST_64 \
  "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16, %17, %18, %19, %20, " \
  "%21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31, %32, %33, %34, %35, %36, %37, %38, %39, " \
  "%40, %41, %42, %43, %44, %45, %46, %47, %48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, " \
  "%59, %60, %61, %62, %63 "
#define THIRD_32 \
  "%64, %65, %66, %67, %68, %69, %70, %71, %72, %73, %74, %75, %76, %77, %78, %79, %80, %81, %82, " \
  "%83, %84, %85, %86, %87, %88, %89, %90, %91, %92, %93, %94, %95 "
#define FOURTH_32 \
  "%96, %97, %98, %99, %100, %101, %102, %103, %104, %105, %106, %107, %108, %109, %110, %111, " \
  "%112, %113, %114, %115, %116, %117, %118, %119, %120, %121, %122, %123, %124, %125, %126, %127 "

#if STORAGE_BYTES == 2
#define PRODUCT_SHAPE "k16.f32." PTX_TYPE "." PTX_TYPE
#define TRANSPOSITIONS(left, right) ", " left ", " right
#else
#define PRODUCT_SHAPE "k8.f32.tf32.tf32"
#define TRANSPOSITIONS(left, right)
#endif

// A warpgroup starts to multiply 64 lines of a left operand by BLOCK_ROWS of a right one, over 32
// bytes of depth. It adds to its sums or replaces them. Only 16-bit operands can be transposed.
template <int adds, int left_transposed, int right_transposed>
INLINE void start_product(float* sums, int64 left, int64 right) {
#if BLOCK_ROWS == 256
  asm volatile("wgmma.mma_async.sync.aligned.m64n256" PRODUCT_SHAPE " {" FIRST_64 "," THIRD_32 "," FOURTH_32
               "}, %128, %129, %130, 1, 1" TRANSPOSITIONS("%131", "%132") ";"
               : OPERANDS_32(0), OPERANDS_32(32), OPERANDS_32(64), OPERANDS_32(96)
               : "l"(left), "l"(right), "n"(adds), "n"(left_transposed), "n"(right_transposed));
#elif BLOCK_ROWS == 192
  asm volatile("wgmma.mma_async.sync.aligned.m64n192" PRODUCT_SHAPE " {" FIRST_64 "," THIRD_32
               "}, %96, %97, %98, 1, 1" TRANSPOSITIONS("%99", "%100") ";"
               : OPERANDS_32(0), OPERANDS_32(32), OPERANDS_32(64)
               : "l"(left), "l"(right), "n"(adds), "n"(left_transposed), "n"(right_transposed));
#else
  asm volatile("wgmma.mma_async.sync.aligned.m64n128" PRODUCT_SHAPE " {" FIRST_64
               "}, %64, %65, %66, 1, 1" TRANSPOSITIONS("%67", "%68") ";"
               : OPERANDS_32(0), OPERANDS_32(32)
               : "l"(left), "l"(right), "n"(adds), "n"(left_transposed), "n"(right_transposed));
#endif
}
