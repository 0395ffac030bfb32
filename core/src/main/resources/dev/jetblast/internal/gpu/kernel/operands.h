// How operands reach a kernel, mirroring Launch.java, and how they are moved in wide accesses.

// A grid too large for one launch is split, so every kernel starts with this parameter.
#define GRID int64 first_group
#define GROUP (first_group + GROUP_IN_LAUNCH)

#define VIEW(type, name)                                                                    \
  GLOBAL type *name, int64 name##_offset, int64 name##_row_stride,                          \
      int64 name##_column_stride, int64 name##_item_stride, GLOBAL const bits32 *name##_starts, \
      int name##_conjugate
// A listed batch has no stride; in its place comes whether an offset is two words.
#define LISTED_START(name, item)                                                                    \
  (name##_item_stride ? name##_starts[2 * (item)] | (int64)name##_starts[2 * (item) + 1] << 32 \
                      : (int64)name##_starts[item])
#define ITEM(name, item) \
  (name + (name##_offset + (name##_starts ? LISTED_START(name, item) : (item) * name##_item_stride)))

#define SCALAR(name)                                                                     \
  number name, GLOBAL const storage *name##_values, int64 name##_offset, int64 name##_stride, \
      int name##_conjugate
#define SCALAR_OF(name, item)                                                                  \
  (name##_values                                                                               \
       ? conjugate_if(name##_conjugate, widen(name##_values[name##_offset + (item) * name##_stride])) \
       : name)

#define CEILING(count, step) (((count) + (step) - 1) / (step))
#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define GREATER(a, b) ((a) > (b) ? (a) : (b))
#define UNROLLED _Pragma("unroll")

// A GPU needs these loops unrolled to keep arrays in registers; a CPU only compiles the longer.
#if ON_GPU
#define UNROLLED_ON_GPU UNROLLED
#else
#define UNROLLED_ON_GPU _Pragma("unroll 1")
#endif

// The place of a thread in a grid of `height` rows. Each four threads form a 2 x 2 square where the
// grid allows it: a 16-byte load from shared memory takes half the time if it serves such pairs.
#define IN_SQUARES(height, width) ((height) % 2 == 0 && (width) % 2 == 0)
#define GRID_ROW(thread, height, width)                                                   \
  (IN_SQUARES(height, width) ? (bits32)(thread) / 4 % CEILING(height, 2) * 2 + (thread) % 2 \
                             : (bits32)(thread) % (height))
#define GRID_COLUMN(thread, height, width)                                                    \
  (IN_SQUARES(height, width) ? (bits32)(thread) / 4 / CEILING(height, 2) * 2 + (thread) / 2 % 2 \
                             : (bits32)(thread) / (height))

// Up to 16 bytes of adjacent elements. A width is a power of two that is known at compile time,
// and the address is a multiple of that many elements.
#define PACK_WIDTH (16 / STORAGE_BYTES)
typedef union {
  uint4 sixteen_bytes;
  uint2 eight_bytes;
  bits32 four_bytes;
#if STORAGE_BYTES == 2
  bits32 pairs[4];
#else
  storage at[PACK_WIDTH];
#endif
} PackUnion;

// Mesa's Rusticl drops the stores to a struct or union that an unrolled loop fills, copies whole, and
// fills again. So a struct that a loop fills is passed by pointer and never assigned, and outside NVIDIA
// a pack is a vector that is only viewed as a union.
#if COMPUTE_CAPABILITY
typedef PackUnion Pack;
#define AS_UNION(pack) (pack)
#else
typedef uint4 Pack;
#define AS_UNION(pack) (*(PackUnion*)&(pack))
#endif

// NVIDIA's OpenCL compiler would move a pack to memory if it were accessed in 16-bit parts.
#if STORAGE_BYTES == 2
#define AT(pack, index) ((storage)(AS_UNION(pack).pairs[(index) / 2] >> (index) % 2 * 16))
#define SET(pack, index, value)                                                            \
  AS_UNION(pack).pairs[(index) / 2] = (AS_UNION(pack).pairs[(index) / 2] & 0xffff0000u >> (index) % 2 * 16) | \
                              (bits32)(value) << (index) % 2 * 16
#else
#define AT(pack, index) AS_UNION(pack).at[index]
#define SET(pack, index, value) AS_UNION(pack).at[index] = (value)
#endif

INLINE Pack zero_pack(void) {
  Pack pack;
  AS_UNION(pack).sixteen_bytes.x = AS_UNION(pack).sixteen_bytes.y = 0;
  AS_UNION(pack).sixteen_bytes.z = AS_UNION(pack).sixteen_bytes.w = 0;
  return pack;
}

#define DEFINE_PACK_ACCESS(SPACE, space)                                 \
  INLINE Pack load_##space(SPACE const storage* from, int width) {       \
    Pack pack = zero_pack();                                             \
    if (width == 1) {                                                    \
      SET(pack, 0, *from);                                                \
    } else if (width * STORAGE_BYTES == 16) {                            \
      AS_UNION(pack).sixteen_bytes = *(SPACE const uint4*)from;          \
    } else if (width * STORAGE_BYTES == 8) {                             \
      AS_UNION(pack).eight_bytes = *(SPACE const uint2*)from;            \
    } else {                                                             \
      AS_UNION(pack).four_bytes = *(SPACE const bits32*)from;            \
    }                                                                    \
    return pack;                                                         \
  }                                                                      \
  INLINE void store_##space(SPACE storage* to, int width, Pack pack) {   \
    if (width == 1) {                                                    \
      *to = AT(pack, 0);                                                  \
    } else if (width * STORAGE_BYTES == 16) {                            \
      *(SPACE uint4*)to = AS_UNION(pack).sixteen_bytes;                  \
    } else if (width * STORAGE_BYTES == 8) {                             \
      *(SPACE uint2*)to = AS_UNION(pack).eight_bytes;                    \
    } else {                                                             \
      *(SPACE bits32*)to = AS_UNION(pack).four_bytes;                    \
    }                                                                    \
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
