// Defines the macros of the portable dialect for CUDA C++. It includes no header, because NVRTC has
// none.

#define KERNEL extern "C" __global__ __launch_bounds__(THREADS, RESIDENT_GROUPS) void
#define INLINE __device__ __forceinline__
#define HAS_FMA 1
#define GLOBAL
#define SHARED
#define DECLARE_SHARED(name) extern __shared__ uint4 name[]
#define THREAD ((int)threadIdx.x)
#define GROUP_IN_LAUNCH blockIdx.x
#define SYNCHRONIZE() __syncthreads()
#define SYNCHRONIZE_WITH_GLOBAL() __syncthreads()
#define SHARED_ADDRESS(pointer) ((bits32)__cvta_generic_to_shared(pointer))
#define ATOMIC_INCREMENT(counter) atomicAdd(counter, 1)
#define AS_FLOAT(bits) __uint_as_float(bits)
#define AS_BITS(value) __float_as_uint(value)
#define AS_DOUBLE(bits) __longlong_as_double(bits)
#define AS_BITS64(value) ((bits64)__double_as_longlong(value))

// Programmatic dependent launch: a kernel may start before the previous one's writes have landed, so
// every thread waits here before it touches an operand. No kernel triggers its successor early, because
// that one's blocks would all crowd onto the few compute units that are idle.
#if COMPUTE_CAPABILITY >= 90
#define WAIT_FOR_PREVIOUS_KERNEL() asm volatile("griddepcontrol.wait;" ::: "memory")
#else
#define WAIT_FOR_PREVIOUS_KERNEL()
#endif

typedef long long int64;
typedef unsigned short bits16;
typedef unsigned int bits32;
typedef unsigned long long bits64;

INLINE float widen_f16(bits16 bits) {
  float value;
  asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
  return value;
}

INLINE bits16 narrow_f16(float value) {
  bits16 bits;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
  return bits;
}
