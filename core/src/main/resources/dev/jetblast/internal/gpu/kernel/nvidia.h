// Instructions of NVIDIA GPUs from Ampere on. Both CUDA and NVIDIA's OpenCL take inline PTX.

// The same pointer, kept in a register. CUDA would otherwise work it out again for each asynchronous copy,
// from a special register that is slow to read.
INLINE SHARED char* in_register(SHARED void* memory) {
#ifdef __CUDA_ARCH__
  bits32 address = SHARED_ADDRESS(memory);
  asm volatile("" : "+r"(address));
  return (char*)__cvta_shared_to_generic(address);
#else
  return (SHARED char*)memory;
#endif
}

#if COMPUTE_CAPABILITY >= 80

// Starts an asynchronous copy from global to shared memory. Only the first `valid` bytes are read, and
// the rest become zeros. The instruction needs at least four bytes, so two are copied synchronously.
// Only a copy of 16 bytes can bypass the L1 cache.
INLINE void cp_async(SHARED void* to, GLOBAL const void* from, int bytes, int valid, bool through_l1) {
  const bits32 target = SHARED_ADDRESS(to);
  const int64 source = (int64)from;
  if (bytes == 2) {
    *(SHARED bits16*)to = valid ? *(GLOBAL const bits16*)from : 0;
  } else if (bytes == 16 && through_l1) {
    asm volatile("cp.async.ca.shared.global [%0], [%1], 16, %2;" ::"r"(target), "l"(source), "r"(valid) : "memory");
  } else if (bytes == 16) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(target), "l"(source), "r"(valid) : "memory");
  } else if (bytes == 8) {
    asm volatile("cp.async.ca.shared.global [%0], [%1], 8, %2;" ::"r"(target), "l"(source), "r"(valid) : "memory");
  } else {
    asm volatile("cp.async.ca.shared.global [%0], [%1], 4, %2;" ::"r"(target), "l"(source), "r"(valid) : "memory");
  }
}

// Closes a group of asynchronous copies, so that it can be waited for.
INLINE void cp_async_commit(void) { asm volatile("cp.async.commit_group;" ::: "memory"); }

// Waits until at most so many of this thread's groups of copies are unfinished.
#define CP_ASYNC_WAIT(unfinished) asm volatile("cp.async.wait_group %0;" ::"n"(unfinished) : "memory")

// FP64 mma: a warp adds an 8 x 4 block of a times a 4 x 16 block of b to an 8 x 16 block of sums,
// rounding as four fused multiply-adds in order would. Lane 4 * g + t supplies a(g, t), b(t, g) and
// b(t, g + 8), and holds rows 2 * t and 2 * t + 1 of columns g and g + 8. This is the transpose of the
// layout in the PTX manual, so that a lane's two sums are adjacent in a column-major result.
INLINE void mma_f64(double* left_sums, double* right_sums, double a, double left_b, double right_b) {
#if COMPUTE_CAPABILITY >= 90
  asm volatile("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
      : "+d"(left_sums[0]), "+d"(left_sums[1]), "+d"(right_sums[0]), "+d"(right_sums[1])
      : "d"(left_b), "d"(right_b), "d"(a));
#else
  asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%4}, {%6}, {%0, %1};"
      "mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%2, %3}, {%5}, {%6}, {%2, %3};"
      : "+d"(left_sums[0]), "+d"(left_sums[1]), "+d"(right_sums[0]), "+d"(right_sums[1])
      : "d"(left_b), "d"(right_b), "d"(a));
#endif
}

#if IS_NARROW
// 16-bit mma: the same for 16 depths, with the same layout of the sums. A word holds two adjacent depths,
// from 2 * t or from 2 * t + 8. `a` has those of row g; `b` has the first of columns g and g + 8, then the
// second of both.
INLINE void mma_16_bits(float* left_sums, float* right_sums, const bits32* a, const bits32* b) {
  asm volatile("mma.sync.aligned.m16n8k16.row.col.f32." TYPE_NAME "." TYPE_NAME ".f32"
               " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
               : "+f"(left_sums[0]), "+f"(left_sums[1]), "+f"(right_sums[0]), "+f"(right_sums[1])
               : "r"(b[0]), "r"(b[1]), "r"(b[2]), "r"(b[3]), "r"(a[0]), "r"(a[1]));
}
#endif

#endif
