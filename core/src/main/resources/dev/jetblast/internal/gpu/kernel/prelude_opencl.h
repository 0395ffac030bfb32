// Defines the macros of the portable dialect for OpenCL C 1.2. The build options give GROUP_AXIS, and
// HAS_FMA, which says whether the device has a fused multiply-add in single precision.

// The compiler must not fuse operations on its own, or kernels would round differently from each other.
#pragma OPENCL FP_CONTRACT OFF
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#ifdef WITHOUT_DRIVER_HEADER
#include "builtins.h"
#endif

#define KERNEL __kernel __attribute__((reqd_work_group_size(THREADS, 1, 1))) void
#define INLINE static inline __attribute__((always_inline))
#define GLOBAL __global
#define SHARED __local
// NVIDIA's driver would start the array 16 bytes into a line, which slows asynchronous copies to it.
#define SHARED_ALIGNMENT (COMPUTE_CAPABILITY >= 80 && SHARED_BYTES <= (48 << 10) - 128 ? 128 : 16)
#define DECLARE_SHARED(name) __local uint4 name[(SHARED_BYTES + 15) / 16] __attribute__((aligned(SHARED_ALIGNMENT)))
#define THREAD ((int)get_local_id(0))
#define GROUP_IN_LAUNCH get_group_id(GROUP_AXIS)
#define SYNCHRONIZE() barrier(CLK_LOCAL_MEM_FENCE)
#define SYNCHRONIZE_WITH_GLOBAL() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define SHARED_ADDRESS(pointer) ((bits32)(size_t)(pointer))
#define ATOMIC_INCREMENT(counter) atomic_inc(counter)
#define WAIT_FOR_PREVIOUS_KERNEL()
#define AS_FLOAT(bits) as_float(bits)
#define AS_BITS(value) as_uint(value)
#define AS_DOUBLE(bits) as_double(bits)
#define AS_BITS64(value) as_ulong(value)

typedef long int64;
typedef ushort bits16;
typedef uint bits32;
typedef ulong bits64;

// These two are core OpenCL, so 16-bit storage works without cl_khr_fp16.
INLINE float widen_f16(bits16 bits) { return vload_half(0, (const half*)&bits); }

INLINE bits16 narrow_f16(float value) {
  bits16 bits;
  vstore_half_rte(value, 0, (half*)&bits);
  return bits;
}
