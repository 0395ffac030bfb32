// How operands reach a kernel, and how they are loaded and stored 16 bytes at a time. The parameter
// macros match the methods of Launcher.java.

// A large grid is cut into several launches, so every kernel first gets the index of its launch's first
// group.
#define GRID int64 first_group
#define GROUP (first_group + GROUP_IN_LAUNCH)

#define VIEW(type, name)                                                                        \
  GLOBAL type *name, int64 name##_offset, int64 name##_row_stride,                              \
      int64 name##_column_stride, int64 name##_item_stride, GLOBAL const bits32 *name##_starts, \
      int name##_conjugate
// A batch given by a list of offsets has no stride. Its item_stride tells instead whether an offset has
// 64 bits or 32.
#define START_IN_LIST(starts, wide, item) \
  ((wide) ? (starts)[2 * (int64)(item)] | (int64)(starts)[2 * (int64)(item) + 1] << 32 : (int64)(starts)[item])
#define LISTED_START(name, item) START_IN_LIST(name##_starts, name##_item_stride, item)
#define ITEM(name, item) \
  (name + (name##_offset + (name##_starts ? LISTED_START(name, item) : (item) * name##_item_stride)))

#define SCALAR(name)                                                                          \
  number name, GLOBAL const storage *name##_values, int64 name##_offset, int64 name##_stride, \
      int name##_conjugate
#define SCALAR_OF(name, item)                                                                         \
  (name##_values                                                                                      \
       ? conjugate_if(name##_conjugate, widen(name##_values[name##_offset + (item) * name##_stride])) \
       : name)

#define CEIL_DIV(count, step) (((count) + (step) - 1) / (step))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

// The tests define ROLLED_LOOPS for PoCL, which then compiles faster, to slower code; see core/pom.xml.
#ifdef ROLLED_LOOPS
#define UNROLLED
#else
#define UNROLLED _Pragma("unroll")
#endif

// A GPU needs these loops unrolled to keep arrays in registers. On a CPU, unrolling only slows the
// compile.
#if ON_GPU
#define UNROLLED_ON_GPU UNROLLED
#else
#define UNROLLED_ON_GPU _Pragma("unroll 1")
#endif

// A thread's row and column in a grid of threads. Where the sides are even, four consecutive threads
// form a 2 x 2 square: a 16-byte load from shared memory is twice as fast when pairs of threads read
// one address.
#define IN_SQUARES(height, width) ((height) % 2 == 0 && (width) % 2 == 0)
#define GRID_ROW(thread, height, width)                                                      \
  (IN_SQUARES(height, width) ? (bits32)(thread) / 4 % CEIL_DIV(height, 2) * 2 + (thread) % 2 \
                             : (bits32)(thread) % (height))
#define GRID_COLUMN(thread, height, width)                                                       \
  (IN_SQUARES(height, width) ? (bits32)(thread) / 4 / CEIL_DIV(height, 2) * 2 + (thread) / 2 % 2 \
                             : (bits32)(thread) / (height))

// A pack is up to 16 bytes of consecutive elements, which one instruction loads or stores. Its width,
// the number of elements, is a power of two known at compile time, and its address is aligned to its
// size.
#define PACK_WIDTH (16 / STORAGE_BYTES)
#if COMPUTE_CAPABILITY || !defined __OPENCL_VERSION__
#define PACK_IS_UNION

typedef union {
  uint4 sixteen_bytes;
  uint2 eight_bytes;
  bits32 four_bytes;
#if STORAGE_BYTES == 2
  bits32 words[4];
#else
  storage at[PACK_WIDTH];
#endif
} Pack;
#define SIXTEEN_BYTES(pack) (pack).sixteen_bytes
#define EIGHT_BYTES(pack) (pack).eight_bytes
#define FOUR_BYTES(pack) (pack).four_bytes
#define WORD(pack, index) (pack).words[index]
#define SET_WORD(pack, index, word) (pack).words[index] = (word)

#else

// Mesa's Rusticl drops the stores to a struct or union that an unrolled loop fills, copies whole, and
// fills again. So a pack is a vector here, and a struct that a loop fills is passed by pointer and never
// assigned.
typedef uint4 Pack;
#define SIXTEEN_BYTES(pack) (pack)
#define EIGHT_BYTES(pack) (pack).xy
#define FOUR_BYTES(pack) (pack).x
#define WORD(pack, index) ((index) == 0 ? (pack).x : (index) == 1 ? (pack).y : (index) == 2 ? (pack).z : (pack).w)
#define REPLACE(pack, mask, words) (pack) = (mask) ? (words) : (pack)
#define SET_WORD(pack, index, word) REPLACE(pack, (int4)(0, 1, 2, 3) == (index), (uint4)(word))

#endif

// NVIDIA's OpenCL compiler would move a pack to memory if it were accessed in 16-bit parts.
#if STORAGE_BYTES == 2
#define AT(pack, index) ((storage)(WORD(pack, (index) / 2) >> (index) % 2 * 16))
#define SET(pack, index, value) \
  SET_WORD(pack, (index) / 2, (WORD(pack, (index) / 2) & 0xffff0000u >> (index) % 2 * 16) | (bits32)(value) << (index) % 2 * 16)
#elif defined PACK_IS_UNION
#define AT(pack, index) (pack).at[index]
#define SET(pack, index, value) (pack).at[index] = (value)
#elif STORAGE_BYTES == 4
#define AT(pack, index) as_float(WORD(pack, index))
#define SET(pack, index, value) SET_WORD(pack, index, as_uint((storage)(value)))
#elif STORAGE_BYTES == 8
#if IS_COMPLEX
#define AT(pack, index) as_float2((index) == 0 ? (pack).xy : (pack).zw)
#else
#define AT(pack, index) as_double((index) == 0 ? (pack).xy : (pack).zw)
#endif
#define SET(pack, index, value) REPLACE(pack, (int4)(0, 0, 1, 1) == (index), as_uint2((storage)(value)).xyxy)
#else
#define AT(pack, index) as_double2(pack)
#define SET(pack, index, value) (pack) = as_uint4((storage)(value))
#endif

// 16 bytes of numbers, as the GEMM kernels keep them in shared memory.
#define PACK_NUMBERS ((int)(16 / sizeof(number)))
typedef union {
  uint4 sixteen_bytes;
  number at[PACK_NUMBERS];
} NumberPack;

INLINE Pack zero_pack(void) {
  Pack pack;
  SIXTEEN_BYTES(pack).x = SIXTEEN_BYTES(pack).y = SIXTEEN_BYTES(pack).z = SIXTEEN_BYTES(pack).w = 0;
  return pack;
}

#define DEFINE_PACK_ACCESS(SPACE, space)                               \
  INLINE Pack load_##space(SPACE const storage* from, int width) {     \
    Pack pack = zero_pack();                                           \
    if (width == 1) {                                                  \
      SET(pack, 0, *from);                                             \
    } else if (width * STORAGE_BYTES == 16) {                          \
      SIXTEEN_BYTES(pack) = *(SPACE const uint4*)from;                 \
    } else if (width * STORAGE_BYTES == 8) {                           \
      EIGHT_BYTES(pack) = *(SPACE const uint2*)from;                   \
    } else {                                                           \
      FOUR_BYTES(pack) = *(SPACE const bits32*)from;                   \
    }                                                                  \
    return pack;                                                       \
  }                                                                    \
  INLINE void store_##space(SPACE storage* to, int width, Pack pack) { \
    if (width == 1) {                                                  \
      *to = AT(pack, 0);                                               \
    } else if (width * STORAGE_BYTES == 16) {                          \
      *(SPACE uint4*)to = SIXTEEN_BYTES(pack);                         \
    } else if (width * STORAGE_BYTES == 8) {                           \
      *(SPACE uint2*)to = EIGHT_BYTES(pack);                           \
    } else {                                                           \
      *(SPACE bits32*)to = FOUR_BYTES(pack);                           \
    }                                                                  \
  }

DEFINE_PACK_ACCESS(GLOBAL, global)
DEFINE_PACK_ACCESS(SHARED, shared)

// For the end of an operand, where only the first `valid` elements exist; the rest read as zero.
INLINE Pack load_part(GLOBAL const storage* from, int valid) {
  Pack pack = zero_pack();
  UNROLLED for (int index = 0; index < PACK_WIDTH; index++) {
    if (index < valid) SET(pack, index, from[index]);
  }
  return pack;
}

INLINE void store_part(GLOBAL storage* to, int valid, Pack pack) {
  UNROLLED for (int index = 0; index < PACK_WIDTH; index++) {
    if (index < valid) to[index] = AT(pack, index);
  }
}
