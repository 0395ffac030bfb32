// Declares the built-in functions of OpenCL C that our kernels call. PoCL would otherwise parse its own
// 18,000 declarations for each kernel, which takes longer than compiling a small one. If PoCL says
// that a built-in function is undeclared, add it here, for float and for double.

#define BUILTIN __attribute__((overloadable))
#define PURE_BUILTIN __attribute__((overloadable, const))

PURE_BUILTIN size_t get_local_id(uint), get_group_id(uint);
BUILTIN __attribute__((convergent)) void barrier(cl_mem_fence_flags);
BUILTIN int atomic_inc(volatile __global int*), atomic_inc(volatile __local int*);
BUILTIN __attribute__((pure)) float vload_half(size_t, const half*);
BUILTIN void vstore_half_rte(float, size_t, half*);

#define DECLARE_VECTOR_FUNCTIONS(T, lanes)                                                            \
  PURE_BUILTIN T##lanes fma(T##lanes, T##lanes, T##lanes);                                            \
  BUILTIN __attribute__((pure)) T##lanes vload##lanes(size_t, const __local T*);                      \
  BUILTIN __attribute__((pure)) T##lanes vload##lanes(size_t, const __global T*);                     \
  BUILTIN void vstore##lanes(T##lanes, size_t, __local T*), vstore##lanes(T##lanes, size_t, __global T*);

#define DECLARE_FUNCTIONS(T)                                                                          \
  PURE_BUILTIN T fabs(T), sqrt(T), exp(T), exp2(T), log(T), tanh(T), erf(T), erfc(T), sin(T), cos(T); \
  PURE_BUILTIN T fmin(T, T), fmax(T, T), copysign(T, T), hypot(T, T), pow(T, T), fma(T, T, T);        \
  DECLARE_VECTOR_FUNCTIONS(T, 2) DECLARE_VECTOR_FUNCTIONS(T, 4) DECLARE_VECTOR_FUNCTIONS(T, 8) DECLARE_VECTOR_FUNCTIONS(T, 16)

DECLARE_FUNCTIONS(float)
#ifdef cl_khr_fp64
DECLARE_FUNCTIONS(double)
#endif
