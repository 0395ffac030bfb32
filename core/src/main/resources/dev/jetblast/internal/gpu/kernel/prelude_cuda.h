// Spells the portable dialect in CUDA C++. It includes no header, because NVRTC has none.

#define KERNEL extern "C" __global__ __launch_bounds__(THREADS, RESIDENT_GROUPS) void
#define INLINE __device__ __forceinline__
#define HAS_FMA 1
#define GLOBAL
#define SHARED
#define DECLARE_SHARED(name) extern __shared__ uint4 name[]
#define THREAD ((int)threadIdx.x)
#define GROUP_IN_LAUNCH blockIdx.x
#define SYNCHRONIZE() __syncthreads()
#define SHARED_ADDRESS(pointer) ((bits32)__cvta_generic_to_shared(pointer))
#define TAKE_TICKET(counter) atomicAdd(counter, 1)
#define AS_FLOAT(bits) __uint_as_float(bits)
#define AS_BITS(value) __float_as_uint(value)

// Every thread waits here for the kernel before it, and only then touches an operand. No kernel lets
// the next one in before its own end: that one's blocks would crowd onto the units that are idle.
#if COMPUTE_CAPABILITY >= 90
#define AWAIT_TURN() asm volatile("griddepcontrol.wait;" ::: "memory")
#else
#define AWAIT_TURN()
#endif

typedef long long int64;
typedef unsigned short bits16;
typedef unsigned int bits32;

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
